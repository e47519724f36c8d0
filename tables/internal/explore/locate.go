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
func (t *Table) Locate(ctx context.Context, of host.Row) (*host.Found, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	r, ok := of.(row)
	if !ok || r.table.family != t.family {
		return nil, nil
	}
	sought, err := r.signature(ctx, t.Node.Table().Fields)
	if err != nil {
		return nil, err
	}
	skip := 0
	if !sought.unique {
		skip, err = r.duplicatesBefore(ctx, sought)
		if err != nil {
			return nil, err
		}
	}
	var found *host.Found
	err = t.walk(ctx, walk{stop: math.MaxInt}, func(b block) (bool, error) {
		offsets, err := b.passing(sought.test)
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

// duplicatesBefore counts the earlier rows of r's own table that are like it.
func (r row) duplicatesBefore(ctx context.Context, sought *signature) (duplicates int, err error) {
	err = r.table.walk(ctx, walk{start: r.position(), backward: true}, func(b block) (bool, error) {
		offsets, err := b.passing(sought.test)
		duplicates += len(offsets)
		return false, err
	})
	return duplicates, err
}

// A signature is what a row has in common with itself in another table.
type signature struct {
	features []feature // the most selective first
	// unique is set if no other row has it all.
	unique bool
}

// A feature is the slot that the row has in a column's origin, or else its cell.
type feature struct {
	name string
	slot int
	cell *column.Vector
}

// signature gives what r has in a table of its family that has these fields.
func (r row) signature(ctx context.Context, fields []column.Field) (*signature, error) {
	var slots, selective, others []feature
	hasLine := false
	for _, f := range fields {
		at := column.IndexOf(r.fields, f.Name)
		if at < 0 {
			continue
		}
		if shared, ok := originOf(f); ok {
			if rows, known := r.origins[shared]; known {
				slots = append(slots, feature{name: f.Name, slot: rows.At(r.i)})
			}
		}
		canCompare := !f.Lazy && f.Type != column.Any && f.Type == r.fields[at].Type
		isRawLine := f.Hidden && f.Name == origin.Line // which may have to be read from its file
		if !canCompare || isRawLine {
			continue
		}
		cell, err := r.cell(ctx, r.fields[at])
		if err != nil {
			return nil, err
		}
		isLine := f.Hidden && f.Name == origin.LineNumber
		hasLine = hasLine || isLine
		feat := feature{name: f.Name, cell: &cell}
		switch {
		case isLine:
			selective = slices.Insert(selective, 0, feat)
		case f.Type.Temporal():
			selective = append(selective, feat)
		default:
			others = append(others, feat)
		}
	}
	return &signature{features: slices.Concat(slots, selective, others), unique: len(slots) > 0 || hasLine}, nil
}

// test tries each feature on only the rows that fit those before it.
func (sought *signature) test(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error {
	fitting := s.Slots(rows.N)
	for i := range fitting {
		fitting[i] = int32(i)
	}
	candidates := rows
	for _, feat := range sought.features {
		at := column.IndexOf(fields, feat.name)
		if at < 0 {
			continue
		}
		if feat.cell != nil && feat.cell.Type != fields[at].Type { // it has got its type since
			continue
		}
		fits, err := feat.fits(s, fields[at].Data, candidates)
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

func (feat feature) fits(s *column.Scratch, data column.Column, rows column.Rows) ([]bool, error) {
	fits := s.Bools(rows.N)
	if feat.cell == nil {
		slots := column.OriginRows(s, data, rows)
		for i := range fits {
			fits[i] = slots.At(i) == feat.slot
		}
		return fits, nil
	}
	cells, err := data.Read(s, rows)
	if err != nil {
		return nil, err
	}
	for i := range fits {
		fits[i] = column.Same(&cells, i, feat.cell, 0)
	}
	return fits, nil
}
