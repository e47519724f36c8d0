package build

import (
	"slices"

	"github.com/weir/weir/tables/internal/compute/numerals"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/join"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// A link is an operation that has been checked, and can be built over any batch.
//
// Checking is building over no rows, which notes each formula as it is compiled.
// Building again takes the same course, and is given those formulas in turn. So it
// looks up no name, and sees the values that variables had at the call.
type link struct {
	op  plan.Operation
	log *work.Log

	checked  bool // from then on, nothing below is written
	programs []*formula.Program
	watches  map[string]*numerals.Watch

	right  *graph.Table // nil unless it is a join
	hashed join.Shared
}

// checker gives the Op with which to check an operation, by building it over blank tables.
func (o *Op) checker(op plan.Operation) *Op {
	l := &link{op: op, log: o.log, watches: map[string]*numerals.Watch{}}
	run := work.Run{Ctx: o.engine.inner(), ChunkRows: o.engine.ChunkRows}
	return &Op{engine: o.engine, log: o.log, link: l, batch: run.Alone(nil)}
}

// overBatch gives the Op with which a worker of run builds the link again.
func (l *link) overBatch(e *Engine, run *work.Run) *Op {
	return &Op{engine: e, log: l.log, link: l, batch: run.Alone(l.log)}
}

// build makes the operation of in.
func (l *link) build(o *Op, in *graph.Table) (*graph.Table, error) {
	return o.Build(l.op, replayed, in, l.right)
}

// sharedRight gives nil unless the operation is a join whose right table many batches probe.
func (o *Op) sharedRight() *join.Shared {
	if o.link == nil || !o.link.checked {
		return nil
	}
	return &o.link.hashed
}

// watch gives the Watch that all of a link's batches share. A nil link gives a new one.
func (l *link) watch(subject string, create func() *numerals.Watch) *numerals.Watch {
	if l == nil {
		return create()
	}
	if !l.checked && l.watches[subject] == nil {
		l.watches[subject] = create()
	}
	return l.watches[subject]
}

// judge gives the notices that depend on all the batches.
func (l *link) judge() {
	for _, watch := range l.watches {
		watch.Judge()
	}
}

// isUnobservable reports whether nobody could tell when, where or how often its formulas run.
func (l *link) isUnobservable() bool {
	isSerial := func(f plan.Formula) bool { return f.Serial }
	isObservable := func(p *formula.Program) bool { return !p.RowByRow() }
	return !slices.ContainsFunc(plan.FormulasOf(l.op), isSerial) && !slices.ContainsFunc(l.programs, isObservable)
}
