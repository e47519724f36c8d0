package keys

import (
	"slices"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// longestRun is how many groups may share a first key before a search among them
// costs more than an index.
const longestRun = 16

// A run is the groups that have the greatest first key so far. While that key never
// falls, a row can belong to no other group, so the Grouper needs no index.
type run struct {
	active bool  // rows have come in order since ExpectRuns
	key    int64 // the ordinal
	start  int   // the first group
}

// ExpectRuns lets the Grouper do without an index for as long as rows come in the order
// of their first key. It must be called first, and Remove and Finder must not be used.
func (g *Grouper) ExpectRuns() { g.run.active = len(g.types) > 0 && tuning.Fast }

// assignRuns gives rows their groups until one is out of order, and says how many have one.
func (g *Grouper) assignRuns(first cells, packed []int64, groups []int32) int {
	width := g.layout.width
	if len(g.types) == 1 && width == 1 && first.nulls == nil {
		return g.assignAscending(first.ordinals[:len(groups)], packed, groups)
	}
	for i, ordinal := range first.ordinals[:len(groups)] {
		falls := ordinal < g.run.key && g.limit > 0
		if falls || first.isNull(i) {
			return i
		}
		if ordinal != g.run.key {
			g.run.key = ordinal
			g.run.start = g.limit
		}
		key := packed[i*width:][:width]
		group := g.findInRun(key)
		if group < g.run.start {
			if g.limit-g.run.start == longestRun {
				return i
			}
			group = int(g.newGroup(key))
		}
		groups[i] = int32(group)
	}
	return len(groups)
}

// assignAscending is assignRuns for a single key with no null, whose every run is one group.
// It does not branch on where a run starts.
func (g *Grouper) assignAscending(ordinals, packed []int64, groups []int32) int {
	if g.limit == 0 {
		g.run.key = ordinals[0]
		g.newGroup(packed[:1])
	}
	words := pages.Reserve(g.words, len(groups))[:g.limit+len(groups)]
	group := g.limit - 1
	key := g.run.key
	done := 0
	for ; done < len(ordinals) && ordinals[done] >= key; done++ {
		var isNew int
		if ordinals[done] != key {
			isNew = 1
		}
		group += isNew
		key = ordinals[done]
		words[group] = packed[done]
		groups[done] = int32(group)
	}
	g.limit = group + 1
	g.words = words[:g.limit]
	g.run.key = key
	g.run.start = group
	return done
}

// findInRun gives a number below the run's start if the key is new.
func (g *Grouper) findInRun(key []int64) int {
	group := g.limit - 1
	if len(key) == 1 {
		for group >= g.run.start && g.words[group] != key[0] {
			group--
		}
		return group
	}
	for group >= g.run.start && !slices.Equal(g.wordsOf(int32(group)), key) {
		group--
	}
	return group
}
