package explore

import (
	"context"
	"math"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/source/origin"
)

// Locate implements host.Explorer.
//
// Tables that share a column know a row by its slot there. Those made from a large file
// share none, so they go by its cells, which include its file and line if those are kept.
// Of rows that are alike in all, the n'th of one table is the n'th of the other.
func (t *Table) Locate(ctx context.Context, sought host.Row) (*host.Found, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	r, ok := sought.(row)
	if !ok || r.table.family != t.family {
		return nil, nil
	}
	like, err := r.likeness(ctx, t.Node.Table().Fields)
	if err != nil {
		return nil, err
	}
	skip := 0
	if !like.unique {
		skip, err = r.twinsBefore(ctx, like)
		if err != nil {
			return nil, err
		}
	}
	var found *host.Found
	err = t.walk(ctx, walk{stop: math.MaxInt}, func(b block) (bool, error) {
		offsets, err := b.passing(like.test)
		if skip >= len(offsets) || err != nil {
			skip -= len(offsets)
			return false, err
		}
		slices.Sort(offsets)
		found = t.found(b.Table, b.from+offsets[skip])
		return true, nil
	})
	return found, err
}

// twinsBefore counts the earlier rows of r's own table that are like it.
func (r row) twinsBefore(ctx context.Context, like *likeness) (twins int, err error) {
	err = r.table.walk(ctx, walk{start: r.position(), backward: true}, func(b block) (bool, error) {
		offsets, err := b.passing(like.test)
		twins += len(offsets)
		return false, err
	})
	return twins, err
}

// A likeness is what a row has in common with itself in another table.
type likeness struct {
	clues []clue // the most telling first
	// unique is set if no other row has it all.
	unique bool
}

// A clue is the slot that the row has in a column's origin, or else its cell.
type clue struct {
	name string
	slot int
	cell *column.Vector
}

// likeness gives what r has in a table of its family that has these fields.
func (r row) likeness(ctx context.Context, fields []column.Field) (*likeness, error) {
	var slots, telling, others []clue
	hasLine := false
	for _, f := range fields {
		at := column.IndexOf(r.fields, f.Name)
		if at < 0 {
			continue
		}
		if shared, ok := originOf(f); ok {
			if rows, known := r.origins[shared]; known {
				slots = append(slots, clue{name: f.Name, slot: rows.At(r.i)})
			}
		}
		canCompare := !f.Lazy && f.Type != column.Any && f.Type == r.fields[at].Type
		if !canCompare || f.Hidden && f.Name == origin.Line { // which may have to be read from its file
			continue
		}
		cell, err := r.cell(ctx, r.fields[at])
		if err != nil {
			return nil, err
		}
		isLine := f.Hidden && f.Name == origin.LineNumber
		hasLine = hasLine || isLine
		switch c := (clue{name: f.Name, cell: &cell}); {
		case isLine:
			telling = slices.Insert(telling, 0, c)
		case f.Type.Temporal():
			telling = append(telling, c)
		default:
			others = append(others, c)
		}
	}
	return &likeness{clues: slices.Concat(slots, telling, others), unique: len(slots) > 0 || hasLine}, nil
}

// test tries each clue on only the rows that fit those before it.
func (l *likeness) test(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error {
	fitting := s.Slots(rows.N)
	for i := range fitting {
		fitting[i] = int32(i)
	}
	candidates := rows
	for _, c := range l.clues {
		at := column.IndexOf(fields, c.name)
		if at < 0 || c.cell != nil && c.cell.Type != fields[at].Type { // it has got its type since
			continue
		}
		fits, err := c.fits(s, fields[at].Data, candidates)
		if err != nil {
			return err
		}
		kept := s.Slots(len(fitting))[:0]
		for i, offset := range fitting {
			if fits[i] {
				kept = append(kept, offset)
			}
		}
		fitting = kept
		if len(fitting) == 0 {
			return nil
		}
		candidates = rows.Pick(s, fitting)
	}
	for _, offset := range fitting {
		passed[offset] = true
	}
	return nil
}

func (c clue) fits(s *column.Scratch, data column.Column, rows column.Rows) ([]bool, error) {
	fits := s.Bools(rows.N)
	if c.cell == nil {
		slots := column.OriginRows(s, data, rows)
		for i := range fits {
			fits[i] = slots.At(i) == c.slot
		}
		return fits, nil
	}
	cells, err := data.Read(s, rows)
	if err != nil {
		return nil, err
	}
	for i := range fits {
		fits[i] = column.Same(&cells, i, c.cell, 0)
	}
	return fits, nil
}
