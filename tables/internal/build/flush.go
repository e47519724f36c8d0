package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/graph"
)

// openAppenders gives every appender that has not been ended, and the nodes of those that are still running.
func (e *Engine) openAppenders() (open []*appender, running []*graph.Node) {
	for key := range e.appenders.Range {
		a := key.(*appender)
		open = append(open, a)
		if a.node.Status().Live {
			running = append(running, a.node)
		}
	}
	return open, running
}

// Flush ends every AppendTo, once it has the rows that are queued in any source.
// Then it tells of the lines and rows that have been left out without a notice.
func (e *Engine) Flush(ctx context.Context) error {
	err := e.endAppenders(ctx)
	for _, notice := range append(e.leftovers.Take(ctx), e.pendingNotices.Take()...) {
		e.Notice(notice)
	}
	return err
}

func (e *Engine) endAppenders(ctx context.Context) (err error) {
	open, running := e.openAppenders()
	for _, a := range open {
		a.reported.Store(a.queued)
	}
	if len(running) > 0 {
		err = e.drainAndStop(ctx, running)
	}
	stopped := err == nil
	for _, a := range open {
		closeErr := a.close(ctx)
		switch {
		case a.refused.Load() && a.node.Status().Err != nil:
			running = append(running, a.node) // for its failure, which has been announced
		case closeErr != nil && (a.queued || a.claimReport()):
			err = errors.Join(err, fmt.Errorf("AppendTo: %w", closeErr))
		}
		e.appenders.Delete(a)
	}
	if e.State != nil && stopped {
		err = errors.Join(err, Named("AppendTo", e.State.Finish()))
	}
	for _, n := range running {
		err = cmp.Or(err, n.Status().Err)
	}
	return err
}

// drainAndStop gives the nodes of appenders their last rows.
func (e *Engine) drainAndStop(ctx context.Context, running []*graph.Node) error {
	err := e.Graph.Drain(ctx)
	if err == nil {
		err = e.Graph.Stop(ctx, running...)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return errors.New("AppendTo: the last rows may be missing: a listener or a reader kept the last cycle waiting")
	}
	return fmt.Errorf("AppendTo: the last rows may be missing: %w", err)
}

// CloseOutputs flushes, and abandons any Write that is under way.
func (e *Engine) CloseOutputs() {
	if err := e.Flush(e.inner()); err != nil && !e.Announced(err) {
		e.Notice(err.Error())
	}
	e.Outputs.Close()
}

// Drain gives every AppendTo the rows that are queued in any source, and leaves it open.
func (e *Engine) Drain(ctx context.Context) error {
	if _, running := e.openAppenders(); len(running) == 0 {
		return nil
	}
	return e.Graph.Drain(ctx)
}
