package merge

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
)

// An occurrence is a field of one of the tables that are merged.
type occurrence struct {
	column.Field
	table int // from 1
}

// union gives a field for each name that any of the tables has, in the order in which
// they first appear. A field is hidden if no table shows it.
func union(tables [][]column.Field) ([]column.Field, error) {
	byName := map[string][]occurrence{}
	shown := map[string]bool{}
	for i, own := range tables {
		for _, f := range own {
			byName[f.Name] = append(byName[f.Name], occurrence{f, i + 1})
			shown[f.Name] = shown[f.Name] || !f.Hidden
		}
	}
	var fields []column.Field
	for _, own := range tables {
		for _, f := range own {
			all, isFirst := byName[f.Name]
			if !isFirst || f.Hidden && shown[f.Name] {
				continue
			}
			delete(byName, f.Name)
			merged, err := unite(all, f.Hidden)
			if err != nil && f.Hidden {
				continue // nobody asked for it
			}
			if err != nil {
				return nil, err
			}
			if merged.Untyped {
				merged.Late = late.Placeholder(tables, f.Name)
			}
			fields = append(fields, merged)
		}
	}
	return fields, nil
}

// unite gives a field that holds the cells of all. If it is shown, it leaves out
// hidden ones of another type.
func unite(all []occurrence, hidden bool) (column.Field, error) {
	first := slices.IndexFunc(all, func(o occurrence) bool { return !o.Untyped && o.Hidden == hidden })
	if first < 0 {
		first = max(0, slices.IndexFunc(all, func(o occurrence) bool { return !o.Untyped }))
	}
	merged := all[first].Field
	merged.Hidden = hidden
	for _, o := range all {
		switch {
		case fits(o.Field, merged):
			widen(&merged, o.Field)
		case o.Hidden == hidden:
			return merged, fmt.Errorf("table %d has column %q as %s, but table %d has it as %s; convert one with Update",
				o.table, o.Name, o.Type, all[first].table, merged.Type)
		}
	}
	return merged, nil
}

// fits reports whether one column can have the cells of both.
func fits(f, merged column.Field) bool {
	_, meet := column.Common(f.Type, merged.Type)
	return f.Untyped || merged.Untyped || meet
}

// widen makes merged able to hold the cells of f, which fits it.
func widen(merged *column.Field, f column.Field) {
	merged.Lazy = merged.Lazy || f.Lazy
	merged.ReadsClock = merged.ReadsClock || f.ReadsClock
	if f.Untyped || merged.Untyped {
		return
	}
	merged.Type, _ = column.Common(f.Type, merged.Type)
	if f.ElemType.Kind() == merged.ElemType.Kind() {
		merged.ElemType, _ = column.Common(f.ElemType, merged.ElemType)
	} else {
		merged.ElemType = 0
	}
	if f.GoType != merged.GoType {
		merged.GoType = nil
	}
	if f.Elem != merged.Elem {
		merged.Elem = nil
	}
}

// through gives fields like these, which read through a layout.
func through(l layout, like []column.Field) []column.Field {
	fields := slices.Clone(like)
	for i, f := range fields {
		fields[i].Data = &merged{layout: l, field: i, typ: f.Type}
	}
	return fields
}

// position is column.IndexOf for a field that is likely to be at guess.
func position(fields []column.Field, name string, guess int) int {
	if guess < len(fields) && fields[guess].Name == name {
		return guess
	}
	return column.IndexOf(fields, name)
}

// standsFor reports whether a table's own field gives the cells of the result's field of that name.
func standsFor(own, want column.Field) bool {
	if late.IsCarrier(want) && !late.SameSource(own, want) {
		return false
	}
	return fits(own, want)
}

// newSource gives a table's own fields as the result has them. Those that it lacks are
// null, until they come.
func newSource(own, result []column.Field, zone *time.Location) *source {
	columns := make([]column.Column, len(result))
	for i, want := range result {
		at := position(own, want.Name, i)
		if at < 0 || !standsFor(own[at], want) {
			columns[i] = late.Await(own, want, zone)
			continue
		}
		switch f := own[at]; {
		case f.Untyped || want.Untyped:
			columns[i] = late.Convert(f, want, zone)
		case f.Type != want.Type:
			columns[i] = &widened{field: f, to: want.Type, zone: zone}
		default:
			columns[i] = f.Data
		}
	}
	return &source{columns}
}
