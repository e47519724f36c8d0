package keys

import (
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// directFits reports whether an array with an element for every possible word
// is small enough for the groups that there are.
func (g *Grouper) directFits() bool {
	isShortWord := g.layout.width == 1 && g.layout.bits < 31
	return isShortWord && 1<<g.layout.bits <= 1024+32*g.Len()
}

// reindex builds the index that suits the layout and the groups.
func (g *Grouper) reindex() {
	g.direct = nil
	g.table = table{}
	switch {
	case g.skipsLookups || g.run.active:
		return
	case g.directFits():
		g.direct = pages.Make[int32](1 << g.layout.bits)
	default:
		g.table = newTable(g.Len())
	}
	held := g.held()
	for i := range held.N {
		group := int32(held.At(i))
		if g.direct != nil {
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
	g.words = append(pages.Reserve(g.words, len(key)), key...)
	g.limit++
	return int32(g.limit - 1)
}

func (g *Grouper) assignDirect(s *column.Scratch, packed []int64, groups []int32) {
	for _, i := range g.findDirect(s, packed, groups) {
		entry := &g.direct[packed[i]]
		if *entry == 0 {
			*entry = g.newGroup(packed[i:i+1]) + 1
		}
		groups[i] = *entry - 1
	}
}

// findDirect writes each row's group or Missing, and gives the rows that have none.
func (g *Grouper) findDirect(s *column.Scratch, packed []int64, groups []int32) (missed []int32) {
	gatherByWord(groups, packed, g.direct)
	return resolve(s, groups, nil, 0)
}

func (g *Grouper) assignHashed(s *column.Scratch, packed []int64, groups []int32) {
	width := g.layout.width
	hashes, missed := g.findNearHome(s, packed, groups)
	for _, i := range missed {
		key := packed[int(i)*width:][:width]
		hash := uint64(hashes[i])
		group := g.probe(key, hash)
		if group == column.Missing {
			group = g.newGroup(key)
			g.table.add(hash, uint32(group+1))
		}
		groups[i] = group
	}
}

func (g *Grouper) findHashed(s *column.Scratch, packed []int64, groups []int32) {
	width := g.layout.width
	hashes, missed := g.findNearHome(s, packed, groups)
	for _, i := range missed {
		groups[i] = g.probe(packed[int(i)*width:][:width], uint64(hashes[i]))
	}
}

// findNearHome writes the group of each row whose entry is one of the first two that a
// probe would try. It gives the hashes and the other rows. Its loops are short and
// independent from row to row, so that their cache misses overlap.
func (g *Grouper) findNearHome(s *column.Scratch, packed []int64, groups []int32) (hashes []int64, missed []int32) {
	width := g.layout.width
	hashes = s.Ints(len(groups))
	for i := range hashes {
		hashes[i] = int64(mix(g.seed, packed[i*width]))
	}
	for w := 1; w < width; w++ {
		for i, hash := range hashes {
			hashes[i] = int64(mix(uint64(hash), packed[i*width+w]))
		}
	}
	g.table.likelyIDs(groups, hashes)
	if len(g.words) > 0 {
		for w := range width {
			dropUnequal(groups, g.words[w:], packed[w:], width)
		}
	}
	return hashes, resolve(s, groups, nil, 0)
}

// dropUnequal clears each entry whose group has another word than its row.
//
//go:noinline
func dropUnequal(entries []int32, groupWords, rowWords []int64, width int) {
	for i, entry := range entries {
		if groupWords[int(max(entry-1, 0))*width] != rowWords[i*width] {
			entry = 0
		}
		entries[i] = entry
	}
}

// probe gives the group with these words, or Missing.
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
	h := g.seed
	for _, word := range key {
		h = mix(h, word)
	}
	return h
}

func mix(hash uint64, word int64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(hash^uint64(word), odd)
	return (hi ^ lo) * odd
}
