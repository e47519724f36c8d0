package join

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A block of one level stands for 1<<fanBits of the level below.
const fanBits = 3

// A rangeIndex is a static right table, ready for searches by inequalities.
//
// Each group's rows are sorted by the first inequality, so those that pass it are a
// prefix. The others are tested in blocks of 1, 8, 64 and more rows, each of which has
// the least of its rows' coordinates in every dimension. A search skips a block whose least
// is too great. With two inequalities, every block that it enters within the prefix has a match.
type rangeIndex struct {
	axes []axis
	// An inequality after the first is one dimension, and then each "!=" is two: its ints, and
	// their complements. Bounded is the number of the first kind.
	dimensions, bounded int

	starts []int32   // where each group's rows are, by one more than the group; Missing has none
	slots  []int32   // of each row
	firsts []int64   // of each row, on the first axis; nil if that is a "!=". It has room for one more.
	levels [][]int64 // the coordinates of each block, side by side; level 0 is the rows
	// reach is, for each row, the least in dimension 0 of its group's rows so far. It ends a
	// search early, and is nil unless that dimension is bounded.
	reach []int64
	// shortlists is by one more than the row that ends a prefix, and the first is empty.
	// It is nil unless there is one dimension, and enough searches to repay it.
	shortlists []shortlist
	// directory is of firsts. It is nil unless there is one group, and enough searches to repay it.
	directory *directory
}

// newRangeIndex takes the group of each right row, which may be Missing and is less than limit.
func (j *Join) newRangeIndex(s *graph.Step, groups []int32, limit int) (*rangeIndex, error) {
	const rowBytes, axisBytes = 48, 26
	if err := s.Afford(int64(len(groups)) * int64(rowBytes+axisBytes*len(j.Inequalities))); err != nil {
		return nil, err
	}
	x := new(rangeIndex)
	var places [][]int64
	for _, in := range j.Inequalities {
		a := axis{sign: in.Sign, pair: j.pairOf(in)}
		own, err := a.placeRights(s, in.Right, groups)
		if err != nil {
			return nil, err
		}
		x.axes = append(x.axes, a)
		places = append(places, own)
	}
	slots := make([]int32, len(groups))
	for slot := range slots {
		slots[slot] = int32(slot)
	}
	var firsts []int64
	if x.axes[0].sign != unequal {
		firsts = places[0]
		places = places[1:]
		if err := sortUnsorted(s.Run, firsts, slots); err != nil {
			return nil, err
		}
	}
	x.deal(groups, limit, slots, firsts)
	if err := x.fillCoordinates(s.Run, places); err != nil {
		return nil, err
	}
	x.fillReach()
	searchedOften := j.Shared != nil || s.In(0).Len() >= len(x.slots)
	if limit == 1 && len(x.firsts) > 0 && searchedOften {
		x.directory = newDirectory(x.firsts)
	}
	if x.dimensions == 1 && j.pairs() && searchedOften {
		if err := x.fillShortlists(s); err != nil {
			return nil, err
		}
	}
	return x, x.stack(s.Run)
}

func sortUnsorted(run *work.Run, values []int64, ids []int32) error {
	if slices.IsSorted(values) {
		return nil
	}
	return order.Ints(run, nil, values, ids)
}

