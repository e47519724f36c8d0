package graph

import (
	"context"
	"slices"
)

// A Source is how the graph controls whatever feeds a source node. Its functions, any of which may be
// nil, must not refer to the node, or it would never be collected.
type Source struct {
	// Drain returns once all that the source has now is queued for its next step,
	// or as much of it as may be held at once.
	Drain func(ctx context.Context) error
	// Resume queues more of what Drain left, and reports whether it had left any.
	Resume func(ctx context.Context) (bool, error)
	// Loading reports whether rows that the source had when it opened are yet to come.
	Loading func() bool
	// Behind reports whether what was drained needs another cycle.
	Behind func() bool
	// Awaited is called whenever someone begins to wait for a cycle.
	Awaited func()
	// Stop is called once, when the node stops or nothing refers to it.
	Stop func()
	// Outside is set for a file, pipe, command or broker, and Stdin for standard input.
	Outside, Stdin bool
}

// liveSources gives the Source of each updating source node.
func (g *Graph) liveSources() (sources []*Source) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, n := range g.sources.all() {
		sources = append(sources, n.source)
	}
	return sources
}

func (g *Graph) tellAwaited() {
	for _, s := range g.liveSources() {
		if s.Awaited != nil {
			s.Awaited()
		}
	}
}

// isOpenSource reports whether n is a source that has not ended. It needs graph.mu.
func (n *Node) isOpenSource() bool { return n.source != nil && n.progress != Ended }

// fedBy reports whether some open source behind n matches. It needs graph.mu.
func (n *Node) fedBy(matches func(*Source) bool) bool {
	return slices.ContainsFunc(n.needs(), func(in *Node) bool { return in.isOpenSource() && matches(in.source) })
}

// FedByStdin reports whether standard input feeds n, and has not ended.
func (n *Node) FedByStdin() bool {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	return n.fedBy(func(s *Source) bool { return s.Stdin })
}

// AwaitStdin returns once n has all of standard input, if that feeds it. It does
// not wait where a cycle may be waiting for the caller.
func (n *Node) AwaitStdin(ctx context.Context) error {
	g := n.graph
	ended := func() bool { return !n.FedByStdin() }
	if ended() || g.MayWait(ctx) != nil {
		return nil
	}
	return g.Await(ctx, nil, ended)
}

// Listening reports whether a listener is open on a source outside the process.
func (g *Graph) Listening() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for sink := range g.sinks {
		if sink.fedBy(func(s *Source) bool { return s.Outside }) {
			return true
		}
	}
	return false
}
