package agg

import (
	"iter"
	"math/bits"
	"slices"
)

// A histogram counts the values in numbered buckets. Only buckets in use take room.
type histogram struct {
	pages []bucketPage // ascending, and none is empty
	total int64
}

// A bucketPage is 64 adjacent buckets.
type bucketPage struct {
	number int64
	used   uint64  // a bit for each bucket
	counts []int64 // one for each bit that is set
}

// add changes a bucket's count by n, which is negative for values that leave.
func (h *histogram) add(bucket, n int64) {
	p := h.pageFor(bucket >> 6)
	page := &h.pages[p]
	bit := uint64(1) << (bucket & 63)
	i := bits.OnesCount64(page.used & (bit - 1))
	if page.used&bit == 0 {
		page.used |= bit
		page.counts = slices.Insert(page.counts, i, 0)
	}
	page.counts[i] += n
	h.total += n
	if page.counts[i] == 0 {
		page.used &^= bit
		page.counts = slices.Delete(page.counts, i, i+1)
	}
	if page.used == 0 {
		h.pages = slices.Delete(h.pages, p, p+1)
	}
}

// pageFor gives the position of a page, which it adds if need be.
func (h *histogram) pageFor(number int64) int {
	lo := 0
	hi := len(h.pages)
	for lo < hi {
		middle := (lo + hi) / 2
		if h.pages[middle].number < number {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	if lo == len(h.pages) || h.pages[lo].number != number {
		h.pages = slices.Insert(h.pages, lo, bucketPage{number: number})
	}
	return lo
}

// all gives each bucket in use and its count, ascending.
func (h *histogram) all() iter.Seq2[int64, int64] {
	return func(yield func(bucket, count int64) bool) {
		for _, page := range h.pages {
			used := page.used
			for _, count := range page.counts {
				if !yield(page.number<<6+int64(bits.TrailingZeros64(used)), count) {
					return
				}
				used &= used - 1
			}
		}
	}
}

// neighbours gives the buckets of the values at positions k and k+1. The last value follows itself.
func (h *histogram) neighbours(k int) (low, high int64) {
	var before int64
	for bucket, count := range h.all() {
		if before <= int64(k) {
			low = bucket
		}
		high = bucket
		before += count
		if before > int64(k)+1 {
			break
		}
	}
	return low, high
}
