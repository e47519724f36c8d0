package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/window"
	"github.com/weir/weir/tables/internal/plan"
)

// A call is an aggregate or window function, with its arguments as columns.
type call struct {
	formula.Call
	*builder
	args []value
	keys []string
}

// prepare computes the arguments of c, each of which lower may rewrite first.
func (b *builder) prepare(c formula.Call, keys, visible []Column, names host.Names, lower lowering) (call, error) {
	prepared := call{Call: c, builder: b, keys: idsOf(keys)}
	for _, arg := range c.Args {
		var hidden []Column
		var err error
		if lower != nil {
			arg, hidden, err = lower(arg)
			if err != nil {
				return prepared, err
			}
		}
		v, err := b.compute(c.Func, arg, put(visible, hidden...), names)
		if err != nil {
			return prepared, err
		}
		prepared.args = append(prepared.args, v)
	}
	return prepared, nil
}

// field asks the engine for the type of the call's result.
func (c call) field() (column.Field, error) {
	fields := make([]column.Field, len(c.args))
	constants := make([]*column.Vector, len(c.args))
	for i, arg := range c.args {
		fields[i] = arg.Field
		constants[i] = arg.constant
	}
	if window.Is(c.Func) {
		return window.Check(window.Call{Func: c.Func, Args: fields, Constants: constants, Result: c.Result})
	}
	return agg.Result(agg.Call{Func: c.Func, Args: fields, Constants: constants, Result: c.Result})
}

func (c call) refuse(what string) error {
	return c.Errorf("%s%s cannot be sent to Spark; Collect first", c.Func, what)
}

// hiddenNames gives a source of new names that no formula can spell.
func hiddenNames() func() string {
	n := 0
	return func() string {
		n++
		return fmt.Sprint("\x00", n)
	}
}

// agg gives a row for each group.
func (b *builder) agg(op plan.Agg) (Query, error) {
	args := build.Args{Formulas: op.Formulas, Names: b.names.Formulas}
	keys, visible, err := b.keys(op.By, b.names.By)
	if err != nil {
		return Query{}, err
	}
	var defs []formula.Def
	var results []Column
	var items []string
	name := hiddenNames()
	for _, f := range args.Formulas {
		def, err := formula.ParseDef(f.Text)
		if err != nil {
			return Query{}, err
		}
		var calls []formula.Call
		def.Expr, calls = def.Expr.Extract(args.IsAggregate, name)
		for _, found := range calls {
			result, sql, err := b.aggregateOf(found, keys, visible, args.Names)
			if err != nil {
				return Query{}, err
			}
			results = append(results, result)
			items = append(items, sql+" AS "+result.ID)
		}
		defs = append(defs, def)
	}
	b.group(keys, items)
	visible = put(visible, slices.Concat(keys, results)...)
	ids := idsOf(keys)
	for _, def := range defs {
		v, err := b.compute(def.Name, def.Expr, visible, args.Names)
		if err != nil {
			return Query{}, err
		}
		visible = put(visible, v.Column)
		ids = append(ids, v.ID)
	}
	return b.finish(ids)
}

// aggregateOf gives the column for one call of an aggregate, and the SQL that GROUP BY is to select for it.
func (b *builder) aggregateOf(found formula.Call, keys, visible []Column, names host.Names) (result Column, sql string, err error) {
	c, err := b.prepare(found, keys, visible, names, nil)
	if err == nil {
		result.Field, err = c.field()
	}
	if err == nil {
		sql, err = c.aggregate(c.Func, "")
	}
	result.ID = b.id(found.Func)
	return result, sql, err
}

// group leaves a row for each distinct value of the keys, in order.
func (b *builder) group(keys []Column, items []string) {
	b.flush()
	b.order = order{}.then(ascending(idsOf(keys)...))
	b.Ordered = true
	ids := b.order.ids()
	if len(keys) == 0 { // only an aggregate makes it one row
		items = append(items, "count(*) AS "+b.id("rows"))
	}
	b.sql = "SELECT " + list(slices.Concat(ids, items)) + from(b.sql)
	if len(keys) > 0 {
		b.sql += "\nGROUP BY " + strings.Join(ids, ", ")
	}
}

// countBy gives the keys and the number of rows that have them.
func (b *builder) countBy(op plan.CountBy) (Query, error) {
	keys, _, err := b.keys(op.By, b.names.Formulas)
	if err != nil {
		return Query{}, err
	}
	count := b.id("Count")
	b.group(keys, []string{"count(*) AS " + count})
	return b.finish(append(idsOf(keys), count))
}

// selectDistinct gives the distinct values of the result's columns.
func (b *builder) selectDistinct() (Query, error) {
	keys := make([]Column, len(b.outline.Fields))
	for k, f := range b.outline.Fields {
		keys[k] = b.canonical(b.Columns[column.IndexOf(b.Fields(), f.Name)])
	}
	b.group(keys, nil)
	return b.finish(idsOf(keys))
}
