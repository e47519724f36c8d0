package graph

import "github.com/weir/weir/tables/internal/cell/column"

// An Operator turns its inputs' changes into its own.
//
// Its first step, in which every row of every input is added, gives the
// initial table; a Static one has no other. Later steps come at most once a
// cycle, when an input has changed or the node was woken.
type Operator interface {
	Step(s *Step) error
}

// StepFunc is an Operator with no state of its own.
type StepFunc func(s *Step) error

// Step implements Operator.
func (f StepFunc) Step(s *Step) error { return f(s) }

// A Spec describes a node to make.
type Spec struct {
	Op     Operator
	Inputs []*Table
	Fields []column.Field
	Shape  Shape
	// SameRows is set if the node has the rows, keys, slots and changes of its
	// first input, so that Op has only to write columns.
	SameRows bool
	// Order may be set for a General node. Op then uses Vacate and Occupy in
	// place of Remove and Insert, and asks Out for nothing but its length.
	Order Order
	// SortedBy and Identity are as in Table. A SameRows node takes its input's.
	SortedBy []SortColumn
	Identity Identity
	// Recyclers are told of the slots of removed rows when a cycle ends. Every
	// column.Store and column.Index over a live node's slots belongs here: those of
	// an AppendOnly node are segmented, and must be empty until its first step.
	Recyclers []column.Recycler
	// Holds says which rows of its inputs the node may read again. It is called between
	// cycles. If it is nil, every row of every input is kept.
	Holds func(*Hold)
	// Source is set for a node that takes rows from outside the graph.
	Source *Source
	// Passing is set if the rows come from a source that drops them again.
	// A SameRows node takes its input's.
	Passing *Passing
	// Filter is set for a node that keeps some rows of its input, each by its own cells.
	Filter *Filter
	// Unfiltered is set if the last input is the Table of an Unfiltered, which may have freed rows.
	Unfiltered bool
	// Accumulates is set for a node that keeps something of every row that passes
	// through its input, and Samples for one that wants only the rows there now.
	Accumulates, Samples bool
	// Sink is set for a node that acts on its input's changes. It is no table,
	// and goes on until stopped, whether or not anything refers to it.
	Sink bool
	// WatchesProgress is set for a node that is stepped whenever a source behind it changes its Progress.
	WatchesProgress bool
}
