package agg

import (
	"math"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// sessionRows is what sessions keeps besides when rows can leave: every row by key and time.
//
// A step first treats removed rows as if they still held their sessions together, so
// that modifying a row splits nothing. It then looks at each place where one was.
// When sessions unite or split, only the rows of the smaller part change their group.
type sessionRows struct {
	tree    *btree.BTreeG[timedRow]
	counted []int32  // by slot: one more than the session whose states have the row, or 0
	keys    []string // by slot: order keys, if a state needs them
	keyed   bool

	// These last for a step.
	holes []timedRow // removed
	fresh []timedRow // added, and not yet in the tree
	moved []timedRow // perhaps counted in the wrong session, or in none
}

type timedRow struct {
	time      int64
	key, slot int32
}

func (a timedRow) less(b timedRow) bool {
	if a.key != b.key {
		return a.key < b.key
	}
	return a.time < b.time || a.time == b.time && a.slot < b.slot
}

func newRowTree() *btree.BTreeG[timedRow] {
	return btree.NewBTreeGOptions(timedRow.less, btree.Options{NoLocks: true})
}

// between gives at most limit of a key's rows, from one time to another inclusive.
func (r *sessionRows) between(key int32, from, to int64, limit int) []timedRow {
	var rows []timedRow
	r.tree.Ascend(timedRow{key: key, time: from}, func(row timedRow) bool {
		if row.key != key || row.time > to {
			return false
		}
		rows = append(rows, row)
		return len(rows) < limit
	})
	return rows
}

func (r *sessionRows) of(s *session) []timedRow { return r.between(s.key, s.start, s.end, math.MaxInt) }

// move notes that a session's rows have gone to another.
func (r *sessionRows) move(s *session) { r.moved = append(r.moved, r.of(s)...) }

// around gives the times of the session's nearest rows at or before t, and at or after it.
func (r *sessionRows) around(s *session, t int64) (before, after int64, hasBefore, hasAfter bool) {
	r.tree.Descend(timedRow{key: s.key, time: t, slot: math.MaxInt32}, func(row timedRow) bool {
		before = row.time
		hasBefore = row.key == s.key && row.time >= s.start
		return false
	})
	r.tree.Ascend(timedRow{key: s.key, time: t}, func(row timedRow) bool {
		after = row.time
		hasAfter = row.key == s.key && row.time <= s.end
		return false
	})
	return before, after, hasBefore, hasAfter
}

// smallerPart gives the rows of the session up to before or those from after, whichever
// are fewer, and looks at only a few times as many.
func (r *sessionRows) smallerPart(s *session, before, after int64) (rows []timedRow, earlier bool) {
	for limit := 4; ; limit *= 2 {
		rows = r.between(s.key, s.start, before, limit)
		if len(rows) < limit {
			return rows, true
		}
		rows = r.between(s.key, after, s.end, limit)
		if len(rows) < limit {
			return rows, false
		}
	}
}

// admit notes row i of a batch, which has joined a session.
func (r *sessionRows) admit(rows graph.Batch, i int, key int32, t int64) {
	row := timedRow{key: key, time: t, slot: int32(rows.Slots.At(i))}
	r.fresh = append(r.fresh, row)
	if r.keyed {
		r.keys[row.slot] = rows.Key(i)
	}
}

func (r *sessionRows) resize(slots int) {
	r.counted = graph.Resize(r.counted, slots)
	if r.keyed {
		r.keys = graph.Resize(r.keys, slots)
	}
}

func (r *sessionRows) forget(row timedRow) {
	r.tree.Delete(row)
	r.counted[row.slot] = 0
	if r.keyed {
		r.keys[row.slot] = ""
	}
}

func (r *sessionRows) batch(slots []int32) graph.Batch {
	rows := graph.Batch{Slots: column.List(slots)}
	if r.keyed {
		rows.Keys = make([]string, len(slots))
		for i, slot := range slots {
			rows.Keys[i] = r.keys[slot]
		}
	}
	return rows
}

// renumber follows sessionIndex.compact.
func (r *sessionRows) renumber(index *sessionIndex, newKeys []int32) {
	old := r.tree
	r.tree = newRowTree()
	old.Scan(func(row timedRow) bool {
		if newKeys != nil {
			row.key = newKeys[row.key]
		}
		r.counted[row.slot] = index.atOrBefore(row.key, row.time) + 1
		r.tree.Load(row)
		return true
	})
}

// remove takes a chunk of rows out of their sessions, and leaves the sessions' bounds for settle.
func (op *sessions) remove(scratch *column.Scratch, in *graph.Table, rows graph.Batch) error {
	r := op.rows
	slots := scratch.Slots(rows.Len())[:0]
	groups := scratch.Slots(rows.Len())[:0]
	for i := range rows.Len() {
		slot := rows.Slots.At(i)
		if r.counted[slot] != 0 {
			slots = append(slots, int32(slot))
			groups = append(groups, r.counted[slot]-1)
		}
	}
	if len(slots) == 0 {
		return nil
	}
	times, err := op.Times.Data.Read(scratch, column.List(slots))
	if err != nil {
		return in.Locate(err, op.Times.Data)
	}
	err = op.count(scratch, in, r.batch(slots), groups, removeChunk)
	for i, number := range groups {
		row := timedRow{key: op.index.all[number].key, time: times.Ints[i], slot: slots[i]}
		r.forget(row)
		r.holes = append(r.holes, row)
		op.index.all[number].rows--
		op.touch(number)
	}
	return err
}

func addChunk(_ *aggregate, st state, c *chunk)    { st.add(c) }
func removeChunk(_ *aggregate, st state, c *chunk) { st.(remover).remove(c) }

// settle ends a step's changes: it makes each session's bounds right, and counts each row in its session.
func (op *sessions) settle(s *graph.Step) error {
	r := op.rows
	for _, row := range r.fresh {
		r.tree.Set(row)
	}
	r.moved = append(r.moved, r.fresh...)
	for _, hole := range r.holes {
		op.closeHole(hole)
	}
	moved := r.moved
	r.holes = nil
	r.fresh = nil
	r.moved = nil
	return s.Here(len(moved), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		return op.recount(w.Scratch, s.In(0), moved[lo:hi])
	})
}

