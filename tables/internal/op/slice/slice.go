// Package slice keeps the rows at a range of positions.
//
// Start at New. Where rows can move, a step visits only those that cross an edge of the range.
package slice

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A Bound is a position: so many rows from the start, or from the end.
type Bound struct {
	Rows    int
	FromEnd bool
}

func (b Bound) in(size int) int {
	if b.FromEnd {
		return max(size-b.Rows, 0)
	}
	return min(b.Rows, size)
}

// New keeps the rows at positions [from, to).
func New(in *graph.Table, from, to Bound) graph.Spec {
	op := &slicer{from: from, to: to}
	spec := graph.Spec{Op: op, Inputs: []*graph.Table{in}, Shape: in.Shape, Recyclers: []column.Recycler{&op.index}}
	if in.Shape == graph.AppendOnly && from.FromEnd {
		spec.Shape = graph.General
	}
	op.prefix = spec.Shape != graph.General && from == (Bound{})
	if op.prefix {
		spec.Fields = in.Fields
	} else {
		spec.Fields = op.index.Chain(in.Fields)
	}
	spec.SortedBy = in.SortedAs(spec.Fields)
	spec.Holds = op.holds
	spec.Identity = in.Identity
	return spec
}

type slicer struct {
	from, to Bound
	prefix   bool // slots are the input's own, and index is unused
	index    column.Index
}

func (op *slicer) Step(s *graph.Step) error {
	in := s.In(0)
	out := s.Out()
	from := op.from.in(in.Len())
	to := max(from, op.to.in(in.Len()))
	if op.prefix {
		s.Append(to - out.Len())
		return nil
	}
	if err := s.CheckRoom(to-from, column.IndexBytes); err != nil {
		return err
	}
	switch {
	case out.Shape != graph.General:
		op.add(s, in.Slice(from+out.Len(), to))
	case s.First:
		op.add(s, in.Slice(from, to))
	default:
		op.move(s, from, to)
	}
	return nil
}

// holds holds the rows shown, and those that a bound from the end has yet to reach.
func (op *slicer) holds(h *graph.Hold) {
	if op.prefix {
		h.Same(0)
	} else {
		h.Through(0, &op.index)
	}
	switch {
	case op.from.FromEnd:
		h.From(0, op.from.in(h.In(0).Len()))
	case op.to.FromEnd:
		h.From(0, op.from.Rows+h.Out().Len())
	}
	mayGrow := op.to.FromEnd || h.Out().Len() < op.to.Rows
	if op.prefix && mayGrow {
		h.Positions(0)
	}
}

func (op *slicer) add(s *graph.Step, rows graph.Batch) {
	op.index.Write(s.Add(rows), rows.Slots)
}

// move follows the window by the keys at its two edges, so it visits only the
// rows that cross an edge or that the input changed.
func (op *slicer) move(s *graph.Step, from, to int) {
	in := s.In(0)
	out := s.Out()
	change := s.Change(0)
	s.RemoveAll(change.Removed.Keys)
	low := in.KeyAt(from)
	high := in.KeyAt(max(to-1, 0))
	for out.Len() > 0 && (from == to || out.KeyAt(0) < low) {
		s.Remove(out.KeyAt(0))
	}
	for out.Len() > 0 && out.KeyAt(out.Len()-1) > high {
		s.Remove(out.KeyAt(out.Len() - 1))
	}
	if out.Len() == 0 {
		op.add(s, in.Slice(from, to))
		return
	}

	first := out.KeyAt(0)
	last := out.KeyAt(out.Len() - 1)
	var keys []string
	var slots []int32
	take := func(key string, slot int32) {
		keys = append(keys, key)
		slots = append(slots, slot)
	}
	in.Ascend(low, func(key string, slot int32) bool {
		if key >= first {
			return false
		}
		take(key, slot)
		return true
	})
	for i, key := range change.Added.Keys {
		if first < key && key < last {
			take(key, int32(change.Added.Slots.At(i)))
		}
	}
	in.Ascend(last, func(key string, slot int32) bool {
		if last < key && key <= high {
			take(key, slot)
		}
		return key <= high
	})
	op.add(s, graph.Batch{Slots: column.List(slots), Keys: keys})
}
