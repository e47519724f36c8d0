package graph

import (
	"context"
	"sync"
	"time"
)

// readerYield is how long a reader lets a waiting cycle go first. It cannot wait for
// ever, because the readers that the cycle waits for may need this reader's worker.
const readerYield = 50 * time.Millisecond

// A gate lets in either one cycle or any number of readers, and each side
// hands over to the other. Unlike with sync.RWMutex, waits can be cancelled.
//
// Invariants:
//   - While writing is set, readers is 0 and granted is nil.
//   - Whoever closes granted or admit has already counted its waiters as inside.
type gate struct {
	mu      sync.Mutex
	readers int
	writing bool
	granted chan struct{} // set while a cycle waits; closed when it is let in
	queued  int           // readers waiting
	admit   chan struct{} // closed when those are let in
}

// enter lets a reader in. Unless it fails, the reader must call leave.
func (g *gate) enter(ctx context.Context) error {
	g.mu.Lock()
	if !g.writing && g.granted == nil {
		g.readers++
		g.mu.Unlock()
		return nil
	}
	if g.admit == nil {
		g.admit = make(chan struct{})
	}
	admit := g.admit
	g.queued++
	g.mu.Unlock()
	for timeout := time.After(readerYield); ; {
		select {
		case <-admit:
			return nil
		case <-timeout:
		case <-ctx.Done():
		}
		if done, err := g.leaveQueue(ctx, admit); done {
			return err
		}
	}
}

// leaveQueue is for a reader that has yielded long enough, or is cancelled. It reports
// false if a cycle is running, so that the reader must go on waiting.
func (g *gate) leaveQueue(ctx context.Context, admit chan struct{}) (done bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.admit != admit: // it has just been let in
		return true, nil
	case ctx.Err() != nil:
		g.queued--
		return true, ctx.Err()
	case !g.writing:
		g.queued--
		g.readers++
		return true, nil
	}
	return false, nil
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.readers--
	if g.readers == 0 && g.granted != nil {
		close(g.granted)
		g.writing = true
		g.granted = nil
	}
}

// lock lets a cycle in. The caller holds Graph.cycleLock.
func (g *gate) lock(ctx context.Context) error {
	g.mu.Lock()
	if g.readers == 0 {
		g.writing = true
		g.mu.Unlock()
		return nil
	}
	granted := make(chan struct{})
	g.granted = granted
	g.mu.Unlock()
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		g.unlock()
		return ctx.Err()
	}
}

// unlock ends a cycle, or its wait.
func (g *gate) unlock() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.writing = false
	g.granted = nil
	if g.admit != nil {
		close(g.admit)
	}
	g.readers += g.queued
	g.queued = 0
	g.admit = nil
}
