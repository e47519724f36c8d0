package build

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/petermattis/goid"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/watermark"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/follow"
	restart "github.com/weir/weir/tables/internal/state"
)

// An Engine is what all of one engine's operations share.
type Engine struct {
	Graph               *graph.Graph
	Pages               *paged.Cache
	Host                host.Host
	Observer            host.Observer // may be nil
	Compute, Update, IO *exec.Pool
	Pools               []*exec.Pool // all that Pools lists
	Zone                *time.Location
	Notice              func(string)
	Stdin               io.Reader
	Stdout              io.Writer
	StdoutFormat        string
	Outputs             *sink.Outputs
	Formats             format.Set
	Brokers             broker.Set
	State               *restart.Run // nil if there is no state folder
	// LargeBytes and LargeTextBytes are as in file.Env.
	LargeBytes, LargeTextBytes int64
	ChunkRows                  int
	Cycle                      time.Duration
	// HoldsTables reports whether a Go type is one of the public table types.
	HoldsTables func(reflect.Type) bool

	deferredAny atomic.Bool // see TakeDeferred
	// noticed has as keys the topics of noticeOncePer.
	noticed sync.Map

	// contexts holds, by goroutine, the context of the user code that it is
	// running. A call from that code has no other way to say where it is.
	contexts sync.Map
	// unused holds, by goroutine, the *unusedTables of its innermost Settle.
	unused sync.Map
	// appenders has each *appender that is open as a key.
	appenders sync.Map
	// These hold what Flush has yet to tell of lines and rows that were left out.
	leftovers      follow.Leftovers
	pendingNotices watermark.PendingNotices

	listenerCalls listenerCalls
}

// Wait runs f, which waits or evaluates, with the caller's context and without
// its turn at running script code.
func (e *Engine) Wait(f func(ctx context.Context) error) error {
	ctx, resume := e.Host.Yield()
	defer resume()
	if inner, ok := e.contexts.Load(goid.Get()); ok {
		ctx = inner.(context.Context)
	}
	return f(ctx)
}

// Idle is Wait for an f that waits on cycles for any length of time.
func (e *Engine) Idle(f func(ctx context.Context) error) error {
	return e.Wait(func(ctx context.Context) (err error) {
		if e.Graph.MayWait(ctx) != nil { // a cycle may be waiting for the caller
			return f(ctx)
		}
		e.Host.Idle(func() { err = f(ctx) })
		return err
	})
}

// noticeOncePer spares a loop, or a Transform of many parts, from repeating a notice.
func (e *Engine) noticeOncePer(topic, text string) {
	_, again := e.noticed.LoadOrStore(topic, nil)
	if !again {
		e.Notice(text)
	}
}

// inner gives the context of the user code that the caller is running, if any.
func (e *Engine) inner() context.Context {
	if ctx, ok := e.contexts.Load(goid.Get()); ok {
		return ctx.(context.Context)
	}
	return context.Background()
}

// caller gives the context that Wait would.
func (e *Engine) caller() (ctx context.Context) {
	_ = e.Wait(func(c context.Context) error {
		ctx = c
		return nil
	})
	return ctx
}

// Stop ends the updates of nodes and their dependants. If a listener among them
// is in a call, that is cut short once it is overdue.
func (e *Engine) Stop(nodes ...*graph.Node) error {
	return e.Wait(func(ctx context.Context) error {
		call := e.otherListenerCall(ctx)
		concerned := call != nil && call.listener.needsAny(nodes)
		err := e.Graph.Stop(ctx, nodes...)
		if concerned && err == nil {
			call.cutShort(errListenerClosed)
		}
		return err
	})
}

// within runs user code so that its calls of the engine get ctx.
func (e *Engine) within(ctx context.Context, f func()) {
	id := goid.Get()
	outer, nested := e.contexts.Swap(id, ctx)
	if nested {
		defer e.contexts.Store(id, outer)
	} else {
		defer e.contexts.Delete(id)
	}
	f()
}

// callOut runs user code for what, such as "a formula". See host.Host.Call.
func (e *Engine) callOut(ctx context.Context, what string, script, exclusive bool, f func()) (err error) {
	ctx = e.Graph.Inside(ctx, what)
	e.within(ctx, func() {
		if script {
			err = e.Host.Call(ctx, exclusive, f)
		} else {
			f()
		}
	})
	return err
}

// Hold runs f, on the caller's goroutine and with its turn, while no cycle runs.
func (e *Engine) Hold(f func()) error {
	var held context.Context
	var release func()
	err := e.Wait(func(ctx context.Context) (err error) {
		if err := e.Graph.AwaitLoads(ctx); err != nil {
			return err
		}
		held, release, err = e.Graph.Hold(ctx)
		return err
	})
	if err != nil {
		return err
	}
	defer release()
	e.within(e.Graph.Inside(held, "Hold"), f)
	return nil
}

// Await waits until the status of n satisfies done, or n fails or stops.
func (e *Engine) Await(n *graph.Node, timeout time.Duration, done func(graph.Status) bool) error {
	var status graph.Status
	err := e.Idle(func(ctx context.Context) error {
		return e.Graph.Await(ctx, time.After(timeout), func() bool {
			status = n.Status()
			return done(status) || !status.Live
		})
	})
	switch {
	case errors.Is(err, graph.ErrTimeout):
		return fmt.Errorf("%w after %v, with %s", err, timeout, plural.Count(status.Size, "row"))
	case err != nil:
		return err
	case status.Err == nil && !done(status):
		return fmt.Errorf("the table is not live, and stays at %s", plural.Count(status.Size, "row"))
	}
	return status.Err
}
