package agg

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// hasSmallState reports whether a group's state has a bounded size, does not depend on the
// order of rows, and is left as it was by being merged into another.
func (c Call) hasSmallState() bool {
	return slices.Contains([]string{
		"count", "countIf", "sum", "avg", "min", "max", "wavg", "std", "variance", "corr", "cov",
		"any", "all", "product", "approxDistinct", "approxQuantile",
	}, c.Func)
}

// A copier is a state that can take the place of some groups of another of its kind.
type copier interface {
	merger
	// copyOf makes its group i what groups[i] is in from.
	copyOf(from state, groups []int32)
}

func (p *perGroup[T]) GroupCells() []T { return p.cells }

func (p *perGroup[T]) copyOf(from state, groups []int32) {
	source := from.(interface{ GroupCells() []T }).GroupCells()
	p.cells = make([]T, len(groups))
	for i, group := range groups {
		p.cells[i] = source[group]
	}
}

// A blocks is some groups of a tally, whose number n stands for the size panes from n*size.
type blocks struct {
	numbered
	groups []int32
	size   int64
}

// spread merges panes into the windows that hold them, from first to last. Merged is told of the
// windows' groups.
//
// Panes are paired into blocks, and those into larger blocks. A window takes each largest block
// that it holds, so its cost is the logarithm of its panes. They come in the same order however
// many windows are wanted, and so round alike.
func (w *windowing) spread(s *graph.Step, panes numbered, groups []int32, windows numbered, first, last int64, merged func([]int32)) error {
	level := blocks{panes, groups, 1}
	for {
		size := level.size
		holding := func(block, size int64) (int64, int64) {
			from, to := w.layout.Holding(block*size, (block+1)*size)
			return max(from, first), min(to, last)
		}
		err := level.merge(s, windows, merged, func(block int64) (int64, int64) {
			from, to := holding(block, size)
			// The windows that hold the block's parent will take that instead.
			parent := block >> 1
			parentFrom, parentTo := w.layout.Holding(parent*2*size, (parent+1)*2*size)
			if block&1 == 0 {
				return from, min(to, parentFrom-1)
			}
			return max(from, parentTo+1), to
		})
		if err != nil || 2*size > w.layout.Span() {
			return err
		}
		parents := w.newTally()
		err = level.merge(s, parents, func([]int32) {}, func(block int64) (int64, int64) {
			parent := block >> 1
			from, to := holding(parent, 2*size)
			if from > to {
				return 0, -1 // no wanted window holds it
			}
			return parent, parent
		})
		if err != nil {
			return err
		}
		level = blocks{parents, parents.allGroups(), 2 * size}
	}
}

// allGroups needs a tally that has lost none.
func (t numbered) allGroups() []int32 { return column.Range(0, t.grouper.Limit()).Slots(nil) }

// merge adds each block to the groups of into that have its keys, and the numbers that targets gives.
// Even blocks go before odd ones. No target takes two of either.
func (b blocks) merge(s *graph.Step, into numbered, merged func([]int32), targets func(block int64) (first, last int64)) error {
	copies := make([]copier, len(b.states))
	for i := range copies {
		copies[i] = b.aggregates[i].growing().(copier)
	}
	pairs := newPairing(s, func(scratch *column.Scratch, groups []int32, numbers []int64) error {
		keys := b.grouper.Keys(scratch, column.List(groups))
		keys[0].Ints = numbers
		to := into.assign(scratch, keys)
		for i, st := range into.states {
			copies[i].copyOf(b.states[i], groups)
			st.(merger).merge(copies[i], to)
		}
		merged(to)
		return nil
	})
	numbers := b.numbersOf(nil, b.groups)
	for parity := range int64(2) {
		for i, block := range numbers {
			if block&1 == parity {
				first, last := targets(block)
				pairs.add(b.groups[i], first, last)
			}
		}
	}
	return pairs.flush()
}
