package agg

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// static tallies parts of its input in parallel. The one sort that orders the
// groups also brings together those that several parts have.
type static struct {
	*query  // without the aggregates in wholes
	results []*column.Store
	wholes  []wholeResult

	all     *query
	columns []deferredColumn // the keys, then all's aggregates
}

// A deferredColumn stands for a column that the step will choose.
type deferredColumn struct{ column.Column }

// A wholeResult is an aggregate that waits until the groups are known.
type wholeResult struct {
	compute func(g *grouping) (column.Vector, error)
	cells   *deferredColumn
}

func planStatic(spec *graph.Spec, q *query) *static {
	op := &static{query: &query{by: q.by}, all: q, columns: make([]deferredColumn, len(spec.Fields))}
	for i := range spec.Fields {
		spec.Fields[i].Data = &op.columns[i]
	}
	for i, a := range q.aggregates {
		cells := &op.columns[len(q.by)+i]
		if a.whole != nil {
			op.wholes = append(op.wholes, wholeResult{a.whole, cells})
			continue
		}
		store := column.NewStore(a.typ, false)
		op.aggregates = append(op.aggregates, a)
		op.results = append(op.results, store)
		cells.Column = store
	}
	spec.Op = op
	spec.Shape = graph.Static
	return op
}

// Step implements graph.Operator.
func (op *static) Step(s *graph.Step) error {
	var rowBytes int64
	for _, a := range op.all.aggregates {
		rowBytes += a.rowBytes
	}
	if err := s.Afford(rowBytes * int64(s.In(0).Len())); err != nil {
		return err
	}
	unique, err := op.mostlyUnique(s)
	if err != nil {
		return err
	}
	if unique {
		return op.bySortingRows(s)
	}
	return op.byTallying(s)
}

func (op *static) bySortingRows(s *graph.Step) error {
	var results []*column.Store
	for i, a := range op.all.aggregates {
		results = append(results, column.NewStore(a.typ, false))
		op.columns[len(op.by)+i].Column = results[i]
	}
	shared, err := op.all.bySorting(s, results)
	for k, f := range shared {
		op.columns[k].Column = f.Data
	}
	return err
}

func (op *static) byTallying(s *graph.Step) error {
	var groupOf []int32
	if len(op.wholes) > 0 {
		groupOf = pages.Dirty[int32](s.In(0).Len())
	}
	parts, err := op.tallyParts(s, s.Change(0).Added, true, groupOf)
	if err != nil {
		return err
	}
	return op.publish(s, parts, groupOf)
}

// publish merges the tallies, whose rows follow one another, into the result.
func (op *static) publish(s *graph.Step, parts []*tally, groupOf []int32) error {
	groupers := make([]*keys.Grouper, len(parts))
	for p, part := range parts {
		groupers[p] = part.grouper
	}
	sorted, err := keys.Sort(s.Run, groupers...)
	if err != nil {
		return err
	}
	for k := range sorted.Keys {
		op.columns[k].Column = &sorted.Keys[k]
	}
	n := sorted.Len
	if len(op.by) == 0 {
		n = 1
	}
	s.Append(n)
	if err := op.computeWholes(&grouping{Run: s.Run, of: groupOf, count: n}, sorted.Positions); err != nil {
		return err
	}

	totals := make([]merger, len(op.aggregates))
	err = s.Tasks(len(totals), func(_ *work.Worker, i int) error {
		totals[i] = op.aggregates[i].growing()
		totals[i].grow(n)
		for p, part := range parts {
			part.mergeInto(totals[i], i, sorted.Positions[p])
		}
		op.results[i].Grow(n)
		return nil
	})
	if err != nil {
		return err
	}
	return op.write(s, totals, n)
}

// computeWholes first turns each row's group within its part into a row of the result.
func (op *static) computeWholes(g *grouping, positions [][]int32) error {
	if len(op.wholes) == 0 {
		return nil
	}
	if err := renumberParts(g.Run, g.of, positions); err != nil {
		return err
	}
	for _, whole := range op.wholes {
		cells, err := whole.compute(g)
		if err != nil {
			return err
		}
		whole.cells.Column = &cells
	}
	return nil
}

func (op *static) write(s *graph.Step, totals []merger, n int) error {
	return s.Tasks(s.ChunkCount(n), func(w *work.Worker, c int) error {
		groups := column.Range(s.Bounds(c, n))
		for i, total := range totals {
			v, err := op.aggregates[i].results(w.Scratch, total, groups)
			if err != nil {
				return err
			}
			if err := op.results[i].WriteWithin(w.Scratch, groups, &v); err != nil {
				return err
			}
		}
		return nil
	})
}
