package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/op/window"
	"github.com/weir/weir/tables/internal/plan"
)

// env gives what a formula over fields, which are in's or computed from them, may use.
func (o *Op) env(in *graph.Table, fields []column.Field, names host.Names) formula.Env {
	g := o.engine.Graph
	replay := in.Node().Log.Clock()
	policy := formula.ClockRefused
	if in.Shape == graph.Static {
		policy = formula.ClockSampled
	}
	return formula.Env{
		Fields:         fields,
		Positions:      in.Positions(),
		Names:          names,
		Zone:           o.engine.Zone,
		Now:            func() int64 { return replay.At(g.Now()) },
		Clock:          policy,
		Call:           o.caller("a formula", o.engine.Context().forFormula(names)),
		Notice:         o.engine.Notice,
		Ordering:       o.watchText,
		Prunable:       o.link != nil,
		Meter:          g.Meter(),
		Function:       o.log.NoteFunction,
		Unknown:        misplacedFunction,
		OtherFunctions: groupFunctions,
	}
}

// groupFunctions gives the names of the aggregates and window functions.
func groupFunctions() []string { return append(agg.Names(), window.Names()...) }

// program compiles a formula, or gives the one that was compiled in its place.
func (o *Op) program(expr *formula.Expr, env formula.Env) (*formula.Program, error) {
	if o.link != nil && o.link.checked {
		next := o.link.programs[o.programs]
		o.programs++
		return next.Over(env.Fields), nil
	}
	p, err := o.compileFormula(expr, env)
	if err != nil {
		return nil, err
	}
	o.warnOfNumberedColumn(expr, env.Fields)
	if o.link != nil {
		o.link.programs = append(o.link.programs, p)
	}
	return p, nil
}

// define compiles "Name = expression" or a column's name.
func (o *Op) define(text string, env formula.Env) (column.Field, error) {
	def, err := plan.ParseDef(text, env.Fields)
	if err != nil {
		return column.Field{}, err
	}
	if !def.Bare {
		return o.compile(def.Name, def.Expr, env)
	}
	i, err := column.Find(env.Fields, def.Name)
	if err != nil {
		return column.Field{}, err
	}
	return env.Fields[i], nil
}

// compile gives an expression as a field. Its Data is a *formula.Program,
// unless the expression is just a column, which then keeps its name if none is given.
func (o *Op) compile(name string, expr *formula.Expr, env formula.Env) (column.Field, error) {
	program, err := o.program(expr, env)
	if err != nil {
		return column.Field{}, err
	}
	field := column.Field{Type: program.Type(), GoType: program.GoType(), Lazy: program.Volatile(), Data: program}
	if i, ok := program.Column(); ok {
		field = env.Fields[i]
	}
	field.Name = cmp.Or(name, field.Name)
	return field, nil
}

// place decides when a formula's field is evaluated. A stored column of the
// input is shared as it is.
func (o *Op) place(p *project.Projection, field column.Field, f plan.Formula) (column.Field, error) {
	program, computed := field.Data.(*formula.Program)
	switch {
	case o.log.Lazy && f.Serial:
		return field, errors.New("a view cannot be serial, as its readers evaluate it; use Select or Update\n    " + f.Text)
	case o.log.Lazy && computed && o.engine.HoldsTables(field.GoType):
		return field, errors.New("a view cannot make tables, as each read would make new ones; use Select or Update\n    " + f.Text)
	case o.log.Lazy && computed:
		field.ReadsClock = program.ReadsClock()
		return project.Lazy(field, o.log), nil
	case !o.log.Lazy && (computed || field.Lazy):
		field.ReadsClock = false
		return p.Store(field, f.Serial), nil
	}
	return field, nil
}

// warnOfNumberedColumn tells once of a number that may have been meant as a column.
func (o *Op) warnOfNumberedColumn(expr *formula.Expr, fields []column.Field) {
	name, found := expr.NumberedColumn(fields)
	if !found {
		return
	}
	notice := fmt.Sprintf("%s: %s in %q is a number; write the column of that name as col('%[2]s')", o.log.Name, name, expr)
	o.noticeOnce(notice)
}

// misplacedFunction explains an aggregate where none can be.
func misplacedFunction(name string, isFunc bool) (string, bool) {
	if isFunc && slices.Contains(agg.Names(), name) {
		return fmt.Sprintf("%s is an aggregate: use it in Agg, and not inside another aggregate", name), true
	}
	return misplacedWindow(name, isFunc)
}

// misplacedWindow explains a window function outside Window.
func misplacedWindow(name string, isFunc bool) (string, bool) {
	if isFunc && window.Is(name) {
		return fmt.Sprintf("%s is a window function: use it in Window, as in By(...).Window(\"Name = %[1]s(...)\")", name), true
	}
	return "", false
}
