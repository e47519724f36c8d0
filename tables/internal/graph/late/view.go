package late

import (
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A view is a key's column as seen through a carrier. It is null until the key comes.
type view struct {
	carrier column.Column
	key     reference
	as      column.Field
	zone    *time.Location // as for Convert
	// known is the key as it was when the view was made, for column.Bytes to find its store.
	known *key
	// awaited is set if a pivot's rows are null, and not empty, while it lacks the column.
	awaited bool
}

// Read implements column.Column.
func (v *view) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	if spread := v.key.registry.spread; spread != nil && rows.N > 0 {
		cells, err := spread.read(s, v.carrier, rows, v.key.name, v.awaited)
		if err != nil {
			return column.Vector{}, err
		}
		return convert(s, cells, v.as, v.zone)
	}
	k := v.key.find()
	if k == nil || k.field.Untyped || rows.N == 0 {
		return s.AllNull(v.as.Type, rows.N), nil
	}
	cells, err := k.read(s, v.carrier, rows)
	if err != nil {
		return column.Vector{}, err
	}
	if v.as.Elem != nil && k.field.Elem != v.as.Elem && cells.HasValue() {
		return column.Vector{}, fmt.Errorf("column %q is a list of %s, but a table that was merged has other values in it", v.as.Name, v.as.Elem)
	}
	return convert(s, cells, v.as, v.zone)
}

// Snapshot implements column.Column.
func (v *view) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	cells, err := v.Read(nil, rows)
	if err != nil {
		return column.Failed{Err: err}
	}
	if k := v.key.find(); k != nil && k.carrier != (column.Positions{}) { // the source reuses slots
		cells = cells.Clone()
	}
	return &cells
}

// coalesced has in each row the first value that any of its columns has. They are of one type.
type coalesced struct {
	columns []column.Column
	typ     column.Type
}

func (c *coalesced) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	out := s.AllNull(c.typ, rows.N)
	positions := s.Slots(rows.N)
	for _, from := range c.columns {
		cells, err := from.Read(s, rows)
		if err != nil {
			return column.Vector{}, err
		}
		positions = positions[:0]
		for i, vacant := range out.Nulls {
			if vacant && !cells.IsNull(i) {
				positions = append(positions, int32(i))
			}
		}
		if len(positions) > 0 {
			values := cells.Take(s, column.List(positions))
			out.Put(s, column.List(positions), &values)
		}
	}
	return out, nil
}

func (c *coalesced) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	copied := &coalesced{typ: c.typ}
	for _, from := range c.columns {
		copied.columns = append(copied.columns, from.Snapshot(taken, rows))
	}
	return copied
}
