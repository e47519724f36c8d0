package join

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

const (
	shortlistRows  = 4
	shortlistBytes = 64
)

// A shortlist is the rows of a prefix of a group that are least in an index's only lane.
// It answers a search that has few matches, with no walk through the blocks.
type shortlist struct {
	slots [shortlistRows]int32 // ascending
	lanes [shortlistRows]int64 // math.MaxInt64 for a vacancy
	rest  int64                // the least of the prefix's other rows, or math.MaxInt64
	_     int64                // fills a cache line
}

// fillShortlists gives each row of an index with one lane the shortlist of the prefix that it ends.
func (x *rangeIndex) fillShortlists(s *graph.Step) error {
	if err := s.Afford(int64(len(x.slots)) * shortlistBytes); err != nil {
		return err
	}
	empty := shortlist{rest: math.MaxInt64}
	for k := range empty.lanes {
		empty.lanes[k] = math.MaxInt64
	}
	x.shortlists = make([]shortlist, len(x.slots))
	for group := range len(x.starts) - 1 {
		list := empty
		for i := x.starts[group]; i < x.starts[group+1]; i++ {
			list.offer(x.slots[i], x.levels[0][i])
			x.shortlists[i] = list
		}
	}
	return s.Ctx.Err()
}

// offer puts a row in the place of the greatest, if it is less.
func (l *shortlist) offer(slot int32, lane int64) {
	at := 0
	for k := range l.lanes {
		if l.lanes[k] > l.lanes[at] {
			at = k
		}
	}
	l.rest = min(l.rest, max(lane, l.lanes[at]))
	if lane >= l.lanes[at] {
		return
	}
	for ; at > 0 && l.slots[at-1] > slot; at-- {
		l.slots[at], l.lanes[at] = l.slots[at-1], l.lanes[at-1]
	}
	for ; at+1 < shortlistRows && l.slots[at+1] < slot; at++ {
		l.slots[at], l.lanes[at] = l.slots[at+1], l.lanes[at+1]
	}
	l.slots[at] = slot
	l.lanes[at] = lane
}

// covers reports whether the list has every row of its prefix that is within bound.
func (l *shortlist) covers(bound int64) bool { return bound < l.rest }

// findListed is a pass of its own so that the cache misses of its rows overlap.
func (q *rangeSearch) findListed(s *column.Scratch) {
	if q.shortlists == nil {
		return
	}
	q.listed = s.Bools(len(q.tos))
	for i, to := range q.tos {
		q.listed[i] = to > q.froms[i] && q.shortlists[to-1].covers(q.bounds[i])
	}
}

// appendWithin appends the rows that are within a bound that the list covers. Slots has
// room for shortlistRows more, all of which it may overwrite.
func (l *shortlist) appendWithin(slots []int32, bound int64) []int32 {
	n := len(slots)
	slots = slots[:n+shortlistRows]
	for k := range shortlistRows {
		var passes int // set with no branch
		if l.lanes[k] <= bound {
			passes = 1
		}
		slots[n] = l.slots[k]
		n += passes
	}
	return slots[:n]
}
