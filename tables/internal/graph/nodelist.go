package graph

import (
	"slices"
	"weak"
)

// A nodeList holds updating nodes without keeping them alive. It needs graph.mu.
type nodeList struct {
	nodes []weak.Pointer[Node]
	kept  int // the length after the last pruning
	lost  int // nodes known to have stopped
}

// pruneSlack spares a short list from being pruned often.
const pruneSlack = 16

func (l *nodeList) prune() { l.all() }

func (l *nodeList) add(n *Node) {
	if len(l.nodes) > 2*l.kept+pruneSlack {
		l.prune()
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
	if cap(l.nodes) > 4*l.kept+pruneSlack {
		l.nodes = append([]weak.Pointer[Node](nil), l.nodes...)
	}
	return nodes
}

// noteStopped notes that some of the nodes have stopped, and forgets them once they are many.
func (l *nodeList) noteStopped(nodes int) {
	l.lost += nodes
	if l.lost > len(l.nodes)/2+pruneSlack {
		l.lost = 0
		l.prune()
	}
}
