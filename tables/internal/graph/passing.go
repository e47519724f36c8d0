package graph

import (
	"context"
	"slices"
)

// Passing marks a table whose rows each arrive once and leave unchanged.
type Passing struct {
	// Blink is set if every row leaves in the cycle after it came.
	Blink bool
	// Reordered is set if the rows of a cycle are not in the order in which they came.
	Reordered bool
	Sources   []PassingSource
}

// A PassingSource is a source that drops its rows again.
type PassingSource interface {
	// Consume says that something now depends on seeing every row.
	Consume()
	// Counts gives the rows that have entered its table, and those that have left.
	// It may be called only in a step.
	Counts() (arrived, dropped uint64)
	// HasDropped reports whether any row has left, or was passed over and never entered.
	// It may be called only in a step.
	HasDropped() bool
}

// Consume calls that of every source.
func (p *Passing) Consume() {
	for _, source := range p.Sources {
		source.Consume()
	}
}

// Counts totals those of the sources.
func (p *Passing) Counts() (arrived, dropped uint64) {
	for _, source := range p.Sources {
		in, out := source.Counts()
		arrived += in
		dropped += out
	}
	return arrived, dropped
}

// HasDropped reports whether any source has.
func (p *Passing) HasDropped() bool { return slices.ContainsFunc(p.Sources, PassingSource.HasDropped) }

func (s *Source) loading() bool { return s.Loading != nil && s.Loading() }

// Loading reports whether a source behind n has yet to bring in all that it had when it opened.
func (n *Node) Loading() bool {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	return n.fedBy((*Source).loading)
}

// Accumulated reports whether n, or a table behind it, accumulates passing rows.
func (n *Node) Accumulated() bool { return n.accumulated }

// AwaitLoad returns once what n accumulates includes all that its sources had when
// they opened. It does not wait where a cycle may be waiting for the caller.
func (n *Node) AwaitLoad(ctx context.Context) error {
	if !n.accumulated || !n.Loading() || !n.graph.mayRunCycles(ctx) {
		return nil
	}
	return n.graph.drainAndCycle(ctx)
}

// AwaitLoads is AwaitLoad for every table.
func (g *Graph) AwaitLoads(ctx context.Context) error {
	if !slices.ContainsFunc(g.liveSources(), (*Source).loading) {
		return nil
	}
	for _, n := range g.Live() {
		if err := n.AwaitLoad(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (g *Graph) mayRunCycles(ctx context.Context) bool {
	f := g.frame(ctx)
	return !f.held && f.stepping == nil && g.MayWait(ctx) == nil
}
