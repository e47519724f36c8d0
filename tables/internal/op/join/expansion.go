package join

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// An expansion gives any number of rows for each left row, as a static right
// table decides. It remembers no left row: one that leaves is looked up again.
type expansion struct {
	*Join
	indexes
	hashed *prober
}

// matches are result rows: for each, a position among some left rows and, if
// the join gives pairs, a right slot or Missing.
type matches struct{ positions, rights []int32 }

func (op *expansion) Step(s *graph.Step) error {
	if err := op.prepare(s); err != nil {
		return err
	}
	change := s.Change(0)
	removed, err := op.match(s, change.Removed.Slots, 0)
	if err != nil {
		return err
	}
	for _, key := range op.batch(change.Removed, removed).Keys {
		s.Remove(key)
	}
	added, err := op.match(s, change.Added.Slots, s.Out().Len())
	if err != nil {
		return err
	}
	rows := op.batch(change.Added, added)
	own := s.Add(rows)
	op.left.Write(own, rows.Slots)
	if op.pairs() {
		op.right.Write(own, column.List(added.rights))
	}
	return nil
}

func (op *expansion) prepare(s *graph.Step) (err error) {
	if err := op.checkProduct(s); err != nil {
		return err
	}
	if !s.First {
		return nil
	}
	op.hashed, err = op.probe(s, func(h *hashed) {
		h.widths = make([]int32, len(h.entries))
		for i, e := range h.entries {
			h.widths[i] = op.width(e.count)
		}
	})
	return err
}

// batch gives the left slots of m, under the result's order keys.
func (op *expansion) batch(left graph.Batch, m matches) graph.Batch {
	rows := left.Pick(m.positions)
	if !op.pairs() {
		return rows
	}
	for i, key := range rows.Keys {
		if m.rights[i] == column.Missing {
			rows.Keys[i] = unmatchedKey(key)
		} else {
			rows.Keys[i] = pairKey(key, graph.PositionKey(int(m.rights[i])))
		}
	}
	return rows
}

// match gives the result rows of the left rows at slots. It counts them first, and refuses
// them if they are too many together with the held rows that the result has already. It
// then fills lists of the right size in parallel.
func (op *expansion) match(s *graph.Step, slots column.Rows, held int) (m matches, err error) {
	if op.compares() {
		return op.matchRanges(s, slots, held)
	}
	run := s.Run
	chunks := run.ChunkCount(slots.N)
	room := pages.Borrow[int32](2 * slots.N)
	defer pages.GiveBack(room)
	kept := make([]keptRows, chunks)
	starts := make([]int, chunks+1)
	op.hashed.ready(run.Workers)
	err = run.Chunks(slots.N, func(w *work.Worker, lo, hi int) (err error) {
		chunk := lo / run.ChunkRows
		kept[chunk], err = op.keep(w, slots.Slice(lo, hi), room[2*lo:2*hi])
		starts[chunk+1] = op.resultRows(kept[chunk])
		return err
	})
	if err != nil {
		return m, err
	}
	for chunk := range chunks {
		starts[chunk+1] += starts[chunk]
	}
	if err := checkSize(s, held+starts[chunks]); err != nil {
		return m, err
	}
	m.positions = run.Slots(starts[chunks])
	if op.pairs() {
		m.rights = run.Slots(starts[chunks])
	}
	return m, run.Tasks(chunks, func(_ *work.Worker, chunk int) error {
		first := int32(chunk * run.ChunkRows)
		if op.repeatsRows() {
			return op.fillMany(run, m, starts[chunk], kept[chunk], first)
		}
		op.fillSingle(m, starts[chunk], kept[chunk], first)
		return nil
	})
}

// keptRows are the left rows of a chunk that give any result row.
type keptRows struct {
	positions []int32 // in the chunk; nil if all are kept
	groups    []int32
}

func (op *expansion) repeatsRows() bool { return op.pairs() && op.hashed.most > 1 }

// keep finds the rows of a chunk that give any result. Its lists lie in room,
// which has two elements for each row.
func (op *expansion) keep(w *work.Worker, slots column.Rows, room []int32) (keptRows, error) {
	groups := room[:slots.N]
	positions := room[slots.N:]
	widths := op.hashed.widths
	dropsUnmatched := widths[column.Missing+1] == 0
	if dropsUnmatched && op.hashed.ranks != nil {
		likely, found, err := op.hashed.findLikely(w, op.LeftKeys, slots)
		if err != nil {
			return keptRows{}, err
		}
		if op.hashed.grouper == nil { // every rank has a row
			positions = append(positions[:0], likely...)
			groups = append(groups[:0], found...)
			return keptRows{positions, groups}, nil
		}
		n := 0
		for i, group := range found {
			positions[n] = likely[i]
			groups[n] = group
			n += int(min(widths[group+1], 1))
		}
		return keptRows{positions[:n], groups[:n]}, nil
	}
	if err := op.hashed.find(w, op.LeftKeys, slots, groups); err != nil {
		return keptRows{}, err
	}
	if op.Kind == Outer {
		return keptRows{groups: groups}, nil
	}
	n := 0
	for i, group := range groups {
		positions[n] = int32(i)
		groups[n] = group
		n += int(min(widths[group+1], 1))
	}
	return keptRows{positions[:n], groups[:n]}, nil
}

func (op *expansion) resultRows(kept keptRows) int {
	if !op.repeatsRows() {
		return len(kept.groups)
	}
	rows := 0
	for _, group := range kept.groups {
		rows += int(op.hashed.widths[group+1])
	}
	return rows
}

func (kept keptRows) position(i int) int32 {
	if kept.positions == nil {
		return int32(i)
	}
	return kept.positions[i]
}

// fillSingle writes m from at on, for rows of which none gives several. First is the
// position of their chunk.
func (op *expansion) fillSingle(m matches, at int, kept keptRows, first int32) {
	positions := m.positions[at:][:len(kept.groups)]
	for i := range positions {
		positions[i] = first + kept.position(i)
	}
	if op.pairs() {
		rights := m.rights[at:]
		entries := op.hashed.entries
		for i, group := range kept.groups {
			rights[i] = entries[group+1].first
		}
	}
}

// fillMany is fillSingle for any number of matches.
func (op *expansion) fillMany(run *work.Run, m matches, at int, kept keptRows, first int32) error {
	for k, group := range kept.groups {
		e := op.hashed.entries[group+1]
		width := int(op.hashed.widths[group+1])
		if width > work.DefaultChunkRows && run.Ctx.Err() != nil {
			return run.Ctx.Err()
		}
		for i := range width {
			m.positions[at+i] = first + kept.position(k)
		}
		if width == 1 {
			m.rights[at] = e.first
		} else {
			copy(m.rights[at:], op.hashed.slots[e.start:][:width])
		}
		at += width
	}
	return nil
}
