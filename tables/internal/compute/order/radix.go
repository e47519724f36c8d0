package order

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

const (
	digitBits = 11 // the counters and the buckets' write positions stay in cache
	fewRows   = 24 // insertion sort wins up to here
)

// pairs are rows being sorted: a value each, and where the row came from.
type pairs struct {
	values    []uint64
	positions []int32
}

func makePairs(n int) pairs { return pairs{pages.Dirty[uint64](n), pages.Dirty[int32](n)} }

func (p pairs) slice(from, to int) pairs { return pairs{p.values[from:to], p.positions[from:to]} }

func (p pairs) copyTo(dst pairs) {
	copy(dst.values, p.values)
	copy(dst.positions, p.positions)
}

// A digit is the highest bits in which some values differ.
type digit struct {
	low     uint64
	shift   uint
	buckets int
}

func bounds(values []uint64) (low, high uint64) {
	low = values[0]
	high = values[0]
	for _, v := range values {
		low = min(low, v)
		high = max(high, v)
	}
	return low, high
}

// digitOf takes the bounds of n values.
func digitOf(low, high uint64, n int) digit {
	shift := uint(max(bits.Len64(high-low)-min(digitBits, bits.Len(uint(n))), 0))
	return digit{low: low, shift: shift, buckets: int((high-low)>>shift) + 1}
}

func (d digit) count(counts []int32, values []uint64) {
	for _, v := range values {
		counts[(v-d.low)>>(d.shift&63)]++
	}
}

// move puts each row of src at its bucket's next place in dst.
func (d digit) move(dst, src pairs, next []int32) {
	for i, v := range src.values {
		place := &next[(v-d.low)>>(d.shift&63)]
		dst.values[*place], dst.positions[*place] = v, src.positions[i]
		*place++
	}
}

// radixSort sorts rows stably by value, using spare, which is as long. Many
// rows are split into buckets in parallel, and the buckets sorted side by side.
func radixSort(run *work.Run, rows, spare pairs) error {
	n := len(rows.values)
	parts := run.Parts(n)
	if n <= 4*run.ChunkRows {
		sortBucket(rows, spare)
		return run.Ctx.Err()
	}
	part := func(p int) pairs { return rows.slice(n*p/parts, n*(p+1)/parts) }
	lows := make([]uint64, parts)
	highs := make([]uint64, parts)
	if err := run.Tasks(parts, func(_ *work.Worker, p int) error { lows[p], highs[p] = bounds(part(p).values); return nil }); err != nil {
		return err
	}
	d := digitOf(slices.Min(lows), slices.Max(highs), n)
	next := make([][]int32, parts)
	err := run.Tasks(parts, func(_ *work.Worker, p int) error {
		next[p] = make([]int32, d.buckets)
		d.count(next[p], part(p).values)
		return nil
	})
	if err != nil {
		return err
	}
	starts := placeBuckets(next)
	if err := run.Tasks(parts, func(_ *work.Worker, p int) error { d.move(spare, part(p), next[p]); return nil }); err != nil {
		return err
	}
	return run.Tasks(d.buckets, func(_ *work.Worker, b int) error {
		bucket := spare.slice(starts[b], starts[b+1])
		home := rows.slice(starts[b], starts[b+1])
		if d.shift > 0 {
			sortBucket(bucket, home)
		}
		bucket.copyTo(home)
		return nil
	})
}

// placeBuckets turns each part's counts into its first place in each bucket,
// and gives where the buckets start.
func placeBuckets(counts [][]int32) []int {
	starts := make([]int, len(counts[0])+1)
	total := int32(0)
	for b := range counts[0] {
		for _, part := range counts {
			part[b], total = total, total+part[b]
		}
		starts[b+1] = int(total)
	}
	return starts
}

func sortBucket(rows, spare pairs) {
	if len(rows.values) <= fewRows || slices.IsSorted(rows.values) {
		insertionSort(rows)
		return
	}
	low, high := bounds(rows.values)
	d := digitOf(low, high, len(rows.values))
	var counts [1 << digitBits]int32
	next := counts[:d.buckets]
	d.count(next, rows.values)
	total := int32(0)
	for b, count := range next {
		next[b] = total
		total = total + count
	}
	d.move(spare, rows, next)
	from := 0
	for _, end := range next {
		if to := int(end); to-from > fewRows && d.shift > 0 {
			sortBucket(spare.slice(from, to), rows.slice(from, to))
		}
		from = int(end)
	}
	spare.copyTo(rows)
	insertionSort(rows) // only rows of small buckets move, and not far
}

func insertionSort(rows pairs) {
	values, positions := rows.values, rows.positions[:len(rows.values)]
	for i := 1; i < len(values); i++ {
		value := values[i]
		position := positions[i]
		j := i
		for ; j > 0 && values[j-1] > value; j-- {
			values[j], positions[j] = values[j-1], positions[j-1]
		}
		values[j] = value
		positions[j] = position
	}
}
