package graph

import (
	"sync/atomic"
	"weak"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A Node is one table in the graph.
type Node struct {
	// Log is shared by the nodes that one operation made.
	Log *work.Log

	graph       *Graph
	self        weak.Pointer[Node]    // zero if the node is static
	table       atomic.Pointer[Table] // with the fields of its Spec
	sameRows    bool
	sink        bool
	accumulates bool            // see Spec
	accumulated bool            // it accumulates, or a node behind it does
	stopSource  func()          // nil unless there is one to stop
	origin      *origin         // nil unless a transform made it
	holding     *column.Holding // nil unless it is AppendOnly

	watchesProgress bool
	filter          *Filter // see Spec

	holds   func(*Hold) // see Spec; nil once the node has stopped
	partial atomic.Bool // a sweep has found rows that it does not need

	// change is written by the node's step, and read by later ones in that cycle.
	change delta

	// The rest is guarded by graph.mu.
	op          Operator // nil unless the node is updating
	inputs      []*Table
	recyclers   []column.Recycler
	source      *Source
	children    nodeList      // that have this one as an input, or have adopted it
	parent      *Node         // that spawned this one
	spawned     nodeList      // that this one spawned
	adopted     map[*Node]int // counts adoptions
	mostAdopted int           // for Shrink
	name        weak.Pointer[Name]
	finished    bool     // see Name
	height      int      // above that of every node upstream
	progress    Progress // of a source, or 0 until it reports
	err         error
	size        int   // as last published
	taken       int64 // rows that it has accumulated
	version     int64 // counts published changes

	queuedIn, doneIn, retiredIn int64         // cycle numbers
	running                     chan struct{} // closed when the step in progress ends
	waitsFor                    []*Node       // what that step is pulling
}

func (g *Graph) newNode(log *work.Log, spec Spec) *Node {
	n := &Node{
		Log:             log,
		graph:           g,
		sameRows:        spec.SameRows,
		sink:            spec.Sink,
		accumulates:     spec.Accumulates,
		accumulated:     spec.Accumulates,
		holding:         g.segment(spec),
		watchesProgress: spec.WatchesProgress,
		filter:          spec.Filter,
	}
	if spec.Shape != Static {
		n.self = weak.Make(n)
	}
	for _, r := range spec.Recyclers {
		if index, isIndex := r.(*column.Index); isIndex && spec.Shape == General {
			index.ExpectChanges()
		}
	}
	t := &Table{Fields: spec.Fields, Shape: spec.Shape, Passing: spec.Passing, SortedBy: spec.SortedBy, Identity: spec.Identity, node: n}
	if spec.SameRows {
		in := spec.Inputs[0]
		t.rows = in.rows
		t.Passing = in.Passing
		t.SortedBy = in.SortedBy
		t.Identity = in.Identity
	} else {
		t.rows = newRowSet(spec)
		if spec.Shape == AppendOnly {
			t.rows.places = newPlaces(g.history.SegmentRows(), g.maxSlots)
		}
	}
	t.noteLate()
	n.table.Store(t)
	for _, in := range spec.Inputs {
		log.After(in.node.Log)
		n.accumulated = n.accumulated || in.node.accumulated
	}
	return n
}

// Table gives the node's table, with the columns that it has now. Its fields and shape
// may be looked at any time; its rows and cells only in a step, or through Read.
func (n *Node) Table() *Table { return n.table.Load().Current() }

// A Status is a node as the last cycle left it.
type Status struct {
	Size    int
	Version int64 // rises with each change
	Live    bool
	Err     error
}

// Status never waits for a cycle.
func (n *Node) Status() Status {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	return Status{Size: n.size, Version: n.version, Live: n.op != nil && n.graph.ctx.Err() == nil, Err: n.err}
}

// fail ends the updates of n and its dependants with an error. It needs graph.mu.
func (n *Node) fail(err error) {
	for _, failed := range n.detach() {
		failed.err = err
		failed.releaseSource()
	}
}

// releaseSource stops n's source, if it has one, without waiting for it.
func (n *Node) releaseSource() {
	if n.stopSource != nil {
		go n.stopSource()
	}
}

// detach takes n and its dependants out of later cycles, and gives those that
// were still updating. It needs graph.mu.
func (n *Node) detach() []*Node {
	if n.op == nil {
		return nil
	}
	n.op = nil
	n.inputs = nil
	n.recyclers = nil
	n.source = nil
	n.parent = nil
	n.adopted = nil
	n.holds = nil
	delete(n.graph.alarms, n.self)
	delete(n.graph.sinks, n)
	detached := []*Node{n}
	for _, child := range n.dependants() {
		detached = append(detached, child.detach()...)
	}
	n.children = nodeList{}
	n.spawned = nodeList{}
	return detached
}
