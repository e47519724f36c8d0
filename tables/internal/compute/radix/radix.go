// Package radix sorts numbers together with ids, stably and in parallel. It splits them by
// their highest digit first, so its time depends little on how wide they are.
//
// Start at Sort. SortDeep and SortTexts build on it, for keys of more than one word.
package radix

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

// Pairs are rows being sorted. Each has a value, and an id that moves with it.
type Pairs struct {
	Values []uint64
	IDs    []int32
}

// Make gives room for n pairs, which is not cleared.
func Make(n int) Pairs { return Pairs{pages.Dirty[uint64](n), pages.Dirty[int32](n)} }

func (p Pairs) slice(from, to int) Pairs { return Pairs{p.Values[from:to], p.IDs[from:to]} }

func (p Pairs) copyTo(dst Pairs) {
	copy(dst.Values, p.Values)
	copy(dst.IDs, p.IDs)
}

// Sort sorts rows stably by value. It overwrites spare, which is as long. Many
// rows are split into buckets in parallel, and the buckets sorted side by side.
func Sort(run *work.Run, rows, spare Pairs) error {
	if len(rows.Values) <= 4*run.ChunkRows {
		SortHere(rows, spare)
		return run.Ctx.Err()
	}
	d, starts, err := split(run, spare, rows)
	if err != nil {
		return err
	}
	return run.Tasks(d.buckets, func(_ *work.Worker, b int) error {
		bucket := spare.slice(starts[b], starts[b+1])
		home := rows.slice(starts[b], starts[b+1])
		if d.shift > 0 {
			SortHere(bucket, home)
		}
		bucket.copyTo(home)
		return nil
	})
}

// split copies src to dst in order of its highest digit, and gives where each bucket starts.
func split(run *work.Run, dst, src Pairs) (d digit, starts []int, err error) {
	n := len(src.Values)
	parts := run.Parts(n)
	eachPart := func(f func(p int, part Pairs)) error {
		return run.Tasks(parts, func(_ *work.Worker, p int) error {
			f(p, src.slice(n*p/parts, n*(p+1)/parts))
			return nil
		})
	}
	lows := make([]uint64, parts)
	highs := make([]uint64, parts)
	err = eachPart(func(p int, part Pairs) { lows[p], highs[p] = bounds(part.Values) })
	if err != nil {
		return d, nil, err
	}
	d = digitOf(slices.Min(lows), slices.Max(highs), n)
	next := make([][]int32, parts)
	err = eachPart(func(p int, part Pairs) {
		next[p] = make([]int32, d.buckets)
		d.count(next[p], part.Values)
	})
	if err != nil {
		return d, nil, err
	}
	starts = placeBuckets(next)
	err = eachPart(func(p int, part Pairs) { d.move(dst, part, next[p]) })
	return d, starts, err
}

// placeBuckets turns each part's counts into its first place in each bucket,
// and gives where the buckets start.
func placeBuckets(counts [][]int32) []int {
	starts := make([]int, len(counts[0])+1)
	total := int32(0)
	for b := range counts[0] {
		for _, part := range counts {
			count := part[b]
			part[b] = total
			total += count
		}
		starts[b+1] = int(total)
	}
	return starts
}

// SortHere is Sort on the calling goroutine.
func SortHere(rows, spare Pairs) {
	if len(rows.Values) <= fewRows || slices.IsSorted(rows.Values) {
		insertionSort(rows)
		return
	}
	low, high := bounds(rows.Values)
	d := digitOf(low, high, len(rows.Values))
	var counts [1 << digitBits]int32
	next := counts[:d.buckets]
	d.count(next, rows.Values)
	total := int32(0)
	for b, count := range next {
		next[b] = total
		total += count
	}
	d.move(spare, rows, next)
	from := 0
	for _, end := range next {
		to := int(end)
		if to-from > fewRows && d.shift > 0 {
			SortHere(spare.slice(from, to), rows.slice(from, to))
		}
		from = to
	}
	spare.copyTo(rows)
	insertionSort(rows) // only rows of small buckets move, and not far
}

func insertionSort(rows Pairs) {
	values := rows.Values
	ids := rows.IDs[:len(values)]
	for i := 1; i < len(values); i++ {
		value := values[i]
		id := ids[i]
		j := i
		for ; j > 0 && values[j-1] > value; j-- {
			values[j] = values[j-1]
			ids[j] = ids[j-1]
		}
		values[j] = value
		ids[j] = id
	}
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
	width := min(digitBits, bits.Len(uint(n)))
	shift := uint(max(bits.Len64(high-low)-width, 0))
	return digit{low: low, shift: shift, buckets: int((high-low)>>shift) + 1}
}

func (d digit) count(counts []int32, values []uint64) {
	for _, v := range values {
		counts[(v-d.low)>>(d.shift&63)]++
	}
}

// move puts each row of src at its bucket's next place in dst.
func (d digit) move(dst, src Pairs, next []int32) {
	for i, v := range src.Values {
		bucket := (v - d.low) >> (d.shift & 63)
		place := next[bucket]
		next[bucket] = place + 1
		dst.Values[place] = v
		dst.IDs[place] = src.IDs[i]
	}
}
