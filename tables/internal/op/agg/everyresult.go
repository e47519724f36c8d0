package agg

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// appendWindows gives the result these groups of a tally, in order, with any empty windows before open.
func (op *closedWindows) appendWindows(s *graph.Step, t numbered, groups []int32, open int64) error {
	var empty []int32
	if len(op.By) == 0 {
		windows := t.numbersOf(nil, groups)
		slices.Sort(windows)
		err := t.eachEmpty(s, op.gapsAmong(windows, open), func(made []int32) { empty = append(empty, made...) })
		if err != nil {
			return err
		}
	}
	sorted, err := sortGroups(s, t, append(groups, empty...))
	if err != nil {
		return err
	}
	if err := op.write(s, t, sorted); err != nil {
		return err
	}
	if t == op.held {
		op.forgetUnlisted(empty)
	}
	return nil
}

// forgetUnlisted forgets those of some groups that no bucket will.
func (op *closedWindows) forgetUnlisted(groups []int32) {
	op.groups.grow(op.held.grouper.Limit())
	for _, group := range groups {
		if !op.groups.cells[group].listed {
			op.forget(group)
		}
	}
}

// gapsAmong gives the empty windows to be given with some ascending ones that have rows,
// which are all of those from next to before open.
func (op *closedWindows) gapsAmong(windows []int64, open int64) (gaps []gap) {
	from := op.next
	add := func(to int64) (added bool) {
		g := gap{from, to}
		if g.tooLong() {
			op.leaveOut(g)
			return false
		}
		gaps = append(gaps, g)
		return true
	}
	for _, window := range windows {
		if op.filling {
			add(window)
		}
		op.filling = true
		from = window + 1
	}
	if open == math.MaxInt64 {
		op.filling = false
	}
	if !op.filling {
		return gaps
	}
	added := add(open)
	if !added {
		// The rest of a gap that a row has ended is left out too. One that the clock has made goes on.
		latest, _, _ := op.buckets.Max()
		_, last := op.windowsOf(latest)
		op.filling = op.buckets.Len() == 0 || last < open
	}
	return gaps
}

// sortGroups gives some groups of a tally in the order of their keys.
func sortGroups(s *graph.Step, t numbered, groups []int32) ([]int32, error) {
	if len(groups) < 2 {
		return groups, nil
	}
	own := keys.GrouperOf(t.by)
	own.ExpectRuns()
	own.AllowRepeats(len(groups))
	err := s.InOrder(len(groups), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		own.Assign(w.Scratch, t.grouper.Keys(w.Scratch, column.List(groups[lo:hi])), w.Slots(hi-lo))
		return nil
	})
	if err != nil {
		return nil, err
	}
	order, err := keys.Sort(s.Run, own)
	if err != nil {
		return nil, err
	}
	sorted := make([]int32, len(groups))
	for i, position := range order.Positions[0] {
		sorted[position] = groups[i]
	}
	return sorted, nil
}

// write appends a row for each of groups.
func (op *closedWindows) write(s *graph.Step, t numbered, groups []int32) error {
	var rowBytes int64
	for _, store := range op.stores {
		rowBytes += store.CellBytes()
	}
	if err := s.CheckRoom(s.Out().Len()+len(groups), rowBytes); err != nil {
		return err
	}
	slots := s.Append(len(groups))
	for _, store := range op.stores {
		store.Grow(slots.End())
	}
	return s.InOrder(len(groups), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		cells, err := op.cells(w.Scratch, t, column.List(groups[lo:hi]))
		if err != nil {
			return err
		}
		for i, store := range op.stores {
			if err := store.WriteWithin(w.Scratch, slots.Slice(lo, hi), &cells[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// cells gives a vector for each of the result's fields.
func (op *closedWindows) cells(s *column.Scratch, t numbered, groups column.Rows) ([]column.Vector, error) {
	keyCells := t.grouper.Keys(s, groups)
	windows := keyCells[0].Ints[:groups.N]
	cells := []column.Vector{boundsOf(s, windows, op.layout.Start), boundsOf(s, windows, op.layout.End)}
	cells = append(cells, keyCells[1:]...)
	for i, st := range t.states {
		results, err := t.aggregates[i].results(s, st, groups)
		if err != nil {
			return nil, err
		}
		cells = append(cells, results)
	}
	return cells, nil
}