// closeHole drops, shortens or splits the session from which a row has gone, if need be.
func (op *sessions) closeHole(hole timedRow) {
	number := op.index.atOrBefore(hole.key, hole.time)
	if number == noSession || op.index.all[number].end < hole.time {
		return
	}
	s := &op.index.all[number]
	before, after, hasBefore, hasAfter := op.rows.around(s, hole.time)
	op.touch(number)
	switch {
	case !hasBefore && !hasAfter:
		op.index.drop(number)
	case !hasBefore:
		op.index.setStart(number, after)
	case !hasAfter:
		s.end = before
	case op.index.apart(before, after):
		op.split(number, before, after)
	}
}

func (op *sessions) split(number int32, before, after int64) {
	s := &op.index.all[number]
	rows, earlier := op.rows.smallerPart(s, before, after)
	part := session{key: s.key, start: rows[0].time, end: s.end, rows: int64(len(rows)), first: s.first}
	s.rows -= part.rows
	if earlier {
		part.start = s.start
		part.end = before
		op.index.setStart(number, after)
	} else {
		s.end = before
	}
	added := op.index.add(part)
	op.touch(added)
	op.rows.moved = append(op.rows.moved, rows...)
}

// recount moves those of the rows that are not counted in their session. A row may be listed twice.
func (op *sessions) recount(scratch *column.Scratch, in *graph.Table, rows []timedRow) error {
	r := op.rows
	var leaving, from, joining, to []int32
	for _, row := range rows {
		old := r.counted[row.slot] - 1
		number := op.index.atOrBefore(row.key, row.time)
		if old == number {
			continue
		}
		if old != noSession {
			leaving = append(leaving, row.slot)
			from = append(from, old)
		}
		joining = append(joining, row.slot)
		to = append(to, number)
		r.counted[row.slot] = number + 1
	}
	if err := op.count(scratch, in, r.batch(leaving), from, removeChunk); err != nil {
		return err
	}
	return op.count(scratch, in, r.batch(joining), to, addChunk)
}
