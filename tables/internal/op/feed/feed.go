// Package feed queues a table's changes for a reader who may be slow. Start at Feed.
// The node's step adds to the queue on an update worker, and the reader takes from it on any goroutine.
package feed

import (
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// An Update brings a copy of a table up to date. No later cycle changes it.
type Update struct {
	// Reset is set if the rows are all that the table has.
	Reset bool
	// Fields hold N rows: first those Removed, then those added or modified.
	Fields     []column.Field
	N, Removed int
	// Size is the table's afterwards.
	Size int
	// Lacks are the columns that the table has gained since the feed began, and Retyped
	// the untyped ones that have got a type. Fields have the values of those as text.
	Lacks, Retyped []string
	// Lost are those of Fields that the table no longer has. They go on with a pivot's empty cells.
	Lost []string

	rows graph.Batch // only for keys
}

// Key gives the order key of row i.
func (u *Update) Key(i int) string { return u.rows.Key(i) }

// A Feed never makes a cycle wait. When more has changed than the table holds,
// it forgets the changes, and the reader starts afresh.
type Feed struct {
	// Ready is signalled whenever Take has something new to say.
	Ready chan struct{}
	// Fields are the columns that the table showed when the feed began.
	Fields []column.Field

	mu      sync.Mutex // guards the rest, and is never held while the reader works
	updates []Update
	backlog int  // in rows
	lapsed  bool // the updates were dropped, and none is queued until Restart
}

// New gives a feed of t that starts with all its rows, and the node that fills
// it. The caller must add that before the next cycle.
func New(t *graph.Table) (*Feed, graph.Spec) {
	f := &Feed{Ready: make(chan struct{}, 1), Fields: t.Shown()}
	f.Restart(t)
	return f, graph.Spec{Inputs: []*graph.Table{t}, Shape: graph.AppendOnly, Sink: true, Op: f}
}

// Restart queues all the rows of t, between two cycles.
func (f *Feed) Restart(t *graph.Table) {
	all := f.newUpdate(t, t.Slice(0, t.Len()), 0)
	all.Reset = true
	f.mu.Lock()
	defer f.mu.Unlock()
	f.updates = []Update{all}
	f.backlog = 0
	f.lapsed = false
}

// Take gives the updates so far. If lapsed is set, there are none until Restart.
func (f *Feed) Take() (updates []Update, lapsed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	updates = f.updates
	f.updates = nil
	f.backlog = 0
	return updates, f.lapsed
}

// Step implements graph.Operator.
func (f *Feed) Step(s *graph.Step) error {
	const freeRows, rowsPerUpdate = 1 << 16, 64 // the second is for an update's own memory
	f.mu.Lock()
	defer f.mu.Unlock()
	if s.First || f.lapsed {
		return nil
	}
	t := s.In(0)
	change := s.KeyedChange(0)
	if change.Empty() {
		return nil
	}
	f.lapsed = f.backlog > freeRows+t.Len()
	if f.lapsed {
		f.updates = nil
	} else {
		u := f.describe(t, change)
		f.updates = append(f.updates, u)
		f.backlog += u.N + rowsPerUpdate
	}
	select {
	case f.Ready <- struct{}{}:
	default:
	}
	return nil
}

// describe leaves out the removal of a row that comes back under its key.
func (f *Feed) describe(t *graph.Table, change graph.Change) Update {
	old := change.Removed
	fresh := change.Added
	if old.Len() == 0 {
		return f.newUpdate(t, fresh, 0)
	}
	var slots []int32
	var keys []string
	j := 0
	for i, key := range old.Keys {
		for j < fresh.Len() && fresh.Keys[j] < key {
			j++
		}
		if j == fresh.Len() || fresh.Keys[j] != key {
			slots = append(slots, int32(old.Slots.At(i)))
			keys = append(keys, key)
		}
	}
	rows := graph.Batch{Slots: column.List(append(slots, fresh.Slots.Slots(nil)...)), Keys: append(keys, fresh.Keys...)}
	return f.newUpdate(t, rows, len(keys))
}

func (f *Feed) newUpdate(t *graph.Table, rows graph.Batch, removed int) Update {
	u := Update{N: rows.Len(), Removed: removed, Size: t.Len(), rows: rows}
	fields := slices.Clone(f.Fields)
	shown := t.Shown()
	for _, lost := range late.WithLost(shown, fields)[len(shown):] {
		u.Lost = append(u.Lost, lost.Name)
	}
	for i, now := range shown {
		at := i
		if at >= len(fields) || fields[at].Name != now.Name {
			at = column.IndexOf(fields, now.Name)
		}
		switch {
		case at < 0:
			u.Lacks = append(u.Lacks, now.Name)
		case fields[at].Type != now.Type:
			u.Retyped = append(u.Retyped, now.Name)
			fields[at].Data = late.Convert(now, fields[at], time.UTC) // to text, as only an Untyped field is retyped
		default:
			fields[at].Data = now.Data
		}
	}
	u.Fields = column.Snapshot(fields, rows.Slots)
	return u
}
