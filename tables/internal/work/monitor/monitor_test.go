package monitor

import (
	"context"
	"sync"
	"testing"
	"time"
)

func TestEveryWaiterSeesTheChangeThatItWaitsFor(t *testing.T) {
	const turns = 100
	var m Monitor
	var players sync.WaitGroup
	next := 0
	for turn := range turns {
		players.Go(func() {
			if m.Await(t.Context(), nil, func() bool { return next == turn }) {
				m.Update(func() { next++ })
			}
		})
	}
	players.Wait()
	if next != turns {
		t.Errorf("%d of %d turns were taken", next, turns)
	}
}

func TestAwaitEndsWithItsContextOrTimeout(t *testing.T) {
	var m Monitor
	never := func() bool { return false }
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if m.Await(canceled, nil, never) || m.Await(t.Context(), time.After(0), never) {
		t.Error("a condition that never held was reported")
	}
	if !m.Await(canceled, nil, func() bool { return true }) {
		t.Error("a condition that held already was missed")
	}
}
