package graph

import (
	"errors"
	"slices"
)

var errCircular = errors.New("a table made during a cycle cannot use one that waits for it")

// pull brings n up to date ahead of its turn, for a table that the step of
// another node is making from it.
func (g *Graph) pull(stepping, n *Node) error {
	g.mu.Lock()
	c := g.current
	if c == nil || n.op == nil || n.doneIn == c.number {
		g.mu.Unlock()
		return nil
	}
	if n.reaches(stepping) {
		g.mu.Unlock()
		return errCircular
	}
	stepping.waitsFor = append(stepping.waitsFor, n)
	inputs := n.upstream()
	g.mu.Unlock()
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		i := slices.Index(stepping.waitsFor, n)
		stepping.waitsFor = slices.Delete(stepping.waitsFor, i, i+1)
	}()

	for _, in := range inputs {
		if err := g.pull(stepping, in); err != nil {
			return err
		}
	}
	g.step(c, n)
	g.mu.Lock()
	running := n.running
	g.mu.Unlock()
	if running != nil {
		<-running
	}
	return nil
}

// reaches reports whether n is target or is waiting for it. It needs graph.mu.
// The recursion ends, because pull never lets the waits form a circle.
func (n *Node) reaches(target *Node) bool {
	return n == target || slices.ContainsFunc(n.waitsFor, func(next *Node) bool { return next.reaches(target) })
}
