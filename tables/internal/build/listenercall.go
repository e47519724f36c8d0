package build

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host"
)

// overdueAfter is how long a listener's call may hold up the cycles before a
// notice names it. No call is cut short sooner, so a healthy one always finishes.
const overdueAfter = 3 * time.Second

var (
	errListenerInterrupted = errors.New("the listener was interrupted")
	errListenerClosed      = errors.New("the listener was closed")
)

// listenerCalls is what an engine knows of the calls that follow its cycles, which run one at a time.
type listenerCalls struct {
	current atomic.Pointer[listenerCall]
	limited atomic.Bool // every call is cut short once it is overdue
}

type listenerCall struct {
	listener *Listener
	overdue  context.Context // ends when the call is overdue
	cancel   func(cause error)
}

// cutShort stops the call as soon as it is overdue.
func (c *listenerCall) cutShort(cause error) {
	context.AfterFunc(c.overdue, func() { c.cancel(cause) })
}

// InterruptListener fails the listener whose call is under way, if that call becomes overdue.
func (e *Engine) InterruptListener() {
	if call := e.listenerCalls.current.Load(); call != nil {
		call.cutShort(errListenerInterrupted)
	}
}

// LimitListeners is InterruptListener for the present call and all later ones.
func (e *Engine) LimitListeners() {
	e.listenerCalls.limited.Store(true)
	e.InterruptListener()
}

// otherListenerCall gives the call under way, unless ctx is its own: a listener may
// close itself and then finish its work.
func (e *Engine) otherListenerCall(ctx context.Context) *listenerCall {
	call := e.listenerCalls.current.Load()
	if call == nil || host.ListenerCallIn(ctx).Overdue == call.overdue.Done() {
		return nil
	}
	return call
}

// callFirst runs f, the call of l for the rows that its table already has. That is part of the caller's statement.
func (l *Listener) callFirst(ctx context.Context, holdsCycles bool, f func()) error {
	return l.engine.callOut(ctx, "a listener", true, true, func() {
		if holdsCycles {
			defer time.AfterFunc(overdueAfter, l.announceOverdue).Stop()
		}
		f()
	})
}

// callAfterCycle runs f, a later call of l, so that it can be cut short.
func (l *Listener) callAfterCycle(cycle context.Context, f func()) error {
	// A call that returns cancels nothing, since what it started may go on.
	ctx, stopCall := context.WithCancelCause(context.WithoutCancel(cycle))
	life, stopWork := context.WithCancelCause(context.Background())
	overdue, markOverdue := context.WithCancelCause(context.Background())
	becomeOverdue := func() {
		l.announceOverdue()
		markOverdue(nil)
	}
	call := &listenerCall{listener: l, overdue: overdue, cancel: func(cause error) {
		stopCall(cause)
		stopWork(cause)
	}}
	defer context.AfterFunc(cycle, func() { call.cancel(context.Canceled) })()

	calls := &l.engine.listenerCalls
	calls.current.Store(call)
	defer calls.current.Store(nil)
	if l.closed.Load() { // checked only now, so that Close either sees the call or prevents it
		return nil
	}
	if calls.limited.Load() {
		call.cutShort(errListenerInterrupted)
	}

	ctx = host.WithListenerCall(ctx, host.ListenerCall{Overdue: overdue.Done(), Life: life})
	err := l.engine.callOut(ctx, "a listener", true, true, func() {
		// The time starts once the call has its turn.
		defer time.AfterFunc(overdueAfter, becomeOverdue).Stop()
		f()
	})
	if err != nil && errors.Is(context.Cause(ctx), errListenerClosed) {
		l.engine.Notice(fmt.Sprintf("OnUpdate: %s was closed in the middle of a call", l.name()))
		return nil
	}
	return err
}

func (l *Listener) announceOverdue() {
	notice := fmt.Sprintf("OnUpdate: %s has run for %v, and every live table is waiting for it", l.name(), overdueAfter)
	if l.place != "" { // only a script's code can be stopped
		notice += "; Ctrl-C or its Close ends it"
	}
	l.engine.Notice(notice)
}

func (l *Listener) name() string {
	name := fmt.Sprintf("the listener on %s(%.80s)", l.table.Name, l.table.Arguments)
	if l.place != "" {
		name += " from " + l.place
	}
	return name
}
