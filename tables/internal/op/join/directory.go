package join

import "math/bits"

// A directory cuts the range of some sorted ints into equal buckets, and says where each
// starts. A binary search then need cover only one bucket.
type directory struct {
	low, high int64   // what lies beyond them goes in the first or last bucket
	shift     int     // a bucket is 1<<shift wide
	starts    []int32 // by bucket, and then the number of ints
}

// newDirectory takes at least one int, and makes at most four buckets for each.
func newDirectory(sorted []int64) *directory {
	// A few far values, such as a zero among floats, would make every bucket wide.
	outliers := min(len(sorted)/8, 7)
	d := &directory{low: sorted[outliers], high: sorted[len(sorted)-1-outliers]}
	span := uint64(d.high) - uint64(d.low)
	bucketBits := bits.Len(uint(len(sorted))) + 1
	d.shift = max(bits.Len64(span)-bucketBits, 0)
	d.starts = make([]int32, span>>d.shift+2)
	for _, n := range sorted {
		d.starts[d.bucket(n)+1]++
	}
	for i := 1; i < len(d.starts); i++ {
		d.starts[i] += d.starts[i-1]
	}
	return d
}

func (d *directory) bucket(n int64) uint64 {
	within := min(max(n, d.low), d.high)
	return (uint64(within) - uint64(d.low)) >> (d.shift & 63)
}

// around gives positions such that the ints before from are at most bound, and those from to on are above it.
func (d *directory) around(bound int64) (from, to int32) {
	bucket := d.bucket(bound)
	return d.starts[bucket], d.starts[bucket+1]
}

// narrow confines each binary search of the ints to its bound's bucket. One of size 0 stays empty, at 0.
//
//go:noinline
func (d *directory) narrow(at, sizes []int32, bounds []int64) {
	local := *d
	sizes = sizes[:len(at)]
	for i, bound := range bounds[:len(at)] {
		from, to := local.around(bound)
		searches := -sizes[i] >> 31 // every bit or none
		at[i] = from & searches
		sizes[i] = (to - from) & searches
	}
}
