package build

import (
	"context"
	"sync/atomic"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// An Op is one call of a table operation, which may make several nodes.
type Op struct {
	engine *Engine
	log    *work.Log

	// link is set if the operation is part of a scan. See link.
	link *link
	// batch is set if its nodes are to be evaluated at once, on this goroutine.
	batch    *work.Run
	programs int // those of link that it has used

	overLargeFile bool // as in plan.Node, for any of its inputs
	// moreSummaries is set while a Blink input must keep its rows for a node that is yet to be added.
	moreSummaries bool

	order   textOrder
	toWrite atomic.Int64                  // rows, for reports
	loaded  atomic.Pointer[host.Progress] // of the first load of a Follow
}

// NewOp begins an operation.
func (e *Engine) NewOp(name string) *Op {
	return &Op{engine: e, log: e.Graph.NewLog(name, "")}
}

// describe notes the operation's arguments, for reports.
func (o *Op) describe(arguments ...string) {
	o.log.Arguments = plan.Quote(arguments...)
}

// add makes a node and evaluates it.
func (o *Op) add(spec graph.Spec) (t *graph.Table, err error) {
	if o.batch != nil {
		spec.Op = o.order.around(spec.Op, false)
		return o.engine.Graph.Evaluate(o.batch, o.log, spec)
	}
	err = o.engine.Wait(func(ctx context.Context) error {
		n, err := o.addIn(ctx, spec)
		if err == nil {
			t = n.Table()
		}
		return err
	})
	return t, err
}

// addIn is add for a caller that is already inside Engine.Wait.
func (o *Op) addIn(ctx context.Context, spec graph.Spec) (*graph.Node, error) {
	if err := checkBlink(spec); err != nil {
		return nil, err
	}
	spec.Op = o.order.around(spec.Op, true)
	n, err := o.engine.Graph.Add(ctx, o.log, spec)
	if err == nil && spec.Shape != graph.Static {
		collect(ctx, n)
	}
	return n, err
}

// caller gives the function by which the operation runs user code for what, in c.
func (o *Op) caller(what string, c Context) func(ctx context.Context, script, exclusive bool, f func()) error {
	return func(ctx context.Context, script, exclusive bool, f func()) error {
		return o.engine.callOut(context.WithValue(c.into(ctx), makerKey{}, o.log), what, script, exclusive, f)
	}
}

// static makes a table of columns that already hold their cells.
func (o *Op) static(fields []column.Field, rows int) (*graph.Table, error) {
	return o.add(graph.Spec{Fields: fields, Op: graph.StepFunc(func(s *graph.Step) error {
		s.Append(rows)
		return nil
	})})
}

func (o *Op) addSpec(spec graph.Spec, err error) (*graph.Table, error) {
	if err != nil {
		return nil, err
	}
	return o.add(spec)
}

func isLive(t *graph.Table) bool { return t.Shape != graph.Static }

// noticeOnce gives a notice unless the engine has given it before.
func (o *Op) noticeOnce(notice string) { o.engine.noticeOncePer(notice, notice) }
