package explore

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A timeline keeps a table's counts over time, so that each row of an append-only one is read once.
type timeline struct {
	table *Table
	// lock guards the fields below. It is taken by sending, so that a wait for it can be cancelled.
	lock chan struct{}

	counts  *histogram // nil before the first count
	basis   basis
	rows    int   // how many have been counted
	version int64 // that of a General table whose count is complete, or else -1

	follower *follower // nil unless it keeps the counts instead
	recounts bool      // a follower has given up
}

// A basis names the columns that counts were taken from.
type basis struct{ time, level, status string }

func (b basis) has(name string) bool { return name == b.time || name == b.level || name == b.status }

func basisOf(fields []column.Field) basis {
	name := func(f *column.Field) string {
		if f == nil {
			return ""
		}
		return f.Name
	}
	g := graderOf(fields)
	return basis{name(timeOf(fields)), name(g.level), name(g.status)}
}

func newTimeline(t *Table) *timeline { return &timeline{table: t, lock: make(chan struct{}, 1)} }

// Activity implements host.Explorer.
func (t *Table) Activity(ctx context.Context, spans int) (*host.Activity, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	line := t.timeline
	select {
	case line.lock <- struct{}{}:
		defer func() { <-line.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	spans = max(spans, 1)
	activity, followed, err := line.follow(ctx, spans)
	if followed || err != nil {
		return activity, err
	}
	if err := line.catchUp(ctx); err != nil {
		return nil, err
	}
	return line.counts.activity(spans), nil
}

// catchUp counts the rows that are new or, in a General table that has changed, all rows again.
func (l *timeline) catchUp(ctx context.Context) error {
	now := l.table.Node.Table()
	version := l.table.Node.Status().Version
	general := now.Shape == graph.General
	current := basisOf(now.Settled())
	hasCounts := l.counts != nil && l.basis == current
	if hasCounts && general && l.version == version {
		return nil
	}
	onlyGrows := !general && l.version < 0
	if !hasCounts || !onlyGrows {
		l.counts = newHistogram(l.table.Engine.Zone)
		l.basis = current
		l.rows = 0
	}
	l.version = -1
	if current.time == "" {
		return nil
	}
	err := l.table.walk(ctx, walk{start: l.rows, stop: math.MaxInt}, func(b block) (bool, error) {
		counts, err := count(b, b.Settled(), l.table.Engine.Zone)
		if err == nil {
			l.counts.merge(counts)
			l.rows += b.slots.N
		}
		return false, err
	})
	if general && err == nil {
		l.version = version
	}
	return err
}

// count gives a block's own counts, so that one which fails leaves no trace.
func count(b block, fields []column.Field, zone *time.Location) (*histogram, error) {
	var mu sync.Mutex
	all := newHistogram(zone)
	grader := graderOf(fields)
	return all, b.chunks(func(s *column.Scratch, _ int, slots column.Rows) error {
		times, err := readTimes(s, fields, slots, zone)
		if err != nil {
			return err
		}
		failed := s.Bools(slots.N)
		if err := grader.markFailures(s, slots, failed); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		all.add(&times, failed)
		return nil
	})
}
