package agg

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/work"
)

func bindDistinct(c Call) (aggregate, error) {
	arg := c.Args[0]
	if arg.Type == column.Any {
		return aggregate{}, fmt.Errorf("%s needs values that can be compared, not any; convert them with string(...)", c.Func)
	}
	return aggregate{
		typ:     column.Int,
		whole:   func(g *grouping) (column.Vector, error) { return countDistinct(g, arg) },
		growing: func() merger { return &seenValues{pairs: newPairs(arg.Type)} },
		general: func() remover {
			if arg.Type == column.String {
				return &heldValues[string]{ranked[string]{form: texts()}}
			}
			if arg.Type.IsDecimal() {
				return &heldValues[string]{ranked[string]{form: decimals(arg.Type)}}
			}
			return &heldValues[int64]{ranked[int64]{form: ordinals(arg.Type)}}
		},
	}, nil
}

// newPairs gives a Grouper whose keys are a group and one of its values.
func newPairs(value column.Type) *keys.Grouper {
	pairs := keys.NewGrouper([]column.Type{column.Int, value})
	pairs.ExpectRuns()
	return pairs
}

// assignPairs gives the number of each row's pair.
func assignPairs(s *column.Scratch, pairs *keys.Grouper, groups []int32, values column.Vector) []int32 {
	wide := s.Vector(column.Int, len(groups))
	numbers := s.Slots(len(groups))
	for i, g := range groups {
		wide.Ints[i] = int64(g)
	}
	pairs.Assign(s, []column.Vector{wide, values}, numbers)
	return numbers
}

// seenValues counts a group's values as each first appears. Since no row
// leaves, no group is forgotten or renumbered.
type seenValues struct {
	counts
	pairs *keys.Grouper
}

func (a *seenValues) add(c *chunk) { a.see(c.scratch, c.groups, c.args[0]) }

func (a *seenValues) see(s *column.Scratch, groups []int32, values column.Vector) {
	unseen := int32(a.pairs.Limit())
	for i, pair := range assignPairs(s, a.pairs, groups, values) {
		if pair == unseen {
			unseen++
			if !values.IsNull(i) {
				a.cells[groups[i]]++
			}
		}
	}
}

func (a *seenValues) merge(later merger, to []int32) {
	from := later.(*seenValues).pairs
	s := new(column.Scratch)
	for lo := 0; lo < from.Limit(); lo += work.DefaultChunkRows {
		s.Reset()
		pairs := from.Keys(s, column.Range(lo, min(lo+work.DefaultChunkRows, from.Limit())))
		groups := s.Slots(pairs[0].N)
		for i, g := range pairs[0].Ints {
			groups[i] = to[g]
		}
		a.see(s, groups, pairs[1])
	}
}

// heldValues is the number of distinct values, where they can leave.
type heldValues[T int64 | string] struct{ ranked[T] }

func (a *heldValues[T]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := s.Vector(column.Int, groups.N)
	for i := range v.Ints {
		v.Ints[i] = int64(a.cells[groups.At(i)].Len())
	}
	return v, nil
}
