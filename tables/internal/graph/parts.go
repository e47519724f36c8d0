package graph

import (
	"context"
	"fmt"
	"runtime"
	"weak"
)

// Retire says that a child which has lost its last row in this cycle is no
// longer one of the step's parts. Unless kept is set, it and its dependants stop
// when the cycle ends. Whatever adopted any of them must disown it in this cycle.
func (s *Step) Retire(child *Node, kept bool) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	child.retiredIn = g.current.number
	if !kept {
		g.current.retired = append(g.current.retired, child)
	}
	g.orphans.Store(true)
}

// stopRetired, unlike Stop, asks for no collection: parts may leave in every
// cycle. It needs g.mu.
func (g *Graph) stopRetired(children []*Node) {
	for _, child := range children {
		parent := child.parent // detach forgets it
		stopped := child.detach()
		for _, n := range stopped {
			n.keepRows()
		}
		g.live.noteStopped(len(stopped))
		if parent != nil {
			parent.spawned.noteStopped(1)
		}
	}
}

// collectOrphans frees what only retired parts referred to.
func (g *Graph) collectOrphans() {
	anyRetired := g.orphans.Swap(false)
	if anyRetired {
		runtime.GC()
	}
}

// A Family is the tables that one transform makes from parts. They give one
// message between them: once its head has failed, their failures are not announced.
type Family struct{ head weak.Pointer[Node] }

// Head makes the step's node, which adopts the family's results, its head.
func (s *Step) Head(f *Family) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	f.head = s.node.self
}

// An origin says for which part a transform made a node.
type origin struct {
	family *Family
	part   weak.Pointer[Node]
	name   string
	outer  *origin // of the transform itself
}

// Making gives the context in which to make a family's tables from a part.
// Their failures in later cycles have name before them.
func (s *Step) Making(family *Family, part *Node, name string) context.Context {
	g := s.node.graph
	f := g.frame(s.Ctx)
	f.origin = &origin{family: family, part: part.self, name: name, outer: s.node.origin}
	return g.withFrame(s.Ctx, f)
}

func (g *Graph) originOf(ctx context.Context, n *Node) *origin {
	if n.parent != nil {
		return n.parent.origin
	}
	return g.frame(ctx).origin
}

// retiring reports whether n is a part retired in this cycle, or was made from one.
func (n *Node) retiring(c *cycle) bool {
	for o := n.origin; o != nil; o = o.outer {
		if part := o.part.Value(); part != nil && part.retiring(c) {
			return true
		}
	}
	return n.retiredIn == c.number
}

// prepareFailure gives n's error with the names of its parts, and says whether to announce it.
// A table made from a retiring part fails alone and in silence, since the same query
// run afresh would not make it. It needs graph.mu.
func (n *Node) prepareFailure(c *cycle, err error) (announce bool, _ error) {
	announce = !n.retiring(c)
	if !announce {
		n.spareAdopters(c, map[*Node]bool{})
	}
	for o := n.origin; o != nil; o = o.outer {
		err = fmt.Errorf("%s: %w", o.name, err)
		if head := o.family.head.Value(); head != nil && head.err != nil {
			announce = false
		}
	}
	return announce, err
}

// spareAdopters unlinks the nodes that have only adopted n or its dependants, so that they do not fail with it.
func (n *Node) spareAdopters(c *cycle, seen map[*Node]bool) {
	seen[n] = true
	for _, next := range n.dependants() {
		onlyAdopts := next.adopted[n] > 0 && !next.hasInput(n)
		if onlyAdopts && !next.retiring(c) {
			n.children.remove(next)
		} else if !seen[next] {
			next.spareAdopters(c, seen)
		}
	}
}
