package agg

import (
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/work"
)

// A query is what to group by and what to work out.
type query struct {
	by         []column.Field
	aggregates []aggregate
}

// A tally is the groups of some rows, and each aggregate's state for them.
type tally struct {
	*query
	grouper *keys.Grouper
	states  []state
	bulk    *bulkSums // nil until take is called

	chunk   chunk
	vectors []column.Vector // the keys or arguments in hand
}

// newTally gives an empty tally whose states are removers if general is set,
// and mergers if not.
func (q *query) newTally(general bool) *tally {
	t := &tally{query: q, grouper: keys.GrouperOf(q.by)}
	for _, a := range q.aggregates {
		if general {
			t.states = append(t.states, a.general())
		} else {
			t.states = append(t.states, a.growing())
		}
	}
	return t
}

// tallyParts gives a tally for each contiguous part of rows, in order. A key
// may have several groups in one if repeats is set. Unless groupOf is nil, it
// is given each row's group within its part.
func (q *query) tallyParts(s *graph.Step, rows graph.Batch, repeats bool, groupOf []int32) ([]*tally, error) {
	parts := make([]*tally, s.Parts(rows.Len()))
	for p := range parts {
		parts[p] = q.newTally(false)
		parts[p].grouper.ExpectRuns()
		if repeats {
			parts[p].grouper.AllowRepeats(rows.Len()/len(parts) + 1)
		}
	}
	err := s.PartChunks(rows.Len(), func(w *work.Worker, p, lo, hi int) error {
		groups, err := parts[p].take(w.Scratch, s.In(0), rows.Slice(lo, hi))
		if groupOf != nil {
			copy(groupOf[lo:hi], groups)
		}
		return err
	})
	return parts, err
}

// take adds a chunk of rows, none of which will leave, and gives their groups.
// From then on, only mergeInto gives the whole of a state.
func (t *tally) take(s *column.Scratch, in *graph.Table, rows graph.Batch) ([]int32, error) {
	if t.bulk == nil {
		t.bulk = newBulkSums(t.states)
	}
	defer t.bulk.release()
	aggregate := 0
	groups, err := t.apply(s, in, rows, func(st state, c *chunk) {
		if m := t.bulk.members[aggregate]; m != nil {
			m.args = append(m.args[:0], c.args...)
		} else {
			st.grow(t.grouper.Room())
			st.add(c)
		}
		aggregate++
	})
	if err == nil && t.bulk.width > 0 {
		t.bulk.grow(t.grouper.Limit(), t.grouper.Room())
		t.bulk.add(s, groups)
	}
	return groups, err
}

// mergeInto merges the state of one aggregate into total, as merger.merge does, and lets go of it.
// Goroutines may call it at once for different aggregates.
func (t *tally) mergeInto(total merger, aggregate int, to []int32) {
	st := t.states[aggregate].(merger)
	t.states[aggregate] = nil
	if t.bulk == nil || t.bulk.members[aggregate] == nil {
		total.merge(st, to)
		return
	}
	m := t.bulk.members[aggregate]
	total.merge(st, to[:m.size()])
	m.flushAll(t.bulk.subtotals, total.(bulkAdder), to)
	t.bulk.members[aggregate] = nil
}

// apply shows a chunk of in's rows to each state, and gives their groups. It is for
// do to grow the state.
func (t *tally) apply(s *column.Scratch, in *graph.Table, rows graph.Batch, do func(state, *chunk)) ([]int32, error) {
	defer t.release()
	if err := t.read(s, in, t.by, rows.Slots); err != nil {
		return nil, err
	}
	groups := s.Slots(rows.Len())
	t.grouper.Assign(s, t.vectors, groups)
	for i, st := range t.states {
		if err := t.read(s, in, t.aggregates[i].Args, rows.Slots); err != nil {
			return nil, err
		}
		t.chunk = chunk{scratch: s, rows: rows, groups: groups, args: t.vectors}
		do(st, &t.chunk)
	}
	return groups, nil
}

func (t *tally) read(s *column.Scratch, in *graph.Table, fields []column.Field, slots column.Rows) error {
	t.vectors = t.vectors[:0]
	for _, f := range fields {
		v, err := f.Data.Read(s, slots)
		if err != nil {
			return in.Locate(err, f.Data)
		}
		t.vectors = append(t.vectors, v)
	}
	return nil
}

// release lets go of the input's memory.
func (t *tally) release() {
	t.chunk = chunk{}
	clear(t.vectors[:cap(t.vectors)])
}

// results gives the aggregate's cells for these groups of one of its states.
func (a *aggregate) results(s *column.Scratch, st state, groups column.Rows) (column.Vector, error) {
	v, err := st.results(s, groups)
	if err == nil || errors.Is(err, budget.ErrExceeded) {
		return v, err
	}
	argument := "..."
	if len(a.Args) == 1 && a.Args[0].Name != "" {
		argument = a.Args[0].Name
	}
	return v, fmt.Errorf("%s(%s) %w", a.Func, argument, err)
}
