package agg

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// stepStatic is the one step over a static table.
func (op *sessions) stepStatic(s *graph.Step) error {
	if err := op.take(s, s.BareChange(0), &anyTime{Timed: op.Timed}); err != nil {
		return err
	}
	op.Rejects.Flush(s)
	held, _ := op.changes()
	return op.appendInOrder(s, held, false)
}

// stepOpen revises the row of each session that has changed.
func (op *sessions) stepOpen(s *graph.Step) error {
	change := s.BareChange
	if op.rows != nil && op.rows.keyed {
		change = s.KeyedChange
	}
	if err := op.take(s, change(0), &anyTime{Timed: op.Timed}); err != nil {
		return err
	}
	op.Rejects.Flush(s)
	held, dropped := op.changes()
	op.vacate(s, dropped)
	err := s.Here(len(held), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		return op.revise(s, w.Scratch, held[lo:hi])
	})
	op.free(dropped)
	return err
}

// vacate removes the rows that show these sessions.
func (op *sessions) vacate(s *graph.Step, numbers []int32) {
	var slots []int32
	for _, number := range numbers {
		if session := &op.index.all[number]; session.shown {
			slots = append(slots, session.slot)
		}
	}
	s.Vacate(column.List(slots))
}

func (op *sessions) revise(s *graph.Step, scratch *column.Scratch, numbers []int32) error {
	cells, err := op.cellsOf(scratch, numbers)
	if err != nil {
		return err
	}
	positions, err := op.differing(scratch, numbers, cells)
	if err != nil || len(positions) == 0 {
		return err
	}
	changed := column.List(numbers).Pick(scratch, positions).Slots(scratch)
	op.vacate(s, changed)
	slots := s.Occupy(len(changed))
	for i, number := range changed {
		op.index.all[number].slot = int32(slots.At(i))
		op.index.all[number].shown = true
	}
	for i := range cells {
		cells[i] = cells[i].Take(scratch, column.List(positions))
	}
	return op.write(scratch, slots, cells)
}

// differing gives the positions of the sessions whose cells are not those shown.
func (op *sessions) differing(s *column.Scratch, numbers []int32, cells []column.Vector) ([]int32, error) {
	differs := s.Bools(len(numbers))
	var shown, slots []int32
	for i, number := range numbers {
		session := &op.index.all[number]
		differs[i] = !session.shown
		if session.shown {
			shown = append(shown, int32(i))
			slots = append(slots, session.slot)
		}
	}
	for c := 0; c < len(cells) && len(shown) > 0; c++ {
		old, err := op.stores[c].Read(s, column.List(slots))
		if err != nil {
			return nil, err
		}
		for j, i := range shown {
			differs[i] = differs[i] || !column.Same(&cells[c], int(i), &old, j)
		}
	}
	positions := s.Slots(len(numbers))[:0]
	for i := range differs {
		if differs[i] {
			positions = append(positions, int32(i))
		}
	}
	return positions, nil
}

// appendInOrder appends a row for each of these sessions, by Start and keys, and before those by End if byEnd is set.
func (op *sessions) appendInOrder(s *graph.Step, numbers []int32, byEnd bool) error {
	if len(numbers) == 0 {
		return nil
	}
	encoded := make([]string, len(numbers))
	err := s.Here(len(numbers), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		cells := op.boundsAndKeys(w.Scratch, numbers[lo:hi])
		cells[0], cells[1] = cells[1], cells[0] // End, then Start
		if !byEnd {
			cells = cells[1:]
		}
		var buf []byte
		for i := range hi - lo {
			buf = keys.AppendRow(buf[:0], cells, i)
			encoded[lo+i] = string(buf)
		}
		return nil
	})
	if err != nil {
		return err
	}
	sorted := graph.SortBatch(column.List(numbers), encoded).Slots.Slots(nil)
	return s.Here(len(sorted), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		cells, err := op.cellsOf(w.Scratch, sorted[lo:hi])
		if err != nil {
			return err
		}
		return op.write(w.Scratch, s.Append(hi-lo), cells)
	})
}

func (op *sessions) boundsAndKeys(s *column.Scratch, numbers []int32) []column.Vector {
	starts := s.Vector(column.Time, len(numbers))
	ends := s.Vector(column.Time, len(numbers))
	groups := s.Slots(len(numbers))
	for i, number := range numbers {
		session := &op.index.all[number]
		starts.Ints[i] = session.start
		ends.Ints[i] = session.end
		groups[i] = session.key
	}
	return append([]column.Vector{starts, ends}, op.grouper.Keys(s, column.List(groups))...)
}

// cellsOf gives a vector for each field of the result, with a cell for each of these sessions.
func (op *sessions) cellsOf(s *column.Scratch, numbers []int32) ([]column.Vector, error) {
	cells := op.boundsAndKeys(s, numbers)
	for i, st := range op.states {
		results, err := op.aggregates[i].results(s, st, column.List(numbers))
		if err != nil {
			return nil, err
		}
		cells = append(cells, results)
	}
	return cells, nil
}

func (op *sessions) write(s *column.Scratch, slots column.Rows, cells []column.Vector) error {
	for i, store := range op.stores {
		if err := store.WriteWithin(s, slots, &cells[i]); err != nil {
			return err
		}
	}
	return nil
}
