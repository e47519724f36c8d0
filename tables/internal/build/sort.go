package build

import (
	"errors"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/sort"
	"github.com/weir/weir/tables/internal/plan"
)

// Sort orders rows by the named columns, descending where a name has "-" before it.
func (o *Op) Sort(in *graph.Table, names []string) (*graph.Table, error) {
	in, by, err := o.sortKeys(in, names)
	if err != nil {
		return nil, err
	}
	return o.addReordering(sort.New(in, by))
}

// sortKeys gives the keys that the names stand for, and the table over whose slots they lie.
func (o *Op) sortKeys(in *graph.Table, names []string) (*graph.Table, []sort.Key, error) {
	if len(names) == 0 {
		return nil, nil, errors.New(`name a column to sort by, as in Sort("Sym", "-Px")`)
	}
	stage := o.stage(in)
	by := make([]sort.Key, len(names))
	for i, name := range names {
		field, descending, err := plan.SortKey(in.Fields, name)
		if err != nil {
			return nil, nil, err
		}
		by[i] = sort.Key{Field: stage.column(field), Descending: descending}
		if err := keys.Check(by[i].Field); err != nil {
			return nil, nil, err
		}
		if !by[i].Untyped {
			o.orders(by[i].Field, "")
		}
		by[i].Field = late.OrderKey(by[i].Field)
	}
	in, err := stage.table()
	return in, by, err
}

// A deferredSort is a Sort of a large static table in memory. It waits for its first
// use, because a Head or Tail needs only a few rows in order.
type deferredSort struct {
	in    *graph.Table
	keys  []string
	blank *graph.Table // has the result's columns and no rows

	selected atomic.Bool // sortedEnd has served once
}

// tryToDeferSort checks a Sort and gives its table, or nil if it must be evaluated now.
func (o *Op) tryToDeferSort(op plan.Sort, input *state) (*Table, error) {
	const leastChunks = 64 // fewer rows are sorted in a few milliseconds
	if input.node == nil || !tuning.Fast {
		return nil, nil
	}
	in := input.node.Table()
	if in.Shape != graph.Static || hasLazy(in.Fields) || in.Len() < leastChunks*o.engine.ChunkRows {
		return nil, nil
	}
	blank, err := o.checker(op).Sort(o.engine.blank(input.node.Log, in.Fields, emptyColumn), op.Keys)
	if err != nil {
		return nil, err
	}
	o.engine.deferredAny.Store(true)
	return o.engine.newTable(o.log, &state{
		plan: plan.New(op, []*plan.Node{input.plan}, blank.Fields),
		sort: &deferredSort{in: in, keys: op.Keys, blank: blank},
	}), nil
}

// evaluateSort gives the state that follows one with a deferred sort.
func (o *Op) evaluateSort(s *state) (*state, error) {
	sorted, err := o.Sort(s.sort.in, s.sort.keys)
	if err != nil {
		return nil, err
	}
	return &state{plan: s.plan, node: sorted.Node()}, nil
}

// sortedEnd gives just the rows that a Head or Tail keeps of a deferred sort. It gives
// nil if t is no such sort, or if the rows are too many to gain by it.
func (t *Table) sortedEnd(end plan.End) (rows *graph.Table, err error) {
	const leastShare = 64
	deferred := t.state.Load().sort
	if deferred == nil || end.Rows <= 0 || end.Rows > deferred.in.Len()/leastShare {
		return nil, nil
	}
	if deferred.selected.Swap(true) { // one that is used again is worth sorting whole
		return nil, nil
	}
	err = t.engine.observe(t.newOp(), func(o *Op) (int, error) {
		in, by, err := o.sortKeys(deferred.in, deferred.keys)
		if err != nil {
			return 0, err
		}
		rows, err = o.add(sort.End(in, by, end.Rows, end.Last))
		return in.Len(), err
	})
	return rows, Named(t.log.Name, err)
}
