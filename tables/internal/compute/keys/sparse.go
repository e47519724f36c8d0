package keys

import (
	"math/bits"
	"math/rand/v2"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A sparseCache has the groups of a single key's ints, when those are too far apart to
// index an array. It takes groups in the order of their numbers, so none may be removed.
type sparseCache struct {
	// Overflow has the few ints whose bucket in main is full. It is seldom read, so the
	// two together take less of the processor's cache than a main of twice the size.
	main, overflow buckets
	taken          int // groups
	credit         int // rows looked up, less what taking groups has cost
}

// catchUp takes the Grouper's new groups, once enough rows have been looked up to pay for that.
func (c *sparseCache) catchUp(s *column.Scratch, g *Grouper, rows int) {
	const rowsPerGroup = 2
	c.credit += rows
	size := bucketBits(g.limit)
	if size > c.main.bits && c.credit >= rowsPerGroup*g.limit {
		*c = sparseCache{main: newBuckets(size), overflow: newBuckets(size), credit: c.credit}
	}
	limit := min(g.limit, len(c.main.pairs)-1)
	cost := rowsPerGroup * (limit - c.taken)
	if cost <= 0 || cost > c.credit {
		return
	}
	c.credit -= cost
	if limit-c.taken > work.DefaultChunkRows {
		s = nil // it would keep a chunk's memory for every chunk of groups
	}
	for c.taken < limit {
		groups := column.Range(c.taken, min(c.taken+work.DefaultChunkRows, limit))
		c.take(g.layout.unpack(s, g.layout.gather(s, g.words, groups), 0))
	}
}

// take adds the keys of the next groups. One for which neither bucket has room is left out.
func (c *sparseCache) take(keys cells) {
	for i, n := range keys.ordinals {
		entry := int32(c.taken + i + 1)
		if keys.isNull(i) {
			continue
		}
		added := c.main.add(n, entry)
		if !added {
			c.overflow.add(n, entry)
		}
	}
	c.taken += len(keys.ordinals)
}

// lookup writes each row's group or Missing, and gives the rows whose key it lacks.
func (c *sparseCache) lookup(s *column.Scratch, v *column.Vector, nullEntry int32, groups []int32) []int32 {
	c.main.probe(groups, v.Ints)
	missed := resolve(s, groups, v.Nulls, nullEntry)
	ints := s.Ints(len(missed))
	for k, i := range missed {
		ints[k] = v.Ints[i]
	}
	entries := s.Slots(len(missed))
	c.overflow.probe(entries, ints)
	n := 0
	for k, i := range missed {
		entry := entries[k]
		if v.IsNull(int(i)) {
			entry = 0
		}
		groups[i] = entry - 1
		missed[n] = i
		if entry == 0 {
			n++
		}
	}
	return missed[:n]
}

// bucketBits gives more buckets than groups, and leaves more room while that fits a core's cache.
func bucketBits(groups int) uint {
	const cached = 1 << 12 // buckets
	roomy := min(8*groups, cached)
	return uint(bits.Len(uint(max(groups+1, roomy))))
}

// buckets is a hash table with room for two ints in each bucket. The top bits of an int's
// hash choose the bucket. Its word there has the other bits, and then an entry that is less
// than the number of buckets. The hash is a bijection, so a match is exact.
type buckets struct {
	pairs      [][2]uint64
	bits       uint   // of a bucket's number
	multiplier uint64 // odd
}

func newBuckets(bits uint) buckets {
	return buckets{pairs: pages.Make[[2]uint64](1 << bits), bits: bits, multiplier: rand.Uint64() | 1}
}

func (b *buckets) locate(n int64) (pair *[2]uint64, tag uint64) {
	home, tag := bits.Mul64(uint64(n)*b.multiplier, uint64(len(b.pairs)))
	return &b.pairs[home], tag
}

// add reports whether the bucket has n, or had room for it.
func (b *buckets) add(n int64, entry int32) bool {
	pair, tag := b.locate(n)
	for i, word := range pair {
		if word == 0 {
			pair[i] = tag | uint64(entry)
			return true
		}
		if word^tag < uint64(len(b.pairs)) {
			return true // a Grouper that allows repeats has given n another group
		}
	}
	return false
}

// probe writes the entry of each of ints, or 0.
func (b *buckets) probe(entries []int32, ints []int64) {
	size := uint64(len(b.pairs))
	entries = entries[:len(ints)]
	for i := probeLeading(entries, ints, b); i < len(ints); i++ {
		pair, tag := b.locate(ints[i])
		first, second := pair[0]^tag, pair[1]^tag
		if first >= size {
			first = 0
		}
		if second >= size {
			second = 0
		}
		entries[i] = int32(first | second)
	}
}
