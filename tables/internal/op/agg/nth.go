package agg

import (
	"math"
	"math/bits"
	"slices"
)

// placeNth puts the k'th smallest value at position k, with none larger before
// it and none smaller after. It takes linear time, or a sort's if its pivots keep failing.
func placeNth(values []int64, k int) {
	const few = 8
	for tries := 2 * bits.Len(uint(len(values))); len(values) > few && tries > 0; tries-- {
		pivot := pivotFor(values, k)
		cut := partition(values, pivot)
		if cut == 0 { // the pivot is the least, so set its equals aside
			if pivot == math.MaxInt64 {
				return
			}
			cut = partition(values, pivot+1)
			if k < cut {
				return
			}
		}
		if k < cut {
			values = values[:cut]
		} else {
			values = values[cut:]
			k -= cut
		}
	}
	slices.Sort(values)
}

// pivotFor gives one of values. Among many it aims, by a sample, a little to the
// middle of the k'th, so that the k'th is left at the edge of the smaller side.
func pivotFor(values []int64, k int) int64 {
	n := len(values)
	if n < 256 {
		a := values[n/4]
		b := values[n/2]
		c := values[n-1-n/4]
		return max(min(a, b), min(max(a, b), c))
	}
	size := int(math.Sqrt(float64(n)))
	for i := range size {
		values[i], values[i*(n/size)] = values[i*(n/size)], values[i]
	}
	margin := int(math.Sqrt(float64(size))) / 2
	if k > n/2 {
		margin = -margin
	}
	at := min(max(k/(n/size)+margin, 0), size-1)
	placeNth(values[:size], at)
	return values[at]
}

// partition moves the values below pivot to the front, and counts them. It
// compiles to no branch on a value, which would be mispredicted half the time.
//
//go:noinline
func partition(values []int64, pivot int64) int {
	cut := 0
	for i, x := range values {
		values[i] = values[cut]
		values[cut] = x
		below := 0
		if x < pivot {
			below = 1
		}
		cut += below
	}
	return cut
}
