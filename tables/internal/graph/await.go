package graph

import (
	"context"
	"errors"
	"slices"
	"time"
)

// ErrTimeout is the error of a wait that ran out of time.
var ErrTimeout = errors.New("timed out")

// wakeWaiters makes every waiter look again. It needs g.mu.
func (g *Graph) wakeWaiters() {
	close(g.recheck)
	g.recheck = make(chan struct{})
}

// Await returns once done holds and the cycle that made it so is over, or with
// ErrTimeout when timeout, which may be nil, fires. On a manual clock it runs
// the cycles itself.
func (g *Graph) Await(ctx context.Context, timeout <-chan time.Time, done func() bool) error {
	if err := g.MayWait(ctx); err != nil {
		return err
	}
	g.tellAwaited()
	return g.await(ctx, timeout, g.config.ManualClock, done)
}

func (g *Graph) await(ctx context.Context, timeout <-chan time.Time, runCycles bool, done func() bool) error {
	for expired := false; ; {
		g.mu.Lock()
		recheck := g.recheck
		g.mu.Unlock()
		if runCycles && !done() {
			if err := g.drainAndCycle(ctx); err != nil {
				return err
			}
		}
		if done() {
			return g.Settle(ctx)
		}
		if expired {
			return ErrTimeout
		}
		select {
		case <-timeout:
			expired = true
		case <-recheck:
		case <-ctx.Done():
			return ctx.Err()
		case <-g.ctx.Done():
			return ErrClosed
		}
	}
}

// Wait returns when every source has ended, or with the error of a table that
// fails meanwhile.
func (g *Graph) Wait(ctx context.Context) error {
	if err := g.MayWait(ctx); err != nil {
		return err
	}
	g.mu.Lock()
	earlier := g.failures
	g.mu.Unlock()
	if err := g.Tick(ctx); err != nil {
		return err
	}
	var failure error
	err := g.Await(ctx, nil, func() bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.failures > earlier {
			failure = g.lastFailure
			return true
		}
		return len(g.woken) == 0 && !slices.ContainsFunc(g.sources.all(), (*Node).isOpenSource)
	})
	if err != nil {
		return err
	}
	return failure
}

// AwaitChange returns once n's version is not seen, or n will change no more.
func (n *Node) AwaitChange(ctx context.Context, seen int64) (status Status, ended bool, err error) {
	err = n.graph.Await(ctx, nil, func() bool {
		ended = n.IsOver()
		status = n.Status()
		return ended || status.Version != seen
	})
	return status, ended, err
}

// AwaitEnd returns once n will change no more. It causes no cycle.
func (n *Node) AwaitEnd(ctx context.Context) error { return n.graph.await(ctx, nil, false, n.IsOver) }

// IsOver reports whether n will change no more.
func (n *Node) IsOver() bool {
	g := n.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	mayStep := func(in *Node) bool {
		_, isWoken := g.woken[in.self]
		_, hasAlarm := g.alarms[in.self]
		return isWoken || hasAlarm || in.isOpenSource()
	}
	return g.current == nil && !slices.ContainsFunc(n.needs(), mayStep)
}

// Settle returns once no cycle is under way.
func (g *Graph) Settle(ctx context.Context) error { return g.betweenCycles(ctx, func() {}) }
