package asof

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A timeline is the distinct stamps of each group of a static table, ascending.
//
// A group's range is cut into equal buckets, about one for each stamp, so a
// search is a shift and a step or two, whatever order the searches come in.
// Where stamps bunch together it is a binary search of one bucket.
type timeline struct {
	// stamps and slots have a spare element at each end, so that a search can
	// look one step too far without a branch.
	stamps  []int64
	slots   []int32 // of the row that wins among those with each stamp
	spans   []span  // by group
	buckets []int32 // where in stamps each starts; one more ends a group's last
}

// A span is one group's share of a timeline.
type span struct {
	low, high int64 // its least and greatest stamps; low > high if it has none
	from, to  int32 // in stamps
	first     int   // in buckets
	shift     uint8
}

// newTimeline takes each row's group, which may be column.Missing, and stamp.
// Among ties the last row wins, or the first if forward is set.
func newTimeline(run *work.Run, groups []int32, stamps []int64, groupCount int, forward bool) (*timeline, error) {
	t := &timeline{spans: make([]span, groupCount)}
	unsorted := t.distribute(groups, stamps)
	if err := t.sortUnsorted(run, unsorted); err != nil {
		return nil, err
	}
	for group := range t.spans {
		t.dropTies(&t.spans[group], forward)
	}
	return t, t.makeBuckets(run)
}

// distribute puts the rows that have a group in its span, in their order, and gives
// the groups whose stamps do not then ascend.
func (t *timeline) distribute(groups []int32, stamps []int64) (unsorted []int) {
	for _, group := range groups {
		if group != column.Missing {
			t.spans[group].to++
		}
	}
	end := int32(1)
	for group := range t.spans {
		sp := &t.spans[group]
		rows := sp.to
		sp.from, sp.to = end, end
		end += rows
	}
	t.stamps = pages.Dirty[int64](int(end) + 1)
	t.slots = pages.Dirty[int32](int(end) + 1)
	t.slots[0] = column.Missing
	for row, group := range groups {
		if group != column.Missing {
			at := &t.spans[group].to
			t.stamps[*at], t.slots[*at] = stamps[row], int32(row)
			*at++
		}
	}
	for group, sp := range t.spans {
		if !slices.IsSorted(t.stamps[sp.from:sp.to]) {
			unsorted = append(unsorted, group)
		}
	}
	return unsorted
}

func (t *timeline) sortUnsorted(run *work.Run, groups []int) error {
	onPool := *run
	onPool.OnPool = true
	tasks := run.Parts(len(t.stamps))
	return run.Tasks(tasks, func(w *work.Worker, task int) error {
		for i := task; i < len(groups); i += tasks {
			sp := t.spans[groups[i]]
			w.Reset()
			if err := order.Ints(&onPool, w.Scratch, t.stamps[sp.from:sp.to], t.slots[sp.from:sp.to]); err != nil {
				return err
			}
		}
		return nil
	})
}

// dropTies leaves one row for each stamp of a span, in which equal ones are in row order.
func (t *timeline) dropTies(sp *span, keepFirst bool) {
	end := sp.from
	for i := sp.from; i < sp.to; i++ {
		if end == sp.from || t.stamps[i] != t.stamps[end-1] {
			t.stamps[end] = t.stamps[i]
			t.slots[end] = t.slots[i]
			end++
		} else if !keepFirst {
			t.slots[end-1] = t.slots[i]
		}
	}
	sp.to = end
}

// makeBuckets cuts each span's range into buckets.
func (t *timeline) makeBuckets(run *work.Run) error {
	total := 0
	for group := range t.spans {
		sp := &t.spans[group]
		if sp.from == sp.to {
			sp.low = 1
			sp.high = 0
			continue
		}
		sp.low = t.stamps[sp.from]
		sp.high = t.stamps[sp.to-1]
		sp.first = total
		sp.shift = uint8(bits.Len64(uint64(sp.high-sp.low) / (2 * uint64(sp.to-sp.from))))
		total += sp.bucket(sp.high) + 2 - sp.first
	}
	t.buckets = pages.Make[int32](total)
	tasks := min(len(t.spans), run.Parts(total))
	return run.Tasks(tasks, func(_ *work.Worker, task int) error {
		for group := task; group < len(t.spans); group += tasks {
			if sp := &t.spans[group]; sp.from < sp.to {
				t.fill(sp)
			}
		}
		return nil
	})
}

func (t *timeline) fill(sp *span) {
	for _, stamp := range t.stamps[sp.from:sp.to] {
		t.buckets[sp.bucket(stamp)+1]++
	}
	start := sp.from
	for b, last := sp.first, sp.bucket(sp.high)+1; b <= last; b++ {
		start += t.buckets[b]
		t.buckets[b] = start
	}
}

// bucket gives that of a stamp in the span's range.
func (sp *span) bucket(stamp int64) int { return sp.first + int(uint64(stamp-sp.low)>>(sp.shift&63)) }

// find writes, for each row, the slot with its group's greatest stamp up to its
// bound, or column.Missing. It takes three passes so that the cache misses of
// different rows overlap.
func (t *timeline) find(s *column.Scratch, slots, groups []int32, bounds []int64) {
	at := slots[:len(groups)]
	ends := s.Slots(len(groups))
	t.locate(at, ends, groups, bounds)
	t.search(at, ends, bounds)
	for i, after := range at {
		slots[i] = t.slots[after-1]
	}
}

// locate gives the range of each row's bucket. A row with no match gets the
// empty range after the spare element.
func (t *timeline) locate(at, ends, groups []int32, bounds []int64) {
	at = at[:len(groups)]
	ends = ends[:len(groups)]
	bounds = bounds[:len(groups)]
	for i, group := range groups {
		at[i] = 1
		ends[i] = 1
		if group == column.Missing {
			continue
		}
		sp := &t.spans[group]
		if bound := min(bounds[i], sp.high); bound >= sp.low {
			b := sp.bucket(bound)
			at[i], ends[i] = t.buckets[b], t.buckets[b+1]
		}
	}
}

// search moves each of at past the stamps of its range that are within its bound.
// It takes two steps without a branch, and then a binary search if any such stamps remain.
func (t *timeline) search(at, ends []int32, bounds []int64) {
	stamps := t.stamps
	ends = ends[:len(at)]
	bounds = bounds[:len(at)]
	for i, lo := range at {
		hi := ends[i]
		bound := bounds[i]
		lo += one(lo < hi) & one(stamps[lo] <= bound)
		lo += one(lo < hi) & one(stamps[lo] <= bound)
		if one(lo < hi)&one(stamps[lo] <= bound) != 0 {
			for n := hi - lo; n > 1; n -= n / 2 {
				lo += n / 2 & -one(stamps[lo+n/2] <= bound)
			}
			lo++
		}
		at[i] = lo
	}
}

// one gives 1 for true and 0 for false. It compiles to no branch.
func one(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
