package graph

import (
	"slices"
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
	self        weak.Pointer[Node]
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
	children    nodeList
	parent      *Node         // that spawned this one
	offspring   nodeList      // that this one spawned
	adopted     map[*Node]int // counts adoptions
	mostAdopted int
	name        weak.Pointer[Name]
	finished    bool // see Name
	height      int
	progress    Progress // of a source, or 0 until it reports
	err         error
	size        int   // as last published
	taken       int64 // rows that it has accumulated
	version     int64 // counts published changes

	queuedIn, doneIn int64 // cycle numbers
	retiredIn        int64
	running          chan struct{} // closed when the step in progress ends
	waitsFor         []*Node       // what that step is pulling
}

func (g *Graph) newNode(log *work.Log, spec Spec) *Node {
	n := &Node{Log: log, graph: g, sameRows: spec.SameRows, sink: spec.Sink, accumulates: spec.Accumulates, accumulated: spec.Accumulates}
	n.watchesProgress = spec.WatchesProgress
	n.filter = spec.Filter
	n.holding = g.segment(spec)
	if spec.Shape != Static {
		n.self = weak.Make(n)
	}
	t := &Table{Fields: spec.Fields, Shape: spec.Shape, Passing: spec.Passing, SortedBy: spec.SortedBy, Identity: spec.Identity, node: n}
	if spec.SameRows {
		t.rows = spec.Inputs[0].rows
		t.Passing = spec.Inputs[0].Passing
		t.SortedBy = spec.Inputs[0].SortedBy
		t.Identity = spec.Inputs[0].Identity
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
		failed.letGo()
	}
}

// letGo stops n's source, if it has one, without waiting for it.
func (n *Node) letGo() {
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
	n.offspring = nodeList{}
	return detached
}

// A nodeList holds updating nodes without keeping them alive. It needs graph.mu.
type nodeList struct {
	nodes []weak.Pointer[Node]
	kept  int // the length after the last pruning
	lost  int // nodes known to have stopped
}

func (l *nodeList) add(n *Node) {
	if len(l.nodes) > 2*l.kept+16 {
		l.all()
	}
	l.nodes = append(l.nodes, n.self)
}

func (l *nodeList) remove(n *Node) {
	l.nodes = slices.DeleteFunc(l.nodes, func(p weak.Pointer[Node]) bool { return p == n.self })
}

// all gives the nodes that are still updating, and forgets the rest.
func (l *nodeList) all() []*Node {
	var nodes []*Node
	l.nodes = slices.DeleteFunc(l.nodes, func(p weak.Pointer[Node]) bool {
		n := p.Value()
		if n == nil || n.op == nil {
			return true
		}
		nodes = append(nodes, n)
		return false
	})
	l.kept = len(l.nodes)
	if cap(l.nodes) > 4*l.kept+16 {
		l.nodes = append([]weak.Pointer[Node](nil), l.nodes...)
	}
	return nodes
}
