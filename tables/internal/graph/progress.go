package graph

// Progress is how far a source has got with its input. That of several is the least.
type Progress uint8

const (
	// Loading means that the rows of this step are among those that the source had when
	// it opened. They never share a step with later rows.
	Loading Progress = iota + 1
	// Behind means that the source has a backlog, or cannot tell whether it has.
	Behind
	// Current means that the source has caught up.
	Current
	// Ended means that no rows come after those of this step.
	Ended
)

// Report gives a source's progress from this step on. One that never reports is Current until it ends.
// An operator that holds rows back may report too, so that its input's end is not taken for its own.
func (s *Step) Report(p Progress) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	if s.node.progress == p || s.node.progress == Ended {
		return
	}
	s.node.progress = p
	if !s.First {
		g.current.enqueueWatchers(s.node)
	}
}

// enqueueWatchers steps the nodes that watch a source's progress. It needs graph.mu.
func (c *cycle) enqueueWatchers(source *Node) {
	seen := map[*Node]bool{}
	for nodes := source.dependants(); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		if n.watchesProgress {
			c.enqueue(n)
		}
		nodes = append(nodes, n.dependants()...)
	}
}

// Progress gives that of the sources behind the node, which is Ended if there are none.
// A node that has to know of each change sets Spec.WatchesProgress.
func (s *Step) Progress() Progress {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	least := Ended
	for _, in := range s.inputs {
		for _, n := range in.node.needs() {
			switch {
			case n.source == nil && n.progress == 0: // it has no say
			case n.progress == 0: // a source that never reports
				least = min(least, Current)
			default:
				least = min(least, n.progress)
			}
		}
	}
	return least
}
