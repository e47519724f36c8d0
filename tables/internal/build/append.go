package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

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
		err = in.Read(env.IO.Ctx, func(ctx context.Context, t *graph.Table) error {
			if t.Shape == graph.Static {
				return a.appendStatic(ctx, e.Graph, e.Graph.Run(ctx, o.log), t)
			}
			return o.addAppender(ctx, a, l, t)
		})
		if err != nil && a.saved != nil && !a.started {
			a.saved.Abandon()
		}
		l.node = a.node
		if l.node != nil {
			return err
		}
		closeErr := a.close(env.IO.Ctx)
		if a.queued && err != nil && closeErr != nil {
			return fmt.Errorf("%w; %w", err, closeErr)
		}
		return cmp.Or(err, closeErr)
	})
}

// addAppender makes the node that appends a live table, and tells l how to end it. No cycle may be running.
func (o *Op) addAppender(ctx context.Context, a *appender, l *Listener, t *graph.Table) (err error) {
	e := o.engine
	if err := a.checkStart(t.Node()); err != nil {
		return err
	}
	end := func() { e.endAppender(context.Background(), a) }
	// The node poses as a source that has ended, so as to hear when it stops.
	source := &graph.Source{Stop: end, Awaited: a.awaited()}
	l.end = end
	if a.queued { // waiting for a broker must be open to interruption, and hold up no cycle
		source.Stop = func() { go end() }
		l.end = func() {
			_ = e.Wait(func(ctx context.Context) error {
				e.endAppender(ctx, a)
				return nil
			})
		}
	}
	a.node, err = o.addIn(ctx, graph.Spec{
		Op: a, Inputs: []*graph.Table{t}, Shape: graph.AppendOnly, Sink: true, Holds: graph.HoldsNothing, Source: source,
	})
	if err != nil {
		return err
	}
	e.appenders.Store(a, nil)
	if t.Passing != nil {
		t.Passing.Consume()
	}
	return a.start()
}

func (e *Engine) openAppender(env file.Env, path string, in *graph.Node, options codec.Options, sources []work.Source) (a *appender, err error) {
	a = &appender{sources: sources, queued: sink.IsQueued(path), run: e.State, done: make(chan struct{})}
	a.closeCtx, a.cancelClose = context.WithCancel(context.Background())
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
	if err != nil && a.claimReport() {
		e.Notice("AppendTo: " + err.Error())
	}
	if err == nil || !a.queued {
		e.appenders.Delete(a)
	}
}
