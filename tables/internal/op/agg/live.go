package agg

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// live keeps one tally, and in each step looks again at the groups whose rows changed.
type live struct {
	*tally
	general bool            // rows can leave the input
	keyed   bool            // some state orders a group's rows by their keys
	stores  []*column.Store // the keys, then the results
	groups  perGroup[group]
	touched []int32
}

type group struct {
	rows    int32 // counted only if rows can leave
	slot    int32 // of its row in the result, if shown
	shown   bool
	touched bool
	kept    bool // it is shown even with no rows
}

func planLive(spec *graph.Spec, q *query, general bool) {
	op := &live{tally: q.newTally(general), general: general}
	for i := range spec.Fields {
		store := column.NewStore(spec.Fields[i].Type, true)
		spec.Fields[i].Data = store
		op.stores = append(op.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	for _, a := range q.aggregates {
		op.keyed = op.keyed || general && a.DependsOnOrder()
	}
	spec.Op = op
	spec.Shape = graph.General
	spec.Order = keyOrder(op.stores[:len(q.by)])
	spec.Holds = op.holds
}

// holds marks the input rows whose slots the states keep.
func (op *live) holds(h *graph.Hold) {
	for _, st := range op.states {
		if holder, ok := st.(holder); ok {
			holder.hold(h)
		}
	}
}

// A keyOrder is the result's key columns.
type keyOrder []*column.Store

// Sort implements graph.Order. The one group of no keys has the key of a first
// row, since operators take "" to mean the start of a table.
func (o keyOrder) Sort(slots column.Rows, _ bool) graph.Batch {
	if len(o) == 0 {
		return graph.Batch{Slots: slots, Keys: []string{graph.PositionKey(0)}}
	}
	cells := make([]column.Vector, len(o))
	for k, store := range o {
		all := store.Cells()
		cells[k] = all.Take(nil, slots)
	}
	encoded := make([]string, slots.N)
	var buf []byte
	for i := range encoded {
		buf = keys.AppendRow(buf[:0], cells, i)
		encoded[i] = string(buf)
	}
	return graph.SortBatch(slots, encoded)
}

// Step implements graph.Operator.
func (op *live) Step(s *graph.Step) error {
	if s.First && len(op.by) == 0 {
		only := []int32{0}
		op.grouper.Assign(nil, nil, only)
		op.touch(only, 0)
	}
	change := s.BareChange
	if op.keyed {
		change = s.KeyedChange
	}
	if err := op.take(s, change(0)); err != nil {
		return err
	}
	return op.finish(s)
}

// finish makes the result agree with the groups that a step has touched.
func (op *live) finish(s *graph.Step) error {
	touched := op.touched
	op.touched = nil
	for _, st := range op.states {
		st.grow(op.grouper.Limit())
	}
	err := s.Here(len(touched), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		return op.publish(s, w.Scratch, touched[lo:hi])
	})
	if err != nil {
		return err
	}
	if kept, renumbered := op.grouper.Compact(); renumbered {
		op.groups.renumber(kept)
		for _, st := range op.states {
			st.renumber(kept)
		}
	}
	return nil
}

// take brings the states up to date.
func (op *live) take(s *graph.Step, change graph.Change) error {
	// Merging parts costs up to a group for each row, which only the first step
	// or a change much larger than the result is likely to repay.
	added := change.Added.Len()
	isLarge := s.Parts(added) > 1 && added > 8*op.grouper.Len()
	if isLarge && !op.general {
		return op.takeParts(s, change.Added)
	}
	remove := func(st state, c *chunk) { st.(remover).remove(c) }
	if op.general {
		if err := op.takeRows(s, change.Removed, remove, -1); err != nil {
			return err
		}
	}
	return op.takeRows(s, change.Added, state.add, 1)
}

func (op *live) takeRows(s *graph.Step, rows graph.Batch, do func(state, *chunk), by int32) error {
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		groups, err := op.apply(w.Scratch, s.In(0), rows.Slice(lo, hi), func(st state, c *chunk) {
			st.grow(op.grouper.Room())
			do(st, c)
		})
		op.touch(groups, by)
		return err
	})
}

