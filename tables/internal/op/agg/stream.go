package agg

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Stream is New for a static table that is never there all at once. Its rows come
// in batches, to several parts at a time, and all of one part's are before the next's.
type Stream struct {
	spec  graph.Spec
	query *query
	parts []*tally
}

// NewStream takes its arguments as New does, over a table that has no rows.
func NewStream(blank *graph.Table, by []column.Field, calls []Call, parts int) (*Stream, error) {
	spec, q, err := describe(blank, by, calls)
	if err != nil {
		return nil, err
	}
	q.keepNoSlots()
	for i := range q.aggregates {
		if a := &q.aggregates[i]; a.streamed != nil {
			a.growing = a.streamed
		}
	}
	st := &Stream{spec: spec, query: q}
	for range parts {
		t := q.newTally(false)
		t.grouper.ExpectRuns()
		st.parts = append(st.parts, t)
	}
	return st, nil
}

// Add describes a node with no rows, whose step gives a part its next batch. The
// keys and calls are the stream's, over the batch.
func (st *Stream) Add(part int, batch *graph.Table, by []column.Field, calls []Call) (graph.Spec, error) {
	_, q, err := describe(batch, by, calls)
	step := func(s *graph.Step) error {
		t := st.parts[part]
		t.query = q
		defer func() { t.query = st.query }()
		return s.InOrder(batch.Len(), func(w *work.Worker, lo, hi int) error {
			_, err := t.take(w.Scratch, batch, batch.Slice(lo, hi))
			return err
		})
	}
	return graph.Spec{Inputs: []*graph.Table{batch}, Op: graph.StepFunc(step)}, err
}

// Result describes the table of groups, once every batch has been added.
func (st *Stream) Result() graph.Spec {
	op := planStatic(&st.spec, st.query)
	st.spec.Op = graph.StepFunc(func(s *graph.Step) error {
		return op.publish(s, st.parts, nil)
	})
	return st.spec
}
