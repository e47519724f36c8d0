package timed

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/work"
)

// A Test is a Bool column over the input's slots, which may depend on the clock.
type Test interface {
	column.Column
	ReadsClock() bool
	// ReadAt is Read at a time. It lowers each row's until to a later time
	// before which that row's value will not change.
	ReadAt(s *column.Scratch, rows column.Rows, now int64, until []int64) (column.Vector, error)
}

// A Condition is one argument of Where.
type Condition struct {
	Test Test
	// Serial is set if rows must be tested in order, on the step's goroutine.
	Serial bool
}

// Where keeps the rows for which every condition is true at present. A row is tested
// when it comes, and again only when the answer may have changed. A condition that does
// not read the clock is read at most once for each row.
func Where(in *graph.Table, conditions []Condition, c *clock.Replay) graph.Spec {
	sooner := func(a, b candidate) bool { return a.due < b.due || a.due == b.due && a.slot < b.slot }
	op := &where{conditions: conditions, clock: c, waiting: btree.NewBTreeGOptions(sooner, btree.Options{NoLocks: true})}
	return graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: op.index.Gather(in.Fields), Shape: graph.General,
		Recyclers: []column.Recycler{&op.index}, Holds: op.hold, Identity: in.Identity,
	}
}

type where struct {
	conditions []Condition
	clock      *clock.Replay
	index      column.Index
	waiting    *btree.BTreeG[candidate] // the rows that may yet come or go, soonest first
	dueOf      btree.Map[int32, int64]  // of those, by slot; empty unless rows can leave the input
}

// A candidate is a row of the input.
type candidate struct {
	key  string
	due  int64 // when to test it again
	slot int32
	// reached is the most conditions that it has ever passed.
	reached int32
	shown   bool
}

const never = math.MaxInt64

func (op *where) Step(s *graph.Step) error {
	change := s.KeyedChange(0)
	now := op.clock.At(s.Now)
	op.forget(s, change.Removed)
	if err := op.review(s, op.takeDue(now), now); err != nil {
		return err
	}
	// In pieces, so that a large table of which few rows wait needs little memory.
	piece := 16 * s.ChunkRows * max(s.Workers, 1)
	for from := 0; from < change.Added.Len(); from += piece {
		added := change.Added.Slice(from, min(from+piece, change.Added.Len()))
		if err := op.review(s, candidatesOf(added), now); err != nil {
			return err
		}
	}
	if next, ok := op.waiting.Min(); ok {
		s.WakeAt(op.clock.When(next.due))
	}
	return nil
}

// hold keeps the rows that are shown, and those that may yet be.
func (op *where) hold(h *graph.Hold) {
	h.Through(0, &op.index)
	slots := make([]int32, 0, op.waiting.Len())
	op.waiting.Scan(func(row candidate) bool {
		slots = append(slots, row.slot)
		return true
	})
	h.Rows(0, column.List(slots))
}

func candidatesOf(added graph.Batch) []candidate {
	rows := make([]candidate, added.Len())
	for i := range rows {
		rows[i] = candidate{key: added.Key(i), slot: int32(added.Slots.At(i))}
	}
	return rows
}

// forget takes out the rows that left the input.
func (op *where) forget(s *graph.Step, removed graph.Batch) {
	s.RemoveAll(removed.Keys)
	for i := range removed.Len() {
		slot := int32(removed.Slots.At(i))
		due, waits := op.dueOf.Delete(slot)
		if waits {
			op.waiting.Delete(candidate{due: due, slot: slot})
		}
	}
}

// takeDue gives the rows whose time has come, in the input's order.
func (op *where) takeDue(now int64) []candidate {
	var due []candidate
	for row, ok := op.waiting.Min(); ok && row.due <= now; row, ok = op.waiting.Min() {
		op.waiting.PopMin()
		op.dueOf.Delete(row.slot)
		due = append(due, row)
	}
	slices.SortFunc(due, func(a, b candidate) int { return strings.Compare(a.key, b.key) })
	return due
}

// review tests rows, shows those that pass, and has each wait for its next test.
func (op *where) review(s *graph.Step, rows []candidate, now int64) error {
	for i := range rows {
		rows[i].due = never
	}
	failed := make([]bool, len(rows))
	for k := range op.conditions {
		if err := op.test(s, k, rows, failed, now); err != nil {
			return s.In(0).Locate(err, op.conditions[k].Test)
		}
	}
	var keys []string
	var slots []int32
	for i, row := range rows {
		switch {
		case row.shown && failed[i]:
			s.Remove(row.key)
		case !row.shown && !failed[i]:
			keys = append(keys, row.key)
			slots = append(slots, row.slot)
		}
		row.shown = !failed[i]
		op.wait(row, s.In(0).Shape == graph.General)
	}
	op.index.Write(s.Insert(keys), column.List(slots))
	return nil
}

func (op *where) wait(row candidate, mayLeave bool) {
	if row.due == never {
		return
	}
	op.waiting.Load(row) // which is quick if rows come in the order of their times
	if mayLeave {
		op.dueOf.Set(row.slot, row.due)
	}
}

// test applies condition k to the rows that have not failed an earlier one.
func (op *where) test(s *graph.Step, k int, rows []candidate, failed []bool, now int64) error {
	c := op.conditions[k]
	timed := c.Test.ReadsClock()
	positions := make([]int32, 0, len(rows))
	slots := make([]int32, 0, len(rows))
	until := make([]int64, 0, len(rows))
	for i, row := range rows {
		passedForGood := !timed && int(row.reached) > k
		if !failed[i] && !passedForGood {
			positions = append(positions, int32(i))
			slots = append(slots, row.slot)
			until = append(until, row.due)
		}
	}
	each := s.Chunks
	if c.Serial {
		each = s.Here
	}
	return each(len(slots), func(w *work.Worker, lo, hi int) error {
		cells, err := c.Test.ReadAt(w.Scratch, column.List(slots[lo:hi]), now, until[lo:hi])
		if err != nil {
			return err
		}
		for i, position := range positions[lo:hi] {
			row := &rows[position]
			row.due = until[lo+i]
			failed[position] = cells.IsNull(i) || !cells.Bools[i]
			if !failed[position] {
				row.reached = max(row.reached, int32(k+1))
			} else if !timed {
				row.due = never
			}
		}
		return nil
	})
}
