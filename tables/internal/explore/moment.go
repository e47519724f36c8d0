package explore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/graph"
)

var errNoTimes = errors.New("this table has no times")

func (t *Table) findMoment(ctx context.Context, s host.Search, p *progress) (*host.Found, error) {
	covered, err := t.Activity(ctx, 1)
	if err != nil {
		return nil, err
	}
	if covered == nil {
		return nil, errNoTimes
	}
	here, err := t.timeAt(ctx, s.From, covered.Last)
	if err != nil {
		return nil, err
	}
	goal, err := readMoment(s.Text, here, covered.First, covered.Last)
	if err != nil {
		return nil, err
	}
	w := walk{stop: math.MaxInt}
	var nanos int64
	switch {
	case goal.After(covered.Last):
		w = walk{start: math.MaxInt, backward: true}
		nanos = covered.Last.UnixNano()
	case goal.Before(covered.First):
		nanos = covered.First.UnixNano()
	default:
		nanos, err = t.earliestFrom(ctx, goal.UnixNano(), p)
		if err != nil {
			return nil, err
		}
	}
	return t.first(ctx, w, func(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error {
		times, err := readTimes(s, fields, rows, t.Engine.Zone)
		for i, at := range times.Ints {
			passed[i] = at == nanos && !times.IsNull(i)
		}
		return err
	})
}

// readTimes gives a date as its start, or as null if no time can hold that.
func readTimes(s *column.Scratch, fields []column.Field, rows column.Rows, zone *time.Location) (column.Vector, error) {
	f := timeOf(fields)
	if f == nil {
		return column.Vector{}, errNoTimes
	}
	cells, err := f.Data.Read(s, rows)
	if err != nil || f.Type == column.Time {
		return cells, err
	}
	times := s.AllNull(column.Time, cells.N)
	for i, day := range cells.Ints {
		if !cells.IsNull(i) {
			nanos, err := column.DayNanos(day, zone)
			times.Ints[i] = nanos
			times.Nulls[i] = err != nil
		}
	}
	return times, nil
}

// timeAt gives the time of a row, or otherwise if there is no such row or it has none.
func (t *Table) timeAt(ctx context.Context, position int, otherwise time.Time) (time.Time, error) {
	at := otherwise
	err := t.Node.Read(ctx, func(ctx context.Context, now *graph.Table) error {
		if position < 0 || position >= now.Len() {
			return nil
		}
		times, err := readTimes(t.scratch(ctx), now.Settled(), now.Slots(position, position+1), t.Engine.Zone)
		if err == nil && !times.IsNull(0) {
			at = time.Unix(0, times.Ints[0]).In(t.Engine.Zone)
		}
		return err
	})
	return at, err
}

// earliestFrom gives the earliest time in the table that is not before goal.
func (t *Table) earliestFrom(ctx context.Context, goal int64, p *progress) (int64, error) {
	var mu sync.Mutex
	earliest := int64(math.MaxInt64)
	err := t.walk(ctx, walk{stop: math.MaxInt, progress: p}, func(b block) (bool, error) {
		fields := b.Settled()
		return false, b.chunks(func(s *column.Scratch, _ int, slots column.Rows) error {
			times, err := readTimes(s, fields, slots, t.Engine.Zone)
			least := int64(math.MaxInt64)
			for i, at := range times.Ints {
				if at >= goal && !times.IsNull(i) {
					least = min(least, at)
				}
			}
			mu.Lock()
			defer mu.Unlock()
			earliest = min(earliest, least)
			return err
		})
	})
	return earliest, err
}

// readMoment reads text as host.Moment says, for a reader who is at here in a
// table that covers the times from first to last.
func readMoment(text string, here, first, last time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		span, err := when.ParseDuration(strings.TrimPrefix(text, "+"))
		return here.Add(span), err
	}
	if clock, ok := when.ParseTimeOfDay(text); ok {
		return nearestDay(clock, here, first, last), nil
	}
	nanos, err := when.ParseTime(text, here.Location())
	if err != nil {
		return here, fmt.Errorf("%q is not a time such as 10:05, 2026-01-05 10:05:30, -15m or +1h", text)
	}
	return time.Unix(0, nanos), nil
}

// nearestDay gives a time of day on the day of here, unless that on a
// day next to it is nearer to the times from first to last.
func nearestDay(clock time.Duration, here, first, last time.Time) time.Time {
	outside := func(t time.Time) time.Duration { return max(first.Sub(t), t.Sub(last), 0) }
	year, month, day := here.Date()
	var best time.Time
	for _, days := range [...]int{0, -1, 1} {
		wall := time.Date(year, month, day+days, 0, 0, 0, 0, time.UTC).Add(clock)
		t, _ := when.Local(wall, here.Location())
		if days == 0 || outside(t) < outside(best) {
			best = t
		}
	}
	return best
}
