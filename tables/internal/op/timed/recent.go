package timed

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// Recent keeps the rows whose time is later than now less span. Notice is told
// if the first rows suggest that the times or the clock are not as expected.
func Recent(in *graph.Table, times column.Field, span clock.Span, c *clock.Replay, notice func(string)) graph.Spec {
	w := window{span: span, notice: notice}
	if in.Shape == graph.General {
		op := &recentOfGeneral{schedule: newSchedule(times, c), window: w}
		return op.spec(op, in)
	}
	op := &recent{window: w, times: times, clock: c}
	return graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: op.index.Gather(in.Fields), Shape: graph.General, Identity: in.Identity,
		Order: &op.order, Recyclers: []column.Recycler{&op.index, &op.order}, Holds: graph.HoldsThrough(&op.index),
	}
}

// recent is Recent of a table that loses no rows. Its own are in the order in
// which they came, so it needs no keys.
type recent struct {
	window
	times   column.Field
	clock   *clock.Replay
	index   column.Index
	order   graph.Arrivals
	arrived uint64
	expiry  expiry
	taken   int64 // of the input's rows
	// batches are the steps' rows, from the oldest of which one is still held.
	batches []batch
}

// A batch is the input's rows of one step.
type batch struct{ firstRow, latest int64 }

// Progress implements state.Keeper.
func (op *recent) Progress() state.Progress {
	if len(op.batches) == 0 {
		return state.Progress{Taken: op.taken, Oldest: op.taken}
	}
	return state.Progress{Taken: op.taken, Oldest: op.batches[0].firstRow}
}

// noteBatch records a step's rows for Progress. It leaves out a batch that expires no later than the one before it.
func (op *recent) noteBatch(rows int, latest, cutoff int64) {
	if n := len(op.batches); n == 0 || latest > op.batches[n-1].latest {
		op.batches = append(op.batches, batch{op.taken, latest})
	}
	op.taken += int64(rows)
	for len(op.batches) > 0 && op.batches[0].latest <= cutoff {
		op.batches = op.batches[1:]
	}
}

func (op *recent) Step(s *graph.Step) error {
	added := s.BareChange(0).Added.Slots
	now := op.clock.At(s.Now)
	cutoff := op.span.Before(now)
	s.Vacate(column.List(op.expiry.due(cutoff)))
	latest := int64(math.MinInt64)
	var fresh []timedSlot
	err := s.InOrder(added.N, func(w *work.Worker, lo, hi int) error {
		times, err := op.times.Data.Read(w.Scratch, added.Slice(lo, hi))
		if err != nil {
			return err
		}
		fresh = fresh[:0]
		for i, at := range times.Ints {
			if times.IsNull(i) {
				continue
			}
			latest = max(latest, at)
			if at > cutoff {
				fresh = append(fresh, timedSlot{at, int32(added.At(lo + i))})
			}
		}
		op.admit(s, slices.Clone(fresh))
		return nil
	})
	op.noteBatch(added.N, latest, cutoff)
	if next, ok := op.expiry.next(); ok {
		s.WakeAt(op.clock.When(op.span.After(next)))
	}
	if s.First {
		op.warn(op.times.Name, now, latest)
	}
	return err
}

// admit adds some of the input's rows, and keeps the list with its own slots in their place.
func (op *recent) admit(s *graph.Step, rows []timedSlot) {
	slots := s.Occupy(len(rows))
	numbers := op.order.Numbers(s.Out().SlotLimit())
	targets := make([]int32, len(rows))
	for i := range rows {
		own := slots.At(i)
		targets[i] = rows[i].slot
		rows[i].slot = int32(own)
		numbers[own] = op.arrived
		op.arrived++
	}
	op.index.Write(slots, column.List(targets))
	op.expiry.add(rows)
}

// recentOfGeneral is Recent of a table whose rows can change or leave.
type recentOfGeneral struct {
	schedule
	window
}

func (op *recentOfGeneral) Step(s *graph.Step) error {
	change := s.KeyedChange(0)
	if err := op.forget(s, change.Removed); err != nil {
		return err
	}
	now := op.clock.At(s.Now)
	cutoff := op.span.Before(now)
	op.due(cutoff, func(row stamped) { s.Remove(row.key) })
	latest := int64(math.MinInt64)
	var fresh []stamped
	err := op.each(s, change.Added, func(at int64, i int) {
		latest = max(latest, at)
		if at > cutoff {
			row := stamped{at, change.Added.Key(i), int32(change.Added.Slots.At(i))}
			op.rows.Load(row)
			fresh = append(fresh, row)
		}
	})
	op.show(s, fresh)
	op.sleep(s, op.span)
	if s.First {
		op.warn(op.times.Name, now, latest)
	}
	return err
}

// A window is the span of time whose rows are kept.
type window struct {
	span   clock.Span
	notice func(string)
}

// warn is given the time of the newest row, which is math.MinInt64 if there is none.
func (w window) warn(name string, now, latest int64) {
	// Another machine's clock may be a little ahead of this one's.
	const skew = time.Second
	if latest == math.MinInt64 {
		return
	}
	age := time.Duration(clock.Add(now, -latest))
	if latest <= w.span.Before(now) {
		w.notice(fmt.Sprintf("Recent: every row is older than %v; the newest %q is %v old. Replay runs old rows against their own clock",
			w.span.Length, name, age.Round(time.Second)))
	} else if age <= -skew {
		w.notice(fmt.Sprintf("Recent: some rows are in the future, by up to %v; if %q has no zone, check --tz",
			(-age).Round(time.Second), name))
	}
}
