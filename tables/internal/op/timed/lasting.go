package timed

import (
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
)

// Lasting keeps the rows that have been in the input for span without a break.
func Lasting(in *graph.Table, span time.Duration, c *clock.Replay) graph.Spec {
	op := &lasting{schedule: newSchedule(column.Field{}, c), span: clock.Span{Length: span}, waiting: map[string]int64{}}
	spec := op.spec(op, in)
	spec.Holds = op.hold
	return spec
}

// Each row of the input is either shown, or in both the schedule and waiting.
type lasting struct {
	schedule
	span    clock.Span
	waiting map[string]int64 // when each row came, by order key
	most    int              // of waiting, for graph.Shrink
}

func (op *lasting) Step(s *graph.Step) error {
	const rowBytes = 96 // while it waits
	change := s.KeyedChange(0)
	if err := s.Afford(int64(max(change.Added.Len()-change.Removed.Len(), 0)) * rowBytes); err != nil {
		return err
	}
	now := op.clock.At(s.Now)
	cutoff := op.span.Before(now)
	came := make([]int64, change.Removed.Len())
	for i, key := range change.Removed.Keys {
		came[i] = op.takeOut(s, key, cutoff)
	}
	var lasted []stamped
	for i, earlier := range s.In(0).Identity.Earlier(change) {
		row := stamped{at: now, key: change.Added.Key(i), slot: int32(change.Added.Slots.At(i))}
		if earlier >= 0 {
			row.at = came[earlier]
		}
		if row.at <= cutoff {
			lasted = append(lasted, row)
			continue
		}
		op.rows.Load(row)
		op.waiting[row.key] = row.at
	}
	op.due(cutoff, func(row stamped) {
		delete(op.waiting, row.key)
		lasted = append(lasted, row)
	})
	op.waiting = graph.Shrink(op.waiting, &op.most)
	op.show(s, lasted)
	op.sleep(s, op.span)
	return nil
}

func (op *lasting) hold(h *graph.Hold) {
	h.Through(0, &op.index)
	slots := make([]int32, 0, op.rows.Len())
	op.rows.Scan(func(row stamped) bool {
		slots = append(slots, row.slot)
		return true
	})
	h.Rows(0, column.List(slots))
}

// takeOut forgets a row, and gives the time at which it came. For one that is shown, that is cutoff.
func (op *lasting) takeOut(s *graph.Step, key string, cutoff int64) int64 {
	came, waits := op.waiting[key]
	if !waits {
		s.Remove(key)
		return cutoff
	}
	delete(op.waiting, key)
	op.rows.Delete(stamped{at: came, key: key})
	return came
}
