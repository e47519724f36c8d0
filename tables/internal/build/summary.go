package build

import (
	"slices"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// summarise evaluates an operation by scanning its input. It gives nil if the operation cannot be done so.
func (o *Op) summarise(op plan.Operation, names Names, input *Table) (*graph.Table, error) {
	guess := plan.Node{Op: op, Inputs: plansOf([]*Table{input})}
	keep := input.state.Load().pipeline.demanding(keepFor(&guess, once))
	if err := input.settleTypes(keep); err != nil {
		return nil, err
	}
	s := input.state.Load()
	p := s.pipeline
	if p == nil {
		return nil, s.err
	}
	switch op := op.(type) {
	case plan.End:
		return o.scanEnd(op, s)
	case plan.Pick:
		if p.endsInSort() || op.Rows <= 0 || len(op.By) == 0 {
			return nil, nil
		}
		return o.scanPick(op, names, p)
	}
	if p.endsInSort() {
		return nil, nil
	}
	return o.scanGroups(op, names, p)
}

// partsFor gives one part for each worker, and at least one.
func partsFor(run *work.Run, segments []int) int { return max(min(run.Workers, len(segments)), 1) }

func (o *Op) scanGroups(op plan.Operation, names Names, p *pipeline) (*graph.Table, error) {
	checker := o.checker(op)
	l := checker.link
	blank, err := checker.aggregation(p.blank, op, names)
	if err != nil || !l.isUnobservable() {
		return nil, err
	}
	l.checked = true
	var stream *agg.Stream
	err = o.withScan(func(run *work.Run) (err error) {
		segments := p.segments()
		parts := partsFor(run, segments)
		stream, err = agg.NewStream(blank.in, blank.by, blank.calls, parts)
		if err != nil {
			return err
		}
		return o.engine.scan(withBorrowedLists(run), p, segments, parts, func(run *work.Run, part int, b batch) error {
			over := l.overBatch(o.engine, run)
			a, err := over.aggregation(b.Table, op, replayed)
			if err == nil {
				_, err = over.addSpec(stream.Add(part, a.in, a.by, a.calls))
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	l.judge()
	groups, err := o.add(stream.Result())
	if err != nil {
		return nil, err
	}
	return o.finish(groups, blank, names.Formulas)
}

func (o *Op) scanEnd(op plan.End, input *state) (*graph.Table, error) {
	const mostSorted = 1 << 17 // more are as quickly sorted all at once
	p := input.pipeline
	switch {
	case op.Rows <= 0 || input.node != nil:
		return nil, nil
	case p.endsInSort() && op.Rows <= mostSorted:
		end := &link{op: op, log: o.log, checked: true}
		return o.scanSelection(p.before, p.last, end)
	case p.endsInSort() || op.Last || p.checksEveryRow():
		return nil, nil
	}
	return o.scanHead(op, p)
}

// scanHead takes a segment for each worker at a time, until it has rows enough.
func (o *Op) scanHead(op plan.End, p *pipeline) (*graph.Table, error) {
	found := []*graph.Table{p.blank}
	err := o.withScan(func(run *work.Run) error {
		rows := 0
		done := run.Count(len(p.segments()))
		quiet := *run
		quiet.Nested = true
		for segments := range slices.Chunk(p.segments(), run.Workers) {
			batches := make([]*graph.Table, len(segments))
			err := o.engine.scan(&quiet, p, segments, len(segments), func(_ *work.Run, i int, b batch) error {
				batches[i] = b.Table
				done()
				return nil
			})
			if err != nil {
				return err
			}
			for _, t := range batches {
				if t.Len() > 0 {
					found = append(found, t)
					rows += t.Len()
				}
			}
			if rows >= op.Rows {
				break
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all, err := o.Merge(found)
	if err != nil {
		return nil, err
	}
	return o.Build(op, Names{}, all)
}

func (o *Op) scanPick(op plan.Pick, names Names, p *pipeline) (*graph.Table, error) {
	checker := o.checker(op)
	if _, err := checker.Build(op, names, p.blank); err != nil || !checker.link.isUnobservable() {
		return nil, err
	}
	checker.link.checked = true
	return o.scanSelection(p, checker.link)
}
