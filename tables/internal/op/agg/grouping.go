package agg

import (
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A grouping is the group of every row of a static table, for the aggregates
// that need all of a group's values at once.
type grouping struct {
	*work.Run
	of    []int32 // by row
	count int     // of groups
}

// scan shows visit each chunk of a column, with its rows' groups. Parts go in parallel.
func (g *grouping) scan(f column.Field, visit func(w *work.Worker, part int, groups []int32, values column.Vector)) error {
	return g.PartChunks(len(g.of), func(w *work.Worker, part, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts each input row once
		values, err := f.Data.Read(w.Scratch, column.Range(lo, hi))
		if err == nil {
			visit(w, part, g.of[lo:hi], values)
		}
		return err
	})
}

// scatter gives the ordinals of a column's values, without nulls. Those of
// group i are values[starts[i]:starts[i+1]].
func (g grouping) scatter(f column.Field) (values []int64, starts []int32, err error) {
	// Each part has a counter for each group, so many groups get few parts.
	narrow := *g.Run
	narrow.Workers = min(g.Workers, 1+2*len(g.of)/max(g.count, 1))
	g.Run = &narrow
	cursors := make([][]int32, g.Parts(len(g.of)))
	for p := range cursors {
		const cacheLine = 16 // counters; the slack keeps two workers off one line
		cursors[p] = make([]int32, g.count, g.count+cacheLine)
	}
	err = g.scan(f, func(_ *work.Worker, part int, groups []int32, v column.Vector) {
		counts := cursors[part]
		nulls := v.Nulls
		for i, group := range groups {
			if nulls == nil || !nulls[i] {
				counts[group]++
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	starts = make([]int32, g.count+1)
	for group := range g.count {
		at := starts[group]
		for _, part := range cursors {
			part[group], at = at, at+part[group]
		}
		starts[group+1] = at
	}
	values = pages.Dirty[int64](int(starts[g.count]))
	return values, starts, g.scan(f, func(w *work.Worker, part int, groups []int32, v column.Vector) {
		next := cursors[part]
		nulls := v.Nulls
		values := values
		for i, x := range keys.Ordinals(w.Scratch, &v)[:len(groups)] {
			if group := groups[i]; nulls == nil || !nulls[i] {
				values[next[group]] = x
				next[group]++
			}
		}
	})
}

// eachGroup calls visit with the ordinals of each group that has any, in
// parallel. They are in no order, and visit may move them about.
func (g *grouping) eachGroup(f column.Field, visit func(group int, values []int64)) error {
	values, starts, err := g.scatter(f)
	if err != nil {
		return err
	}
	// A task takes the groups that start in its chunk, so tasks are even in rows.
	return g.Tasks(g.ChunkCount(len(values)), func(_ *work.Worker, task int) error {
		lo, hi := g.Bounds(task, len(values))
		for group := sort.Search(g.count, func(i int) bool { return int(starts[i]) >= lo }); int(starts[group]) < hi; group++ {
			if own := values[starts[group]:starts[group+1]]; len(own) > 0 {
				visit(group, own)
			}
		}
		return nil
	})
}
