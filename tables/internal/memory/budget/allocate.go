package budget

import (
	"sync"
	"time"
)

// allocating keeps two workers from each being granted the last of the heap.
var allocating sync.Mutex

// Allocate calls f, which takes about need bytes, unless that would pass the
// limit. taken is what the caller has allocated since it last asked. Unlike Poll
// it reads the heap at every call, as one row of text can be of any size.
func (m *Meter) Allocate(taken, need int64, f func()) error {
	if m == nil {
		f()
		return nil
	}
	if need > slack {
		allocating.Lock()
		defer allocating.Unlock()
	}
	if !m.admits(taken, need) {
		if need <= m.budget.Limit {
			need = 0 // its size is not the cause, so the error does not name it
		}
		return m.budget.Refusal(need)
	}
	f()
	return nil
}

// admits reports whether need fits the limit, or the work has grown too little to be refused.
func (m *Meter) admits(taken, need int64) bool {
	used := heap()
	least := min(m.least.Load(), used-min(used, taken))
	m.least.Store(least)
	modest := m.budget.modest()
	allowed := int64(slack)
	if m.inCycle {
		allowed = max(allowed, modest)
	} else if used-least > modest {
		m.budget.surgedAt.Store(time.Now().UnixNano())
	}
	if used-least+need <= allowed || m.budget.fits(need) {
		return true
	}
	return heap()-least+need <= allowed // fits has collected the garbage
}

// Growth gives the bytes to ask for when an array replaces a smaller one. The old
// one is garbage once it is copied, so up to a quarter of the limit is overlooked.
func (m *Meter) Growth(from, to int64) int64 {
	if m == nil {
		return to
	}
	return to - min(from, m.budget.Limit/4)
}

// Buffer gives the size of a buffer: what is wanted, or less if the limit is low.
func (m *Meter) Buffer(wanted int64) int64 {
	const share, least = 16, 1 << 20
	if m == nil {
		return wanted
	}
	return min(wanted, max(m.budget.Limit/share, least))
}
