// Package agg reduces groups of rows to one row each.
//
// A keys.Grouper numbers the groups, and each call keeps a state for each
// number. To add an aggregate, write its states in a file and list it in functions.
//
// Start with state.go, which says what a state must do, and tally.go, which feeds
// rows to the states. static.go, live.go and stream.go are the operators over a tally,
// and every.go and sessions.go those for windows of time. bulk.go is the fast path of sums.
package agg

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A Call is one aggregate of columns over the input's slots.
type Call struct {
	Func string
	Args []column.Field
	// Constants has an entry for each argument, nil unless that is constant.
	Constants []*column.Vector
	// Result names the output column.
	Result string
	// Zone is that of the times in a list, and of the start of a date. Nil means UTC.
	Zone *time.Location
}

// constant gives argument i, or nil if it varies or is null.
func (c Call) constant(i int) *column.Vector {
	if i >= len(c.Constants) || c.Constants[i] == nil || c.Constants[i].IsNull(0) {
		return nil
	}
	return c.Constants[i]
}

// measurable reports whether values of type t can be added up.
func measurable(t column.Type) bool { return t.Numeric() || t == column.Duration }

func wrongType(c Call, wanted string, got column.Type) error {
	var hint string
	switch got.Kind() {
	case column.String:
		hint = "; convert it with float(...)"
	case column.Duration:
		hint = "; convert it with seconds(...)"
	case column.Bool:
		hint = "; convert it with ifelse(..., 1, 0)"
		if c.Func == "sum" {
			hint = "; countIf(...) counts the rows where a condition is true"
		}
	case column.Int, column.Float, column.Time, column.Any, column.Date, column.Decimal:
	}
	return fmt.Errorf("%s needs %s, not %s%s", c.Func, wanted, got, hint)
}

// A function is an aggregate as users know it.
type function struct {
	usage            string
	minArgs, maxArgs int
	// scalar is set if a call with more arguments is a built-in of the same name.
	scalar bool
	// settings is set if the arguments after the first are constants, which no row need read.
	settings bool
	bind     binder
}

// A binder checks the types of a call that has the right number of arguments.
// It sets the aggregate's Args only if they are not the call's.
type binder func(Call) (aggregate, error)

func functions() map[string]function {
	return map[string]function{
		"count": {usage: "count() or count(x)", maxArgs: 1, bind: bindCount},
		"sum":   {usage: "sum(x)", minArgs: 1, maxArgs: 1, bind: bindSum},
		"avg":   {usage: "avg(x)", minArgs: 1, maxArgs: 1, bind: bindSum},
		"min":   {usage: "min(x)", minArgs: 1, maxArgs: 1, scalar: true, bind: bindExtreme},
		"max":   {usage: "max(x)", minArgs: 1, maxArgs: 1, scalar: true, bind: bindExtreme},

		"countIf":       {usage: "countIf(condition)", minArgs: 1, maxArgs: 1, bind: bindCountIf},
		"countDistinct": {usage: "countDistinct(x)", minArgs: 1, maxArgs: 1, bind: bindDistinct},

		"any":     {usage: "any(condition)", minArgs: 1, maxArgs: 1, bind: bindTruth},
		"all":     {usage: "all(condition)", minArgs: 1, maxArgs: 1, bind: bindTruth},
		"mode":    {usage: "mode(x)", minArgs: 1, maxArgs: 1, bind: bindMode},
		"product": {usage: "product(x)", minArgs: 1, maxArgs: 1, bind: inFloats(bindProduct)},

		"wavg":     {usage: "wavg(x, weight)", minArgs: 2, maxArgs: 2, bind: inFloats(bindMoments(weightedMean))},
		"std":      {usage: "std(x)", minArgs: 1, maxArgs: 1, bind: inFloats(bindMoments(deviation))},
		"variance": {usage: "variance(x)", minArgs: 1, maxArgs: 1, bind: inFloats(bindMoments(variance))},
		"corr":     {usage: "corr(x, y)", minArgs: 2, maxArgs: 2, bind: inFloats(bindMoments(correlation))},
		"cov":      {usage: "cov(x, y)", minArgs: 2, maxArgs: 2, bind: inFloats(bindMoments(covariance))},

		"median":   {usage: "median(x)", minArgs: 1, maxArgs: 1, bind: bindQuantile},
		"quantile": {usage: "quantile(x, p) or quantile(x, p, 'rank')", minArgs: 2, maxArgs: 3, settings: true, bind: bindQuantile},

		"approxDistinct": {usage: "approxDistinct(x)", minArgs: 1, maxArgs: 1, bind: bindApproxDistinct},
		"approxQuantile": {usage: "approxQuantile(x, p)", minArgs: 2, maxArgs: 2, settings: true, bind: continuous(bindApproxQuantile)},

		"first": {usage: "first(x)", minArgs: 1, maxArgs: 1, bind: bindEnd},
		"last":  {usage: "last(x)", minArgs: 1, maxArgs: 1, bind: bindEnd},
		"list":  {usage: "list(x)", minArgs: 1, maxArgs: 1, bind: bindList},

		"atMin": {usage: "atMin(x, y)", minArgs: 2, maxArgs: 2, bind: bindAtExtreme},
		"atMax": {usage: "atMax(x, y)", minArgs: 2, maxArgs: 2, bind: bindAtExtreme},

		"argMin": {usage: "argMin(x, by)", minArgs: 2, maxArgs: 2, bind: bindArgExtreme},
		"argMax": {usage: "argMax(x, by)", minArgs: 2, maxArgs: 2, bind: bindArgExtreme},
	}
}

