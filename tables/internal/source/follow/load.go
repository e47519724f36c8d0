package follow

import (
	"context"
	"errors"
	"io"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// mostPasses bounds the readings of a first load. Two are enough unless a column changes its type twice.
const mostPasses = 5

// errStale ends a pass whose types were not those of all its rows.
var errStale = errors.New("the first load is to be read again")

// load reads what an input has now, as often as it takes to find the types.
func load(env Env, path string, o codec.Options, newInput func(*shared) (input, error)) (s *Source, err error) {
	var found *evidence
	typesComeFromAllRows := !o.Blink && o.KeepRows == 0 && !o.FromEnd
	if typesComeFromAllRows {
		found = newEvidence()
	}
	for pass := 1; ; pass++ {
		s = newSource(env, path, o, found)
		err = s.checkOptions() // first, so that a wrong option starts no command
		if err == nil {
			s.input, err = newInput(s.shared)
		}
		if err == nil {
			err = s.loadOnce()
		}
		if !errors.Is(err, errStale) {
			return s, err
		}
		found.beginPass(pass+1 == mostPasses)
	}
}

// loadOnce makes one pass over the first load. It stops the source if that fails or is stale.
func (s *Source) loadOnce() error {
	s.ctx, s.cancel = context.WithCancel(context.Background())
	ctx := s.env.IO.Ctx
	backlog, err := s.input.load(ctx)
	failed := err != nil && !errors.Is(err, io.EOF)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case !failed && s.out.evidence.isStale():
		err = errStale
	}
	if err != nil && !errors.Is(err, io.EOF) {
		s.Stop()
		return err
	}
	s.out.evidence.forget()
	s.backlog.Store(backlog)
	s.loadOver = !backlog
	if s.loadOver {
		s.out.queue.setCurrent(s.input.isCurrent())
		s.out.queue.endLoad()
	}
	s.endAt(err)
	return nil
}

// loadRest calls read until it finds no more, and stores the rows as they come.
func (s *shared) loadRest(ctx context.Context, read func(context.Context) (int, error)) error {
	for ctx.Err() == nil {
		size, err := read(ctx)
		if size == 0 || err != nil {
			return err
		}
		if s.keepsAll() && s.out.queue.isFull() {
			if err := s.storeQueued(); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// A preload is the first rows of a table that keeps all, in the columns that it will have.
type preload struct {
	columns *late.Columns // nil if there are no rows
	rows    int
}

// storeQueued moves the queued rows to the preload.
func (s *shared) storeQueued() error {
	p := &s.preload
	if p.columns == nil {
		p.columns = late.NewColumns(s.out.schema.columns(), false)
		p.columns.Segment(s.env.NewHolding())
	}
	batches, rows := s.out.queue.takeRows()
	if err := graph.CheckSize(p.rows + rows); err != nil {
		return err
	}
	notices, err := p.columns.Write(s.env.Compute, column.Range(p.rows, p.rows+rows), batches)
	p.rows += rows
	for _, notice := range notices {
		s.out.queue.notice(s.out.label + ": " + notice)
	}
	return err
}
