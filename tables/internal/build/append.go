package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/source/file"
	restart "github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

var errNotAppending = errors.New("this table's rows can change or leave, and what has been appended cannot. " +
	"It takes a static or append-only table, or filters and formulas over a KeepLast or Blink source; Write saves a snapshot of any table")

// AppendTo sends in's rows to a destination, and then each row that arrives.
func (o *Op) AppendTo(in *graph.Node, path string, options codec.Options) (*Listener, error) {
	if t := in.Table(); t.Shape == graph.General && t.Passing == nil {
		return nil, errNotAppending
	}
	if blinksOutOfOrder(in.Table()) {
		return nil, errReordered
	}
	sources := liveSources(in)
	if followsTopic(sources, path) {
		return nil, errors.New("the table follows these messages, which would grow without end")
	}
	e := o.engine
	l := &Listener{engine: e}
	return l, o.withFiles(func(env file.Env) error {
		a, err := e.openAppender(env, path, in, options, sources)
		if err != nil {
			return err
		}
		err = in.Read(env.IO.Ctx, func(ctx context.Context, t *graph.Table) (err error) {
			if t.Shape == graph.Static {
				return a.appendStatic(ctx, e.Graph, e.Graph.Run(ctx, o.log), t)
			}
			if err := a.checkStart(in); err != nil {
				return err
			}
			l.end = func() { e.endAppender(context.Background(), a) }
			stop := l.end
			if a.queued { // waiting for a broker must be open to interruption, and hold up no cycle
				l.end = func() {
					_ = e.Wait(func(ctx context.Context) error { e.endAppender(ctx, a); return nil })
				}
				stop = func() { go e.endAppender(context.Background(), a) }
			}
			// The node poses as a source that has ended, so as to hear when it stops.
			a.node, err = o.addIn(ctx, graph.Spec{
				Op: a, Inputs: []*graph.Table{t}, Shape: graph.AppendOnly, Sink: true, Holds: graph.HoldsNothing,
				Source: &graph.Source{Stop: stop, Awaited: a.awaited()},
			})
			if err == nil {
				e.appenders.Store(a, nil)
				if t.Passing != nil {
					t.Passing.Consume()
				}
				err = a.start()
			}
			return err
		})
		if err != nil && a.saved != nil && !a.started {
			a.saved.Abandon()
		}
		l.node = a.node
		if l.node == nil {
			closeErr := a.close(env.IO.Ctx)
			if a.queued && err != nil && closeErr != nil {
				return fmt.Errorf("%w; %w", err, closeErr)
			}
			return cmp.Or(err, closeErr)
		}
		return err
	})
}

func (e *Engine) openAppender(env file.Env, path string, in *graph.Node, options codec.Options, sources []work.Source) (a *appender, err error) {
	a = &appender{sources: sources, queued: sink.IsQueued(path), done: make(chan struct{})}
	a.patient, a.giveUp = context.WithCancel(context.Background())
	a.run = e.State
	a.saved, err = e.prepareSink(env.IO.Ctx, in, path, options)
	if err != nil {
		return nil, err
	}
	fields := in.Table().Shown()
	var held *restart.File
	if a.saved != nil {
		fields = firstColumns(fields, a.saved)
		held = a.saved.File
	}
	if a.queued {
		a.to, err = sink.OpenQueue(e.sinkEnv(env), e.Brokers, path, options)
	} else {
		followed := func(target fs.FileInfo) bool { return e.followsFile(sources, target) }
		a.to, err = sink.Open(e.sinkEnv(env), path, fields, options, followed, held)
	}
	switch {
	case err != nil && a.saved != nil:
		a.saved.Abandon()
	case err == nil && a.saved == nil:
		e.warnOfRepeats(a, path)
	}
	return a, err
}

// endAppender tells of a failure, unless Flush is about to. Rows that a broker
// never got fail the Flush at exit in any case.
func (e *Engine) endAppender(ctx context.Context, a *appender) {
	err := a.close(ctx)
	if err != nil && !a.told.Swap(true) {
		e.Notice("AppendTo: " + err.Error())
	}
	if err == nil || !a.queued {
		e.appenders.Delete(a)
	}
}

// An appender writes within its step, so the rows are out before any listener
// runs, and before anything can stop the node. With a state folder, a file gets
// them from the checkpoint that follows the cycle.
type appender struct {
	to      sink.Destination
	sources []work.Source // that were live at the start
	node    *graph.Node
	queued  bool // the destination holds rows until a broker or a webhook has them

	// These are for a state folder. The first two are nil without one.
	run     *restart.Run
	saved   *restart.Sink
	wake    func()
	started bool

	closed  atomic.Bool
	patient context.Context // lasts while closing may wait
	giveUp  context.CancelFunc
	done    chan struct{} // closed once err is set
	err     error
	told    atomic.Bool // err has been reported, or is about to be
	refused atomic.Bool // err is the node's failure
}

