package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// An aggregation is an Agg, Pivot, CountBy or SelectDistinct that has been checked.
type aggregation struct {
	in      *graph.Table // over whose slots the keys and arguments lie
	by      []column.Field
	calls   []agg.Call
	results []result
	pivots  bool // the last key is to become columns
}

// SelectDistinct gives the distinct values of the named columns, or of all.
func (o *Op) SelectDistinct(in *graph.Table, names []string) (*graph.Table, error) {
	return o.aggregate(in, plan.SelectDistinct{Names: names}, Names{})
}

// CountBy gives the keys and the number of rows that have them.
func (o *Op) CountBy(in *graph.Table, by Args) (*graph.Table, error) {
	return o.aggregate(in, plan.CountBy{By: by.Formulas}, Names{Formulas: by.Names})
}

// Agg groups by keys. It takes the aggregates out of the formulas for one
// operator to compute, then evaluates what is left of each over that one's rows.
func (o *Op) Agg(in *graph.Table, by, args Args) (*graph.Table, error) {
	return o.aggregate(in, plan.Agg{By: by.Formulas, Formulas: args.Formulas}, Names{By: by.Names, Formulas: args.Names})
}

func (o *Op) aggregate(in *graph.Table, op plan.Operation, names Names) (*graph.Table, error) {
	a, err := o.aggregation(in, op, names)
	if err != nil {
		return nil, err
	}
	groups, err := o.groups(a.in, a.by, a.calls)
	if err != nil {
		return nil, err
	}
	return o.finish(groups, a, names.Formulas)
}

// aggregation checks an operation, and stores what it must read twice. It groups nothing yet.
func (o *Op) aggregation(in *graph.Table, op plan.Operation, names Names) (a aggregation, err error) {
	stage := o.stage(in)
	switch op := op.(type) {
	case plan.Agg:
		a.by, err = stage.keys(Args{Formulas: op.By, Names: names.By})
		if err == nil {
			a.results, a.calls, err = stage.aggregates(Args{Formulas: op.Formulas, Names: names.Formulas}, a.by)
		}
	case plan.Pivot:
		a, err = stage.pivotCells(op, names)
	case plan.CountBy:
		a.calls = []agg.Call{{Func: "count", Result: "Count"}}
		a.by, err = stage.keys(Args{Formulas: op.By, Names: names.Formulas})
		if err == nil && column.IndexOf(a.by, "Count") >= 0 {
			err = errors.New(`a key is named "Count", as the result is; rename it, as in CountBy("Key = Count")`)
		}
	case plan.SelectDistinct:
		a.by, err = stage.distinctKeys(op.Names)
	}
	if err == nil {
		a.in, err = stage.table()
	}
	return a, err
}

func (s *stage) distinctKeys(names []string) ([]column.Field, error) {
	if len(names) == 0 {
		names = column.Names(column.Shown(s.fields))
	}
	if _, err := findAll(s.fields, names); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("the table has no columns")
	}
	return s.keys(Args{Formulas: plan.Bare(names)})
}

// groups adds the node that aggregates. It accumulates a Blink table.
func (o *Op) groups(in *graph.Table, by []column.Field, calls []agg.Call) (*graph.Table, error) {
	if blinksOutOfOrder(in) && slices.ContainsFunc(calls, agg.Call.DependsOnOrder) {
		return nil, errReordered
	}
	describe := agg.New
	add := o.add
	if blinks(in) {
		describe = agg.Accumulate
		add = o.accumulate
	}
	grouped := newGroupKeys(by)
	spec, err := describe(in, grouped.fields, calls)
	if err != nil {
		return nil, err
	}
	spec.Fields = grouped.resultFields(spec.Fields, 0)
	return add(spec)
}

// A result is a formula with its aggregates replaced by hidden columns.
type result struct {
	plan.Formula
	name string
	expr *formula.Expr
}

// IsAggregate reports whether a call with so many arguments is to an aggregate that no function of the user's hides.
func (a Args) IsAggregate(name string, args int) bool {
	return agg.Takes(name, args) && !DeclaresFunc(a.Names, name)
}

