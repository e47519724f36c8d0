package keys

import "math/bits"

// Ranks numbers a fixed set of ints from 0, in ascending order. It takes two bits for
// every int in their range, so it stays in the cache where a hash table would not.
// Any number of goroutines may read it.
type Ranks struct {
	base int64
	// A word covers 32 ints. Its low half has a bit for each that is in the set, and
	// its high half is the number of smaller ones that are.
	words []uint64
	len   int
}

// NewRanks gives the ranks of the values that are not null, or nil if the greatest is
// more than widest above the least. Nulls may be nil.
func NewRanks(values []int64, nulls []bool, widest uint64) *Ranks {
	var extent span
	extent.include(cells{values, nulls})
	width := uint64(extent.hi - extent.lo)
	if width > widest {
		return nil
	}
	r := &Ranks{base: extent.lo, words: make([]uint64, width/32+1)}
	for i, n := range values {
		if nulls == nil || !nulls[i] {
			offset := uint64(n - r.base)
			r.words[offset/32] |= 1 << (offset % 32)
		}
	}
	for i, word := range r.words {
		r.words[i] = word | uint64(r.len)<<32
		r.len += bits.OnesCount64(word)
	}
	return r
}

// Len gives the number of ints in the set.
func (r *Ranks) Len() int { return r.len }

// Select gives the positions of the values that are in the set and not null. Room is as
// long as values.
func (r *Ranks) Select(room []int32, values []int64, nulls []bool) []int32 {
	positions := room[:selectMembers(room, values, r.base, r.words)]
	if nulls == nil {
		return positions
	}
	n := 0
	for _, position := range positions {
		if !nulls[position] {
			positions[n] = position
			n++
		}
	}
	return positions[:n]
}

// selectMembers does not branch on whether a value is a member.
//
//go:noinline
func selectMembers(positions []int32, values []int64, base int64, words []uint64) (n int) {
	for i, value := range values {
		offset := uint64(value - base)
		if at := offset / 32; at < uint64(len(words)) {
			positions[n] = int32(i)
			n += int(uint32(words[at]) >> (offset % 32) & 1)
		}
	}
	return n
}

// Rank writes the rank of the value at each of positions, which Select gave.
func (r *Ranks) Rank(ranks []int32, values []int64, positions []int32) {
	ranks = ranks[:len(positions)]
	base := r.base
	words := r.words
	for i, position := range positions {
		ranks[i] = rankIn(words, uint64(values[position]-base))
	}
}

// rankMembers is Rank for values that are all in the set.
func (r *Ranks) rankMembers(ranks []int32, values []int64) {
	for i, value := range values {
		ranks[i] = rankIn(r.words, uint64(value-r.base))
	}
}

func rankIn(words []uint64, offset uint64) int32 {
	word := words[offset/32]
	smaller := uint32(word) & (1<<(offset%32) - 1)
	return int32(word>>32) + int32(bits.OnesCount32(smaller))
}

// appendMembers appends the set's ints, ascending.
func (r *Ranks) appendMembers(ints []int64) []int64 {
	for i, word := range r.words {
		first := r.base + 32*int64(i)
		for members := uint32(word); members != 0; members &= members - 1 {
			ints = append(ints, first+int64(bits.TrailingZeros32(members)))
		}
	}
	return ints
}
