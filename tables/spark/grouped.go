package spark

import (
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/plan"
)

// A Grouped is a table and the keys to group it by.
type Grouped struct {
	table *Table
	keys  []any
}

// By groups t by columns or formulas.
func (t *Table) By(keys ...any) *Grouped { return &Grouped{t, keys} }

// Agg gives a row for each group, in order of the keys.
func (g *Grouped) Agg(formulas ...any) *Table {
	return g.evaluate(formulas, func(by, formulas []plan.Formula) plan.Operation {
		return plan.Agg{By: by, Formulas: formulas}
	})
}

// Window is Update with window functions over each group.
func (g *Grouped) Window(formulas ...any) *Table {
	return g.evaluate(formulas, func(by, formulas []plan.Formula) plan.Operation {
		return plan.Window{By: by, Formulas: formulas}
	})
}

// evaluate translates the operation that op makes of the keys and formulas.
func (g *Grouped) evaluate(formulas []any, op func(by, formulas []plan.Formula) plan.Operation) *Table {
	t := g.table
	call := op(nil, nil).Call().Name
	t.mustExist(call)
	args, err := t.cluster.engine.Args(formulas)
	if err != nil {
		return t.refuse(call, err)
	}
	by, err := t.cluster.engine.Args(g.keys)
	if err != nil {
		return t.refuse(call, err)
	}
	return t.cluster.apply(op(by.Formulas, args.Formulas), build.Names{By: by.Names, Formulas: args.Names}, t)
}

// Agg gives one row of aggregates over all of t.
func (t *Table) Agg(formulas ...any) *Table { return t.By().Agg(formulas...) }

// Window takes all of t as one group, which one executor must then sort.
func (t *Table) Window(formulas ...any) *Table { return t.By().Window(formulas...) }

// CountBy gives the keys of each group, and its number of rows as Count.
func (t *Table) CountBy(keys ...any) *Table {
	return t.evaluate(keys, func(by []plan.Formula) plan.Operation { return plan.CountBy{By: by} })
}

// SelectDistinct gives each combination of the columns' values once, in order.
func (t *Table) SelectDistinct(cols ...string) *Table {
	return t.apply(plan.SelectDistinct{Names: cols})
}

// FirstBy keeps the first row of each group.
func (t *Table) FirstBy(keys ...any) *Table { return t.pick(plan.Pick{Rows: 1}, keys) }

// LastBy keeps the last row of each group.
func (t *Table) LastBy(keys ...any) *Table { return t.pick(plan.Pick{Rows: 1, Last: true}, keys) }

// HeadBy keeps the first n rows of each group.
func (t *Table) HeadBy(n int, keys ...any) *Table {
	return t.pick(plan.Pick{Rows: n, Counted: true}, keys)
}

// TailBy keeps the last n rows of each group.
func (t *Table) TailBy(n int, keys ...any) *Table {
	return t.pick(plan.Pick{Rows: n, Counted: true, Last: true}, keys)
}

func (t *Table) pick(op plan.Pick, keys []any) *Table {
	return t.evaluate(keys, func(by []plan.Formula) plan.Operation {
		op.By = by
		return op
	})
}