// aggregates takes the calls of aggregates out of each formula, and prepares their arguments.
func (s *stage) aggregates(args Args, keyFields []column.Field) (results []result, calls []agg.Call, err error) {
	hidden := 0
	nextName := func() string {
		hidden++
		return fmt.Sprintf("#%d", hidden)
	}
	isInputColumn := func(f column.Field) bool { return column.IndexOf(s.fields, f.Name) >= 0 }
	computedKeys := slices.DeleteFunc(slices.Clone(keyFields), isInputColumn)
	for _, f := range args.Formulas {
		def, err := args.parse(f.Text)
		if err != nil {
			return nil, nil, err
		}
		if def.Bare {
			return nil, nil, fmt.Errorf("%q needs a name and an aggregate, as in \"Total = sum(%s)\"", f.Text, f.Text)
		}
		expr, found := def.Expr.Extract(args.IsAggregate, nextName)
		results = append(results, result{Formula: f, name: def.Name, expr: expr})
		for _, c := range found {
			call := agg.Call{Func: c.Func, Result: c.Result, Zone: s.op.engine.Zone}
			call.Args, call.Constants, err = s.arguments(c, f.Serial, computedKeys, args.Names)
			if err != nil {
				return nil, nil, err
			}
			if err := agg.Check(call); err != nil {
				return nil, nil, c.Errorf("%v", err)
			}
			s.op.warnOfCountedCondition(c, call)
			calls = append(calls, call)
		}
	}
	return results, calls, nil
}

// warnOfCountedCondition tells once of count(x > 2), which looks as if it counted only the rows where that is true.
func (o *Op) warnOfCountedCondition(c formula.Call, call agg.Call) {
	countsBools := call.Func == "count" && len(call.Args) == 1 && call.Args[0].Type == column.Bool
	if !countsBools || c.Args[0].IsName() {
		return
	}
	o.noticeOnce(fmt.Sprintf("%s: count in %q counts false as well as true; countIf counts only the rows where a condition is true", o.log.Name, c.Args[0]))
}

// arguments gives a column for each argument of a call, and the value of each that is constant.
func (s *stage) arguments(c formula.Call, serial bool, extra []column.Field, names host.Names) ([]column.Field, []*column.Vector, error) {
	fields := make([]column.Field, len(c.Args))
	constants := make([]*column.Vector, len(c.Args))
	for i, arg := range c.Args {
		var err error
		fields[i], err = s.expression("", arg, serial, extra, names)
		if err != nil {
			return nil, nil, err
		}
		if ordersArgument(c.Func, i) {
			written := ""
			if fields[i].Name == "" {
				written = arg.String()
			}
			s.op.orders(fields[i], written)
		}
		fields[i].Name = cmp.Or(fields[i].Name, "...")
		if program, ok := fields[i].Data.(*formula.Program); ok {
			if value, ok := program.Constant(); ok {
				constants[i] = &value
			}
		}
	}
	return fields, constants, nil
}

// combine evaluates the results over the groups. The input's other columns are
// in view only so that using one is an error, not a variable of that name.
func (o *Op) combine(groups *graph.Table, a aggregation, names host.Names) (*graph.Table, error) {
	if len(a.results) == 0 {
		return groups, nil
	}
	var visible []column.Field
	for _, f := range a.in.Fields {
		f.Data = unreadable{}
		visible = append(visible, f)
	}
	for _, f := range groups.Fields {
		visible = put(visible, f)
	}
	p := project.New(groups)
	fields := slices.Clone(groups.Fields[:len(a.by)])
	for _, r := range a.results {
		env := o.env(groups, visible, names)
		env.Positions = nil
		if err := checkGrouped(r, env, a.pivots); err != nil {
			return nil, err
		}
		field, err := o.compile(r.name, r.expr, env)
		if err == nil {
			field, err = o.place(p, field, r.Formula)
		}
		if err != nil {
			return nil, err
		}
		visible = put(visible, field)
		fields = append(fields, field)
	}
	if err := checkDistinct(fields); err != nil {
		return nil, err
	}
	return o.add(p.Spec(fields))
}

// unreadable is a column that may be named but is never read.
type unreadable struct{ column.Column }

// checkGrouped refuses a result that reads a column of the input outside any aggregate.
func checkGrouped(r result, env formula.Env, pivots bool) error {
	program, err := formula.Compile(r.expr, env)
	if err != nil {
		return err
	}
	for _, i := range program.Reads() {
		f := env.Fields[i]
		switch {
		case f.Data != (unreadable{}):
		case pivots:
			return fmt.Errorf("column %q must be inside an aggregate, such as max(%s)\n    %s", f.Name, f.Name, r.Text)
		default:
			return fmt.Errorf("column %q is not a key, so it must be inside an aggregate, such as max(%s)\n    %s", f.Name, f.Name, r.Text)
		}
	}
	return nil
}

func checkKeys(fields []column.Field) error {
	for _, f := range fields {
		if err := keys.Check(f); err != nil {
			return err
		}
	}
	return checkDistinct(fields)
}
