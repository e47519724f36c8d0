package build

import (
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/window"
	"github.com/weir/weir/tables/internal/plan"
)

// Window is Update with window functions and aggregates over each group.
func (o *Op) Window(in *graph.Table, by, args Args) (*graph.Table, error) {
	w := &windowing{stage: o.stage(in), names: args.Names, positions: in.Shape != graph.General}
	var err error
	w.keys, err = w.stage.keys(by)
	if err != nil {
		return nil, err
	}
	for _, key := range w.keys {
		if column.IndexOf(in.Fields, key.Name) < 0 {
			w.stage.fields = put(w.stage.fields, key)
		}
	}
	w.visible = slices.Clone(w.stage.fields)
	for _, f := range args.Formulas {
		if err := w.define(f); err != nil {
			return nil, err
		}
	}
	if err := w.flush(); err != nil {
		return nil, err
	}
	var fields []column.Field
	for _, f := range in.Fields {
		isShownAnew := f.Hidden && slices.Contains(w.defined, f.Name)
		if !isShownAnew {
			fields = append(fields, w.stage.fields[column.IndexOf(w.stage.fields, f.Name)])
		}
	}
	for _, name := range w.defined {
		f := w.stage.fields[column.IndexOf(w.stage.fields, name)]
		f.Hidden = false
		fields = put(fields, f)
	}
	return o.add(w.stage.projection.Spec(late.Define(fields, w.defined)))
}

// A windowing takes the calls of window functions and aggregates out of formulas. They stay
// pending until an argument needs a result, so that as many as possible share one operator.
type windowing struct {
	stage     *stage // over the table so far; its fields include the results of calls
	names     host.Names
	positions bool           // the input's rows have fixed positions
	keys      []column.Field // over the stage's slots
	defined   []string       // the columns that the formulas make or name
	visible   []column.Field // what a formula may name; what is pending is unreadable
	hidden    []string       // the names given to calls

	windows    []window.Call
	aggregates []agg.Call
	pending    []column.Field // stand-ins for the results of those calls
	results    []result
}

func (w *windowing) define(f plan.Formula) error {
	def, err := plan.ParseDef(f.Text, w.visible)
	if err != nil {
		return err
	}
	if def.Bare {
		i, err := column.Find(w.visible, def.Name)
		if err != nil {
			return err
		}
		def.Name = w.visible[i].Name
		if w.visible[i].Lazy {
			w.stage.column(column.IndexOf(w.stage.fields, def.Name))
		}
	} else {
		expr, field, _, err := w.lower(def.Expr, f.Serial)
		if err != nil {
			return err
		}
		field.Name = def.Name
		w.visible = put(w.visible, field)
		w.results = append(w.results, result{Formula: f, name: def.Name, expr: expr})
	}
	w.defined = append(w.defined, def.Name)
	return nil
}

// lower replaces the calls in e by columns, and checks the rest. It gives a
// stand-in for its value, and whether that needs anything that is pending.
func (w *windowing) lower(e *formula.Expr, serial bool) (_ *formula.Expr, _ column.Field, waits bool, _ error) {
	var fn string
	isGroupCall := func(name string, args int) bool {
		fn = name // Extract asks for the column's name next
		return (window.Is(name) || agg.Takes(name, args)) && !DeclaresFunc(w.names, name)
	}
	e, calls := e.Extract(isGroupCall, func() string { return w.hide(fn) })
	for _, c := range calls {
		if err := w.call(c, serial); err != nil {
			return nil, column.Field{}, false, err
		}
	}
	fields := slices.Clone(w.visible)
	for _, c := range calls {
		fields = append(fields, w.resultOf(c.Result))
	}
	env := w.stage.op.env(w.stage.in, fields, w.names)
	env.Positions = nil
	if w.positions {
		env.Positions = column.Positions{} // for the check only: a later stage reads i as a column
	}
	program, err := formula.Compile(e, env)
	if err != nil {
		return nil, column.Field{}, false, err
	}
	waits = slices.ContainsFunc(program.Reads(), func(i int) bool { return fields[i].Data == unreadable{} })
	return e, column.Field{Type: program.Type(), GoType: program.GoType(), Data: unreadable{}}, waits, nil
}

// hide names the column for a call of fn, in a way that reads well in a message.
func (w *windowing) hide(fn string) string {
	name := fn + "(...)"
	for slices.Contains(w.hidden, name) || column.IndexOf(w.visible, name) >= 0 {
		name += "'"
	}
	w.hidden = append(w.hidden, name)
	return name
}

// resultOf gives the column for a call, or its stand-in.
func (w *windowing) resultOf(name string) column.Field {
	if i := column.IndexOf(w.stage.fields, name); i >= 0 {
		return w.stage.fields[i]
	}
	return w.pending[column.IndexOf(w.pending, name)]
}

// call prepares a call's arguments, and adds it to those that are pending.
func (w *windowing) call(c formula.Call, serial bool) (err error) {
	c.Args = slices.Clone(c.Args)
	waits := false
	for i, arg := range c.Args {
		var pending bool
		c.Args[i], _, pending, err = w.lower(arg, serial)
		if err != nil {
			return err
		}
		waits = waits || pending
	}
	if waits || serial {
		if err := w.flush(); err != nil {
			return err
		}
	}
	args, constants, err := w.stage.arguments(c, serial, nil, w.names)
	if err != nil {
		return err
	}
	var field column.Field
	if window.Is(c.Func) {
		call := window.Call{Func: c.Func, Args: args, Constants: constants, Result: c.Result}
		field, err = window.Check(call)
		w.windows = append(w.windows, call)
	} else {
		call := agg.Call{Func: c.Func, Args: args, Constants: constants, Result: c.Result, Zone: w.stage.op.engine.Zone}
		var spec graph.Spec
		spec, err = agg.New(w.stage.in, nil, []agg.Call{call})
		if err == nil {
			field = spec.Fields[0]
		}
		w.aggregates = append(w.aggregates, call)
	}
	if err != nil {
		return c.Errorf("%v", err)
	}
	field.Data = unreadable{}
	w.pending = append(w.pending, field)
	return nil
}
