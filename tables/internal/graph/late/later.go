package late

import (
	"iter"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Later gives an Any column that stands for all the shown columns which the carrier
// among fields has yet to bring. A cell is null until one of those has a value in
// its row. Cells unpacks it.
func Later(fields []column.Field, carrierAt int) column.Column {
	f := fields[carrierAt]
	l := &later{carrier: f.Data, of: f.Late.(*carrier), suppressed: map[string]bool{}}
	for name, now := range l.of.taken {
		standIn := column.IndexOf(fields, now)
		l.suppressed[name] = standIn < 0 || !fields[standIn].Hidden
	}
	return l
}

type later struct {
	carrier column.Column
	of      *carrier
	// suppressed has the keys that will not be shown: a formula has replaced them, or they were dropped.
	suppressed map[string]bool
}

// A laterRow is one row of some late columns.
type laterRow struct {
	columns []column.Vector
	row     int
}

// Cells gives each value in a cell of Later, as a vector of one.
func Cells(cell any) iter.Seq[column.Vector] {
	return func(yield func(column.Vector) bool) {
		r := cell.(*laterRow)
		for i := range r.columns {
			c := &r.columns[i]
			if c.IsNull(r.row) {
				continue
			}
			if !yield(c.Slice(r.row, r.row+1)) {
				return
			}
		}
	}
}

// shows reports whether the table shows a key's column once it has come.
func (l *later) shows(k *key) bool {
	return !k.field.Hidden && !l.suppressed[k.field.Name] && !l.of.excludes(k.field.Name)
}

// Read implements column.Column.
func (l *later) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	var columns []column.Vector
	for _, k := range l.of.registry.keys.Load().all[l.of.seen:] {
		if rows.N == 0 || k.field.Untyped || !l.shows(k) {
			continue
		}
		cells, err := k.read(s, l.carrier, rows)
		if err != nil {
			return column.Vector{}, err
		}
		if cells.HasValue() {
			columns = append(columns, cells.Clone()) // a snapshot outlasts the cycle
		}
	}
	out := s.AllNull(column.Any, rows.N)
	if len(columns) == 0 {
		return out, nil
	}
	cells := make([]laterRow, rows.N)
	for i := range cells {
		cells[i] = laterRow{columns, i}
		out.Anys[i] = &cells[i]
		out.Nulls[i] = false
	}
	return out, nil
}

// Snapshot implements column.Column.
func (l *later) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	cells, err := l.Read(nil, rows)
	if err != nil {
		return column.Failed{Err: err}
	}
	return &cells
}
