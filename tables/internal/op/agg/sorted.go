package agg

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// mostlyUnique reports whether chunks from all over a static input show hardly
// a key twice. Sorting the rows then costs less than a table of their groups.
func (q *query) mostlyUnique(s *graph.Step) (unique bool, err error) {
	const samples = 16
	n := s.In(0).Len()
	// A float key would show as it is in the input, where -0 may stand for 0.
	isFloat := func(f column.Field) bool { return f.Type == column.Float }
	hasSortableKeys := len(q.by) > 0 && !slices.ContainsFunc(q.by, isFloat)
	if !tuning.Fast || !hasSortableKeys || s.ChunkCount(n) < samples {
		return false, nil
	}
	t := (&query{by: q.by}).newTally(false)
	err = s.Tasks(1, func(w *work.Worker, _ int) error {
		unique = true
		seen := 0
		for i := 0; i < samples && unique; i++ {
			w.Reset()
			rows := column.Range(s.Bounds(s.ChunkCount(n)*i/samples, n))
			_, err := t.apply(w.Scratch, s.In(0), graph.Batch{Slots: rows}, nil)
			seen += rows.N
			// A failure is left for the pass that takes the rows in order.
			unique = err == nil && 32*t.grouper.Len() >= 31*seen
		}
		return nil
	})
	return unique, err
}

// bySorting gives the cells of the keys, which it shares with the input, and
// fills in the results.
func (q *query) bySorting(s *graph.Step, results []*column.Store) ([]column.Field, error) {
	n := s.In(0).Len()
	by := make([]order.Key, len(q.by))
	for k, f := range q.by {
		by[k].Field = f
	}
	sorted, err := order.Of(s.Run, by, column.Range(0, n))
	if err != nil {
		return nil, err
	}
	// A task takes the groups that begin in its chunk.
	firsts := make([]int, s.ChunkCount(n)+1)
	err = s.Tasks(len(firsts)-1, func(_ *work.Worker, c int) error {
		count := 0
		lo, hi := s.Bounds(c, n)
		for i := lo; i < hi; i++ {
			if sorted.Begins(i) {
				count++
			}
		}
		firsts[c+1] = count
		return nil
	})
	if err != nil {
		return nil, err
	}
	for c := range len(firsts) - 1 {
		firsts[c+1] += firsts[c]
	}
	groups := firsts[len(firsts)-1]
	s.Append(groups)
	heads := pages.Dirty[int32](groups)
	for _, store := range results {
		store.Reserve(len(heads))
	}
	states := make([][]merger, s.Workers)
	err = s.Tasks(len(firsts)-1, func(w *work.Worker, c int) error {
		for _, a := range q.aggregates[len(states[w.ID]):] {
			states[w.ID] = append(states[w.ID], a.growing())
		}
		r := &run{query: q, Step: s, sorted: sorted, states: states[w.ID], heads: heads[firsts[c]:firsts[c+1]]}
		if err := r.take(w, c*s.ChunkRows); err != nil {
			return err
		}
		return r.write(w.Scratch, results, firsts[c])
	})
	var index column.Index
	index.Write(column.Range(0, len(heads)), column.List(heads))
	return index.Gather(q.by), err
}

// A run is a few neighbouring groups of the sorted rows.
type run struct {
	*query
	*graph.Step
	sorted *order.Order
	states []merger
	heads  []int32 // the first row of each group
}

// take adds the rows of the groups that begin from a place on.
func (r *run) take(w *work.Worker, at int) error {
	if len(r.heads) == 0 {
		return r.Ctx.Err()
	}
	positions := r.sorted.Positions
	group := int32(-1)
	for !r.sorted.Begins(at) {
		at++
	}
	for more := true; more && r.Ctx.Err() == nil; {
		w.Reset()
		groups := w.Slots(min(r.ChunkRows+r.ChunkRows/8, len(positions)-at))[:0]
		from := at
		for ; len(groups) < cap(groups) && at < len(positions); at++ {
			if r.sorted.Begins(at) {
				more = int(group+1) < len(r.heads)
				if !more {
					break
				}
				group++
				r.heads[group] = positions[at]
			}
			groups = append(groups, group)
		}
		more = more && at < len(positions)
		w.Rows += len(groups)
		if err := r.add(w.Scratch, graph.Batch{Slots: column.List(positions[from:at])}, groups); err != nil {
			return err
		}
	}
	return r.Ctx.Err()
}

func (r *run) add(s *column.Scratch, rows graph.Batch, groups []int32) error {
	t := tally{}
	for i, st := range r.states {
		if err := t.read(s, r.In(0), r.aggregates[i].Args, rows.Slots); err != nil {
			return err
		}
		st.grow(len(r.heads))
		if len(groups) > 0 {
			st.add(&chunk{scratch: s, rows: rows, groups: groups, args: t.vectors})
		}
	}
	return nil
}

// write stores the results from a slot on, and empties the states.
func (r *run) write(s *column.Scratch, results []*column.Store, first int) error {
	if len(r.heads) == 0 {
		return nil
	}
	for i := range r.states {
		v, err := r.aggregates[i].results(s, r.states[i], column.Range(0, len(r.heads)))
		if err != nil {
			return err
		}
		if err := results[i].WriteWithin(s, column.Range(first, first+len(r.heads)), &v); err != nil {
			return err
		}
		if sums, ok := r.states[i].(*floatSums); ok {
			clear(sums.cells) // new cells would be for the collector to scan
		} else {
			r.states[i] = r.aggregates[i].growing()
		}
	}
	return nil
}