// Step implements graph.Operator.
func (a *appender) Step(s *graph.Step) error {
	if s.First {
		s.End()
	}
	a.watchState(s)
	if err := a.watchRefusal(s); err != nil {
		return a.failure(s, err)
	}
	slots := arrivals(s.Change(0))
	if slots.N == 0 || a.closed.Load() {
		return nil
	}
	err := a.append(s.Run, s.In(0).Shown(), slots)
	if a.closed.Load() {
		return nil // closing cut it short
	}
	return a.failure(s, err)
}

// failure gives a step's error. After a refusal, that is the one from closing, which also
// counts the rows that were not delivered, so that one message says all.
func (a *appender) failure(s *graph.Step, err error) error {
	queue, queued := a.to.(sink.Queue)
	if err == nil || s.First || !queued || queue.Refusal() == nil {
		return err
	}
	a.told.Store(true)
	a.refused.Store(true)
	return cmp.Or(a.close(s.Ctx), err)
}

// watchRefusal fails the node when its rows are refused, even if no other row comes.
func (a *appender) watchRefusal(s *graph.Step) error {
	queue, queued := a.to.(sink.Queue)
	if !queued || a.closed.Load() {
		return nil
	}
	if s.First {
		queue.OnRefusal(s.Waker())
	}
	return queue.Refusal()
}

// arrivals leaves out the rows that were only modified, as a join may do to passing ones.
func arrivals(change graph.Change) column.Rows {
	added := change.Added
	removed := change.Removed
	if added.Len() == 0 || removed.Len() == 0 || removed.Keys[removed.Len()-1] < added.Keys[0] {
		return added.Slots
	}
	var slots []int32
	for i, key := range added.Keys {
		if _, known := slices.BinarySearch(removed.Keys, key); !known {
			slots = append(slots, int32(added.Slots.At(i)))
		}
	}
	return column.List(slots)
}

// close gives up on queued rows once the context of any caller ends.
func (a *appender) close(ctx context.Context) error {
	defer context.AfterFunc(ctx, a.giveUp)()
	if !a.closed.Swap(true) {
		a.err = a.to.Close(a.patient)
		close(a.done)
	}
	<-a.done
	return a.err
}

// openAppenders also gives the nodes of those that are still running.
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
	for _, notice := range append(e.leftovers.Take(ctx), e.untold.Take()...) {
		e.Notice(notice)
	}
	return err
}

func (e *Engine) endAppenders(ctx context.Context) (err error) {
	open, running := e.openAppenders()
	for _, a := range open {
		a.told.Store(a.queued)
	}
	if len(running) > 0 {
		err = e.Graph.Drain(ctx)
		if err == nil {
			err = e.Graph.Stop(ctx, running...)
		}
		if errors.Is(err, context.Canceled) {
			err = errors.New("AppendTo: the last rows may be missing: a listener or a reader kept the last cycle waiting")
		} else if err != nil {
			err = fmt.Errorf("AppendTo: the last rows may be missing: %w", err)
		}
	}
	stopped := err == nil
	for _, a := range open {
		closeErr := a.close(ctx)
		switch {
		case a.refused.Load() && a.node.Status().Err != nil:
			running = append(running, a.node) // for its failure, which has been announced
		case closeErr != nil && (a.queued || !a.told.Swap(true)):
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

// CloseOutputs flushes, and abandons any Write that is under way.
func (e *Engine) CloseOutputs() {
	if err := e.Flush(e.inner()); err != nil && !e.Announced(err) {
		e.Notice(err.Error())
	}
	e.Outputs.Close()
}

// Announced reports whether err is a live table's failure, just as Notice was given it or as Wait returned it.
func (e *Engine) Announced(err error) bool {
	return errors.Is(e.Graph.Failure(), err) || errors.As(err, new(awaitedFailure))
}

// An awaitedFailure is a live table's failure that has ended a Wait.
type awaitedFailure struct{ error }

func (f awaitedFailure) Unwrap() error { return f.error }

// WaitForSources is the public Wait.
func (e *Engine) WaitForSources() error {
	err := e.Idle(e.Graph.Wait)
	if err != nil && e.Announced(err) {
		return awaitedFailure{err}
	}
	return err
}
