package keys

import (
	"math/bits"
	"math/rand/v2"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

// A shortcut remembers the groups of a single key, so that a row costs one look
// in one array. It is only a cache: rows that it lacks go the long way.
type shortcut struct {
	null int32 // one more than the group of nulls, or 0

	dict   *column.Dict
	byCode []int32 // one more than the group
	read   int     // rows since byCode last grew

	// A bucket holds two ints that are too far apart to index an array. The top
	// bits of an int's hash choose the bucket; its entry has the other bits, and
	// then one more than its group. The hash is a bijection, so a match is exact.
	buckets    [][2]uint64
	multiplier uint64

	rest int // calls to sit out, after one that missed most rows
}

// lookup is Assign or Find, given the long way to do that.
func (c *shortcut) lookup(s *column.Scratch, g *Grouper, keys []column.Vector, groups []int32, long func([]column.Vector, []int32)) {
	c.rest--
	if c.rest >= 0 || len(keys) != 1 || g.everRemoved || !tuning.Fast {
		long(keys, groups)
		return
	}
	v := &keys[0]
	all, tried := c.recall(g, v, groups)
	if !tried {
		long(keys, groups)
		return
	}
	if v.Nulls != nil {
		for _, i := range kernel.Few(s.Slots(v.N), v.Nulls) {
			groups[i] = c.null - 1
			all = all | (c.null - 1)
		}
	}
	if all >= 0 {
		return
	}
	missed := negatives(s.Slots(len(groups)), groups)
	if len(missed) == 0 {
		return
	}
	rest := v.Take(s, column.List(missed))
	found := s.Slots(len(missed))
	before := g.limit
	long([]column.Vector{rest}, found)
	for k, i := range missed {
		groups[i] = found[k]
	}
	c.learn(g, &rest, found)
	if 2*(g.limit-before+len(negatives(missed, found))) > max(len(groups), 1024) {
		c.rest = 8
	}
}

// negatives gives the positions of the negative values. dst is as long.
func negatives(dst, values []int32) []int32 {
	n := 0
	for i, value := range values {
		dst[n] = int32(i)
		n += int(uint32(value) >> 31)
	}
	return dst[:n]
}

// recall writes each row's group or Missing, and gives them all or-ed together.
func (c *shortcut) recall(g *Grouper, v *column.Vector, groups []int32) (all int32, tried bool) {
	switch {
	case v.Dict != nil:
		if !v.Dict.Agrees(c.dict) {
			c.byCode = nil
			c.read = 0
		}
		c.dict = v.Dict
		c.read = c.read + v.N
		if more := v.Dict.Len() - len(c.byCode); more > 16*c.read {
			return 0, false
		} else if more > 0 {
			c.byCode = reserve(c.byCode, more)[:v.Dict.Len()]
			c.read = 0
		}
		return recallCodes(groups, v.Codes, c.byCode), true
	case v.Ints == nil:
		return 0, false
	case g.direct != nil:
		f := &g.layout.fields[0]
		return recallNear(groups, v.Ints, f.base, g.direct[:1<<f.bits]), true
	}
	// Once it has to be built again, it pays only if as many rows have been read.
	c.read += v.N
	if len(c.buckets) < bucketsFor(g.limit) {
		if c.read < g.limit {
			return 0, false
		}
		c.buckets, c.multiplier, c.read = make([][2]uint64, bucketsFor(2*g.limit)), rand.Uint64()|1, 0
	}
	return recallFar(groups, v.Ints, c.multiplier, c.buckets), true
}

// bucketsFor leaves more room while that fits a core's cache.
func bucketsFor(groups int) int { return 1 << bits.Len(uint(max(groups+1, min(8*groups, 1<<12)))) }

//go:noinline
func recallCodes(groups []int32, codes []uint32, byCode []int32) (all int32) {
	groups = groups[:len(codes)]
	for i, code := range codes {
		group := byCode[code] - 1
		groups[i] = group
		all = all | group
	}
	return all
}

//go:noinline
func recallNear(groups []int32, ints []int64, base int64, direct []int32) (all int32) {
	groups = groups[:len(ints)]
	for i, n := range ints {
		word := uint64(n - base)
		group := direct[word&uint64(len(direct)-1)] - 1
		if word >= uint64(len(direct)) {
			group = column.Missing
		}
		groups[i] = group
		all = all | group
	}
	return all
}

//go:noinline
func recallFar(groups []int32, ints []int64, multiplier uint64, buckets [][2]uint64) (all int32) {
	size := uint64(len(buckets))
	groups = groups[:len(ints)]
	for i, n := range ints {
		home, tag := bits.Mul64(uint64(n)*multiplier, size)
		bucket := &buckets[home]
		entry := min(bucket[0]^tag, bucket[1]^tag)
		if entry >= size {
			entry = 0
		}
		group := int32(entry) - 1
		groups[i] = group
		all = all | group
	}
	return all
}

// learn notes the groups that the long way found. The first keys to fill a bucket keep it.
func (c *shortcut) learn(g *Grouper, v *column.Vector, groups []int32) {
	for i, group := range groups {
		switch {
		case group == column.Missing:
		case v.IsNull(i):
			c.null = group + 1
		case v.Dict != nil:
			c.byCode[v.Codes[i]] = group + 1
		case g.direct == nil && int(group+1) < len(c.buckets):
			home, tag := bits.Mul64(uint64(v.Ints[i])*c.multiplier, uint64(len(c.buckets)))
			if bucket, entry := &c.buckets[home], tag|uint64(group+1); bucket[0] == 0 {
				bucket[0] = entry
			} else if bucket[1] == 0 && bucket[0] != entry {
				bucket[1] = entry
			}
		}
	}
}
