package query

import (
	"slices"
	"strings"
)

// An order is the columns that rows sort by.
type order []term

type term struct {
	id                     string
	descending, nullsFirst bool
}

func ascending(ids ...string) order {
	o := make(order, len(ids))
	for i, id := range ids {
		o[i].id = id
	}
	return o
}

func (o order) reversed() order {
	o = slices.Clone(o)
	for i, t := range o {
		o[i] = term{t.id, !t.descending, !t.nullsFirst}
	}
	return o
}

func (o order) reversedIf(reverse bool) order {
	if reverse {
		return o.reversed()
	}
	return o
}

// then gives o with its ties broken by other.
func (o order) then(other order) order {
	o = slices.Clone(o)
	for _, t := range other {
		if !slices.Contains(o.ids(), t.id) {
			o = append(o, t)
		}
	}
	return o
}

func (o order) ids() []string {
	ids := make([]string, len(o))
	for i, t := range o {
		ids[i] = t.id
	}
	return ids
}

func (o order) clause() string {
	if len(o) == 0 {
		return "ORDER BY 'the one row'"
	}
	terms := make([]string, len(o))
	for i, t := range o {
		terms[i] = t.id + choose(t.descending, " DESC", "") + choose(t.nullsFirst, " NULLS FIRST", " NULLS LAST")
	}
	return "ORDER BY " + strings.Join(terms, ", ")
}
