// Package monitor has a mutex with which a goroutine can wait for a condition, as with
// sync.Cond, but no longer than a context or a timeout allows.
package monitor

import (
	"context"
	"sync"
	"time"
)

// A Monitor guards some state. Any change that a waiter may care about must be made
// through Update; Lock will do for the rest. The zero value is ready.
type Monitor struct {
	sync.Mutex
	changed chan struct{} // closed at the next Update; nil if nobody has waited since the last
}

// Update calls change under the lock, and then has every waiter check its condition again.
func (m *Monitor) Update(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Await reports whether ready came to hold before ctx ended or timeout fired. It calls
// ready under the lock, at least once. A nil timeout never fires.
func (m *Monitor) Await(ctx context.Context, timeout <-chan time.Time, ready func() bool) bool {
	for {
		changed, isReady := m.check(ready)
		if isReady {
			return true
		}
		select {
		case <-changed:
			continue
		case <-timeout:
		case <-ctx.Done():
		}
		// On a busy machine, a change may have come too before this goroutine ran.
		_, isReady = m.check(ready)
		return isReady
	}
}

// check calls ready. If that is false, it also gives a channel that the next Update closes.
func (m *Monitor) check(ready func() bool) (changed <-chan struct{}, isReady bool) {
	m.Lock()
	defer m.Unlock()
	if ready() {
		return nil, true
	}
	if m.changed == nil {
		m.changed = make(chan struct{})
	}
	return m.changed, false
}
