package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph/late"
)

// A sweep marks the rows that may be read again, and frees the others.
//
// All the rows are needed of a node that is named or General, or that does not say
// what it holds. From the highest nodes down, each then marks the rows that it
// holds of its inputs. A sweep runs at the end of a cycle, before readers are let in.
type sweep struct {
	nodes      []*Node // the highest first
	marks      map[*Node]*marks
	positional map[*rowSet]bool // see Hold.Positions
	visited    int              // slots, as a measure of its cost
}

const (
	// visitsPerRow is how many slots a sweep may visit for each row added since the last.
	visitsPerRow = 16
	// visitsPerNode is what a node costs a sweep besides its rows.
	visitsPerNode = 256
)

// sweepIfDue sweeps once a segment's worth of rows have been appended, and enough
// to pay for a sweep like the last. The cycle is published, and still has the gate.
func (g *Graph) sweepIfDue(c *cycle) {
	g.unswept += c.appended
	segmentRows := g.history.SegmentRows()
	if g.unswept < max(segmentRows, g.sweepCost/visitsPerRow) {
		return
	}
	w := g.beginSweep()
	for _, n := range w.nodes {
		if err := w.markInputs(n); err != nil {
			g.mu.Lock()
			g.fail(c, n, fmt.Errorf("%s: %w", n.Log.Name, err))
			g.mu.Unlock()
			return // the marks are incomplete
		}
	}
	w.free(segmentRows)
	g.unswept = 0
	g.sweepCost = w.visited + len(w.nodes)*min(visitsPerNode, segmentRows)
}

// beginSweep marks the roots.
func (g *Graph) beginSweep() *sweep {
	g.mu.Lock()
	defer g.mu.Unlock()
	w := &sweep{marks: map[*Node]*marks{}, positional: map[*rowSet]bool{}}
	w.nodes = slices.AppendSeq(g.live.all(), maps.Keys(g.sinks))
	slices.SortFunc(w.nodes, func(a, b *Node) int { return cmp.Compare(b.height, a.height) })
	for _, n := range w.nodes {
		if n.holds == nil || n.isNamed() || n.table.Load().Shape == General {
			w.marksOf(n).all = true
		}
		for _, in := range n.upstream() {
			if n.holds == nil || in == n.parent || n.adopted[in] > 0 {
				w.marksOf(in).all = true
			}
		}
	}
	return w
}

func (w *sweep) marksOf(n *Node) *marks {
	if w.marks[n] == nil {
		w.marks[n] = &marks{all: n.table.Load().Shape == Static}
	}
	return w.marks[n]
}

// markInputs marks what n holds. Its own marks are complete.
func (w *sweep) markInputs(n *Node) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error: %v", p)
		}
	}()
	h := &Hold{node: n, needed: w.marksOf(n), sweep: w}
	if n.holds != nil {
		n.holds(h)
	}
	if n.sameRows && n.sharesCells() {
		h.Same(0)
	}
	for _, f := range n.table.Load().Fields {
		if late.IsCarrier(f) && f.Type == column.Int && n.stores(f) {
			err = cmp.Or(err, w.markCarried(h, f))
		}
	}
	return err
}

// stores reports whether f's cells are n's own.
func (n *Node) stores(f column.Field) bool {
	store, isStore := f.Data.(*column.Store)
	return isStore && slices.Contains(n.recyclers, column.Recycler(store))
}

func (n *Node) sharesCells() bool {
	return slices.ContainsFunc(n.table.Load().Fields, func(f column.Field) bool { return !n.stores(f) })
}

// markCarried marks the source's rows to which a copy of its carrier leads.
func (w *sweep) markCarried(h *Hold, carrier column.Field) (err error) {
	holdsCells := func(r column.Recycler) bool { return late.Holds(r, carrier) }
	at := slices.IndexFunc(w.nodes, func(n *Node) bool { return slices.ContainsFunc(n.recyclers, holdsCells) })
	if at < 0 || w.marksOf(w.nodes[at]).all {
		return nil
	}
	source := w.marksOf(w.nodes[at])
	h.Needed(func(s *column.Scratch, own column.Rows) {
		cells, readErr := carrier.Data.Read(s, own)
		err = cmp.Or(err, readErr)
		slots := make([]int32, 0, cells.N)
		for i, slot := range cells.Ints {
			if !cells.IsNull(i) {
				slots = append(slots, int32(slot))
			}
		}
		w.visited += own.N
		source.add(column.List(slots))
	})
	return err
}

// free gives up what is not marked, and notes the segments whose slots can be taken again.
func (w *sweep) free(segmentRows int) {
	used := map[*rowSet]*marks{} // by any of the nodes that have those rows
	for _, n := range w.nodes {
		t := n.table.Load()
		needed := w.marksOf(n)
		if t.Shape != AppendOnly {
			continue
		}
		if !needed.all {
			n.partial.Store(true)
			n.keepOnly(needed, segmentRows)
		}
		if !t.rows.places.nearsLimit(t.rows.n) {
			continue
		}
		if used[t.rows] == nil {
			used[t.rows] = &marks{all: w.positional[t.rows]}
		}
		used[t.rows].addMarks(needed)
	}
	for rows, needed := range used {
		rows.places.findVacant(rows.n, needed)
	}
}

// keepOnly frees the cells of n's other rows, in the segments that are full. A segment
// with many needed rows stays whole, and one with few is cut down to those.
func (n *Node) keepOnly(needed *marks, segmentRows int) {
	n.holding.Free(func(segment int) bool { return !needed.intersects(segment*segmentRows, (segment+1)*segmentRows) })
	few := max(segmentRows/8, 1)
	for slots := needed.slots.Iterator(); slots.HasNext(); {
		segment := int(slots.PeekNext()) / segmentRows
		end := uint32((segment + 1) * segmentRows)
		var kept []int32
		for len(kept) <= few && slots.HasNext() && slots.PeekNext() < end {
			kept = append(kept, int32(slots.Next()))
		}
		if len(kept) <= few {
			n.holding.Keep(segment, kept)
		}
		slots.AdvanceIfNeeded(end)
	}
}
