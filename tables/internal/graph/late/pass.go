package late

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/source/origin"
)

// This file is for the operations that make or combine columns.

// carrierName gives the name of a table's n'th carrier. No format gives a column such a name.
func carrierName(n int) string { return fmt.Sprintf("\x00late %d", n) }

func countCarriers(fields []column.Field) (n int) {
	for _, f := range fields {
		if IsCarrier(f) {
			n++
		}
	}
	return n
}

// Define gives fields in which formulas have made the named columns. They stand in for
// any keys of those names that come later, as they would for keys that had come.
func Define(fields []column.Field, names []string) []column.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if c, isCarrier := f.Late.(*carrier); isCarrier {
			fields[i].Late = c.taking(names...)
		}
	}
	return fields
}

// Renamed gives fields in which columns have been renamed: from each of olds to that
// of news, which is "" for one that was dropped.
func Renamed(fields []column.Field, olds, news []string) []column.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		c, isCarrier := f.Late.(*carrier)
		if !isCarrier {
			continue
		}
		next := c.taking()
		for name, now := range c.taken {
			if at := slices.Index(olds, now); at >= 0 {
				next.taken[name] = news[at]
			}
		}
		fields[i].Late = next
	}
	return fields
}

// Excluding gives fields that will gain no column for a key whose name matches.
func Excluding(fields []column.Field, matches func(name string) bool) []column.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if c, isCarrier := f.Late.(*carrier); isCarrier {
			next := *c
			next.excluded = append(slices.Clip(c.excluded), matches)
			fields[i].Late = &next
		}
	}
	return fields
}

// AppendMatching appends a copy of the carrier f, which brings only the keys whose names match.
func AppendMatching(fields []column.Field, f column.Field, matches func(name string) bool) []column.Field {
	c := f.Late.(*carrier).taking()
	for name, now := range c.taken {
		if !matches(now) { // the column is not here, if it is selected at all
			c.taken[name] = ""
		}
	}
	f.Name = carrierName(countCarriers(fields))
	f.Late = c
	return append(fields, Excluding([]column.Field{f}, func(name string) bool { return !matches(name) })...)
}

// Beside gives the fields that a join adds to left, with their carriers told apart from left's.
func Beside(left, added []column.Field) []column.Field {
	carriers := 0
	groups := 0
	for _, f := range left {
		if c, isCarrier := f.Late.(*carrier); isCarrier {
			carriers++
			groups = max(groups, c.group+1)
		}
	}
	added = slices.Clone(added)
	for i, f := range added {
		if c, isCarrier := f.Late.(*carrier); isCarrier {
			moved := *c
			moved.group += groups
			moved.foreign = slices.Concat(c.foreign, hiddenNames(left))
			added[i].Name = carrierName(carriers)
			added[i].Late = &moved
			carriers++
		}
	}
	return added
}

func hiddenNames(fields []column.Field) (names []string) {
	for _, f := range fields {
		if f.Hidden {
			names = append(names, f.Name)
		}
	}
	return names
}

// Stacked gives the fields of tables that are to be merged, with their carriers told apart.
// A pivot's column is null while it is gone, as in any table that lacks one.
func Stacked(tables [][]column.Field) [][]column.Field {
	stacked := make([][]column.Field, len(tables))
	carriers := 0
	for k, fields := range tables {
		stacked[k] = slices.Clone(fields)
		for i, f := range fields {
			stacked[k][i].Data = nullWhileGone(f, fields)
			if c, isCarrier := f.Late.(*carrier); isCarrier {
				moved := *c
				moved.group = 0
				stacked[k][i].Name = carrierName(carriers)
				stacked[k][i].Late = &moved
				carriers++
			}
		}
	}
	return stacked
}

// Merged gives the fields of a merge of stacked tables. A table's later key goes to the
// column that another table has of that name, if there is one.
func Merged(fields []column.Field, tables [][]column.Field) []column.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if _, isTransient := f.Late.(*transient); isTransient {
			fields[i].Late = mergedTransient(tables, f.Name)
		}
	}
	for _, own := range tables {
		for _, f := range own {
			c, isCarrier := f.Late.(*carrier)
			if !isCarrier {
				continue
			}
			shown := column.Shown(own)
			hidden := hiddenNames(own)
			others := slices.DeleteFunc(column.Names(fields), func(name string) bool {
				isOwnOrigin := origin.IsName(name) && slices.Contains(hidden, name)
				return isOwnOrigin || column.IndexOf(shown, name) >= 0
			})
			fields[column.IndexOf(fields, f.Name)].Late = c.taking(others...)
		}
	}
	return fields
}

// awaiting gives the key of this name that f may yet bring, if it is a carrier.
func awaiting(f column.Field, name string) (reference, bool) {
	c, isCarrier := f.Late.(*carrier)
	if !isCarrier || c.hasTaken(name) {
		return reference{}, false
	}
	return reference{registry: c.registry, name: name, first: c.seen}, true
}

// references gives the key of this name for each carrier among fields that may yet bring one.
func references(fields []column.Field, name string) (keys []reference) {
	for _, f := range fields {
		if r, ok := awaiting(f, name); ok {
			keys = append(keys, r)
		}
	}
	return keys
}

// Await gives a column like as, for a table with these fields that has none of its
// name. It is null in every row until a key of that name comes.
func Await(fields []column.Field, as column.Field, zone *time.Location) column.Column {
	as.Data = nil
	isMerged := !haveOneSource(references(fields, as.Name))
	var views []column.Column
	for _, f := range fields {
		if r, ok := awaiting(f, as.Name); ok && !IsCarrier(as) {
			known := r.find()
			views = append(views, &view{carrier: f.Data, key: r, as: as, zone: zone, known: known, awaited: known == nil || isMerged})
		}
	}
	switch len(views) {
	case 0:
		return column.Nulls{Type: as.Type}
	case 1:
		return views[0]
	}
	return &coalesced{columns: views, typ: as.Type}
}

// Placeholder gives the Late of a merged column that is Untyped or missing in each of the tables.
func Placeholder(tables [][]column.Field, name string) column.Late {
	var keys []reference
	for _, fields := range tables {
		at := column.IndexOf(fields, name)
		if at < 0 {
			keys = append(keys, references(fields, name)...)
		} else if p, isPlaceholder := fields[at].Late.(*placeholder); isPlaceholder {
			keys = append(keys, p.keys...)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return &placeholder{keys}
}

// MayBring reports whether a table with these fields would gain a column for a key of this name.
func MayBring(fields []column.Field, name string) bool { return len(references(fields, name)) > 0 }

// SameSource reports whether two fields are carriers of one source.
func SameSource(a, b column.Field) bool {
	x, isCarrier := a.Late.(*carrier)
	y, alsoCarrier := b.Late.(*carrier)
	return isCarrier && alsoCarrier && x.registry == y.registry
}
