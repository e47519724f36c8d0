package keys

import (
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A Grouper gives each distinct row of keys a small number, its group, so that
// an operator can keep what it knows of a key in slices. Null is a key like any
// other. Groups are numbered from 0 as they first appear, except that the
// numbers of removed groups are used again.
//
// Keys are passed as a vector for each type given to NewGrouper, with a cell
// for each element of groups. Strings may be plain in one call and coded, by
// any dictionary, in the next. The Grouper copies what it keeps.
//
// Assign, Remove and Compact need the Grouper to themselves. In between, any
// number of goroutines may call the other methods and use Finders.
//
// Inside, each cell becomes an ordinal (a string's is its code in the Grouper's
// own dictionary), and a row's ordinals are packed into as few words as the
// ranges seen so far allow. A short word indexes an array, and anything longer a
// hash table. A value out of range at least doubles the range and repacks the groups.
type Grouper struct {
	types       []column.Type
	dicts       []*column.DictBuilder // for each key; nil unless it is a String or a decimal
	reader      reader
	shortcut    shortcut
	layout      layout
	words       []int64 // layout.width for each group
	limit       int     // above every group's number
	free        []int32 // the numbers of removed groups
	everRemoved bool
	removals    int // since the strings of removed groups were last dropped

	// The index is direct or table. There is none while run.active or skipsLookups is set.
	direct []int32 // by word, one more than the group; nil if table is used
	table  table
	seed   uint64
	run    run

	assignedRows   int
	expectedRows   int  // 0 unless AllowRepeats was called
	expectedGroups int  // 0 until skipsLookups is set
	skipsLookups   bool // each row gets a new group
}

// GrouperOf is NewGrouper for the types of these columns.
func GrouperOf(keys []column.Field) *Grouper {
	types := make([]column.Type, len(keys))
	for k, key := range keys {
		types[k] = key.Type
	}
	return NewGrouper(types)
}

// NewGrouper gives an empty Grouper for keys of these types, none of which is
// Any. With no types, all rows are in one group.
func NewGrouper(types []column.Type) *Grouper {
	g := &Grouper{
		types:  slices.Clone(types),
		dicts:  make([]*column.DictBuilder, len(types)),
		reader: newReader(len(types)),
		layout: newLayout(make([]field, len(types))),
		seed:   rand.Uint64(),
	}
	for k, t := range types {
		if isInterned(t) {
			g.dicts[k] = column.NewExactDictBuilder()
		}
	}
	g.reindex()
	return g
}

func isInterned(t column.Type) bool { return t == column.String || t.IsDecimal() }

// Len gives the number of groups.
func (g *Grouper) Len() int { return g.limit - len(g.free) }

// Limit gives a number above that of every group: the length for a slice
// indexed by group. Only Compact lowers it.
func (g *Grouper) Limit() int { return g.limit }

// Room gives the capacity for a slice indexed by group. It is Limit, or the final
// Limit once every row gets a new group: see AllowRepeats.
func (g *Grouper) Room() int { return max(g.limit, g.expectedGroups) }

// AllowRepeats lets Assign stop looking keys up once nearly all have been distinct.
// Each row then gets a new group, so a key may have several. It is for a Grouper that
// will be passed to Sort, which unites them; Remove and Finder must not be used.
// Rows is how many it will be given in all.
func (g *Grouper) AllowRepeats(rows int) { g.expectedRows = rows }

// Assign writes the group of each row to groups, making those that are new.
func (g *Grouper) Assign(s *column.Scratch, keys []column.Vector, groups []int32) {
	g.adapt()
	g.assignedRows += len(groups)
	switch {
	case g.isTrivial(keys, groups):
		clear(groups)
	case g.run.active:
		g.assign(s, keys, groups)
	default:
		general := func(keys []column.Vector, groups []int32) { g.assign(s, keys, groups) }
		g.shortcut.lookup(s, g, keys, groups, true, general)
	}
}

// isTrivial reports whether there are no rows, or no keys and one group for them all.
func (g *Grouper) isTrivial(keys []column.Vector, groups []int32) bool {
	return len(groups) == 0 || len(keys) == 0 && g.Len() == 1
}

func (g *Grouper) assign(s *column.Scratch, keys []column.Vector, groups []int32) {
	cells := g.reader.read(s, g, keys, true)
	defer clear(cells)
	packed := s.Ints(len(groups) * g.layout.width)
	fit := g.layout.pack(s, packed, cells)
	if !fit {
		g.repack(cells)
		packed = s.Ints(len(groups) * g.layout.width)
		g.layout.pack(s, packed, cells)
	}
	if g.run.active {
		done := g.assignRuns(cells[0], packed, groups)
		if done == len(groups) {
			return
		}
		g.run.active = false
		g.reindex()
		packed = packed[done*g.layout.width:]
		groups = groups[done:]
	}
	switch {
	case g.skipsLookups:
		for i := range groups {
			groups[i] = int32(g.limit + i)
		}
		g.words = append(pages.Reserve(g.words, len(packed)), packed...)
		g.limit += len(groups)
	case g.direct != nil:
		g.assignDirect(s, packed, groups)
	default:
		g.assignHashed(s, packed, groups)
	}
}

// adapt changes the index if the keys so far call for another.
func (g *Grouper) adapt() {
	const enoughToJudge = 1 << 18 // groups
	nearlyAllDistinct := g.limit > enoughToJudge && g.limit > g.assignedRows/32*31
	switch {
	case g.direct != nil || g.skipsLookups || g.run.active:
	case g.directFits():
		g.reindex()
	case g.expectedRows > 0 && nearlyAllDistinct:
		g.dropIndex()
	}
}

// dropIndex makes each later row a new group.
func (g *Grouper) dropIndex() {
	g.skipsLookups = true
	g.table = table{}
	rowsToCome := g.expectedRows - g.assignedRows
	g.expectedGroups = g.limit + rowsToCome
	g.words = pages.Reserve(g.words, rowsToCome*g.layout.width)
	for _, dict := range g.dicts {
		mostlyDistinct := dict != nil && dict.Len() > g.limit/8*7
		if mostlyDistinct {
			dict.StopSharing()
		}
	}
}

// Keys gives a vector for each key, with a cell for each of groups. A -0 is
// given as 0. Strings are plain, and stay valid for ever, but share the
// Grouper's memory: clone one that will outlive its group.
func (g *Grouper) Keys(s *column.Scratch, groups column.Rows) []column.Vector {
	packed := g.layout.gather(s, g.words, groups)
	keys := make([]column.Vector, len(g.types))
	for k, t := range g.types {
		c := g.layout.unpack(s, packed, k)
		switch {
		case t.IsDecimal():
			keys[k] = decimalsOf(s, t, c, g.dicts[k].At)
		case t != column.String:
			keys[k] = FromOrdinals(s, t, c.ordinals)
		default:
			keys[k] = s.Vector(t, groups.N)
			for i, code := range c.ordinals {
				keys[k].Strs[i] = ""
				if !c.isNull(i) {
					keys[k].Strs[i] = g.dicts[k].At(uint32(code))
				}
			}
		}
		keys[k].Nulls = c.nulls
	}
	return keys
}

// Remove forgets a group, whose number a later Assign may give to another key.
// It takes amortised constant time. However many keys come and go, memory stays
// in proportion to Limit.
func (g *Grouper) Remove(group int32) {
	g.unindex(group)
	g.everRemoved = true
	g.shortcut = shortcut{}
	g.free = append(g.free, group)
	g.removals++
	if g.removals > g.limit+smallGrouper {
		g.rebuild()
	}
}

// smallGrouper is how many removed groups are too few to be worth a rebuild.
const smallGrouper = 64

// Compact renumbers the groups from 0 and frees memory, if most numbers below
// Limit are unused; otherwise it does nothing, at no cost. Group i is then the
// one that was kept[i], and the caller must move its own state to match. Call
// it after each round of removals.
func (g *Grouper) Compact() (kept []int32, renumbered bool) {
	if len(g.free) <= 3*g.Len()+smallGrouper {
		return nil, false
	}
	kept = g.held().Slots(nil)
	g.words = g.layout.gather(nil, g.words, column.List(kept))
	g.limit = len(kept)
	g.free = nil
	g.rebuild()
	return kept, true
}

// held gives the groups, ascending.
func (g *Grouper) held() column.Rows {
	if len(g.free) == 0 {
		return column.Range(0, g.limit)
	}
	free := make([]bool, g.limit)
	for _, group := range g.free {
		free[group] = true
	}
	held := make([]int32, 0, g.Len())
	for group, free := range free {
		if !free {
			held = append(held, int32(group))
		}
	}
	return column.List(held)
}
