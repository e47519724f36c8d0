package join

import (
	"cmp"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A hashed is a static right table by key. Its lists are indexed by one more
// than the group, so that a key that is Missing needs no test.
type hashed struct {
	// ranks is set if the first key is ints that lie close together. It rules out
	// most left rows with no match before their other keys are read.
	ranks *keys.Ranks
	// grouper is nil if there are ranks and no other key. A rank is then the group.
	grouper *keys.Grouper
	entries []entry
	slots   []int32 // group after group, each in order
	most    int32   // the largest count
	// ranges takes the place of entries and slots if the join has inequalities.
	ranges *rangeIndex

	// targets gives a lookup its right slot. It is nil if that is the group itself.
	targets []int32
	// widths gives an expansion the number of rows for a left row.
	widths []int32
}

// Shared lets joins that differ only in their left rows hash the right table once.
// The zero value is ready.
type Shared struct {
	mu     sync.Mutex // held while hashed is read or built
	hashed *hashed    // never changes once it is set
}

// A prober is one operator's use of a hashed table, which it does not change.
type prober struct {
	*hashed
	finders []*keys.Finder // by worker
}

// probe gives a prober of the right table. Unless j.Shared has that table already, it
// hashes it and calls finish, which adds what the operator needs.
func (j *Join) probe(s *graph.Step, finish func(*hashed)) (*prober, error) {
	shared := cmp.Or(j.Shared, new(Shared))
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.hashed == nil {
		h, err := j.hash(s)
		if err != nil {
			return nil, err
		}
		finish(h)
		shared.hashed = h
	}
	return &prober{hashed: shared.hashed}, nil
}

// An entry is the right rows of one key.
type entry struct {
	count int32
	first int32 // the slot of the first, or Missing
	start int32 // in slots
}

func (j *Join) hash(s *graph.Step) (*hashed, error) {
	if err := s.Afford(int64(s.In(1).Len()) * 2 * column.IndexBytes); err != nil {
		return nil, err
	}
	h := new(hashed)
	rows := s.In(1).Len()
	if j.mayRank() {
		first, err := s.Collect(j.RightKeys[0], column.Range(0, rows))
		if err != nil {
			return nil, err
		}
		h.ranks = keys.NewRanks(first.Ints, first.Nulls, j.widestRanks(s))
		if h.ranks != nil && len(j.RightKeys) == 1 {
			h.listRanks(&first, j.pairs())
			return h, nil
		}
	}
	groups := make([]int32, rows)
	h.grouper = j.newGrouper()
	err := s.InOrder(len(groups), func(w *work.Worker, lo, hi int) error {
		cells, err := readKeys(w.Scratch, j.RightKeys, column.Range(lo, hi))
		if err != nil {
			return err
		}
		h.grouper.Assign(w.Scratch, cells, groups[lo:hi])
		j.setNullsAside(cells, groups[lo:hi])
		return nil
	})
	if err != nil {
		return nil, err
	}
	h.grouper.Assign(nil, nil, nil) // lets it choose its index with every key known
	if j.compares() {
		h.ranges, err = j.newRangeIndex(s, groups, h.grouper.Limit())
		return h, err
	}
	h.list(groups, h.grouper.Limit())
	return h, nil
}

func (j *Join) mayRank() bool {
	hasIntKey := len(j.RightKeys) > 0 && j.RightKeys[0].Type.Storage() == column.InInts
	isPlainEquality := !j.NullsMatch && !j.compares()
	return tuning.Fast && hasIntKey && isPlainEquality && !j.looksUp()
}

// widestRanks gives the range of keys that ranks are worth their memory for.
func (j *Join) widestRanks(s *graph.Step) uint64 {
	const forAnyScan = 1 << 24
	widest := uint64(64*s.In(1).Len() + s.In(0).Len())
	if j.Shared != nil {
		widest += forAnyScan
	}
	return widest
}

// listRanks is list for the cells that were ranked. A join that only filters needs no slots.
func (h *hashed) listRanks(cells *column.Vector, needsSlots bool) {
	if needsSlots {
		h.list(rankAll(h.ranks, cells), h.ranks.Len())
		return
	}
	h.entries = slices.Repeat([]entry{{count: 1}}, h.ranks.Len()+1)
	h.entries[column.Missing+1].count = 0
}

// rankAll gives the rank of each cell, or Missing for a null.
func rankAll(ranks *keys.Ranks, cells *column.Vector) []int32 {
	groups := pages.Dirty[int32](cells.N)
	s := new(column.Scratch)
	for lo := 0; lo < cells.N; lo += work.DefaultChunkRows {
		s.Reset()
		some := cells.Slice(lo, min(lo+work.DefaultChunkRows, cells.N))
		positions := ranks.Select(s.Slots(some.N), some.Ints, some.Nulls)
		found := s.Slots(len(positions))
		ranks.Rank(found, some.Ints, positions)
		spread(groups[lo:lo+some.N], positions, found)
	}
	return groups
}

// spread writes found to these positions of groups, and Missing to the others.
func spread(groups, positions, found []int32) {
	if len(found) == len(groups) {
		copy(groups, found)
		return
	}
	for i := range groups {
		groups[i] = column.Missing
	}
	for i, position := range positions {
		groups[position] = found[i]
	}
}

// list sorts the right's slots by group.
func (h *hashed) list(groups []int32, limit int) {
	h.entries = make([]entry, limit+1)
	for _, group := range groups {
		h.entries[group+1].count++
	}
	h.entries[0].count = 0
	end := int32(0)
	for i := range h.entries {
		e := &h.entries[i]
		end += e.count
		e.first = column.Missing
		e.start = end
		h.most = max(h.most, e.count)
	}
	h.slots = make([]int32, end)
	for slot := len(groups) - 1; slot >= 0; slot-- {
		if group := groups[slot]; group != column.Missing {
			e := &h.entries[group+1]
			e.start--
			h.slots[e.start] = int32(slot)
			e.first = int32(slot)
		}
	}
}

// groupsAreSlots reports whether each group is one row, and has its number.
func (h *hashed) groupsAreSlots() bool {
	for group, e := range h.entries[1:] {
		if e.count != 1 || int(e.first) != group {
			return false
		}
	}
	return true
}

// ready gives each of so many workers a Finder.
func (h *prober) ready(workers int) {
	for h.grouper != nil && len(h.finders) < workers {
		h.finders = append(h.finders, h.grouper.Finder())
	}
}

// find writes the group of each left row of a chunk to groups, or Missing.
func (h *prober) find(w *work.Worker, by []column.Field, slots column.Rows, groups []int32) error {
	if h.ranks != nil {
		positions, found, err := h.findLikely(w, by, slots)
		spread(groups, positions, found)
		return err
	}
	return h.findByHash(w, by, slots, groups)
}

func (h *prober) findByHash(w *work.Worker, by []column.Field, slots column.Rows, groups []int32) error {
	cells, err := readKeys(w.Scratch, by, slots)
	if err != nil {
		return err
	}
	h.finders[w.ID].Find(w.Scratch, cells, groups)
	return nil
}

// findLikely gives the positions of the rows whose first key has a rank, and their groups.
func (h *prober) findLikely(w *work.Worker, by []column.Field, slots column.Rows) (positions, groups []int32, err error) {
	first, err := by[0].Data.Read(w.Scratch, slots)
	if err != nil {
		return nil, nil, err
	}
	positions = h.ranks.Select(w.Slots(slots.N), first.Ints, first.Nulls)
	groups = w.Slots(len(positions))
	switch {
	case h.grouper == nil:
		h.ranks.Rank(groups, first.Ints, positions)
	case len(positions) > 0:
		err = h.findByHash(w, by, slots.Pick(w.Scratch, positions), groups)
	}
	return positions, groups, err
}
