package join

import (
	"math"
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
	// The first dimensions are bounded: one for each inequality, other than "!=", that the
	// rows are not sorted by. Each "!=" then has two: its ints, and their complements.
	dimensions, bounded int

	starts []int32   // where each group's rows are, by one more than the group; Missing has none
	slots  []int32   // of each row
	firsts []int64   // of each row, on the first axis; nil if that is a "!=". It has room for one more.
	levels [][]int64 // the coordinates of each block, side by side; level 0 is the rows
	// prefixMin is, for each row, the least in dimension 0 of its group's rows so far. It ends a
	// search early, and is nil unless that dimension is bounded.
	prefixMin []int64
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
	x.distribute(groups, limit, slots, firsts)
	if err := x.fillCoordinates(s.Run, places); err != nil {
		return nil, err
	}
	x.fillPrefixMin()
	searchedOften := j.Shared != nil || s.In(0).Len() >= len(x.slots)
	if limit == 1 && len(x.firsts) > 0 && searchedOften {
		x.directory = newDirectory(x.firsts)
	}
	if x.dimensions == 1 && j.pairs() && searchedOften {
		if err := x.fillShortlists(s); err != nil {
			return nil, err
		}
	}
	return x, x.buildLevels(s.Run)
}

func sortUnsorted(run *work.Run, values []int64, ids []int32) error {
	if slices.IsSorted(values) {
		return nil
	}
	return order.Ints(run, nil, values, ids)
}

// distribute lays the rows out group by group, each in the order given. It leaves out those with no group.
func (x *rangeIndex) distribute(groups []int32, limit int, slots []int32, firsts []int64) {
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

func (x *rangeIndex) fillPrefixMin() {
	if x.bounded == 0 {
		return
	}
	x.prefixMin = pages.Dirty[int64](len(x.slots))
	for group := range len(x.starts) - 1 {
		least := int64(math.MaxInt64)
		for i := int(x.starts[group]); i < int(x.starts[group+1]); i++ {
			least = min(least, x.levels[0][i*x.dimensions])
			x.prefixMin[i] = least
		}
	}
}

// buildLevels makes the levels above 0. Each has only whole blocks.
func (x *rangeIndex) buildLevels(run *work.Run) error {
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
