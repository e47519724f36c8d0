package join

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
)

const (
	shortlistRows  = 4
	shortlistBytes = 64
)

// A shortlist is the rows of a prefix of a group that are least in an index's only dimension.
// It answers a search that has few matches, with no walk through the blocks.
type shortlist struct {
	slots       [shortlistRows]int32 // ascending
	coordinates [shortlistRows]int64 // math.MaxInt64 for a vacancy
	rest        int64                // the least of the prefix's other rows, or math.MaxInt64
	_           int64                // fills a cache line
}

// fillShortlists gives each row of an index with one dimension the shortlist of the prefix that it ends.
func (x *rangeIndex) fillShortlists(s *graph.Step) error {
	if err := s.Afford(int64(len(x.slots)) * shortlistBytes); err != nil {
		return err
	}
	empty := shortlist{rest: math.MaxInt64}
	for k := range empty.coordinates {
		empty.coordinates[k] = math.MaxInt64
	}
	x.shortlists = pages.Make[shortlist](len(x.slots) + 1)
	x.shortlists[0] = empty
	for group := range len(x.starts) - 1 {
		list := empty
		for i := x.starts[group]; i < x.starts[group+1]; i++ {
			list.offer(x.slots[i], x.levels[0][i])
			x.shortlists[i+1] = list
		}
	}
	return s.Ctx.Err()
}

// offer puts a row in the place of the greatest, if it is less.
func (l *shortlist) offer(slot int32, coordinate int64) {
	at := 0
	for k := range l.coordinates {
		if l.coordinates[k] > l.coordinates[at] {
			at = k
		}
	}
	l.rest = min(l.rest, max(coordinate, l.coordinates[at]))
	if coordinate >= l.coordinates[at] {
		return
	}
	for ; at > 0 && l.slots[at-1] > slot; at-- {
		l.slots[at], l.coordinates[at] = l.slots[at-1], l.coordinates[at-1]
	}
	for ; at+1 < shortlistRows && l.slots[at+1] < slot; at++ {
		l.slots[at], l.coordinates[at] = l.slots[at+1], l.coordinates[at+1]
	}
	l.slots[at] = slot
	l.coordinates[at] = coordinate
}

// searchShortlists sets q.listed and q.listedCounts. Its loops have no branch on the data.
func (q *rangeSearch) searchShortlists(s *column.Scratch) {
	if q.shortlists == nil {
		return
	}
	lists := s.Slots(len(q.tos))
	froms := q.froms[:len(lists)]
	for i, to := range q.tos {
		lists[i] = to & -one(to > froms[i])
	}
	// This loop is short, so that the cache misses of its rows overlap.
	rests := s.Ints(len(lists))
	shortlists := q.shortlists
	for i, list := range lists {
		rests[i] = shortlists[list].rest
	}
	listed := s.Slots(len(lists) * shortlistRows)
	counts := s.Slots(len(lists))
	for i, bound := range q.bounds[:len(lists)] {
		count := shortlists[lists[i]].writeWithin((*[shortlistRows]int32)(listed[i*shortlistRows:]), bound)
		counts[i] = count | -one(rests[i] <= bound)
	}
	q.listed = listed
	q.listedCounts = counts
}

// A subset is some of a shortlist's rows.
type subset struct {
	rows  [shortlistRows]uint8
	count int32
}

// subsets is indexed by a bit for each row.
var subsets = func() (subsets [1 << shortlistRows]subset) {
	for set := range subsets {
		subset := &subsets[set]
		for row := range uint8(shortlistRows) {
			if set>>row&1 != 0 {
				subset.rows[subset.count] = row
				subset.count++
			}
		}
	}
	return subsets
}()

// writeWithin writes the slots of the rows within bound, and gives their number.
// If there are none, it writes Missing first.
func (l *shortlist) writeWithin(slots *[shortlistRows]int32, bound int64) int32 {
	set := one(l.coordinates[0] <= bound)
	set |= one(l.coordinates[1] <= bound) << 1
	set |= one(l.coordinates[2] <= bound) << 2
	set |= one(l.coordinates[3] <= bound) << 3
	within := &subsets[set&(1<<shortlistRows-1)]
	slots[0] = l.slots[within.rows[0]%shortlistRows] | -one(set == 0)
	slots[1] = l.slots[within.rows[1]%shortlistRows]
	slots[2] = l.slots[within.rows[2]%shortlistRows]
	slots[3] = l.slots[within.rows[3]%shortlistRows]
	return within.count
}

// appendListed appends the matches of left rows, from first on, while they are listed and
// slots has room. It writes each row's number of results to widths. A row with no match
// gets fewest results, 0 or 1, whose slot is Missing. Next is the row at which it stopped.
func (q *rangeSearch) appendListed(slots, widths []int32, first int, fewest int32) (_ []int32, next int) {
	n := len(slots)
	slots = slots[:cap(slots)]
	listed := q.listed
	counts := q.listedCounts
	for next = first; next < len(counts); next++ {
		if counts[next] == column.Missing || n+shortlistRows > len(slots) {
			break
		}
		width := max(counts[next], fewest)
		matches := [shortlistRows]int32(listed[next*shortlistRows:])
		*(*[shortlistRows]int32)(slots[n:]) = matches
		widths[next] = width
		n += int(width)
	}
	return slots[:n], next
}

// one gives 1 for true and 0 for false. It compiles to no branch.
func one(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
