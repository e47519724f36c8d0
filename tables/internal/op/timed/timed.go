// Package timed shows and hides rows as a clock passes their times. Recent, Lasting, Replay
// and Where each describe a node, which asks to be woken when its next row is due.
package timed

import (
	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/work"
)

// A stamped row is one of the input's, with its time.
type stamped struct {
	at   int64
	key  string
	slot int32
}

// A schedule holds the rows that will come or go with time, soonest first.
type schedule struct {
	times column.Field
	clock *clock.Replay
	rows  *btree.BTreeG[stamped]
	index column.Index
}

func newSchedule(times column.Field, c *clock.Replay) schedule {
	earlier := func(a, b stamped) bool { return a.at < b.at || a.at == b.at && a.key < b.key }
	return schedule{times: times, clock: c, rows: btree.NewBTreeGOptions(earlier, btree.Options{NoLocks: true})}
}

func (q *schedule) spec(op graph.Operator, in *graph.Table) graph.Spec {
	return graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: q.index.Gather(in.Fields), Shape: graph.General, Identity: in.Identity,
		Recyclers: []column.Recycler{&q.index},
	}
}

// each visits the rows of a batch that have a time.
func (q *schedule) each(s *graph.Step, rows graph.Batch, visit func(at int64, i int)) error {
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		times, err := q.times.Data.Read(w.Scratch, rows.Slots.Slice(lo, hi))
		for i, at := range times.Ints {
			if !times.IsNull(i) {
				visit(at, lo+i)
			}
		}
		return err
	})
}

// forget takes out the rows that left the input.
func (q *schedule) forget(s *graph.Step, removed graph.Batch) error {
	return q.each(s, removed, func(at int64, i int) {
		s.Remove(removed.Keys[i])
		q.rows.Delete(stamped{at: at, key: removed.Keys[i]})
	})
}

// due takes out the rows whose times are at or before limit.
func (q *schedule) due(limit int64, visit func(stamped)) {
	for {
		row, found := q.rows.Min()
		if !found || row.at > limit {
			return
		}
		q.rows.PopMin()
		visit(row)
	}
}

// sleep asks for a step when the clock is delay past the next row's time.
func (q *schedule) sleep(s *graph.Step, delay clock.Span) {
	if next, ok := q.rows.Min(); ok {
		s.WakeAt(q.clock.When(delay.After(next.at)))
	}
}

func (q *schedule) show(s *graph.Step, rows []stamped) {
	keys := make([]string, len(rows))
	slots := make([]int32, len(rows))
	for i, row := range rows {
		keys[i] = row.key
		slots[i] = row.slot
	}
	q.index.Write(s.Insert(keys), column.List(slots))
}
