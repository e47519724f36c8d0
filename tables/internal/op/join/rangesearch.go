package join

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A rangeSearch is a chunk of left rows, ready to find their matches.
type rangeSearch struct {
	*rangeIndex
	// The rows [froms[i], tos[i]) of the index have left row i's keys, and pass the first inequality.
	froms, tos []int32
	bounds     []int64 // the coordinates of each left row, side by side
	// listed has shortlistRows elements for each left row. They start with the slots that it
	// matches in its shortlist, or with Missing if there are none. It is nil without shortlists.
	listed []int32
	// listedCounts is the number of those matches, or Missing if the row may have others too.
	listedCounts []int32
}

// search takes the left rows at slots, and their groups, which it may change. By has the
// inequality of each axis, over those slots.
func (x *rangeIndex) search(s *column.Scratch, by []Inequality, slots column.Rows, groups []int32) (*rangeSearch, error) {
	places := make([][]int64, len(x.axes))
	for k := range x.axes {
		var err error
		places[k], err = x.axes[k].placeLefts(s, by[k].Left, slots, groups)
		if err != nil {
			return nil, err
		}
	}
	q := &rangeSearch{rangeIndex: x, froms: s.Slots(slots.N), tos: s.Slots(slots.N)}
	for i, group := range groups {
		q.froms[i] = x.starts[group+1]
		q.tos[i] = x.starts[group+2]
	}
	if x.axes[0].sign != unequal {
		q.narrow(s, places[0])
		places = places[1:]
	}
	if x.dimensions == 1 {
		q.bounds = places[0]
		q.searchShortlists(s)
		return q, nil
	}
	q.bounds = s.Ints(slots.N * x.dimensions)
	for i := range slots.N {
		x.setCoordinates(q.bounds[i*x.dimensions:], places, i)
	}
	return q, nil
}

// narrow moves each of q.tos down to the first row that is above its bound. The binary
// searches take their steps side by side, so that their cache misses overlap.
func (q *rangeSearch) narrow(s *column.Scratch, bounds []int64) {
	firsts := q.firsts[:len(q.firsts)+1] // a search that has ended may read the spare one
	at := q.tos
	sizes := s.Slots(len(q.tos))
	for i, from := range q.froms {
		sizes[i] = q.tos[i] - from
		at[i] = from
	}
	if q.directory != nil {
		q.directory.narrow(at, sizes, bounds)
	}
	for range sharedSteps(sizes) {
		halve(firsts, at, sizes, bounds)
	}
	for i, size := range sizes {
		for ; size > 0; size /= 2 {
			halve(firsts, at[i:i+1], sizes[i:], bounds[i:])
		}
	}
}

// sharedSteps gives a number of steps that leaves few searches of these sizes unfinished.
func sharedSteps(sizes []int32) int {
	const sampled, unfinished = 128, 8
	var bySteps [32]int
	for _, size := range sizes[:min(sampled, len(sizes))] {
		bySteps[bits.Len32(uint32(size))]++
	}
	steps := len(bySteps) - 1
	needing := bySteps[steps] // the searches that need at least so many steps
	for steps > 0 && needing <= unfinished {
		steps--
		needing += bySteps[steps]
	}
	return steps
}

// halve takes one step of each search, whose answer is from at to at+size. A search that
// has ended stays as it is. It has no branch to wait on.
//
//go:noinline
func halve(sorted []int64, at, sizes []int32, bounds []int64) {
	sizes = sizes[:len(at)]
	bounds = bounds[:len(at)]
	for i, lo := range at {
		size := sizes[i]
		half := size >> 1
		var passes int32
		if sorted[lo+half] <= bounds[i] {
			passes = 1
		}
		at[i] = lo + (size-half)&-passes
		sizes[i] = half
	}
}

// admits reports whether a block with these least coordinates may have a row within bounds.
func (x *rangeIndex) admits(coordinates, bounds []int64) bool {
	for k, bound := range bounds[:x.bounded] {
		if coordinates[k] > bound {
			return false
		}
	}
	for k := x.bounded; k < len(bounds); k += 2 {
		if coordinates[k] >= bounds[k] && coordinates[k+1] >= bounds[k+1] {
			return false
		}
	}
	return true
}

// lastMatch gives the last row of the index below end that left row i matches, or Missing.
func (q *rangeSearch) lastMatch(i, end int) int {
	from := int(q.froms[i])
	bounds := q.bounds[i*q.dimensions:][:q.dimensions]
	for level := 0; end > from; {
		if q.prefixMin != nil && q.prefixMin[end-1] > bounds[0] {
			break
		}
		shift := fanBits * level
		block := end>>shift - 1
		switch {
		case !q.admits(q.levels[level][block*q.dimensions:], bounds):
			end -= 1 << shift
			level = bits.TrailingZeros(uint(end)) / fanBits
		case level == 0:
			return block
		default:
			level--
		}
	}
	return column.Missing
}

// exists reports whether left row i has a match.
func (q *rangeSearch) exists(i int) bool { return q.lastMatch(i, int(q.tos[i])) != column.Missing }

// count gives the number of left row i's matches.
func (q *rangeSearch) count(i int) int32 {
	if q.dimensions == 0 {
		return q.tos[i] - q.froms[i]
	}
	n := int32(0)
	for at := q.lastMatch(i, int(q.tos[i])); at != column.Missing; at = q.lastMatch(i, at) {
		n++
	}
	return n
}

// appendMatches appends the slots that left row i matches, ascending.
func (q *rangeSearch) appendMatches(slots []int32, i int) []int32 {
	start := len(slots)
	if q.listed != nil && q.listedCounts[i] != column.Missing {
		return append(slots, q.listed[i*shortlistRows:][:q.listedCounts[i]]...)
	}
	for at := q.lastMatch(i, int(q.tos[i])); at != column.Missing; at = q.lastMatch(i, at) {
		slots = append(slots, q.slots[at])
	}
	if len(slots) > start+1 {
		slices.Reverse(slots[start:])
		slices.Sort(slots[start:])
	}
	return slots
}
