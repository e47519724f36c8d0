package build

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// Apply gives the table that an operation makes of its inputs.
//
// Over a large file, an operation that works row by row is only checked, unless someone
// could tell when it runs. One that sums up its input then scans the file through all
// those. Any other has its inputs evaluated, and is evaluated itself, as in memory.
func (e *Engine) Apply(op plan.Operation, names Names, inputs ...*Table) (*Table, error) {
	for _, in := range inputs {
		in.markUsed()
	}
	o := e.newOpFor(op)
	t, err := o.tryToDefer(op, names, inputs)
	if t != nil {
		return t, e.noteDeferred(t)
	}
	if err != nil {
		hintAtColumn(err, inputs)
		return nil, Named(o.log.Name, e.observe(o, func(*Op) (int, error) { return 0, err }))
	}
	err = e.observe(o, func(o *Op) (rows int, err error) {
		made, err := o.apply(op, names, inputs)
		if err != nil {
			hintAtColumn(err, inputs)
			return 0, err
		}
		t = e.newTable(o.log, &state{plan: plan.New(op, plansOf(inputs), made.Fields), node: made.Node()})
		return o.reportedRows(made), nil
	})
	return t, Named(o.log.Name, err)
}

func hintAtColumn(err error, inputs []*Table) {
	if len(inputs) > 0 {
		formula.HintAtColumn(err, column.Names(inputs[0].KnownFields()))
	}
}

func (e *Engine) newOpFor(op plan.Operation) *Op {
	call := op.Call()
	o := e.NewOp(call.Name)
	o.log.Arguments = call.Arguments
	project, _ := op.(plan.Project)
	o.log.Lazy = project.Lazy
	return o
}

// reportedRows spares the graph's lock when nobody is told.
func (o *Op) reportedRows(t *graph.Table) int {
	if o.engine.Observer == nil {
		return 0
	}
	return t.Node().Status().Size
}

func (o *Op) apply(op plan.Operation, names Names, inputs []*Table) (*graph.Table, error) {
	if op.Flow() == plan.Summary && inputs[0].state.Load().pipeline != nil {
		t, err := o.summarise(op, names, inputs[0])
		if t != nil || err != nil {
			return t, err
		}
	}
	tables := make([]*graph.Table, len(inputs))
	for i, in := range inputs {
		rows, err := in.rowsFor(op)
		if err != nil {
			return nil, err
		}
		tables[i] = rows
		o.overLargeFile = o.overLargeFile || in.state.Load().plan.OverLargeFile
	}
	if lasting, ok := op.(plan.Lasting); ok && isLive(tables[0]) {
		o.warnIfNoneLasts(inputs[0].state.Load().plan, lasting.Span)
	}
	o.beginStep(op, tables)
	made, err := o.Build(op, names, tables...)
	if err != nil {
		return nil, err
	}
	o.endStep(made)
	if !isLive(made) && slices.ContainsFunc(tables, isLive) {
		for _, in := range tables {
			o.engine.NoticeMissingPast(in.Node())
		}
	}
	return made, nil
}

// rowsFor evaluates as much of t as op needs.
func (t *Table) rowsFor(op plan.Operation) (*graph.Table, error) {
	if end, ok := op.(plan.End); ok {
		rows, err := t.sortedEnd(end)
		if rows != nil || err != nil {
			return rows, err
		}
	}
	n, err := t.evaluate(useBy(op))
	if err != nil {
		return nil, err
	}
	return n.Table(), nil
}

func useBy(op plan.Operation) use {
	switch op.(type) {
	case plan.End, plan.Slice:
		return once
	case plan.Snapshot:
		return entire
	}
	return anyhow
}

// Build checks an operation, makes its nodes and evaluates them.
func (o *Op) Build(op plan.Operation, names Names, inputs ...*graph.Table) (*graph.Table, error) {
	if _, merges := op.(plan.Merge); merges { // which alone may have no input
		return o.Merge(inputs)
	}
	in := inputs[0]
	args := func(formulas []plan.Formula) Args { return Args{Formulas: formulas, Names: names.Formulas} }
	switch op := op.(type) {
	case plan.Project:
		return o.Project(in, args(op.Formulas), op.KeepInput)
	case plan.Drop:
		return o.Drop(in, op.Names)
	case plan.Rename:
		return o.Rename(in, op.Renames)
	case plan.Ungroup:
		return o.Ungroup(in, op.Names)
	case plan.Unpivot:
		return o.Unpivot(in, op.Names)
	case plan.Rollup:
		return o.Rollup(in, op, names)
	case plan.Flatten:
		return o.Flatten(in, op.Name)
	case plan.Sample:
		return o.Sample(in, op.Fraction, op.Seed)
	case plan.Where:
		return o.Where(in, args(op.Conditions))
	case plan.End:
		return o.EndBy(in, op.Rows, op.Last, Args{})
	case plan.Pick:
		return o.EndBy(in, op.Rows, op.Last, args(op.By))
	case plan.Slice:
		return o.Slice(in, op.From, op.To)
	case plan.Reverse:
		return o.Reverse(in)
	case plan.Sort:
		return o.Sort(in, op.Keys)
	case plan.Agg, plan.Pivot, plan.CountBy, plan.SelectDistinct:
		return o.aggregate(in, op, names)
	case plan.Every:
		return o.Every(in, op, names)
	case plan.Sessions:
		return o.Sessions(in, op, names)
	case plan.Window:
		return o.Window(in, Args{Formulas: op.By, Names: names.By}, args(op.Formulas))
	case plan.Describe:
		return o.Describe(in)
	case plan.Join:
		return o.Join(op.Kind, in, inputs[1], op.On, op.Add)
	case plan.AsOfJoin:
		return o.AsOfJoin(in, inputs[1], op.On, op.Add)
	case plan.Recent:
		return o.Recent(in, op.Column, op.Span)
	case plan.Replay:
		return o.Replay(in, op.Column, op.Speed)
	case plan.Snapshot:
		return o.Snapshot(in)
	case plan.Lasting:
		return o.Lasting(in, op.Span)
	case plan.Changes:
		return o.Changes(in)
	case plan.SnapshotWhen:
		return o.SnapshotWhen(in, inputs[1])
	}
	return nil, fmt.Errorf("internal error: %T is not an operation on tables", op)
}
