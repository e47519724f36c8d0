package timed

import (
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
)

// Replay releases each row when c reaches its time, and starts c at the first.
// The input is sorted by times, with nulls last; those never come.
func Replay(in *graph.Table, times column.Field, c *clock.Replay) graph.Spec {
	if in.Shape == graph.Static {
		op := &recording{field: times, clock: c}
		return graph.Spec{Op: op, Inputs: []*graph.Table{in}, Fields: in.Fields, Shape: graph.AppendOnly, Source: &graph.Source{}}
	}
	op := &delayed{newSchedule(times, c)}
	spec := op.spec(op, in)
	spec.WatchesProgress = true
	return spec
}

// A recording is a static table, of which a growing prefix is shown.
type recording struct {
	field column.Field
	clock *clock.Replay
	times []int64
}

func (op *recording) Step(s *graph.Step) error {
	if s.First {
		times, err := s.Collect(op.field, s.Change(0).Added.Slots)
		if err != nil {
			return err
		}
		op.times = times.Ints[:sort.Search(times.N, times.IsNull)]
		if len(op.times) > 0 {
			op.clock.Start(s.Now, op.times[0])
		}
	}
	now := op.clock.At(s.Now)
	waiting := op.times[s.Out().Len():]
	due := sort.Search(len(waiting), func(i int) bool { return waiting[i] > now })
	s.Append(due)
	if due < len(waiting) {
		s.WakeAt(op.clock.When(waiting[due]))
	} else {
		s.End()
	}
	return nil
}

// delayed is a live table whose rows wait for their times.
type delayed struct{ schedule }

func (op *delayed) Step(s *graph.Step) error {
	change := s.Change(0)
	if err := op.forget(s, change.Removed); err != nil {
		return err
	}
	err := op.each(s, change.Added, func(at int64, i int) {
		op.clock.Start(s.Now, at)
		op.rows.Set(stamped{at, change.Added.Key(i), int32(change.Added.Slots.At(i))})
	})
	var released []stamped
	op.due(op.clock.At(s.Now), func(row stamped) { released = append(released, row) })
	op.show(s, released)
	op.sleep(s, clock.Span{})
	if op.rows.Len() == 0 && s.Progress() == graph.Ended {
		s.Report(graph.Ended)
	} else {
		s.Report(graph.Current)
	}
	return err
}
