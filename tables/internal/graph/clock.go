package graph

import (
	"context"
	"errors"
	"math"
	"time"
)

// Now gives the engine's clock, in nanoseconds since 1970.
func (g *Graph) Now() int64 {
	if g.config.ManualClock {
		return g.manualNow.Load()
	}
	return time.Now().UnixNano()
}

// stepTime gives the time for a first step: the cycle's, if it is part of one.
func (g *Graph) stepTime(ctx context.Context) int64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.frame(ctx).stepping != nil && g.current != nil {
		return g.current.now
	}
	return g.Now()
}

// cycleOnTime runs cycles on a real clock, until the graph closes.
func (g *Graph) cycleOnTime() {
	ticker := time.NewTicker(g.config.Cycle)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-g.triggered:
		case <-g.ctx.Done():
			return
		}
		_ = g.runCycle(g.ctx) // it fails only when the graph closes
	}
}

// Advance moves the manual clock forward, then ticks.
func (g *Graph) Advance(ctx context.Context, d time.Duration) error {
	switch err := g.MayWait(ctx); {
	case err != nil:
		return err
	case !g.config.ManualClock:
		return errors.New("the clock is real; start with --clock manual to move it by hand")
	case d < 0:
		return errors.New("the clock cannot go backwards")
	case int64(d) > math.MaxInt64-g.Now():
		return errors.New("the clock cannot pass the year 2261")
	}
	g.manualNow.Add(int64(d))
	return g.Tick(ctx)
}
