package pick

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// general follows an input that can lose rows, so that any row may come to be
// shown. A row's rank is its group's encoded keys and then its key in the input,
// inverted if the end is kept: a group shows its lowest ranks.
type general struct {
	Rule
	out    *shown
	ranked btree.Map[string, int32] // every row's slot, by rank
	groups btree.Map[string, *group]
}

// A group says which of its rows are shown.
type group struct {
	prefix  string // of its ranks
	edge    string // rows up to this rank are shown
	rows    int    // up to edge
	touched bool
}

// A stepDelta is what one step has found so far.
type stepDelta struct {
	groups []*group
	rows   map[string]move // by rank
}

// A move is a row that enters the result, or leaves it if slot is column.Missing.
type move struct {
	slot   int32
	prefix int // the length of its group's
}

func (op *general) Step(s *graph.Step) error {
	change := s.Change(0)
	delta := &stepDelta{rows: map[string]move{}}
	err := op.eachRank(s, change.Removed, func(rank string, prefix int, _ int32) {
		op.ranked.Delete(rank)
		op.note(delta, rank, move{column.Missing, prefix}, -1)
	})
	if err != nil {
		return err
	}
	err = op.eachRank(s, change.Added, func(rank string, prefix int, slot int32) {
		op.ranked.Set(rank, slot)
		op.note(delta, rank, move{slot, prefix}, 1)
	})
	if err != nil {
		return err
	}
	err = s.Here(len(delta.groups), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		for _, g := range delta.groups[lo:hi] {
			op.moveEdge(delta, g)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return op.publish(s, delta)
}

func (op *general) eachRank(s *graph.Step, rows graph.Batch, do func(rank string, prefix int, slot int32)) error {
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		cells, err := op.readKeys(w.Scratch, s.In(0), rows.Slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		var buf []byte
		for i := lo; i < hi; i++ {
			buf = keys.AppendRow(buf[:0], cells, i-lo)
			prefix := len(buf)
			buf = rows.AppendKey(buf, i)
			if op.FromEnd {
				keys.Invert(buf[prefix:])
			}
			do(string(buf), prefix, int32(rows.Slots.At(i)))
		}
		return nil
	})
}

// note counts a row that the input gained, or lost if by is -1.
func (op *general) note(delta *stepDelta, rank string, m move, by int) {
	g, known := op.groups.Get(rank[:m.prefix])
	if !known {
		g = &group{prefix: rank[:m.prefix], edge: rank[:m.prefix]}
		op.groups.Set(g.prefix, g)
	}
	if !g.touched {
		g.touched = true
		delta.groups = append(delta.groups, g)
	}
	if rank <= g.edge {
		g.rows += by
		delta.rows[rank] = m
	}
}

// moveEdge gives a group as many rows as it should have, visiting only those that cross.
func (op *general) moveEdge(delta *stepDelta, g *group) {
	g.touched = false
	switch {
	case g.rows > op.Rows:
		op.ranked.Descend(g.edge, func(rank string, _ int32) bool {
			g.edge = rank
			if g.rows == op.Rows {
				return false
			}
			g.rows--
			delta.rows[rank] = move{column.Missing, len(g.prefix)}
			return true
		})
	case g.rows < op.Rows:
		op.ranked.Ascend(g.edge, func(rank string, slot int32) bool {
			if !strings.HasPrefix(rank, g.prefix) {
				return false
			}
			if rank > g.edge {
				g.edge = rank
				g.rows++
				delta.rows[rank] = move{slot, len(g.prefix)}
			}
			return g.rows < op.Rows
		})
	}
	if g.rows == 0 {
		op.groups.Delete(g.prefix)
	}
}

func (op *general) publish(s *graph.Step, delta *stepDelta) error {
	entering := map[string]int32{}
	for rank, m := range delta.rows {
		switch {
		case m.slot != column.Missing:
			entering[op.orderKey(rank, m.prefix)] = m.slot
		case op.Rows > 1:
			s.Remove(op.orderKey(rank, m.prefix))
		}
	}
	for _, g := range delta.groups {
		if op.Rows == 1 && g.rows == 0 { // until then each choice replaces the last
			s.Remove(g.prefix)
		}
	}
	orderKeys := slices.Sorted(maps.Keys(entering))
	sources := make([]int32, len(orderKeys))
	for i, key := range orderKeys {
		sources[i] = entering[key]
	}
	return op.out.put(s, orderKeys, sources)
}

func (op *general) orderKey(rank string, prefix int) string {
	switch {
	case op.Rows == 1:
		return rank[:prefix]
	case op.FromEnd:
		key := []byte(rank)
		keys.Invert(key[prefix:])
		return string(key)
	}
	return rank
}