// deal puts the rows that have a group in its share of the index, in the order given.
func (x *rangeIndex) deal(groups []int32, limit int, slots []int32, firsts []int64) {
	x.starts = make([]int32, limit+2)
	for _, group := range groups {
		if group != column.Missing {
			x.starts[group+2]++
		}
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	x.slots = pages.Dirty[int32](int(x.starts[limit+1]))
	if firsts != nil {
		x.firsts = pages.Dirty[int64](len(x.slots) + 1)[:len(x.slots)]
	}
	next := slices.Clone(x.starts[1:])
	for i, slot := range slots {
		group := groups[slot]
		if group == column.Missing {
			continue
		}
		x.slots[next[group]] = slot
		if firsts != nil {
			x.firsts[next[group]] = firsts[i]
		}
		next[group]++
	}
}

// fillCoordinates makes level 0 from the ints, by slot, of the axes that the rows are not sorted by.
func (x *rangeIndex) fillCoordinates(run *work.Run, places [][]int64) error {
	for _, a := range x.axes[len(x.axes)-len(places):] {
		if a.sign != unequal {
			x.bounded++
		}
	}
	x.dimensions = 2*len(places) - x.bounded
	rows := pages.Dirty[int64](len(x.slots) * x.dimensions)
	x.levels = [][]int64{rows}
	return run.Tasks(run.ChunkCount(len(x.slots)), func(_ *work.Worker, chunk int) error {
		lo, hi := run.Bounds(chunk, len(x.slots))
		for i := lo; i < hi; i++ {
			x.setCoordinates(rows[i*x.dimensions:], places, int(x.slots[i]))
		}
		return nil
	})
}

// setCoordinates writes the coordinates of row i of places.
func (x *rangeIndex) setCoordinates(coordinates []int64, places [][]int64, i int) {
	for k, own := range places {
		if k < x.bounded {
			coordinates[k] = own[i]
		} else {
			coordinates[2*k-x.bounded] = own[i]
			coordinates[2*k-x.bounded+1] = ^own[i]
		}
	}
}

func (x *rangeIndex) fillReach() {
	if x.bounded == 0 {
		return
	}
	x.reach = pages.Dirty[int64](len(x.slots))
	for group := range len(x.starts) - 1 {
		least := int64(math.MaxInt64)
		for i := int(x.starts[group]); i < int(x.starts[group+1]); i++ {
			least = min(least, x.levels[0][i*x.dimensions])
			x.reach[i] = least
		}
	}
}

// stack makes the levels above 0. Each has only whole blocks.
func (x *rangeIndex) stack(run *work.Run) error {
	for blocks := len(x.slots) >> fanBits; blocks > 0; blocks >>= fanBits {
		below := x.levels[len(x.levels)-1]
		level := pages.Dirty[int64](blocks * x.dimensions)
		for block := range blocks {
			parts := below[block<<fanBits*x.dimensions:]
			for dimension := range x.dimensions {
				least := parts[dimension]
				for part := 1; part < 1<<fanBits; part++ {
					least = min(least, parts[part*x.dimensions+dimension])
				}
				level[block*x.dimensions+dimension] = least
			}
		}
		x.levels = append(x.levels, level)
	}
	return run.Ctx.Err()
}

// A rangeSearch is a chunk of left rows, ready to find their matches.
type rangeSearch struct {
	*rangeIndex
	// The rows [froms[i], tos[i]) of the index have left row i's keys, and pass the first inequality.
	froms, tos []int32
	bounds     []int64 // the coordinates of each left row, side by side
	// Listed has the slots that each left row matches in its shortlist, or first Missing if none.
	// Their count is Missing if the row may have other matches. Both are nil if there are no shortlists.
	listed       []int32 // shortlistRows for each row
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
	for longer := bySteps[steps]; steps > 0 && longer <= unfinished; longer += bySteps[steps] {
		steps--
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

// before gives the last row of the index below end that left row i matches, or Missing.
func (q *rangeSearch) before(i, end int) int {
	from := int(q.froms[i])
	bounds := q.bounds[i*q.dimensions:][:q.dimensions]
	for level := 0; end > from; {
		if q.reach != nil && q.reach[end-1] > bounds[0] {
			break
		}
		shift := fanBits * level
		switch block := end>>shift - 1; {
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
func (q *rangeSearch) exists(i int) bool { return q.before(i, int(q.tos[i])) != column.Missing }

// count gives the number of left row i's matches.
func (q *rangeSearch) count(i int) int32 {
	if q.dimensions == 0 {
		return q.tos[i] - q.froms[i]
	}
	n := int32(0)
	for at := q.before(i, int(q.tos[i])); at != column.Missing; at = q.before(i, at) {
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
	for at := q.before(i, int(q.tos[i])); at != column.Missing; at = q.before(i, at) {
		slots = append(slots, q.slots[at])
	}
	if len(slots) > start+1 {
		slices.Reverse(slots[start:])
		slices.Sort(slots[start:])
	}
	return slots
}
