package agg

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
)

func bindCount(Call) (aggregate, error) {
	return aggregate{
		typ:     column.Int,
		growing: func() merger { return new(bulkCounts) },
		general: func() remover { return new(counts) },
	}, nil
}

// counts is the number of rows or, given an argument, of its values.
type counts struct{ perGroup[int64] }

func (a *counts) add(c *chunk)    { a.change(c, 1) }
func (a *counts) remove(c *chunk) { a.change(c, -1) }

func (a *counts) change(c *chunk, by int64) {
	cells := a.cells
	groups := c.groups
	if len(c.args) > 0 {
		groups, _ = present(c, groups, c.scratch.Slots)
	}
	for _, g := range groups {
		cells[g] += by
	}
}

func (a *counts) merge(later merger, to []int32) {
	for i, n := range later.(*counts).cells[:len(to)] {
		a.cells[to[i]] += n
	}
}

func (a *counts) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := s.Vector(column.Int, groups.N)
	for i := range v.Ints {
		v.Ints[i] = a.cells[groups.At(i)]
	}
	return v, nil
}

// bulkCounts is counts as a bulkAdder, which the states that embed counts must not be.
type bulkCounts struct{ counts }

func (a *bulkCounts) merge(later merger, to []int32) { a.counts.merge(&later.(*bulkCounts).counts, to) }

func (a *bulkCounts) width() int { return 1 }

func (a *bulkCounts) split(p *piece) { p.count(0) }

func (a *bulkCounts) flush(sums subtotals, into merger, to []int32) {
	cells := into.(*bulkCounts).cells
	for i, group := range to {
		cells[group] += numberIn(*sums.at(i, 0))
	}
}

func bindCountIf(c Call) (aggregate, error) {
	if typ := c.Args[0].Type; typ != column.Bool {
		return aggregate{}, fmt.Errorf("countIf needs a condition, such as x > 0, not %s", typ)
	}
	return aggregate{
		typ:     column.Int,
		growing: func() merger { return new(trueCounts) },
		general: func() remover { return new(trueCounts) },
	}, nil
}

// trueCounts is the number of rows where a condition is true.
type trueCounts struct{ counts }

func (a *trueCounts) add(c *chunk)    { a.change(c, 1) }
func (a *trueCounts) remove(c *chunk) { a.change(c, -1) }

func (a *trueCounts) change(c *chunk, by int64) {
	groups, holds := present(c, c.args[0].Bools, c.scratch.Bools)
	cells := a.cells
	for i, g := range groups {
		var step int64
		if holds[i] {
			step = by
		}
		cells[g] += step
	}
}

func (a *trueCounts) merge(later merger, to []int32) { a.counts.merge(&later.(*trueCounts).counts, to) }
