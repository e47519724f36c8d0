package build

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	restart "github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// An appender is the operator of an AppendTo. It writes within its step, so the rows are out
// before any listener runs, and before anything can stop the node. With a state folder, a
// file gets them from the checkpoint that follows the cycle.
//
// Invariants:
//   - Any goroutine may call close, even during a step. The first closes the destination,
//     and the others wait for done.
//   - Whoever sets reported gives the user err, so that it is given once.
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

	closed      atomic.Bool
	closeCtx    context.Context // lasts while closing may wait
	cancelClose context.CancelFunc
	done        chan struct{} // closed once err is set
	err         error
	reported    atomic.Bool // err has been reported, or is about to be
	refused     atomic.Bool // err is the node's failure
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
	a.reported.Store(true)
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
	mayOverlap := added.Len() > 0 && removed.Len() > 0 && removed.Keys[removed.Len()-1] >= added.Keys[0]
	if !mayOverlap {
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
	defer context.AfterFunc(ctx, a.cancelClose)()
	wasClosed := a.closed.Swap(true)
	if !wasClosed {
		a.err = a.to.Close(a.closeCtx)
		close(a.done)
	}
	<-a.done
	return a.err
}

// append passes over the rows that an earlier run has written.
func (a *appender) append(run *work.Run, fields []column.Field, slots column.Rows) error {
	fresh := slots
	if a.saved != nil {
		fresh = slots.Slice(a.saved.Repeats(slots.N), slots.N)
	}
	if fresh.N > 0 {
		if err := a.to.Append(run, codec.Rows{Fields: column.Snapshot(fields, fresh), N: fresh.N}); err != nil {
			return err
		}
	}
	if a.saved != nil {
		a.saved.Took(slots.N)
	}
	return nil
}

// appendStatic gives the destination all of a static table.
func (a *appender) appendStatic(ctx context.Context, g *graph.Graph, run *work.Run, t *graph.Table) error {
	if a.saved == nil {
		return a.to.Append(run, codec.Rows{Fields: t.Shown(), N: t.Len()})
	}
	if err := a.checkStart(t.Node()); err != nil {
		return err
	}
	if err := a.append(run, t.Shown(), column.Range(0, t.Len())); err != nil {
		return err
	}
	_, release, err := g.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	a.started = true
	return a.saved.Start(func() bool { return false }, func() {})
}

// checkStart comes before the first rows, while no cycle runs.
func (a *appender) checkStart(in *graph.Node) error {
	if a.saved == nil {
		return nil
	}
	if err := checkNoneDropped(in); err != nil {
		return err
	}
	if outbox, queues := a.to.(restart.Outbox); queues {
		return a.saved.Use(outbox)
	}
	return nil
}

// start comes after the first rows, while no cycle runs.
func (a *appender) start() error {
	if a.saved == nil {
		return nil
	}
	a.started = true
	return a.saved.Start(func() bool { return a.node.Status().Live && !a.closed.Load() }, a.wake)
}

// awaited gives the node's graph.Source.Awaited.
func (a *appender) awaited() func() {
	if a.run == nil {
		return nil
	}
	return a.run.Seal
}

// watchState has a checkpoint follow the cycle, and fails the node if that cannot be written.
func (a *appender) watchState(s *graph.Step) {
	switch {
	case a.saved == nil:
	case s.First:
		a.wake = s.Waker()
	default:
		s.After(func(context.Context) error {
			a.run.AfterCycle()
			return a.run.Err()
		})
	}
}

// claimReport reports whether it falls to the caller to give the user the error from closing.
func (a *appender) claimReport() bool { return !a.reported.Swap(true) }
