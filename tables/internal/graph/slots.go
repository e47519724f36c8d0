package graph

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A slotPool hands out the lowest free slots first, so that when rows leave
// the limit falls and columns can shrink.
type slotPool struct {
	limit   int
	count   int      // of the free slots below limit
	free    []uint64 // a bit for each of them
	summary []uint64 // a bit for each word of free that is not 0
	lowest  int      // the words of summary before this are 0
}

func (p *slotPool) take(n int) column.Rows {
	if p.count == 0 || n == 0 {
		p.limit += n
		return column.Range(p.limit-n, p.limit)
	}
	slots := make([]int32, n)
	reused := min(n, p.count)
	for i := 0; i < reused; {
		for p.summary[p.lowest] == 0 {
			p.lowest++
		}
		at := 64*p.lowest + bits.TrailingZeros64(p.summary[p.lowest])
		word := p.free[at]
		for ; word != 0 && i < reused; word &= word - 1 {
			slots[i] = int32(64*at + bits.TrailingZeros64(word))
			i++
		}
		p.setWord(at, word)
	}
	p.count -= reused
	for i := reused; i < n; i++ {
		slots[i] = int32(p.limit)
		p.limit++
	}
	if first := int(slots[0]); int(slots[n-1]) == first+n-1 {
		return column.Range(first, first+n)
	}
	return column.List(slots)
}

func (p *slotPool) setWord(at int, word uint64) {
	p.free[at] = word
	if word == 0 {
		p.summary[at/64] &^= 1 << (at % 64)
	}
}

func (p *slotPool) release(slots column.Rows) {
	p.fit()
	for i := range slots.N {
		slot := uint(slots.At(i))
		p.free[slot/64] |= 1 << (slot % 64)
		p.summary[slot/64/64] |= 1 << (slot / 64 % 64)
		p.lowest = min(p.lowest, int(slot/64/64))
	}
	p.count += slots.N
	p.lowerLimit()
	p.fit()
}

// lowerLimit gives up the free slots that are just below the limit.
func (p *slotPool) lowerLimit() {
	for p.limit > 0 {
		at := (p.limit - 1) / 64
		top := (p.limit - 1) % 64
		run := bits.LeadingZeros64(^(p.free[at] << (63 - top)))
		if run == 0 {
			break
		}
		p.setWord(at, p.free[at]&(1<<(top+1-run)-1))
		p.limit -= run
		p.count -= run
	}
}

// fit sizes the bitmaps for the limit.
func (p *slotPool) fit() {
	p.free = Resize(p.free, (p.limit+63)/64)
	p.summary = Resize(p.summary, (len(p.free)+63)/64)
}

// taken gives the slots that are neither free nor among except, ascending.
func (p *slotPool) taken(except column.Rows) column.Rows {
	if p.count+except.N == 0 {
		return column.Range(0, p.limit)
	}
	free := make([]uint64, (p.limit+63)/64)
	copy(free, p.free)
	for i := range except.N {
		free[except.At(i)/64] |= 1 << (except.At(i) % 64)
	}
	slots := make([]int32, 0, p.limit-p.count-except.N)
	for slot := range p.limit {
		if free[slot/64]>>(slot%64)&1 == 0 {
			slots = append(slots, int32(slot))
		}
	}
	return column.List(slots)
}

// joined gives the slots of a and then those of b. It appends to a's list in
// place only if an earlier call allocated it.
func joined(a, b column.Rows) column.Rows {
	switch {
	case b.N == 0:
		return a
	case a.N == 0:
		b.List = slices.Clip(b.List)
		return b
	case a.List == nil && b.List == nil && a.End() == b.Start:
		return column.Range(a.Start, b.End())
	}
	return column.List(append(a.Slots(nil), b.Slots(nil)...))
}
