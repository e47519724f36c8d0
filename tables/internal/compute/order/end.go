package order

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/work"
)

// End gives the slots of the first n rows of a sort of the slots [0, rows), or of
// the last n. It needs 0 < n <= rows.
//
// The n'th row of a sample is a bound: the whole has at least n rows as good. So only
// the rows whose first key reaches that bound are sorted. The sample is as large as
// those are expected to be many, which makes the two sorts cheapest together.
func End(run *work.Run, by []Key, rows, n int, last bool) ([]int32, error) {
	uncounted := *run // the trace counts each row once
	uncounted.Log = nil
	sample, err := sortedEnd(&uncounted, by, evenSample(rows, n), n, last)
	if err != nil {
		return nil, err
	}
	innermost := sample[n-1:]
	if last {
		innermost = sample[:1]
	}
	bound, err := by[0].Data.Read(nil, column.List(innermost))
	if err != nil {
		return nil, err
	}
	candidates, err := reaching(run, by[0], rows, &bound, last)
	if err != nil {
		return nil, err
	}
	return sortedEnd(&uncounted, by, candidates, n, last)
}

// evenSample gives at least n of the slots [0, rows).
func evenSample(rows, n int) []int32 {
	stride := int(math.Sqrt(float64(rows / n)))
	sample := make([]int32, rows/stride)
	for i := range sample {
		sample[i] = int32(i * stride)
	}
	return sample
}

// sortedEnd sorts the slots, and gives the first n or the last.
func sortedEnd(run *work.Run, by []Key, slots []int32, n int, last bool) ([]int32, error) {
	sorted, err := Of(run, by, column.List(slots))
	if err != nil {
		return nil, err
	}
	positions := sorted.Positions[:n]
	if last {
		positions = sorted.Positions[len(slots)-n:]
	}
	return column.List(slots).Pick(nil, positions).List, nil
}

// reaching gives the slots whose key sorts no later than bound, or no earlier if last is
// set. It may give others too.
func reaching(run *work.Run, key Key, rows int, bound *column.Vector, last bool) ([]int32, error) {
	beyond := kernel.Gt
	if key.Descending != last {
		beyond = kernel.Lt
	}
	found := make([][]int32, run.ChunkCount(rows))
	err := run.Chunks(rows, func(w *work.Worker, lo, hi int) error {
		cells, err := key.Data.Read(w.Scratch, column.Range(lo, hi))
		if err != nil {
			return err
		}
		keep := w.Bools(hi - lo)
		markBeyond(w.Scratch, keep, beyond, &cells, bound)
		kernel.Not(keep, keep)
		switch { // nulls sort last, in both directions
		case cells.Nulls == nil:
		case last:
			kernel.Or(keep, keep, cells.Nulls)
		case !bound.IsNull(0):
			kernel.AndNot(keep, keep, cells.Nulls)
		}
		positions := kernel.Positions(w.Slots(hi-lo), keep)
		for i := range positions {
			positions[i] += int32(lo)
		}
		found[lo/run.ChunkRows] = slices.Clone(positions)
		return nil
	})
	return slices.Concat(found...), err
}

// markBeyond marks the cells that stand in relation r to bound. It marks no NaN, and
// nothing if bound is NaN or null.
func markBeyond(s *column.Scratch, marks []bool, r kernel.Relation, cells, bound *column.Vector) {
	if bound.IsNull(0) {
		clear(marks)
		return
	}
	switch cells.Type.Storage() {
	case column.InInts:
		kernel.Compare(r, marks, cells.Ints, bound.Ints)
	case column.InFloats:
		kernel.Compare(r, marks, cells.Floats, bound.Floats)
	case column.InStrings:
		kernel.Compare(r, marks, cells.Strings(s), []string{bound.Str(0)})
	case column.InDecimals:
		limit := bound.Decimals[0]
		for i, d := range cells.Decimals {
			marks[i] = r.Holds(decimal.Compare(d, limit))
		}
	case column.InBools, column.InAnys:
		clear(marks)
	}
}