// Takes reports whether a call of fn with this many arguments is meant as an
// aggregate. Check may still refuse it.
func Takes(fn string, args int) bool {
	f, ok := functions()[fn]
	return ok && (!f.scalar || args <= f.maxArgs)
}

// Names gives the names of the aggregates, sorted.
func Names() []string { return slices.Sorted(maps.Keys(functions())) }

// Check refuses a call with the wrong number or types of arguments.
func Check(c Call) error {
	_, err := bind(c)
	return err
}

// Result gives the field that a call makes, without its Data.
func Result(c Call) (column.Field, error) {
	a, err := bind(c)
	return a.field(), err
}

func (a aggregate) field() column.Field {
	return column.Field{Name: a.Result, Type: a.typ, GoType: a.goType, Elem: a.elem, ElemType: a.elemType}
}

func bind(c Call) (aggregate, error) {
	f, ok := functions()[c.Func]
	if !ok {
		return aggregate{}, fmt.Errorf("unknown aggregate %q", c.Func)
	}
	if n := len(c.Args); n < f.minArgs || n > f.maxArgs {
		problem := "too many"
		if n < f.minArgs {
			problem = "not enough"
		}
		return aggregate{}, fmt.Errorf("%s arguments to %s; write %s", problem, c.Func, f.usage)
	}
	a, err := f.bind(c)
	if a.Args != nil {
		c.Args = a.Args
	}
	if f.settings {
		c.Args = c.Args[:1]
	}
	a.Call = c
	return a, err
}

// inFloats gives a binder that reads decimals as floats.
func inFloats(bind binder) binder { return widening(column.Decimal, column.Float, bind) }

// continuous gives a binder that reads decimals as floats and dates as times, so that a result may lie between two values.
func continuous(bind binder) binder { return widening(column.Date, column.Time, inFloats(bind)) }

// widening gives a binder that reads the arguments of one kind as another type.
func widening(kind, to column.Type, bind binder) binder {
	return func(c Call) (aggregate, error) {
		c.Args = slices.Clone(c.Args)
		for i, arg := range c.Args {
			if arg.Type.Kind() == kind {
				c.Args[i] = column.Widened(arg, to, cmp.Or(c.Zone, time.UTC))
			}
		}
		a, err := bind(c)
		if a.Args == nil {
			a.Args = c.Args
		}
		return a, err
	}
}

// New describes the table with a row for each distinct value of by, in
// ascending order, or with exactly one row if by is empty. Its fields are the
// keys and then one for each call. Keys and arguments are columns over the
// slots of in, and must give a removed row the values that it was added with.
func New(in *graph.Table, by []column.Field, calls []Call) (graph.Spec, error) {
	spec, q, err := describe(in, by, calls)
	if err != nil {
		return spec, err
	}
	if in.Shape == graph.Static {
		planStatic(&spec, q)
	} else {
		planLive(&spec, q, in.Shape == graph.General)
	}
	return spec, nil
}

// describe checks a query, and gives a spec that has only inputs and fields.
func describe(in *graph.Table, by []column.Field, calls []Call) (graph.Spec, *query, error) {
	q := &query{by: by}
	spec := graph.Spec{Inputs: []*graph.Table{in}}
	for _, key := range by {
		if err := keys.Check(key); err != nil {
			return graph.Spec{}, nil, err
		}
		spec.Fields = append(spec.Fields, column.Field{Name: key.Name, Type: key.Type})
	}
	for _, c := range calls {
		a, err := bind(c)
		if err != nil {
			return graph.Spec{}, nil, err
		}
		q.aggregates = append(q.aggregates, a)
		spec.Fields = append(spec.Fields, a.field())
	}
	return spec, q, nil
}
