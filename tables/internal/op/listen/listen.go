// Package listen reports a table's changes as rows added, removed and modified.
// Start at New, which describes the node behind OnUpdate.
package listen

import (
	"context"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// Rows are a snapshot of some rows, in the table's order.
type Rows struct {
	Fields []column.Field
	N      int
}

// A Change is what one cycle did. Before holds the old values of Modified.
type Change struct {
	Added, Removed, Modified, Before Rows
}

// Initial gives every row of t as added.
func Initial(t *graph.Table) Change {
	none := snapshot(t.Settled(), column.Rows{})
	return Change{Added: snapshot(t.Settled(), t.Slots(0, t.Len())), Removed: none, Modified: none, Before: none}
}

// New describes a node that calls deliver after each later cycle that changes in.
func New(in *graph.Table, deliver func(context.Context, Change) error) graph.Spec {
	earlier := in.Settled() // as of the last step
	step := func(s *graph.Step) error {
		if s.First {
			return nil
		}
		now := s.In(0).Settled()
		change, err := describe(now, late.WithLost(now, earlier), s.Change(0))
		earlier = now
		if err == nil && change.Added.N+change.Removed.N+change.Modified.N > 0 {
			s.After(func(ctx context.Context) error { return deliver(ctx, change) })
		}
		return err
	}
	return graph.Spec{Op: graph.StepFunc(step), Inputs: []*graph.Table{in}, Shape: graph.AppendOnly, Sink: true, Holds: graph.HoldsNothing}
}

func snapshot(fields []column.Field, slots column.Rows) Rows {
	return Rows{Fields: column.Snapshot(fields, slots), N: slots.N}
}

// describe pairs the rows that left and came back under one key. The old rows have the
// fields of all, which also has the columns that the change took away.
func describe(now, all []column.Field, change graph.Change) (Change, error) {
	if change.Removed.Len() == 0 {
		none := snapshot(now, column.Rows{})
		return Change{Added: snapshot(now, change.Added.Slots), Removed: none, Modified: none, Before: none}, nil
	}
	var added, removed, after, before []int32
	old := change.Removed
	fresh := change.Added
	for i, j := 0, 0; i < old.Len() || j < fresh.Len(); {
		switch {
		case j == fresh.Len() || i < old.Len() && old.Keys[i] < fresh.Keys[j]:
			removed = append(removed, int32(old.Slots.At(i)))
			i++
		case i == old.Len() || fresh.Keys[j] < old.Keys[i]:
			added = append(added, int32(fresh.Slots.At(j)))
			j++
		default:
			before = append(before, int32(old.Slots.At(i)))
			after = append(after, int32(fresh.Slots.At(j)))
			i++
			j++
		}
	}
	shown := column.Shown(all)
	alike, err := column.Alike(nil, shown, column.List(before), shown, column.List(after))
	var differing []int32
	for i, same := range alike {
		if !same {
			differing = append(differing, int32(i))
		}
	}
	return Change{
		Added:    snapshot(now, column.List(added)),
		Removed:  snapshot(all, column.List(removed)),
		Modified: snapshot(now, column.List(after).Pick(nil, differing)),
		Before:   snapshot(all, column.List(before).Pick(nil, differing)),
	}, err
}
