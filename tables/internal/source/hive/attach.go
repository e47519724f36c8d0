package hive

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// Keys have a cell for each file. One that is named as a column of the files has that
// column's type, and fills its nulls. The others come after the files' columns.
type Keys []column.Field

// After gives the files' own columns and then the keys, which have no Data.
func (keys Keys) After(own []column.Field) []column.Field {
	fields := slices.Clone(own)
	for _, key := range keys {
		if i := column.IndexOf(own, key.Name); i >= 0 {
			fields[i].Hidden = false
			continue
		}
		key.Data = nil
		fields = append(fields, key)
	}
	return fields
}

// Spread adds the keys to columns that are loaded, given how many of their rows each file has.
func (keys Keys) Spread(run *work.Run, own []column.Field, total int, rows []int) ([]column.Field, error) {
	if len(keys) == 0 {
		return own, nil
	}
	const cellBytes = 8
	if err := run.Afford(int64(total) * int64(column.IndexBytes+cellBytes*len(keys))); err != nil {
		return nil, err
	}
	files := make([]int32, 0, total)
	for file, n := range rows {
		for range n {
			files = append(files, int32(file))
		}
	}
	if len(files) != total {
		return nil, fmt.Errorf("internal error: the files have %d rows, and their table has %d", len(files), total)
	}
	fields := keys.After(own)
	return fields, run.Tasks(len(keys), func(_ *work.Worker, i int) error {
		f := &fields[column.IndexOf(fields, keys[i].Name)]
		cells := keys[i].Data.(*column.Vector).Take(nil, column.List(files))
		if f.Data != nil {
			cells = coalesce(f.Data.(*column.Vector), &cells)
		}
		f.Data = &cells
		return nil
	})
}

// coalesce gives the cells of first, with those of second in place of its nulls.
func coalesce(first, second *column.Vector) column.Vector {
	var nulls []int32
	for row, isNull := range first.Nulls {
		if isNull {
			nulls = append(nulls, int32(row))
		}
	}
	if len(nulls) == 0 {
		return *first
	}
	store := column.NewStore(first.Type, false)
	store.Grow(first.N)
	store.Write(column.Range(0, first.N), first)
	store.Write(column.List(nulls), new(second.Take(nil, column.List(nulls))))
	return store.Cells()
}

// Attach adds the keys to a source. It also gives those of its pages that still hold.
func (keys Keys) Attach(source segment.Source, pages []segment.Page) (segment.Source, []segment.Page) {
	if len(keys) == 0 {
		return source, pages
	}
	a := &attached{source: source, layout: *source.Layout(), keys: map[int]*column.Vector{}}
	a.own = len(a.layout.Fields)
	a.layout.Fields = keys.After(a.layout.Fields)
	for _, key := range keys {
		a.keys[column.IndexOf(a.layout.Fields, key.Name)] = key.Data.(*column.Vector)
	}
	return a, slices.DeleteFunc(pages, func(page segment.Page) bool { return a.keys[page.Field] != nil })
}

// attached is a source with keys added. A key is constant within each file.
type attached struct {
	source segment.Source
	own    int // the number of its columns
	layout segment.Layout
	keys   map[int]*column.Vector // by field
}

func (a *attached) Layout() *segment.Layout { return &a.layout }

func (a *attached) Decode(ctx context.Context, index int, columns []int) ([]column.Column, error) {
	pages := make([]column.Column, len(columns))
	own, _ := slices.BinarySearch(columns, a.own)
	if own > 0 {
		decoded, err := a.source.Decode(ctx, index, columns[:own])
		if err != nil {
			return nil, err
		}
		copy(pages, decoded)
	}
	s := a.layout.Segments[index]
	for i, field := range columns {
		if a.keys[field] == nil {
			continue
		}
		cells := a.repeat(field, s.File, s.Rows)
		if field < a.own {
			ownCells, err := segment.Cells(pages[i], s.Rows)
			if err != nil {
				return nil, err
			}
			cells = coalesce(&ownCells, &cells)
		}
		pages[i] = &cells
	}
	return pages, nil
}

// repeat gives n times the value that a file has for a key.
func (a *attached) repeat(field, file, n int) column.Vector {
	return a.keys[field].Take(nil, column.List(slices.Repeat([]int32{int32(file)}, n)))
}

func (a *attached) Bounds(index, field int) column.Bounds {
	if field < a.own {
		bounds := a.source.Bounds(index, field)
		if a.keys[field] == nil || bounds.NoNulls {
			return bounds
		}
		if !bounds.AllNull {
			return column.Bounds{}
		}
	}
	ends := a.repeat(field, a.layout.Segments[index].File, 2)
	switch {
	case ends.IsNull(0):
		return column.Bounds{AllNull: true, NoNaN: true}
	case ends.Type == column.Float && math.IsNaN(ends.Floats[0]):
		return column.Bounds{NoNulls: true}
	}
	ends.Nulls = nil
	return column.Bounds{Range: ends, NoNulls: true, NoNaN: true}
}
