package window

import (
	"cmp"
	"slices"
	"sort"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A ranking is the rows of one group that have a value, in order of value and then of key.
type ranking struct {
	rows     *btree.BTreeG[entry]
	distinct *btree.BTreeG[tally] // kept only for denseRank
}

type entry struct {
	level
	key string
}

func (a entry) less(b entry) bool {
	order := a.compare(b.level)
	return order < 0 || order == 0 && a.key < b.key
}

// A tally is a number of rows that have a value, or a change in the ranks above it.
type tally struct {
	level
	n int
}

func (a tally) less(b tally) bool { return a.compare(b.level) < 0 }

func (g *group) ranking(call int) *ranking {
	if g.rankings == nil {
		g.rankings = map[int]*ranking{}
	}
	if g.rankings[call] == nil {
		options := btree.Options{NoLocks: true}
		g.rankings[call] = &ranking{btree.NewBTreeGOptions(entry.less, options), btree.NewBTreeGOptions(tally.less, options)}
	}
	return g.rankings[call]
}

// search gives the first position in a tree at which found holds, as it does at all later ones.
func search[T any](tree *btree.BTreeG[T], found func(T) bool) int {
	return sort.Search(tree.Len(), func(i int) bool {
		item, _ := tree.GetAt(i)
		return found(item)
	})
}

// upTo gives the number of rows whose value is at most l.
func (k *ranking) upTo(l level) int {
	return search(k.rows, func(e entry) bool { return e.compare(l) > 0 })
}

// rank gives that of a value which some row has.
func (k *ranking) rank(l level, dense bool) int64 {
	if dense {
		return 1 + int64(search(k.distinct, func(t tally) bool { return t.compare(l) >= 0 }))
	}
	return 1 + int64(search(k.rows, func(e entry) bool { return e.compare(l) >= 0 }))
}

// change adds a row if by is 1, and removes it if by is -1. It gives how far that moves the ranks above.
func (k *ranking) change(e entry, by int, dense bool) int {
	if by > 0 {
		k.rows.Set(e)
	} else {
		k.rows.Delete(e)
	}
	if !dense {
		return by
	}
	before, had := k.distinct.Get(tally{level: e.level})
	if before.n+by == 0 {
		k.distinct.Delete(before)
		return -1
	}
	k.distinct.Set(tally{e.level, before.n + by})
	if had {
		return 0
	}
	return 1
}

// moved gives the stretches whose ranks the moves change, taken together.
func (k *ranking) moved(moves []tally) (parts []stretch) {
	slices.SortFunc(moves, func(a, b tally) int { return a.compare(b.level) })
	net := 0
	for i, move := range moves {
		net += move.n
		if net == 0 {
			continue
		}
		part := stretch{k.upTo(move.level), k.rows.Len()}
		if i+1 < len(moves) {
			part.to = k.upTo(moves[i+1].level)
		}
		parts = append(parts, part)
	}
	return parts
}

// borders gives the stretches in which so many rows, coming or going, can put a row in another tile.
func (k *ranking) borders(tiles, changes int) (parts []stretch) {
	n := k.rows.Len()
	for tile := 1; tile < tiles && tile <= n; tile++ {
		start := tileStart(tile, n, tiles)
		parts = extend(parts, stretch{max(0, start-changes), min(n, start+changes)})
	}
	return parts
}

// ranked revises the edited rows, and those whose rank or tile the edits can move.
func (r *recomputation) ranked(edits []edit, k *ranking) error {
	gone, _, err := r.entries(edits, func(e edit) int32 { return e.was })
	if err != nil {
		return err
	}
	come, nulls, err := r.entries(edits, func(e edit) int32 { return e.now })
	if err != nil {
		return err
	}
	for keys := range slices.Chunk(nulls, r.draft.step.ChunkRows) {
		r.scratch.Reset()
		if err := r.offerByKey(keys, r.scratch.AllNull(column.Int, len(keys))); err != nil {
			return err
		}
	}
	moves := make([]tally, 0, len(gone)+len(come))
	for _, e := range gone {
		moves = append(moves, tally{e.level, k.change(e, -1, r.dense)})
	}
	for _, e := range come {
		moves = append(moves, tally{e.level, k.change(e, 1, r.dense)})
	}
	for _, part := range r.unsettled(k, moves, come) {
		for from := part.from; from < part.to; from += r.draft.step.ChunkRows {
			if err := r.rerank(k, stretch{from, min(from+r.draft.step.ChunkRows, part.to)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// unsettled gives the stretches of a ranking to work out again, in order.
func (r *recomputation) unsettled(k *ranking, moves []tally, come []entry) []stretch {
	const rowsPerSearch = 8 // a search costs at least as much as ranking so many rows
	var parts []stretch
	switch {
	case len(moves) == 0:
		return nil
	case len(moves)*rowsPerSearch > k.rows.Len():
		return []stretch{{0, k.rows.Len()}}
	case r.tiles > 0:
		parts = k.borders(r.tiles, len(moves))
	default:
		parts = k.moved(moves)
	}
	for _, e := range come {
		at := search(k.rows, func(other entry) bool { return !other.less(e) })
		parts = append(parts, stretch{at, at + 1})
	}
	return unite(parts)
}

// entries reads the edits that have a slot, and gives apart the keys of those whose value is null.
func (r *recomputation) entries(edits []edit, slot func(edit) int32) (valued []entry, nulls []string, _ error) {
	for piece := range slices.Chunk(edits, r.draft.step.ChunkRows) {
		r.scratch.Reset()
		keys := r.scratch.Strs(len(piece))[:0]
		slots := r.scratch.Slots(len(piece))[:0]
		for _, e := range piece {
			if slot(e) != column.Missing {
				keys = append(keys, e.key)
				slots = append(slots, slot(e))
			}
		}
		if len(keys) == 0 {
			continue
		}
		values, err := read(r.scratch, r.draft.step.In(0), r.values, column.List(slots))
		if err != nil {
			return nil, nil, err
		}
		levels := levelsOf(r.scratch, &values)
		for i, key := range keys {
			if values.IsNull(i) {
				nulls = append(nulls, key)
			} else {
				valued = append(valued, entry{levels(i), key})
			}
		}
	}
	return valued, nulls, nil
}

// rerank offers the results of a piece of a ranking.
func (r *recomputation) rerank(k *ranking, piece stretch) error {
	r.scratch.Reset()
	n := piece.to - piece.from
	keys := r.scratch.Strs(n)[:0]
	results := r.scratch.Vector(column.Int, n)
	first, _ := k.rows.GetAt(piece.from)
	before := first.level
	result := k.rank(first.level, r.dense)
	k.rows.Ascend(first, func(e entry) bool {
		i := len(keys)
		result = r.next(result, e.level == before, piece.from+i, k.rows.Len())
		results.Ints[i] = result
		keys = append(keys, e.key)
		before = e.level
		return len(keys) < n
	})
	return r.offerByKey(keys, results)
}

func (r *recomputation) offerByKey(keys []string, results column.Vector) error {
	slots := r.scratch.Slots(len(keys))
	for i, key := range keys {
		m, _ := r.group.Get(key)
		slots[i] = m.slot
	}
	_, err := r.draft.offer(r.scratch, r.call, keys, column.List(slots), &results)
	return cmp.Or(err, r.scratch.Ctx.Err())
}
