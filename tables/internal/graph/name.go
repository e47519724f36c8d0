package graph

import (
	"context"
	"errors"
	"runtime"
	"weak"
)

var errRowsFreed = errors.New("internal error: the table was used after its rows were freed")

// A Name is a reference to a node that keeps all its rows. Once the Name is collected, a
// sweep may free the rows that no other node holds. So whatever lets a user reach a table
// has its Name, and a caller must have it until it has read the node or made another from it.
type Name struct{ *Node }

// Name gives n's. Until it is first called, n and the other nodes of its operation
// keep all their rows, since the operation may yet make more nodes of them.
func (n *Node) Name() *Name {
	if n.self == (weak.Pointer[Node]{}) { // it is static
		return &Name{n}
	}
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	name := n.name.Value()
	if name == nil {
		name = &Name{n}
		n.name = weak.Make(name)
	}
	n.finish()
	return name
}

// finish says that the operation which ends in n has made all its nodes. It needs graph.mu.
func (n *Node) finish() {
	n.finished = true
	for _, in := range n.inputs {
		if in.node.Log == n.Log && !in.node.finished {
			in.node.finish()
		}
	}
}

// HandOver gives the node, which keeps all its rows until its Name is next asked for.
func (n *Name) HandOver() *Node {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	n.finished = false
	runtime.KeepAlive(n)
	return n.Node
}

// Read is Node.Read, and keeps the rows while it waits.
func (n *Name) Read(ctx context.Context, f func(ctx context.Context, t *Table) error) error {
	defer runtime.KeepAlive(n)
	return n.Node.Read(ctx, f)
}

// isNamed reports whether someone may yet read any of n's rows. It needs graph.mu.
func (n *Node) isNamed() bool { return !n.finished || n.name.Value() != nil }
