// Package order sorts the rows of a static table. Keys become numbers, packed together
// where they fit, and a stable radix sort takes those from the last to the first.
//
// Start at Of. End finds the first or last few rows, without sorting the others.
package order

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A Key is a column to sort by, which gives the same cells at each read.
type Key struct {
	column.Field
	Descending bool
}

// An Order is rows sorted stably, with nulls last.
type Order struct {
	// Positions are those of the rows among the slots that were sorted.
	Positions []int32

	first []uint64   // the most significant word, in order
	later [][]uint64 // the others, by position
}

// Of sorts these slots by one or more keys.
func Of(run *work.Run, by []Key, slots column.Rows) (*Order, error) {
	words, err := wordsOf(run, by, slots)
	if err != nil {
		return nil, err
	}
	rows := radix.Pairs{Values: words[0], IDs: pages.Dirty[int32](slots.N)}
	err = eachChunk(run, slots.N, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			rows.IDs[i] = int32(i)
		}
	})
	if err != nil {
		return nil, err
	}
	if len(words) == 1 {
		err = radix.Sort(run, rows, radix.Make(slots.N))
	} else {
		rows.Values = pages.Dirty[uint64](slots.N)
		err = sortByEach(run, rows, words)
	}
	return &Order{Positions: rows.IDs, first: rows.Values, later: words[1:]}, err
}

// sortByEach sorts rows, whose ids are their positions, by each word from the last to the first.
func sortByEach(run *work.Run, rows radix.Pairs, words [][]uint64) error {
	spare := radix.Make(len(rows.IDs))
	for _, word := range slices.Backward(words) {
		err := eachChunk(run, len(rows.IDs), func(lo, hi int) {
			for at := lo; at < hi; at++ {
				rows.Values[at] = word[rows.IDs[at]]
			}
		})
		if err != nil {
			return err
		}
		if err := radix.Sort(run, rows, spare); err != nil {
			return err
		}
	}
	return nil
}

// Ints sorts values stably in place, and moves ids with them.
func Ints(run *work.Run, s *column.Scratch, values []int64, ids []int32) error {
	flip := func() {
		for i := range values {
			values[i] ^= math.MinInt64
		}
	}
	flip()
	defer flip()
	rows := radix.Pairs{Values: unsigned(values), IDs: ids}
	spare := radix.Pairs{Values: unsigned(s.Ints(len(ids))), IDs: s.Slots(len(ids))}
	return radix.Sort(run, rows, spare)
}

// Begins reports whether the i'th row is the first with its keys.
func (o *Order) Begins(i int) bool {
	return i == 0 || o.first[i] != o.first[i-1] || o.differsLater(i)
}

func (o *Order) differsLater(i int) bool {
	return slices.ContainsFunc(o.later, func(word []uint64) bool { return word[o.Positions[i]] != word[o.Positions[i-1]] })
}

// eachChunk is a pass that cannot fail and that the trace does not count as rows.
func eachChunk(run *work.Run, n int, f func(lo, hi int)) error {
	return run.Tasks(run.ChunkCount(n), func(_ *work.Worker, chunk int) error {
		f(run.Bounds(chunk, n))
		return nil
	})
}
