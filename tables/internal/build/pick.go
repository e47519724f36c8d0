package build

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/pick"
	"github.com/weir/weir/tables/internal/op/slice"
)

// EndBy keeps the first n rows of each group, or the last n.
func (o *Op) EndBy(in *graph.Table, n int, fromEnd bool, by Args) (*graph.Table, error) {
	if err := checkCount(n); err != nil {
		return nil, err
	}
	return o.pick(in, by, pick.Rule{Rows: min(n, column.MaxRows), FromEnd: fromEnd})
}

// pick groups the rule by these keys.
func (o *Op) pick(in *graph.Table, by Args, rule pick.Rule) (_ *graph.Table, err error) {
	stage := o.stage(in)
	rule.By, err = stage.keys(by)
	if err != nil {
		return nil, err
	}
	for i, key := range rule.By {
		rule.By[i] = late.OrderKey(key)
	}
	switch {
	case rule.Rows == 0:
		return o.addRowByRow(slice.New(in, slice.Bound{}, slice.Bound{}))
	case blinks(in):
		return o.accumulatePick(stage, rule)
	case len(rule.By) == 0 && rule.FromEnd:
		return o.add(slice.New(in, slice.Bound{Rows: rule.Rows, FromEnd: true}, slice.Bound{FromEnd: true}))
	case len(rule.By) == 0:
		return o.add(slice.New(in, slice.Bound{}, slice.Bound{Rows: rule.Rows}))
	}
	in, err = stage.table()
	if err != nil {
		return nil, err
	}
	return o.add(pick.New(in, rule))
}

// accumulatePick applies the rule to all the rows that pass through a Blink table.
func (o *Op) accumulatePick(stage *stage, rule pick.Rule) (*graph.Table, error) {
	if blinksOutOfOrder(stage.in) {
		return nil, errReordered
	}
	for i := range stage.in.Fields {
		stage.column(i)
	}
	in, err := stage.table()
	if err != nil {
		return nil, err
	}
	return o.accumulate(pick.Accumulate(in, rule))
}
