package graph

import "context"

// Stop ends the updates of nodes and their dependants, which become static with
// the rows that they have. During a cycle that happens when the cycle ends.
func (g *Graph) Stop(ctx context.Context, nodes ...*Node) error {
	_, release, err := g.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.current != nil {
		g.current.stopping = append(g.current.stopping, nodes...)
	} else {
		g.freeze(nodes)
		g.wakeWaiters()
	}
	return nil
}

// freeze copies what the nodes share with inputs that go on changing. It needs
// g.mu, and that no step is running.
func (g *Graph) freeze(nodes []*Node) {
	for _, first := range nodes {
		for _, n := range first.detach() {
			n.keepRows()
			if !n.sink {
				g.Dropped() // its inputs may have lost their last user
			}
		}
	}
}

// keepRows makes a detached node static. One that has freed rows has no reader, and keeps none.
func (n *Node) keepRows() {
	t := n.Table()
	rows := t.Len()
	if n.partial.Load() {
		rows = 0
	}
	n.table.Store(&Table{Fields: t.Snapshot(t.Slots(0, rows)), node: n, rows: &rowSet{n: rows}})
	n.releaseSource()
}

// Needs gives the updating nodes on which n depends, and n itself.
func (n *Node) Needs() []*Node {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	return n.needs()
}

// needs is Needs for a caller that holds graph.mu.
func (n *Node) needs() []*Node {
	nodes := []*Node{n}
	seen := map[*Node]bool{n: true}
	for i := 0; i < len(nodes); i++ {
		for _, in := range nodes[i].upstream() {
			if !seen[in] {
				seen[in] = true
				nodes = append(nodes, in)
			}
		}
	}
	return nodes
}
