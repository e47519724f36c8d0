package keys

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// directFits reports whether an array with an element for every possible word
// is small enough for the groups that there are.
func (g *Grouper) directFits() bool {
	return g.layout.width == 1 && g.layout.bits < 31 && 1<<g.layout.bits <= 1024+32*g.Len()
}

func (g *Grouper) reindex() {
	g.direct = nil
	g.table = table{}
	switch {
	case g.notLooking || g.run.holds:
		return
	case g.directFits():
		g.direct = make([]int32, 1<<g.layout.bits)
	default:
		g.table = newTable(g.Len())
	}
	held := g.held()
	for i := range held.N {
		if group := int32(held.At(i)); g.direct != nil {
			g.direct[g.words[group]] = group + 1
		} else {
			g.table.add(g.hash(g.wordsOf(group)), uint32(group+1))
		}
	}
}

func (g *Grouper) unindex(group int32) {
	if g.direct != nil {
		g.direct[g.words[group]] = 0
	} else {
		g.table.remove(g.hash(g.wordsOf(group)), uint32(group+1))
	}
}

func (g *Grouper) wordsOf(group int32) []int64 {
	return g.words[int(group)*g.layout.width:][:g.layout.width]
}

// newGroup gives a number to the key with these words, and leaves indexing it
// to the caller.
func (g *Grouper) newGroup(key []int64) (group int32) {
	if last := len(g.free) - 1; last >= 0 {
		group = g.free[last]
		g.free = g.free[:last]
		copy(g.wordsOf(group), key)
		return group
	}
	g.words = append(reserve(g.words, len(key)), key...)
	g.limit++
	return int32(g.limit - 1)
}

func (g *Grouper) assignDirect(packed []int64, groups []int32) {
	if g.findDirect(packed, groups) {
		return
	}
	for i, group := range groups {
		if group == column.Missing {
			entry := &g.direct[packed[i]]
			if *entry == 0 {
				*entry = g.newGroup(packed[i:i+1]) + 1
			}
			groups[i] = *entry - 1
		}
	}
}

// findDirect writes each row's group or Missing, and reports whether all have one.
func (g *Grouper) findDirect(packed []int64, groups []int32) bool {
	direct := g.direct
	groups = groups[:len(packed)]
	all := int32(0)
	for i, word := range packed {
		group := direct[word] - 1
		groups[i] = group
		all = all | group
	}
	return all >= 0
}

func (g *Grouper) assignHashed(s *column.Scratch, packed []int64, groups []int32) {
	hashes, width := g.findAtHome(s, packed, groups), g.layout.width
	for i, group := range groups {
		if group != column.Missing {
			continue
		}
		key := packed[i*width:][:width]
		hash := uint64(hashes[i])
		group = g.probe(key, hash)
		if group == column.Missing {
			group = g.newGroup(key)
			g.table.add(hash, uint32(group+1))
		}
		groups[i] = group
	}
}

func (g *Grouper) findHashed(s *column.Scratch, packed []int64, groups []int32) {
	hashes, width := g.findAtHome(s, packed, groups), g.layout.width
	for i, group := range groups {
		if group == column.Missing {
			groups[i] = g.probe(packed[i*width:][:width], uint64(hashes[i]))
		}
	}
}

// findAtHome writes the group of each row whose entry is the first that a probe
// would try, and Missing for the rest, and gives the hashes. Its loops are short
// and independent from row to row, so that their cache misses overlap.
func (g *Grouper) findAtHome(s *column.Scratch, packed []int64, groups []int32) []int64 {
	hashes, width := s.Ints(len(groups)), g.layout.width
	for i := range hashes {
		hashes[i] = int64(g.hash(packed[i*width:][:width]))
	}
	t := g.table
	words := g.words
	for i, hash := range hashes {
		groups[i] = int32(t.entries[t.home(uint64(hash))]) - 1
	}
	if len(words) == 0 {
		return hashes
	}
	for w := range width {
		for i, group := range groups {
			if words[int(max(group, 0))*width+w] != packed[i*width+w] {
				group = column.Missing
			}
			groups[i] = group
		}
	}
	return hashes
}

func (g *Grouper) probe(key []int64, hash uint64) int32 {
	t := &g.table
	for at := t.home(hash); t.entries[at] != 0; at = t.next(at) {
		if entry := t.entries[at]; sameTag(entry, hash) && slices.Equal(g.wordsOf(int32(entry)-1), key) {
			return int32(entry) - 1
		}
	}
	return column.Missing
}

// hash is seeded at random, so no choice of keys makes it slow.
func (g *Grouper) hash(key []int64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := g.seed
	for _, word := range key {
		hi, lo := bits.Mul64(h^uint64(word), odd)
		h = (hi ^ lo) * odd
	}
	return h
}
