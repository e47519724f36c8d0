package build

import (
	"errors"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/memory/paged"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/work"
)

// Read loads a small file, and opens a large one.
func (e *Engine) Read(path string, options codec.Options) (t *Table, err error) {
	op := plan.Read{Path: download.Mask(path)}
	err = e.observe(e.newOpFor(op), func(o *Op) (rows int, err error) {
		t, err = o.read(op, path, options)
		if err != nil {
			return 0, err
		}
		return t.Status().Size, nil
	})
	return t, Named("Read", err)
}

func (o *Op) read(op plan.Read, path string, options codec.Options) (*Table, error) {
	if broker.IsURL(path) {
		return nil, errors.New("a broker's messages have no end: use Follow, and Snapshot for a static table")
	}
	e := o.engine
	var result file.Result
	err := o.withFiles(func(env file.Env) (err error) {
		result, err = file.Read(env, path, options)
		if err == nil && result.Untyped != nil && e.Host.Interactive() { // where queries on any column will follow
			result, err = result.Untyped.Type(env, keepEverything(e))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	o.log.Source = newSource(work.ReadFile, op.Path)
	o.log.Rejects = reject.NewLedger(result.Rejects)
	switch {
	case result.Untyped != nil:
		guess := result.Untyped.Guess
		p := e.newPipeline(&root{log: o.log, isFile: true}, guess)
		return e.newTable(o.log, &state{plan: plan.New(op, nil, guess), pipeline: p, untyped: result.Untyped, loader: result.Untyped.Loader}), nil
	case result.Large != nil:
		return e.newTable(o.log, o.fileState(op, result.Large)), nil
	}
	t, err := o.static(result.Fields, result.Rows)
	if err != nil {
		return nil, err
	}
	return e.newTable(o.log, &state{plan: plan.New(op, nil, t.Fields), node: t.Node()}), nil
}

func (o *Op) fileState(op plan.Read, large *file.Large) *state {
	e := o.engine
	op.Layout = new(*large.Source.Layout()) // a copy, or else every later plan would hold the file open
	pages := paged.OfFile(e.Pages, paged.File{Source: large.Source, Pages: large.Pages, KeepAtOnce: e.Host.Interactive(), Log: o.log})
	if !o.log.Elapse(0) { // no worker was needed
		o.log.Record(work.Init, pages.Rows(), 0)
	}
	s := e.pagedState(plan.New(op, nil, op.Layout.Fields), &root{pages: pages, log: o.log, isFile: true, byRow: op.Layout.ByRow})
	s.loader = large.Loader
	return s
}

// A keepPolicy says which cells to keep from the pass that types a text.
type keepPolicy func(e *Engine) segment.Keep

func keepNothing(*Engine) segment.Keep { return segment.Keep{} }

func keepEverything(e *Engine) segment.Keep {
	return segment.Keep{Wants: func(string) bool { return true }, Bytes: e.Pages.Spare()}
}

// keepFor keeps the columns that evaluating n will read, so that a query mostly takes
// one pass. It keeps only so much, so that memory does not grow with the file.
func keepFor(n *plan.Node, u use) keepPolicy {
	const mostBytes = 64 << 20
	if u >= anyhow {
		return keepEverything
	}
	return func(e *Engine) segment.Keep {
		return segment.Keep{Wants: n.SourceNeeds(nil).Has, Bytes: min(e.Pages.Spare(), mostBytes)}
	}
}

// settleTypes makes the table's columns final: it types the text behind it, and checks
// again each call that was checked against the guess.
func (t *Table) settleTypes(keep keepPolicy) error {
	s := t.state.Load()
	if !s.pipeline.isGuess() {
		return s.err
	}
	if s.untyped != nil {
		return t.typeText(s, keep)
	}
	if err := s.deferred.input.settleTypes(keep); err != nil {
		return t.fail(err)
	}
	next, err := t.newOp().checkAgain(s.deferred)
	if err != nil {
		return t.fail(err)
	}
	t.replace(s, next)
	return nil
}

// checkAgain evaluates a call if it can no longer be deferred, as when a column has
// turned out to hold values that script code may change.
func (o *Op) checkAgain(call *deferredCall) (*state, error) {
	s, err := o.check(call)
	if err != nil || s != nil && s.pipeline.last.isUnobservable() {
		return s, err
	}
	inputs := []*Table{call.input}
	if call.right != nil {
		inputs = append(inputs, call.right)
	}
	t, err := o.apply(call.op, call.names, inputs)
	if err != nil {
		return nil, err
	}
	return &state{plan: plan.New(call.op, plansOf(inputs), t.Fields), node: t.Node()}, nil
}

func (t *Table) typeText(s *state, keep keepPolicy) error {
	err := t.engine.observe(t.newOp(), func(o *Op) (rows int, err error) {
		var result file.Result
		err = o.withFiles(func(env file.Env) (err error) {
			result, err = s.untyped.Type(env, keep(t.engine))
			return err
		})
		if err != nil {
			return 0, err
		}
		if t.replace(s, o.fileState(s.plan.Op.(plan.Read), result.Large)) {
			t.log.Rejects.Fill(result.Rejects)
		}
		return t.Status().Size, nil
	})
	if err != nil {
		return t.fail(err)
	}
	return nil
}
