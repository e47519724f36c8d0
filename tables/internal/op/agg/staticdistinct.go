package agg

import (
	"errors"
	"math/bits"
	"math/rand/v2"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// countDistinct serves a static table. While the distinct pairs of a group and a value are
// few, one table of them stays in the cache. If they are many, it is quicker to bring
// each group's values together, and count those in a table of their own.
func countDistinct(g *grouping, arg column.Field) (column.Vector, error) {
	const fewPairs = 1 << 15
	hasOrdinals := arg.Type != column.String && !arg.Type.IsDecimal()
	limit := fewPairs
	if !tuning.Fast || !hasOrdinals && g.count == 1 {
		limit = len(g.of)
	}
	counts, err := countPairs(g, arg, limit)
	if errors.Is(err, errManyPairs) {
		if !hasOrdinals {
			arg.Data, err = numberValues(g, arg)
			if err != nil {
				return column.Vector{}, err
			}
		}
		counts, err = countWithinGroups(g, arg)
	}
	return column.Vector{Type: column.Int, N: g.count, Ints: counts}, err
}

var errManyPairs = errors.New("too many distinct pairs")

// countPairs finds the distinct pairs as a grouping by two keys would. It gives up once a part has more than limit.
func countPairs(g *grouping, arg column.Field, limit int) ([]int64, error) {
	parts := make([]*keys.Grouper, g.Parts(len(g.of)))
	for p := range parts {
		parts[p] = newPairs(arg.Type)
		parts[p].AllowRepeats(len(g.of)/len(parts) + 1)
	}
	err := g.scan(arg, func(w *work.Worker, part, lo int, values column.Vector) error {
		assignPairs(w.Scratch, parts[part], g.of[lo:lo+values.N], values)
		if parts[part].Limit() > limit {
			return errManyPairs
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	pairs, err := keys.Sort(g.Run, parts...)
	if err != nil {
		return nil, err
	}
	counts := make([]int64, g.count)
	for i := range pairs.Len {
		if !pairs.Keys[1].IsNull(i) {
			counts[pairs.Keys[0].Ints[i]]++
		}
	}
	return counts, nil
}

// valueNumbers is an Int column that is equal where another column is, and null where that is.
type valueNumbers struct {
	column.Column // only Read is called
	numbers       []int32
	null          int32 // the number that stands for null, or -1
}

// Read implements column.Column.
func (c *valueNumbers) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v := nullable(s, column.Int, rows.N)
	for i := range v.Ints {
		number := c.numbers[rows.At(i)]
		v.Ints[i] = int64(number)
		v.Nulls[i] = number == c.null
	}
	return v, nil
}

func numberValues(g *grouping, arg column.Field) (*valueNumbers, error) {
	c := &valueNumbers{numbers: pages.Dirty[int32](len(g.of)), null: -1}
	parts := make([]*keys.Grouper, g.Parts(len(g.of)))
	for p := range parts {
		parts[p] = keys.GrouperOf([]column.Field{arg})
		parts[p].AllowRepeats(len(g.of)/len(parts) + 1)
	}
	err := g.scan(arg, func(w *work.Worker, part, lo int, values column.Vector) error {
		parts[part].Assign(w.Scratch, []column.Vector{values}, c.numbers[lo:lo+values.N])
		return nil
	})
	if err != nil {
		return nil, err
	}
	sorted, err := keys.Sort(g.Run, parts...)
	if err != nil {
		return nil, err
	}
	if last := sorted.Len - 1; sorted.Keys[0].IsNull(last) {
		c.null = int32(last)
	}
	return c, renumberParts(g.Run, c.numbers, sorted.Positions)
}

// countWithinGroups counts the distinct ordinals of each group.
func countWithinGroups(g *grouping, arg column.Field) ([]int64, error) {
	// A few groups are each cut up by hash, so that there is work to share and a set fits the cache.
	const enoughBuckets = 128
	buckets := *g
	buckets.splitBits = bits.Len(uint((enoughBuckets - 1) / g.count))
	counts := make([]int64, g.count<<buckets.splitBits)
	sets := make([]ordinalSet, g.Workers)
	multiplier := rand.Uint64() | 1
	err := buckets.eachBucket(arg, func(w *work.Worker, bucket int, values []int64) {
		counts[bucket] = int64(sets[w.ID].countDistinct(values, multiplier))
	})
	if buckets.splitBits == 0 {
		return counts, err
	}
	totals := make([]int64, g.count)
	for bucket, n := range counts {
		totals[bucket>>buckets.splitBits] += n
	}
	return totals, err
}

// An ordinalSet is the memory for hash tables with linear probing, one after another.
// An entry is an ordinal's hash, which is a bijection; 0 is vacant.
type ordinalSet struct{ room []uint64 }

// countDistinct overwrites values. The multiplier is odd and random, so that no choice of values is slow.
func (s *ordinalSet) countDistinct(values []int64, multiplier uint64) int {
	if len(values) == 1 {
		return 1
	}
	const cachedEntries = 1 << 16
	hashes, zeros := hashNonzero(values, multiplier)
	size := min(1<<bits.Len(uint(3*len(values))), cachedEntries)
	// The first hashes, as many as are distinct, are those in the table.
	distinct := 0
	for done := 0; done < len(hashes); size *= 4 {
		if size > len(s.room) {
			s.room = pages.Make[uint64](size)
		}
		table := s.room[:size]
		clear(table)
		insertHashes(table, hashes[:distinct], hashes[:distinct])
		for done < len(hashes) && distinct < size/8*3 {
			end := min(done+size/2-distinct, len(hashes))
			distinct += insertHashes(table, hashes[done:end], hashes[distinct:end])
			done = end
		}
	}
	return distinct + min(zeros, 1)
}

// hashNonzero replaces the values by the hashes of those that are not 0, and counts the rest.
func hashNonzero(values []int64, multiplier uint64) (hashes []int64, zeros int) {
	const odd = 0x9e3779b97f4a7c15
	n := 0
	for _, x := range values {
		hash := uint64(x) * multiplier
		values[n] = int64((hash ^ hash>>32) * odd)
		if x != 0 {
			n++
		}
	}
	return values[:n], len(values) - n
}

// insertHashes copies the hashes that were not in the table to fresh, and counts them.
// Fresh may overlap hashes, if it starts no later.
func insertHashes(table []uint64, hashes, fresh []int64) (n int) {
	shift := uint(bits.LeadingZeros64(uint64(len(table)))+1) % 64
	mask := uint64(len(table) - 1)
	for _, signed := range hashes {
		hash := uint64(signed)
		at := hash >> shift
		entry := table[at]
		// One test serves for both a vacancy and a match, since which it will be is hard to predict.
		for min(entry, entry^hash) != 0 {
			at = (at + 1) & mask
			entry = table[at]
		}
		table[at] = hash
		fresh[n] = signed
		if entry == 0 {
			n++
		}
	}
	return n
}
