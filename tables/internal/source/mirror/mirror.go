// Package mirror is the source that copies a table which another process holds. Package
// remote receives Updates and puts them in a Mirror, whose step applies them (apply.go).
package mirror

import (
	"context"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// A Mirror queues whole updates from one goroutine, and applies them in the next cycle.
//
// That goroutine touches only what mu guards. A step takes all the queue at once, and
// an update is never split, so the copy is always a state that the original has had.
type Mirror struct {
	columns *late.Columns
	fields  []column.Field // of the latest reset that a step has taken
	taken   chan struct{}  // signalled when a step has emptied the queue

	mu      sync.Mutex // guards the rest
	queued  []Update   // only the first may be a reset
	backlog int        // in rows
	wake    func()
	ended   bool
	failure error
}

// New gives an empty mirror with the names and types of fields.
func New(fields []column.Field) *Mirror {
	return &Mirror{columns: late.NewColumns(fields, true), taken: make(chan struct{}, 1), wake: func() {}}
}

// Spec describes the mirror's node, which calls stop when it needs no more updates.
func (m *Mirror) Spec(stop func()) graph.Spec {
	return graph.Spec{
		Op: m, Fields: m.columns.Fields(), Shape: graph.General,
		Source: &graph.Source{Stop: stop, Outside: true}, Recyclers: []column.Recycler{m.columns},
	}
}

// Put queues an update, once the queue is not much larger than the table. A
// reset takes the place of what is queued, and so never waits.
func (m *Mirror) Put(ctx context.Context, u Update) error {
	for !m.offer(u) {
		select {
		case <-m.taken:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// offer queues an update if there is room, and reports whether it did.
func (m *Mirror) offer(u Update) bool {
	const freeRows = 1 << 16 // that may be queued however small the table is
	const rowsPerBatch = 16  // stands for a batch's own memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if u.Reset {
		m.queued = nil
		m.backlog = 0
	} else if m.backlog > freeRows+2*u.Size {
		return false
	}
	m.queued = append(m.queued, u)
	for _, b := range u.batches {
		m.backlog += len(b.Keys) + rowsPerBatch
	}
	m.wake()
	return true
}

// End says that no more updates will come, and fails the table if err is set.
func (m *Mirror) End(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = true
	m.failure = err
	m.wake()
}

// Step implements graph.Operator.
func (m *Mirror) Step(s *graph.Step) error {
	updates, failure := m.takeQueue(s)
	select {
	case m.taken <- struct{}{}:
	default:
	}
	if len(updates) == 0 || failure != nil {
		return failure
	}
	if updates[0].Reset {
		m.fields = updates[0].Fields
	}
	return m.apply(s, updates)
}

// takeQueue gives the queued updates, and the error with which the mirror has ended, if any.
func (m *Mirror) takeQueue(s *graph.Step) (_ []Update, failure error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.First {
		m.wake = s.Waker()
	}
	if m.ended {
		s.End()
	}
	updates := m.queued
	m.queued = nil
	m.backlog = 0
	return updates, m.failure
}
