package build

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/budget"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/work"
)

// A Table is a plan, and as much as has been made of it.
//
// Most are evaluated by the call that makes them. One over a large file is deferred
// if nobody can tell, so that a later call can scan it: see Apply. Two goroutines may
// evaluate the same table at once. Neither waits, and the first to finish is kept.
type Table struct {
	engine *Engine
	log    *work.Log
	state  atomic.Pointer[state]
	kept   atomic.Bool // Keep has been called
	name   *graph.Name // keeps the rows of a live table; nil unless it began with a node

	unusedIn atomic.Pointer[unusedTables] // nil once something has used it
}

// A state never changes.
type state struct {
	plan *plan.Node
	node *graph.Node // nil until the table is evaluated
	err  error       // why it never will be

	// pipeline is set if the table can be scanned.
	pipeline *pipeline
	// deferred is the call, for as long as it may have to be checked again or evaluated.
	deferred *deferredCall
	// sort is set for a Sort in memory that has not been evaluated.
	sort *deferredSort
	// untyped is set for a file whose columns are still a guess.
	untyped *file.Untyped
	// loader is set for a large file that can still be loaded whole.
	loader *file.Loader
}

type deferredCall struct {
	input *Table
	right *Table // nil unless it is a join
	op    plan.Operation
	names Names
}

func (e *Engine) newTable(log *work.Log, s *state) *Table {
	t := &Table{engine: e, log: log}
	t.state.Store(s)
	if s.node != nil {
		t.name = s.node.Name()
	}
	return t
}

// Wrap gives the table of a node that no planned operation made, from these inputs.
func (e *Engine) Wrap(n *graph.Node, inputs ...*Table) *Table {
	op := plan.Opaque{Made: plan.Call{Name: n.Log.Name, Arguments: n.Log.Arguments}}
	return e.newTable(n.Log, &state{plan: plan.New(op, plansOf(inputs), n.Table().Fields), node: n})
}

func plansOf(tables []*Table) []*plan.Node {
	var plans []*plan.Node
	for _, t := range tables {
		plans = append(plans, t.state.Load().plan)
	}
	return plans
}

// replace stores next unless another goroutine has moved the table on from old.
func (t *Table) replace(old, next *state) bool { return t.state.CompareAndSwap(old, next) }

// Status gives the table's as far as it is known without evaluating anything.
func (t *Table) Status() graph.Status {
	s := t.state.Load()
	if s.node == nil {
		return graph.Status{Err: s.err}
	}
	return s.node.Status()
}

// KnownFields gives the shown columns without waiting, so those of large text may be a guess.
func (t *Table) KnownFields() []column.Field {
	s := t.state.Load()
	if s.node != nil {
		return s.node.Table().Shown()
	}
	return column.Shown(s.plan.Fields)
}

// Plan gives the table's plan, with its final columns.
func (t *Table) Plan() (*plan.Node, error) {
	t.markUsed()
	if err := t.settleTypes(keepNothing); err != nil {
		return nil, err
	}
	return t.state.Load().plan, nil
}

// Blank gives a table with t's final columns and its lineage. It evaluates no formula,
// so the table may have none of t's rows.
func (t *Table) Blank() (*graph.Table, error) {
	if _, err := t.Plan(); err != nil {
		return nil, err
	}
	s := t.state.Load()
	switch {
	case s.err != nil:
		return nil, s.err
	case s.node != nil:
		return s.node.Table(), s.node.Status().Err
	case s.sort != nil:
		return s.sort.blank, nil
	}
	return s.pipeline.blank, nil
}

// Node evaluates the table, if that has not been done, for a reader that passes over it once.
func (t *Table) Node() (*graph.Node, error) { return t.evaluate(once) }

// Keep evaluates a table that a variable holds. It tries once, so that an interrupt
// ends the matter. A file's own table has nothing to evaluate.
func (t *Table) Keep() error {
	s := t.state.Load()
	isDeferred := s.deferred != nil || s.sort != nil
	if !isDeferred || t.kept.Swap(true) {
		return nil
	}
	_, err := t.evaluate(again)
	return err
}

// A use says how a table's rows will be read, and so how much of them is worth keeping.
type use uint8

const (
	once   use = iota // in order
	again             // in order, by several queries
	anyhow            // by an operator that may want any of it
	entire            // every cell
)

func (t *Table) evaluate(u use) (*graph.Node, error) {
	t.markUsed()
	if err := t.tryToLoad(u); err != nil {
		return nil, t.fail(err)
	}
	for {
		s := t.state.Load()
		if s.node != nil || s.err != nil {
			return s.node, s.err
		}
		if err := t.advance(s, u); err != nil {
			return nil, t.fail(err)
		}
	}
}

// advance takes one step from s towards a state that has a node.
func (t *Table) advance(s *state, u use) error {
	if s.pipeline.isGuess() {
		return t.settleTypes(s.pipeline.demanding(keepFor(s.plan, u)))
	}
	return t.engine.observe(t.newOp(), func(o *Op) (rows int, err error) {
		next, err := o.evaluateDeferred(s, u)
		if err != nil {
			return 0, err
		}
		t.replace(s, next)
		return next.node.Status().Size, nil
	})
}

func (t *Table) newOp() *Op { return &Op{engine: t.engine, log: t.log} }

// fail names an error, and makes it the table's unless another try could succeed.
func (t *Table) fail(err error) error {
	err = Named(t.log.Name, err)
	passing := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, budget.ErrExceeded)
	if s := t.state.Load(); !passing && s.node == nil {
		t.replace(s, &state{plan: s.plan, err: err})
	}
	return err
}

// A callError is the failure of one call. A call that was deferred may fail within a later one.
type callError struct {
	call string
	err  error
}

func (e *callError) Error() string { return e.call + ": " + e.err.Error() }
func (e *callError) Unwrap() error { return e.err }

// Named says which call an error came from, unless it is nil or already says so.
func Named(call string, err error) error {
	//nolint:errorlint // one that is wrapped has been explained since, as by a Transform
	if _, named := err.(*callError); named || err == nil {
		return err
	}
	return &callError{call: call, err: err}
}
