package filter

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A follower is a filter of a table that has an Order. It finds the rows that
// leave by slot, and has its input work out keys when they are asked for.
type follower struct {
	*where
	in    *graph.Table
	own   slotMap // the inverse of index
	depth int     // followers in a row, this one included
}

// deepestFollower bounds the followers that one call of Sort passes through.
// Later filters keep their own keys.
const deepestFollower = 8

func followerDepth(t *graph.Table) int {
	if f, ok := t.Order().(*follower); ok {
		return f.depth
	}
	return 0
}

func (op *follower) Step(s *graph.Step) error {
	change := s.BareChange(0)
	rows, err := op.keep(s, graph.Batch{Slots: change.Added.Slots})
	if err != nil {
		return err
	}
	s.Vacate(op.own.find(change.Removed.Slots))
	slots := s.Occupy(rows.Len())
	op.index.Write(slots, rows.Slots)
	op.own.put(rows.Slots, slots, op.in.SlotLimit())
	return nil
}

// Sort implements graph.Order.
func (op *follower) Sort(slots column.Rows, keyed bool) graph.Batch {
	targets := op.index.Map(nil, slots)
	rows := op.in.Order().Sort(targets, keyed)
	wereInOrder := rows.Slots.List != nil && &rows.Slots.List[0] == &targets.List[0]
	if wereInOrder {
		rows.Slots = slots
	} else {
		rows.Slots = op.own.find(rows.Slots)
	}
	return rows
}

// Recycle implements column.Recycler.
func (op *follower) Recycle(slots column.Rows, limit int) {
	op.own.remove(op.index.Map(nil, slots), op.in.SlotLimit())
	op.index.Recycle(slots, limit)
}

// A slotMap maps some of one table's slots to another's. It is an array while
// it has many of them and a map while it has few, so its size follows its own length.
type slotMap struct {
	dense  []int32 // one more than the value, or 0; nil if sparse is used
	sparse map[int32]int32
	n      int
	most   int // of len(sparse)
}

// find gives the values of those keys that have one.
func (m *slotMap) find(keys column.Rows) column.Rows {
	values := make([]int32, keys.N)
	n := 0
	for i := range values {
		if key := keys.At(i); key < len(m.dense) {
			values[i] = m.dense[key]
		} else if m.sparse != nil {
			values[i] = m.sparse[int32(key)]
		}
	}
	for _, value := range values {
		values[n] = value - 1
		if value != 0 {
			n++
		}
	}
	return column.List(values[:n])
}

// put adds keys, which are new and below limit.
func (m *slotMap) put(keys, values column.Rows, limit int) {
	m.n += keys.N
	m.fit(limit)
	for i := range keys.N {
		if m.dense != nil {
			m.dense[keys.At(i)] = int32(values.At(i) + 1)
		} else {
			m.sparse[int32(keys.At(i))] = int32(values.At(i) + 1)
		}
	}
}

// remove takes out keys that are there. Those that remain are below limit.
func (m *slotMap) remove(keys column.Rows, limit int) {
	for i := range keys.N {
		if m.dense != nil {
			m.dense[keys.At(i)] = 0
		} else {
			delete(m.sparse, int32(keys.At(i)))
		}
	}
	m.n -= keys.N
	m.fit(limit)
}

// fit chooses the form. Its two thresholds are far enough apart for the rows
// that changed in between to pay for a conversion.
func (m *slotMap) fit(limit int) {
	slotsPerKey := 8 // at most, in the dense form
	if m.dense != nil {
		slotsPerKey = 32
	}
	switch {
	case limit > 0 && limit <= slotsPerKey*m.n:
		m.dense = graph.Resize(m.dense, limit)
		for key, value := range m.sparse {
			m.dense[key] = value
		}
		m.sparse = nil
		m.most = 0
	case m.sparse != nil:
		m.sparse = graph.Shrink(m.sparse, &m.most)
	default:
		m.sparse = make(map[int32]int32, m.n)
		for key, value := range m.dense {
			if value != 0 {
				m.sparse[int32(key)] = value
			}
		}
		m.dense = nil
	}
}
