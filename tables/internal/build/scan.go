package build

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/work"
)

// A batch is what a pipeline makes of one segment.
type batch struct {
	*graph.Table
	segment int
	// bytes is about what it holds, besides the root's pages.
	bytes int64
}

// withScan runs f off the script's turn, and counts its time as the operation's.
func (o *Op) withScan(f func(run *work.Run) error) error {
	return o.engine.Wait(func(ctx context.Context) error {
		start := time.Now()
		defer func() { o.log.Elapse(time.Since(start)) }()
		return f(o.engine.Graph.Run(ctx, o.log))
	})
}

// scan gives visit the batch of each segment. The segments are cut into so many parts.
// Workers take parts side by side, and the batches of one part in order, each through
// every link before the next. So a worker holds one batch at a time, mostly in its cache.
func (e *Engine) scan(run *work.Run, p *pipeline, segments []int, parts int, visit func(run *work.Run, part int, b batch) error) error {
	done := run.Count(len(segments))
	unrecorded := *run // each link records its own work
	unrecorded.Log = nil
	err := unrecorded.Tasks(parts, func(_ *work.Worker, part int) error {
		from := len(segments) * part / parts
		to := len(segments) * (part + 1) / parts
		visitPart := func(run *work.Run, b batch) error { return visit(run, part, b) }
		for _, segment := range segments[from:to] {
			if err := e.visitSegment(run, p, segment, visitPart); err != nil {
				return err
			}
			done()
		}
		return nil
	})
	if failure, ok := errors.AsType[*batchFailure](err); ok {
		return e.locate(run, failure)
	}
	if err == nil {
		for _, step := range p.steps() {
			step.last.judge()
		}
	}
	return err
}

// withBorrowedLists gives the Run for a scan whose visits keep nothing of a batch but copies.
func withBorrowedLists(run *work.Run) *work.Run {
	marked := *run
	marked.Lists = new(work.Lists) // only a mark: each batch has its own
	return &marked
}

func (e *Engine) visitSegment(run *work.Run, p *pipeline, segment int, visit func(*work.Run, batch) error) error {
	if err := errors.Join(run.Ctx.Err(), run.Poll()); err != nil {
		return err
	}
	pass := p.root.pages.Visit(segment)
	defer pass.End()
	if run.Lists != nil {
		run = withBorrowedLists(run)
		defer run.Lists.GiveBack()
	}
	b, err := e.batch(run, p, segment, pass)
	if err != nil {
		return err
	}
	if err := visit(run, b); err != nil {
		return &batchFailure{input: p, segment: segment, err: err}
	}
	return nil
}

// batch builds every link over one segment, on the calling goroutine.
func (e *Engine) batch(run *work.Run, p *pipeline, segment int, pass *paged.Visit) (batch, error) {
	const cellBytes = 8
	b := batch{Table: e.Graph.Batch(p.root.log, pass.Fields(), pass.Rows()), segment: segment}
	for _, step := range p.steps() {
		l := step.last
		t, err := l.build(l.overBatch(e, run), b.Table)
		if err != nil {
			return batch{}, &batchFailure{input: step.before, link: l, segment: segment, err: Named(l.log.Name, err)}
		}
		b.Table = t
		b.bytes += int64(t.Len()) * cellBytes * int64(max(len(l.programs), 1))
	}
	return b, nil
}

// A batchFailure is the error of an operation on what a pipeline made of a segment.
type batchFailure struct {
	input   *pipeline
	link    *link // the operation, or nil if that is the scan's own visit
	segment int
	err     error
}

func (f *batchFailure) Error() string { return f.err.Error() }
func (f *batchFailure) Unwrap() error { return f.err }

// locate makes a failure's row count from the start of the operation's input, and not
// of its batch. That takes another scan, which only a failure pays for. If a later filter
// pruned a segment in which the operation fails sooner, it gives that failure, as loading would.
func (e *Engine) locate(run *work.Run, f *batchFailure) error {
	cell, ok := errors.AsType[*column.CellError](f.err)
	if !ok {
		return f.err
	}
	segments := f.input.segments()
	earlier, _ := slices.BinarySearch(segments, f.segment)
	var rows atomic.Int64
	err := e.scan(run, f.input, segments[:earlier], earlier, func(run *work.Run, _ int, b batch) error {
		rows.Add(int64(b.Len()))
		if f.link == nil {
			return nil
		}
		_, err := f.link.build(f.link.overBatch(e, run), b.Table)
		return Named(f.link.log.Name, err)
	})
	if err != nil {
		return err
	}
	cell.Row += int(rows.Load())
	return f.err
}
