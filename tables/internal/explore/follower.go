package explore

import (
	"context"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A follower is the operator that keeps the counts of a General table, such as a timeline of
// several logs, from each cycle's change. It gives up when the earliest or latest row leaves.
// Its fields are written only in its steps, and read only between cycles.
type follower struct {
	node   *graph.Node
	fields []column.Field
	zone   *time.Location
	counts *histogram // nil once it has given up
}

// Step implements graph.Operator. It never fails, as the user has made no such table.
func (f *follower) Step(s *graph.Step) error {
	if f.counts == nil {
		return nil
	}
	change := s.BareChange(0)
	gone, goneErr := count(block{run: s.Run, slots: change.Removed.Slots}, f.fields, f.zone)
	added, addedErr := count(block{run: s.Run, slots: change.Added.Slots}, f.fields, f.zone)
	if s.First && s.Ctx.Err() != nil {
		return s.Ctx.Err()
	}
	if goneErr != nil || addedErr != nil {
		f.counts = nil
		return nil
	}
	subtracted := f.counts.subtract(gone)
	if !subtracted {
		f.counts = nil
		return nil
	}
	f.counts.merge(added)
	return nil
}

// follow gives the table's activity from its follower, unless it can have none.
func (l *timeline) follow(ctx context.Context, spans int) (a *host.Activity, followed bool, err error) {
	now := l.table.Node.Table()
	fields := now.Settled()
	current := basisOf(fields)
	readsLazily := slices.ContainsFunc(fields, func(f column.Field) bool {
		return f.Lazy && current.has(f.Name)
	})
	needsFollower := now.Shape == graph.General && current.time != ""
	canFollow := now.Passing == nil && !readsLazily && !l.recounts
	if !needsFollower || !canFollow {
		return nil, false, nil
	}
	if l.follower == nil || l.basis != current {
		if err := l.startFollower(ctx, now, fields); err != nil {
			return nil, false, err
		}
		l.basis = current
		l.counts = nil
	}
	err = l.table.Node.Read(ctx, func(context.Context, *graph.Table) error {
		followed = l.follower.counts != nil
		if followed {
			a = l.follower.counts.activity(spans)
		}
		return nil
	})
	if err == nil && !followed {
		l.recounts = true
		err = l.stopFollower(ctx)
	}
	return a, followed, err
}

func (l *timeline) startFollower(ctx context.Context, now *graph.Table, fields []column.Field) (err error) {
	if err := l.stopFollower(ctx); err != nil {
		return err
	}
	e := l.table.Engine
	f := &follower{fields: fields, zone: e.Zone, counts: newHistogram(e.Zone)}
	spec := graph.Spec{Op: f, Inputs: []*graph.Table{now}, Shape: graph.AppendOnly, Holds: graph.HoldsNothing}
	f.node, err = e.Graph.Add(ctx, e.Graph.NewLog("Watch", ""), spec)
	if err == nil {
		l.follower = f
	}
	return err
}

func (l *timeline) stopFollower(ctx context.Context) error {
	f := l.follower
	if f == nil {
		return nil
	}
	l.follower = nil
	return l.table.Engine.Graph.Stop(ctx, f.node)
}
