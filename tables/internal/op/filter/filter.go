// Package filter keeps some of a table's rows, sharing its columns.
//
// Start at Where. The result is only an index of the rows that passed, which mask.go finds.
package filter

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/graph"
)

// A Condition is a Bool column over the input's slots.
type Condition struct {
	Test column.Column
	// Reads is the positions of the input's fields that Test reads.
	Reads []int
	// Serial is set if rows must be tested in order, on the step's goroutine.
	Serial bool
}

// Where keeps the rows for which every condition is true. Each condition is
// read once for each row that the ones before it passed.
func Where(in *graph.Table, conditions []Condition) graph.Spec {
	op := &where{conditions: conditions}
	spec := graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: op.index.Chain(in.Fields), Shape: in.Shape,
		Recyclers: []column.Recycler{&op.index},
	}
	spec.Holds = graph.HoldsThrough(&op.index)
	spec.SortedBy = in.SortedAs(spec.Fields)
	spec.Identity = in.Identity
	spec.Filter = &graph.Filter{Index: &op.index}
	for _, c := range conditions {
		spec.Filter.Tested = append(spec.Filter.Tested, c.Reads...)
	}
	depth := followerDepth(in) + 1
	mayFollow := in.Order() != nil && depth <= deepestFollower
	if mayFollow && tuning.Fast {
		f := &follower{where: op, in: in, depth: depth}
		spec.Op = f
		spec.Order = f
		spec.Recyclers = []column.Recycler{f}
	}
	return spec
}

type where struct {
	conditions []Condition
	index      column.Index
}

func (op *where) Step(s *graph.Step) error {
	change := s.KeyedChange(0)
	s.RemoveAll(change.Removed.Keys)
	rows, err := op.keep(s, change.Added)
	if err == nil {
		op.index.Write(s.Add(rows), rows.Slots)
	}
	return err
}

// keep gives the rows that pass.
func (op *where) keep(s *graph.Step, rows graph.Batch) (graph.Batch, error) {
	for _, c := range op.conditions {
		passed, err := passing(s.Run, c, rows.Slots)
		if err != nil {
			return rows, s.In(0).Locate(err, c.Test)
		}
		rows = narrow(rows, passed)
	}
	return rows, nil
}

// narrow is rows.Pick, and may overwrite positions.
func narrow(rows graph.Batch, positions []int32) graph.Batch {
	slots := rows.Slots.List
	if rows.Keys != nil || slots == nil {
		return rows.Pick(positions)
	}
	for i, position := range positions {
		positions[i] = slots[position]
	}
	return graph.Batch{Slots: column.List(positions)}
}