func (op *live) takeParts(s *graph.Step, rows graph.Batch) error {
	parts, err := op.tallyParts(s, rows, false, nil)
	if err != nil {
		return err
	}
	for _, part := range parts {
		to := make([]int32, part.grouper.Limit())
		err := s.Here(len(to), func(w *work.Worker, lo, hi int) error {
			w.Rows -= hi - lo // the trace counts input rows
			op.grouper.Assign(w.Scratch, part.grouper.Keys(w.Scratch, column.Range(lo, hi)), to[lo:hi])
			return nil
		})
		if err != nil {
			return err
		}
		op.touch(to, 0)
		for i, st := range op.states {
			st.grow(op.grouper.Limit())
			part.mergeInto(st.(merger), i, to)
		}
	}
	return nil
}

// touch notes that each of groups has gained a row, or lost one if by is -1.
func (op *live) touch(groups []int32, by int32) {
	op.groups.grow(op.grouper.Limit())
	for _, number := range groups {
		g := &op.groups.cells[number]
		g.rows += by
		if !g.touched {
			g.touched = true
			op.touched = append(op.touched, number)
		}
	}
}

// publish makes the result's rows agree with these groups.
func (op *live) publish(s *graph.Step, scratch *column.Scratch, touched []int32) error {
	held := op.dropEmpty(s, scratch, touched)
	results := make([]column.Vector, len(op.states))
	for i, st := range op.states {
		var err error
		results[i], err = op.aggregates[i].results(scratch, st, held)
		if err != nil {
			return err
		}
	}
	positions := op.changed(scratch, held, results)
	changed := held.Pick(scratch, positions)
	cells := op.grouper.Keys(scratch, changed)
	slots := s.Occupy(changed.N)
	stale := make([]int32, 0, changed.N)
	for i := range slots.N {
		g := &op.groups.cells[changed.At(i)]
		if g.shown {
			stale = append(stale, g.slot)
		}
		g.slot = int32(slots.At(i))
		g.shown = true
	}
	s.Vacate(column.List(stale))
	for i := range results {
		cells = append(cells, results[i].Take(scratch, column.List(positions)))
	}
	for i, store := range op.stores {
		if err := store.WriteWithin(scratch, slots, &cells[i]); err != nil {
			return err
		}
	}
	return nil
}

// dropEmpty removes the touched groups that have no rows, and gives the rest.
func (op *live) dropEmpty(s *graph.Step, scratch *column.Scratch, touched []int32) column.Rows {
	held := scratch.Slots(len(touched))[:0]
	empty := scratch.Slots(len(touched))[:0]
	for _, number := range touched {
		g := &op.groups.cells[number]
		g.touched = false
		isEmpty := op.general && g.rows == 0
		alwaysShown := g.kept || len(op.by) == 0
		if isEmpty && !alwaysShown {
			empty = append(empty, number)
		} else {
			held = append(held, number)
		}
	}
	var stale []int32
	for _, number := range empty {
		if g := op.groups.cells[number]; g.shown {
			stale = append(stale, g.slot)
		}
		op.grouper.Remove(number)
		op.groups.forget(number)
		for _, st := range op.states {
			st.forget(number)
		}
	}
	s.Vacate(column.List(stale))
	return column.List(held)
}

// changed gives the positions of the groups whose results are not those shown.
func (op *live) changed(scratch *column.Scratch, groups column.Rows, results []column.Vector) []int32 {
	differs := scratch.Bools(groups.N)
	for i := range differs {
		differs[i] = !op.groups.cells[groups.At(i)].shown
	}
	for r := range results {
		shown := op.stores[len(op.by)+r].Cells()
		for i := range differs {
			differs[i] = differs[i] || !column.Same(&results[r], i, &shown, int(op.groups.cells[groups.At(i)].slot))
		}
	}
	positions := scratch.Slots(groups.N)[:0]
	for i, differs := range differs {
		if differs {
			positions = append(positions, int32(i))
		}
	}
	return positions
}
