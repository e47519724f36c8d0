package build

import (
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// An Outline is an operation that has been checked without any rows, for a
// translator that will have it run elsewhere.
type Outline struct {
	// Fields are the result's, without their Data.
	Fields []column.Field
	op     *Op
}

// Outline checks an operation on tables that have these columns. Its errors, and the
// result's names and types, are those that Apply would give. No formula runs.
func (e *Engine) Outline(op plan.Operation, names Names, inputs ...[]column.Field) (*Outline, error) {
	o := e.newOpFor(op)
	blanks := make([]*graph.Table, len(inputs))
	for i, fields := range inputs {
		blank, err := o.Blank(fields)
		if err != nil {
			return nil, err
		}
		blanks[i] = blank
	}
	// An Agg with no key has a row even so, and its formulas would run on that.
	keys := 0
	if agg, isAgg := op.(plan.Agg); isAgg && len(agg.By) == 0 {
		agg.By = []plan.Formula{{Text: "col('the one group') = 0"}}
		op = agg
		keys = 1
	}
	t, err := o.Build(op, names, blanks...)
	if err != nil {
		return nil, err
	}
	fields := slices.Clone(t.Fields[keys:])
	for i := range fields {
		fields[i].Data = nil
		fields[i].Lazy = false
	}
	return &Outline{Fields: fields, op: o}, nil
}

// Blank gives a table with these columns and no rows. An operation on it has
// the errors and columns that it would have on any rows.
func (o *Op) Blank(like []column.Field) (*graph.Table, error) {
	fields := slices.Clone(like)
	for i, f := range fields {
		fields[i].Lazy = false
		fields[i].Data = &column.Vector{Type: f.Type}
	}
	return o.static(fields, 0)
}

// Check resolves the names and types of one of the operation's formulas, over fields.
func (x *Outline) Check(e *formula.Expr, fields []column.Field, names host.Names) (*check.Node, error) {
	o := x.op
	return formula.Check(e, formula.Env{
		Fields: fields, Positions: column.Positions{}, Names: names, Zone: o.engine.Zone, Notice: o.engine.Notice,
		Call: o.caller("a formula", o.engine.Context().forFormula(names)),
	})
}
