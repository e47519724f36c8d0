package graph

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Hold collects the rows of its inputs that one node may read again: in a later
// step, or when its own needed rows are read. Rows that an input has yet to add need
// no mention, and a General input keeps all its rows anyway.
//
// What is not held may be freed, so a node must never hold a row that an earlier sweep left out.
type Hold struct {
	node   *Node
	needed *marks // of the node's own rows
	sweep  *sweep
}

// HoldsNothing is the Spec.Holds of a node that is done with each row once it has stepped.
// A SameRows node still holds the rows of its first input that are needed of it.
func HoldsNothing(*Hold) {}

// HoldsThrough gives the Spec.Holds of a node that shows its first input through an
// index, and reads nothing else again.
func HoldsThrough(index *column.Index) func(*Hold) {
	return func(h *Hold) { h.Through(0, index) }
}

// All holds every row of an input.
func (h *Hold) All(input int) { h.of(input).all = true }

// Rows holds these slots of an input, in any order. It ignores column.Missing.
func (h *Hold) Rows(input int, slots column.Rows) {
	h.sweep.visited += len(slots.List)
	h.of(input).add(slots)
}

// Through holds the slots of an input to which index maps the node's needed rows.
func (h *Hold) Through(input int, index *column.Index) {
	if h.of(input).all {
		return
	}
	h.Needed(func(s *column.Scratch, own column.Rows) { h.Rows(input, index.Map(s, own)) })
}

// Same holds the rows that are needed of a node whose slots are an input's.
func (h *Hold) Same(input int) {
	if h.needed.all && !h.node.sameRows { // the input may have more rows
		h.Rows(input, h.Out().allSlots())
		return
	}
	h.of(input).addMarks(h.needed)
}

// From holds the rows of an append-only input from a position on.
func (h *Hold) From(input, position int) {
	if in := h.node.inputs[input]; in.Shape == AppendOnly && position < in.Len() {
		h.Rows(input, in.rows.places.slots(position, in.Len()))
	}
}

// In gives an input.
func (h *Hold) In(i int) *Table { return h.node.inputs[i] }

// Out gives the node's own table.
func (h *Hold) Out() *Table { return h.node.table.Load() }

// Needed visits, in pieces, the slots of the node's own rows that may be read again.
func (h *Hold) Needed(visit func(s *column.Scratch, own column.Rows)) {
	h.needed.each(h.node.table.Load(), func(own column.Rows) { visit(nil, own) })
}

// Positions says that the node works out an input's slots from its own positions. Both
// then fail at the limit on rows, instead of taking freed slots again.
func (h *Hold) Positions(input int) {
	h.sweep.positional[h.node.inputs[input].rows] = true
	h.sweep.positional[h.node.table.Load().rows] = true
}

func (h *Hold) of(input int) *marks { return h.sweep.marksOf(h.node.inputs[input].node) }

// marks are the rows of one table that may be read again.
type marks struct {
	all   bool
	slots roaring.Bitmap // unless all is set
}

func (m *marks) add(slots column.Rows) {
	if m.all {
		return
	}
	if slots.List == nil {
		m.slots.AddRange(uint64(slots.Start), uint64(slots.End()))
		return
	}
	present := make([]uint32, 0, slots.N)
	for _, slot := range slots.List {
		if slot != column.Missing {
			present = append(present, uint32(slot))
		}
	}
	m.slots.AddMany(present)
}

func (m *marks) addMarks(other *marks) {
	m.all = m.all || other.all
	if !m.all {
		m.slots.Or(&other.slots)
	}
}

// intersects reports whether any of slots [from, to) is marked.
func (m *marks) intersects(from, to int) bool {
	return m.all || m.slots.IntersectsWithInterval(uint64(from), uint64(to))
}

// each visits the marked slots of t in pieces.
func (m *marks) each(t *Table, visit func(column.Rows)) {
	const pieceRows = 1 << 14
	if m.all {
		all := t.allSlots()
		for from := 0; from < all.N; from += pieceRows {
			visit(all.Slice(from, min(from+pieceRows, all.N)))
		}
		return
	}
	buffer := make([]uint32, min(pieceRows, m.slots.GetCardinality()))
	iterator := m.slots.ManyIterator()
	for n := iterator.NextMany(buffer); n > 0; n = iterator.NextMany(buffer) {
		piece := make([]int32, n)
		for i := range piece {
			piece[i] = int32(buffer[i])
		}
		visit(column.List(piece))
	}
}

// allSlots gives the slots of every row, in no particular order.
func (t *Table) allSlots() column.Rows {
	if t.Shape == General {
		return t.rows.slots.taken(column.Rows{})
	}
	return column.Range(0, t.rows.n)
}
