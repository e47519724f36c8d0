package build

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/filter"
	"github.com/weir/weir/tables/internal/op/slice"
	"github.com/weir/weir/tables/internal/op/sort"
	"github.com/weir/weir/tables/internal/op/timed"
)

// Where keeps the rows for which every condition is true.
func (o *Op) Where(in *graph.Table, args Args) (*graph.Table, error) {
	env := o.env(in, in.Fields, args.Names)
	switch {
	case blinks(in): // whose rows are gone before they could go stale
		env.Clock = formula.ClockSampled
	case in.Shape != graph.Static:
		env.Clock = formula.ClockFollowed
	}
	var conditions []filter.Condition
	var timedConditions []timed.Condition
	readsClock := false
	for _, f := range args.Formulas {
		expr, err := formula.Parse(f.Text)
		if err != nil {
			return nil, err
		}
		test, err := o.program(expr, env)
		if err != nil {
			return nil, err
		}
		if test.Type() != column.Bool {
			return nil, fmt.Errorf("a condition must be true or false, and this one has type %s\n    %s", test.Type(), f.Text)
		}
		conditions = append(conditions, filter.Condition{Test: test, Reads: test.Reads(), Serial: f.Serial})
		timedConditions = append(timedConditions, timed.Condition{Test: test, Serial: f.Serial})
		readsClock = readsClock || test.ReadsClock()
	}
	if readsClock && env.Clock == formula.ClockFollowed {
		return o.add(timed.Where(in, timedConditions, in.Node().Log.Clock()))
	}
	spec := filter.Where(in, conditions)
	spec.Passing = in.Passing
	return o.add(spec)
}

// Slice keeps the rows at positions [from, to). A negative one counts from the end.
func (o *Op) Slice(in *graph.Table, from, to int) (*graph.Table, error) {
	bound := func(n int) slice.Bound { return slice.Bound{Rows: max(n, -max(n, -column.MaxRows)), FromEnd: n < 0} }
	return o.add(slice.New(in, bound(from), bound(to)))
}

// Reverse puts the last row first.
func (o *Op) Reverse(in *graph.Table) (*graph.Table, error) {
	return o.addReordering(sort.Reverse(in))
}

func checkCount(n int) error {
	if n < 0 {
		return fmt.Errorf("the number of rows cannot be negative, and is %d", n)
	}
	return nil
}
