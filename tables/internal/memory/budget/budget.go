// Package budget holds operations to a limit on the process's heap.
//
// Nothing is counted as it is allocated. An operation says ahead what it knows
// that it will need, and for the rest the heap is read now and then as it runs.
// Start at Meter, which any goroutine of the operation may use.
package budget

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host"
)

// ErrExceeded matches the error of work that would pass the limit.
var ErrExceeded = errors.New("the memory limit")

// A Budget is one engine's limit.
type Budget struct {
	Limit int64
	// Largest describes what holds the most, or gives "".
	Largest func() string
	// Release, which may be nil, drops what can be worked out again.
	Release func()

	collecting sync.Mutex   // keeps workers from each collecting garbage
	surgedAt   atomic.Int64 // when a first evaluation was last seen to have taken much
}

// modest gives the growth that is too little to be blamed for a full heap.
func (b *Budget) modest() int64 { return b.Limit / 16 }

// heap gives the bytes of the process's objects, garbage included.
func heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// fits reports whether there is room for more, once garbage is collected.
func (b *Budget) fits(more int64) bool {
	if more > b.Limit {
		return false
	}
	if heap()+more <= b.Limit {
		return true
	}
	b.collecting.Lock()
	defer b.collecting.Unlock()
	if heap()+more > b.Limit { // or else another worker has just collected
		runtime.GC()
	}
	if heap()+more > b.Limit && b.Release != nil {
		b.Release()
		runtime.GC()
	}
	return heap()+more <= b.Limit
}

// Spare gives how many bytes a cache may take. A nil Budget supposes a limit of 6 GiB.
func (b *Budget) Spare() int64 {
	const share, supposed = 3, 6 << 30
	limit := int64(supposed)
	if b != nil {
		limit = b.Limit
	}
	return max(limit/share-heap(), 0)
}

// Refusal gives the error for work that needs more bytes, or an unknown number if 0.
func (b *Budget) Refusal(more int64) error {
	what := "it"
	if more > 0 {
		what = "it needs another " + host.ByteSize(more) + ", which"
	}
	return fmt.Errorf("%s would pass %w of %s (--max-memory)%s", what, ErrExceeded, host.ByteSize(b.Limit), b.Largest())
}

// Overdrawn reports whether the heap is past the limit, unless that may be due
// to a first evaluation, which will fail by itself.
func (b *Budget) Overdrawn() bool {
	return b != nil && heap() > b.Limit && !b.surging() && !b.fits(0)
}

// surging reports whether a first evaluation has just been taking much.
func (b *Budget) surging() bool {
	const surge = 250 * time.Millisecond
	return time.Since(time.Unix(0, b.surgedAt.Load())) <= surge
}

// A Meter watches one first evaluation or one step. A nil one allows anything.
type Meter struct {
	budget *Budget
	// inCycle is set for a step in a cycle. A modest need is then met, so that a
	// live table does not fail for what another took.
	inCycle  bool
	polledAt atomic.Int64
	least    atomic.Int64 // the smallest heap seen
}

// Meter gives nil if b is nil.
func (b *Budget) Meter(inCycle bool) *Meter {
	if b == nil {
		return nil
	}
	m := &Meter{budget: b, inCycle: inCycle}
	m.least.Store(math.MaxInt64)
	if inCycle {
		m.polledAt.Store(time.Now().UnixNano()) // most steps end before a poll is due
	}
	return m
}

// slack is what any operation may take, so that a full process still answers.
const slack = 4 << 20

// Afford refuses to take so many bytes more if that would pass the limit.
func (m *Meter) Afford(bytes int64) error {
	if m == nil || bytes <= slack {
		return nil
	}
	isModestStep := m.inCycle && bytes <= m.budget.modest()
	if isModestStep || m.budget.fits(bytes) {
		return nil
	}
	return m.budget.Refusal(bytes)
}

// Poll fails if the heap has grown past the limit. Most calls only read the clock.
func (m *Meter) Poll() error {
	if m == nil || !m.pollIsDue() {
		return nil
	}
	used := heap()
	m.least.Store(min(m.least.Load(), used))
	grown := used - m.least.Load()
	modest := m.budget.modest()
	allowed := int64(slack)
	switch {
	case m.inCycle && m.budget.surging():
		return nil
	case m.inCycle:
		allowed = max(allowed, 2*modest)
	case grown > modest:
		m.budget.surgedAt.Store(time.Now().UnixNano())
	}
	if grown <= allowed || m.budget.fits(0) {
		return nil
	}
	if kept := heap() - m.least.Load(); kept <= allowed { // fits has collected the garbage
		return nil
	}
	return m.budget.Refusal(0)
}

// pollIsDue is true for one caller in each millisecond.
func (m *Meter) pollIsDue() bool {
	now := time.Now().UnixNano()
	last := m.polledAt.Load()
	if since := now - last; 0 <= since && since < int64(time.Millisecond) {
		return false
	}
	return m.polledAt.CompareAndSwap(last, now)
}
