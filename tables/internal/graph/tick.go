package graph

import (
	"context"
	"fmt"
	"runtime"
)

// MayWait refuses a caller that a cycle could be waiting for.
func (g *Graph) MayWait(ctx context.Context) error {
	if inside := g.frame(ctx).inside; inside != "" {
		return fmt.Errorf("cannot wait for a cycle inside %s", inside)
	}
	if g.ctx.Err() != nil {
		return ErrClosed
	}
	return nil
}

// Tick takes in all that the sources have now and runs a cycle.
func (g *Graph) Tick(ctx context.Context) error {
	if err := g.MayWait(ctx); err != nil {
		return err
	}
	mayHaveGarbage := g.dropped.Swap(false)
	if mayHaveGarbage && g.anyLive() {
		if err := g.collectGarbage(ctx); err != nil {
			return err
		}
	}
	return g.drainAndCycle(ctx)
}

// anyLive looks at no node, since that would keep it through a collection
// that is under way.
func (g *Graph) anyLive() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.live.nodes) > 0
}

// collectGarbage runs between cycles, as a cycle holds the nodes that it steps.
func (g *Graph) collectGarbage(ctx context.Context) error {
	return g.betweenCycles(ctx, runtime.GC)
}

// betweenCycles calls f while no cycle and no listener is running.
func (g *Graph) betweenCycles(ctx context.Context, f func()) error {
	select {
	case g.cycleLock <- struct{}{}:
		f()
		<-g.cycleLock
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Drain takes in all that the sources have now, and then what the listeners of
// those cycles write to inputs. It does not chase a source that keeps on coming.
func (g *Graph) Drain(ctx context.Context) error {
	const mostRounds = 8
	if err := g.MayWait(ctx); err != nil {
		return err
	}
	for range mostRounds {
		if err := g.drainAndCycle(ctx); err != nil {
			return err
		}
		if !g.due() {
			break
		}
	}
	return nil
}

// drainAndCycle has every source queue what it has now, and runs cycles until all that is in.
func (g *Graph) drainAndCycle(ctx context.Context) error {
	g.tellAwaited()
	for _, s := range g.liveSources() {
		if s.Drain != nil {
			if err := s.Drain(ctx); err != nil {
				return err
			}
		}
	}
	for {
		if err := g.runCycle(ctx); err != nil || g.ctx.Err() != nil {
			return err
		}
		more, err := g.moreDrained(ctx)
		if err != nil || !more {
			return err
		}
	}
}

// moreDrained reports whether what the sources had at the last Drain needs another cycle.
func (g *Graph) moreDrained(ctx context.Context) (more bool, err error) {
	for _, s := range g.liveSources() {
		switch {
		case s.Behind != nil && s.Behind():
			more = true
		case s.Resume != nil:
			resumed, err := s.Resume(ctx)
			if err != nil {
				return false, err
			}
			more = more || resumed
		}
	}
	return more, nil
}
