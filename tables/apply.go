package tables

import (
	"cmp"
	"errors"

	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// These are the ways in which a public call runs. Each passes on the error of a table that has failed.

// apply runs an operation on tables, or passes on the error of one of them.
func (e *Engine) apply(op plan.Operation, names build.Names, tables ...*Table) *Table {
	inputs := make([]*build.Table, len(tables))
	for i, t := range tables {
		if err := t.status().Err; err != nil {
			return e.fail(err)
		}
		inputs[i] = t.core()
	}
	return e.wrap(e.core().Apply(op, names, inputs...))
}

// apply runs an operation that has no formulas.
func (t *Table) apply(op plan.Operation) *Table {
	t.mustExist(op.Call().Name)
	return t.engine().apply(op, build.Names{}, t)
}

// refuse fails a call whose arguments make no operation, unless t has failed already.
func (t *Table) refuse(call string, err error) *Table {
	t.mustExist(call)
	return t.engine().fail(cmp.Or(t.status().Err, named(call, err)))
}

func (t *Table) mustExist(call string) {
	if t == nil {
		panic(named(call, handle.ErrNilTable))
	}
}

// derive is make for a call on t, or passes t's error on.
func (t *Table) derive(call string, run func(*build.Op, *graph.Table) (*graph.Table, error)) *Table {
	t.mustExist(call)
	n, err := t.node()
	if err != nil {
		return t.engine().fail(err)
	}
	return t.engine().make(call, func(op *build.Op) (*graph.Table, error) { return run(op, n.Table()) }, t.core())
}

// report is derive for a call that needs none of t's rows.
func (t *Table) report(call string, run func(*build.Op, *graph.Table) (*graph.Table, error)) *Table {
	t.mustExist(call)
	if t.core() == nil {
		return t.engine().fail(t.status().Err)
	}
	in, err := t.core().Blank()
	if err != nil {
		return t.engine().fail(err)
	}
	return t.engine().make(call, func(op *build.Op) (*graph.Table, error) { return run(op, in) }, t.core())
}

// applyWith runs an operation on t and right, or passes on the error of either.
func (t *Table) applyWith(op plan.Operation, right *Table) *Table {
	call := op.Call().Name
	t.mustExist(call)
	switch {
	case right == nil:
		return t.refuse(call, errors.New("the right table is nil"))
	case right.engine() != t.engine() && right.status().Err == nil:
		return t.refuse(call, errors.New("the tables belong to different engines"))
	}
	return t.engine().apply(op, build.Names{}, t, right)
}
