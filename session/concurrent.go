package session

import (
	"context"
	"io"

	"github.com/weir/weir/tables/host"
)

// concurrently runs f on the concurrent executor. It waits even after an
// interrupt, which f notices itself, so that nothing is printed later.
func (s *Session) concurrently(f func() error) error { return s.concurrent.Execute(f).Wait() }

// concurrentReads is a table whose cells are read on the concurrent executor.
type concurrentReads struct {
	host.Table
	s *Session
}

func (t concurrentReads) Page(ctx context.Context, pick func(size int) []host.Span) (page *host.Page, err error) {
	err = t.s.concurrently(func() (err error) {
		page, err = t.Table.Page(ctx, pick)
		return err
	})
	return page, err
}

func (t concurrentReads) Encode(ctx context.Context, w io.Writer, format string, n int) error {
	return t.s.concurrently(func() error { return t.Table.Encode(ctx, w, format, n) })
}

// concurrentPoints is a chart whose points are read on the concurrent executor.
type concurrentPoints struct {
	host.Chart
	s *Session
}

func (c concurrentPoints) Points(ctx context.Context, maxBars int) (points *host.Points, err error) {
	err = c.s.concurrently(func() (err error) {
		points, err = c.Chart.Points(ctx, maxBars)
		return err
	})
	return points, err
}

// readConcurrently gives t with its cells read on the concurrent executor. An Explorer stays one.
func (s *Session) readConcurrently(t host.Table) host.Table {
	if x, ok := t.(host.Explorer); ok {
		return s.exploreConcurrently(x)
	}
	return concurrentReads{t, s}
}

func (s *Session) exploreConcurrently(x host.Explorer) host.Explorer {
	return concurrentExplorer{concurrentReads{x, s}, x}
}

// concurrentExplorer is concurrentReads for an Explorer. A pass over all rows is the
// work of the compute pool, so it takes none of the executor's few workers to wait for it.
type concurrentExplorer struct {
	concurrentReads
	x host.Explorer
}

func (t concurrentExplorer) Frame(ctx context.Context, anchor host.Row, pick func(size, anchor int) host.Span) (frame *host.Frame, err error) {
	err = t.s.concurrently(func() (err error) {
		frame, err = t.x.Frame(ctx, anchor, pick)
		return err
	})
	return frame, err
}

// Hold takes a worker first. Otherwise f might wait for one while all of them wait for the next cycle.
func (t concurrentExplorer) Hold(ctx context.Context, f func(context.Context) error) error {
	return t.s.concurrently(func() error { return t.x.Hold(ctx, f) })
}

func (t concurrentExplorer) Apply(ctx context.Context, steps []host.Step, report host.Report) (host.Explorer, error) {
	next, err := t.x.Apply(ctx, steps, report)
	if err != nil {
		return nil, err
	}
	return t.s.exploreConcurrently(next), nil
}

func (t concurrentExplorer) Drop() { t.x.Drop() }

func (t concurrentExplorer) Steps(q host.Question, column string) ([]host.Step, error) {
	return t.x.Steps(q, column)
}

func (t concurrentExplorer) Find(ctx context.Context, s host.Search, report host.Report) (*host.Found, error) {
	return t.x.Find(ctx, s, report)
}

func (t concurrentExplorer) Locate(ctx context.Context, row host.Row) (*host.Found, error) {
	return t.x.Locate(ctx, row)
}

func (t concurrentExplorer) Activity(ctx context.Context, spans int) (*host.Activity, error) {
	return t.x.Activity(ctx, spans)
}
