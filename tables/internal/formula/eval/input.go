package eval

import "github.com/weir/weir/tables/internal/cell/column"

// An input is what a run has read of one column.
type input struct {
	cells column.Vector // one for each row of the run, once any is read
	have  []bool        // which of them have been read; nil if all
}

// read gives an input's cells at some positions. A stored column is read once,
// whole. A lazy one is read only where it is needed, and no cell of it twice.
func (r *run) read(k int, at column.Rows) (column.Vector, error) {
	in := &r.inputs[k]
	var err error
	switch unread := in.cells.N == 0; {
	case unread && (!r.code.lazy[k] || at.N == r.rows.N):
		in.cells, err = r.columns[k].Read(r.kept, r.rows)
	case unread || in.have != nil:
		err = r.readMissing(in, r.columns[k], at)
	}
	if err != nil {
		return column.Vector{}, err
	}
	return in.cells.Take(r.s, at), nil
}

func (r *run) readMissing(in *input, source column.Column, at column.Rows) error {
	missing := r.s.Slots(at.N)[:0]
	for i := range at.N {
		if position := at.At(i); in.have == nil || !in.have[position] {
			missing = append(missing, int32(position))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	cells, err := source.Read(r.s, r.rows.Pick(r.s, missing))
	if err != nil {
		return err
	}
	if in.have == nil {
		in.cells = r.kept.AllNull(cells.Type, r.rows.N)
		in.have = r.kept.Bools(r.rows.N)
		clear(in.have)
	}
	in.cells.Put(r.s, column.List(missing), &cells)
	for _, position := range missing {
		in.have[position] = true
	}
	return nil
}
