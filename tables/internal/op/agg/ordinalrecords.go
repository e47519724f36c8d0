package agg

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
)

// ordinalRecords is the min or max of values that have ordinals, where no row leaves.
// It keeps the best score of each group. A better value has a higher score, and a null
// scores 0, so a row costs no branch that depends on the data.
type ordinalRecords struct {
	perGroup[uint64]
	// worst marks the groups that have had the one value that scores 0 too.
	worst perGroup[bool]
	typ   column.Type
	flip  uint64 // turns an ordinal into its score, and back
}

func newOrdinalRecords(typ column.Type, highest bool) *ordinalRecords {
	if highest {
		return &ordinalRecords{typ: typ, flip: 1 << 63}
	}
	return &ordinalRecords{typ: typ, flip: math.MaxInt64}
}

func (a *ordinalRecords) grow(limit int) {
	a.perGroup.grow(limit)
	a.worst.grow(limit)
}

func (a *ordinalRecords) forget(group int32) {
	a.perGroup.forget(group)
	a.worst.forget(group)
}

func (a *ordinalRecords) renumber(kept []int32) { a.copyOf(a, kept) }

func (a *ordinalRecords) copyOf(from state, groups []int32) {
	worst := from.(*ordinalRecords).worst
	worst.renumber(groups)
	a.worst = worst
	a.perGroup.copyOf(from, groups)
}

func (a *ordinalRecords) add(c *chunk) {
	v := &c.args[0]
	ordinals := keys.Ordinals(c.scratch, v)[:len(c.groups)]
	nulls := v.Nulls
	if nulls == nil {
		nulls = c.scratch.Bools(len(ordinals))
		clear(nulls)
	}
	lowest := raise(a.cells, c.groups, ordinals, nulls, a.flip)
	if lowest > 0 {
		return
	}
	for i, g := range c.groups {
		if uint64(ordinals[i]) == a.flip && !nulls[i] {
			a.worst.cells[g] = true
		}
	}
}

// raise offers each row's score to its group. It gives the lowest that any ordinal has, null or not.
//
//go:noinline
func raise(best []uint64, groups []int32, ordinals []int64, nulls []bool, flip uint64) (lowest uint64) {
	lowest = math.MaxUint64
	groups = groups[:len(ordinals)]
	nulls = nulls[:len(ordinals)]
	for i, x := range ordinals {
		score := uint64(x) ^ flip
		lowest = min(lowest, score)
		if nulls[i] {
			score = 0
		}
		cell := &best[groups[i]]
		*cell = max(*cell, score)
	}
	return lowest
}

func (a *ordinalRecords) merge(later merger, to []int32) {
	from := later.(*ordinalRecords)
	for i, group := range to {
		a.cells[group] = max(a.cells[group], from.cells[i])
		if from.worst.cells[i] {
			a.worst.cells[group] = true
		}
	}
}

func (a *ordinalRecords) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	ordinals := s.Ints(groups.N)
	nulls := s.Bools(groups.N)
	for i := range ordinals {
		g := groups.At(i)
		ordinals[i] = int64(a.cells[g] ^ a.flip)
		nulls[i] = a.cells[g] == 0 && !a.worst.cells[g]
	}
	v := keys.FromOrdinals(s, a.typ, ordinals)
	v.Nulls = nulls
	return v, nil
}
