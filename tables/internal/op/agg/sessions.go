package agg

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// Sessions describes the table with a row for each run of one key's rows whose times are at
// most gap apart. Its fields are Start, End, the keys, and one for each call.
func Sessions(t Timed, gap time.Duration) (graph.Spec, error) {
	if gap <= 0 {
		return graph.Spec{}, fmt.Errorf("the gap must be positive, not %v", gap)
	}
	spec, q, err := describe(t.In, t.By, t.Calls)
	if err != nil {
		return spec, err
	}
	op := &sessions{Timed: t}
	if t.Revises() {
		op.rows = &sessionRows{tree: newRowTree(), keyed: slices.ContainsFunc(t.Calls, Call.DependsOnOrder)}
	} else {
		q.keepNoSlots()
		q.allowForgetting()
	}
	op.tally = q.newTally(t.Revises())
	op.index = newSessionIndex(int64(gap), op.grouper, len(t.By) == 0)

	switch {
	case t.In.Shape == graph.Static:
		spec.Op = graph.StepFunc(op.stepStatic)
	case t.Watermark != nil:
		spec.Op = newClosedSessions(op)
		spec.Shape = graph.AppendOnly
	default:
		spec.Op = graph.StepFunc(op.stepOpen)
		spec.Shape = graph.General
	}
	spec.Fields = withBounds(spec.Fields)
	for i, f := range spec.Fields {
		store := column.NewStore(f.Type, spec.Shape == graph.General)
		spec.Fields[i].Data = store
		op.stores = append(op.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	if spec.Shape == graph.General {
		spec.Order = keyOrder(slices.Concat(op.stores[:1], op.stores[2:2+len(t.By)]))
	}
	spec.Holds = graph.HoldsNothing
	return spec, nil
}

// sessions finds the runs, and keeps each aggregate's state for them. The grouper of its
// tally numbers keys, but the groups of its states are sessions.
type sessions struct {
	Timed
	*tally
	index  *sessionIndex
	rows   *sessionRows    // nil unless rows can leave
	stores []*column.Store // for each field

	taken   int64   // input rows
	touched []int32 // the sessions that this step has changed, or dropped
}

// A rowFilter decides which of a chunk's rows are let into sessions.
type rowFilter interface {
	// observe is shown the times of each chunk before admits is asked of its rows.
	observe(s *column.Scratch, slots column.Rows, times *column.Vector) error
	// admits is given row i of the chunk, and rejects it if it should.
	admits(s *column.Scratch, i, slot int, key int32) bool
}

// anyTime lets in each row that has a time.
type anyTime struct {
	Timed
	times *column.Vector
}

func (j *anyTime) observe(_ *column.Scratch, _ column.Rows, times *column.Vector) error {
	j.times = times
	return nil
}

func (j *anyTime) admits(s *column.Scratch, i, slot int, _ int32) bool {
	if j.times.IsNull(i) {
		j.Rejects.AddNull(s, slot, j.Times)
		return false
	}
	return true
}

// take applies a change to the sessions and their states.
func (op *sessions) take(s *graph.Step, change graph.Change, j rowFilter) error {
	in := s.In(0)
	if op.rows != nil {
		op.rows.resize(in.SlotLimit())
		err := s.InOrder(change.Removed.Len(), func(w *work.Worker, lo, hi int) error {
			return op.remove(w.Scratch, in, change.Removed.Slice(lo, hi))
		})
		if err != nil {
			return err
		}
	}
	err := s.InOrder(change.Added.Len(), func(w *work.Worker, lo, hi int) error {
		const sessionBytes = 96 // about the least that one takes
		before := len(op.index.all)
		if err := op.add(w.Scratch, in, change.Added.Slice(lo, hi), j); err != nil {
			return err
		}
		return s.Afford(sessionBytes * int64(len(op.index.all)-before))
	})
	if err != nil || op.rows == nil {
		return err
	}
	return op.settle(s)
}

// A bridge is a row that unites two sessions.
type bridge struct {
	position     int // among the admitted rows of its chunk
	lost, joined int32
}

// add puts a chunk of rows in sessions.
func (op *sessions) add(s *column.Scratch, in *graph.Table, rows graph.Batch, j rowFilter) error {
	times, err := op.Times.Data.Read(s, rows.Slots)
	if err != nil {
		return in.Locate(err, op.Times.Data)
	}
	keys, err := op.keysOf(s, in, rows.Slots)
	if err != nil {
		return err
	}
	if err := j.observe(s, rows.Slots, &times); err != nil {
		return err
	}

	admitted := s.Slots(rows.Len())[:0]
	groups := s.Slots(rows.Len())[:0]
	var bridges []bridge
	var refused []int32 // keys
	for i, key := range keys {
		if !j.admits(s, i, rows.Slots.At(i), key) {
			refused = append(refused, key)
			continue
		}
		joined, lost := op.index.place(key, times.Ints[i], op.number(i))
		op.touch(joined)
		if lost != noSession {
			op.touch(lost)
			bridges = append(bridges, bridge{position: len(groups), lost: lost, joined: joined})
		}
		admitted = append(admitted, int32(i))
		groups = append(groups, joined)
	}
	op.taken += int64(rows.Len())
	op.index.releaseKeys(refused)

	if op.rows != nil {
		for _, b := range bridges {
			op.rows.move(&op.index.all[b.lost])
		}
		for _, i := range admitted {
			op.rows.admit(rows, int(i), keys[i], times.Ints[i])
		}
		return nil
	}
	if len(admitted) < rows.Len() {
		rows = graph.Batch{Slots: rows.Slots.Pick(s, admitted)}
	}
	return op.count(s, in, rows, groups, func(a *aggregate, st state, c *chunk) { a.addAcross(st, c, bridges) })
}

func (op *sessions) keysOf(s *column.Scratch, in *graph.Table, slots column.Rows) ([]int32, error) {
	defer op.release()
	if err := op.read(s, in, op.by, slots); err != nil {
		return nil, err
	}
	keys := s.Slots(slots.N)
	op.grouper.Assign(s, op.vectors, keys)
	op.index.latest.grow(op.grouper.Limit())
	return keys, nil
}

// count shows each state a chunk of rows, with their sessions.
func (op *sessions) count(s *column.Scratch, in *graph.Table, rows graph.Batch, groups []int32, do func(*aggregate, state, *chunk)) error {
	if len(groups) == 0 {
		return nil
	}
	defer op.release()
	for i, st := range op.states {
		a := &op.aggregates[i]
		if err := op.read(s, in, a.Args, rows.Slots); err != nil {
			return err
		}
		st.grow(len(op.index.all))
		op.chunk = chunk{scratch: s, rows: rows, groups: groups, args: op.vectors}
		do(a, st, &op.chunk)
	}
	return nil
}

// addAcross adds a chunk to a merger, and unites sessions just where rows bridge
// them. A sum is then rounded alike, whichever rows share a chunk.
func (a *aggregate) addAcross(st state, c *chunk, bridges []bridge) {
	done := 0
	for _, b := range bridges {
		if b.position > done {
			st.add(c.slice(done, b.position))
		}
		a.unite(st.(merger), b.lost, b.joined)
		done = b.position
	}
	st.add(c.slice(done, len(c.groups)))
}

func (c *chunk) slice(from, to int) *chunk {
	if to-from == len(c.groups) {
		return c
	}
	part := &chunk{scratch: c.scratch, rows: c.rows.Slice(from, to), groups: c.groups[from:to]}
	for i := range c.args {
		part.args = append(part.args, c.args[i].Slice(from, to))
	}
	return part
}

// A uniter is a merger with its own way to join two of its groups. One that goes by row
// order needs that, as the rows of the two may interleave.
type uniter interface {
	unite(from, into int32)
}

// unite moves what one group of a state knows to another.
func (a *aggregate) unite(st merger, from, into int32) {
	if u, ok := st.(uniter); ok {
		u.unite(from, into)
		return
	}
	lost := a.growing().(copier)
	lost.copyOf(st, []int32{from})
	st.forget(from)
	st.merge(lost, []int32{into})
}

func (op *sessions) touch(number int32) {
	if s := &op.index.all[number]; !s.touched {
		s.touched = true
		op.touched = append(op.touched, number)
	}
}

// changes gives the sessions that this step has touched, apart from those that it has dropped.
func (op *sessions) changes() (held, dropped []int32) {
	for _, number := range op.touched {
		s := &op.index.all[number]
		s.touched = false
		if s.indexed {
			held = append(held, number)
		} else {
			dropped = append(dropped, number)
		}
	}
	op.touched = nil
	for _, st := range op.states {
		st.grow(len(op.index.all))
	}
	return held, dropped
}

// free forgets sessions that have been dropped, and reports whether the rest have new numbers.
func (op *sessions) free(dropped []int32) (renumbered bool) {
	for _, st := range op.states {
		for _, number := range dropped {
			st.forget(number)
		}
	}
	op.index.release(dropped)
	kept, newKeys, renumbered := op.index.compact()
	if !renumbered {
		return false
	}
	for _, st := range op.states {
		st.renumber(kept)
	}
	if op.rows != nil {
		op.rows.renumber(op.index, newKeys)
	}
	return true
}

// number counts the rows before row i of the chunk in hand.
func (op *sessions) number(i int) int64 {
	if op.Watermark != nil {
		return op.Watermark.Number(i)
	}
	return op.taken + int64(i)
}
