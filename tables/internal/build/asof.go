package build

import (
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/asof"
	"github.com/weir/weir/tables/internal/plan"
)

// AsOfJoin adds to each left row the right row with equal keys and the nearest
// stamp. The last item of text names the stamps.
func (o *Op) AsOfJoin(left, right *graph.Table, text string, add []string) (*graph.Table, error) {
	on, err := plan.ParseAsOf(text, left.Fields, right.Fields)
	if err != nil {
		return nil, err
	}
	if err := checkStamps(left.Fields[on.Stamp.Left], right.Fields[on.Stamp.Right]); err != nil {
		return nil, err
	}
	left, right, err = o.stageOn(left, right, on.Keys())
	if err != nil {
		return nil, err
	}
	sign := on.Stamp.Sign
	j := asof.Join{
		Left:    asof.Side{Table: left, Stamp: left.Fields[on.Stamp.Left]},
		Right:   asof.Side{Table: right, Stamp: right.Fields[on.Stamp.Right]},
		Forward: strings.HasPrefix(sign, "<"), Strict: sign == "<" || sign == ">", Zone: o.engine.Zone,
	}
	j.Left.Keys, j.Right.Keys, err = o.equalityKeys(left.Fields, right.Fields, on.Equal)
	if err != nil {
		return nil, err
	}
	if on.Within != "" {
		j.Limit, err = asof.ParseLimit(on.Within, j.Left.Stamp, j.Right.Stamp, j.Zone)
		if err != nil {
			return nil, err
		}
	}
	j.Add, err = addedFields(left.Fields, right.Fields, on.Equal, &on.Stamp, add)
	if err != nil {
		return nil, err
	}
	o.orders(j.Left.Stamp, "")
	return o.addJoin(asof.New(j))
}

func checkStamps(left, right column.Field) error {
	for _, f := range []column.Field{left, right} {
		if f.Type == column.Bool || f.Type == column.Any {
			return fmt.Errorf("the stamp %q has type %s; end on with a column of numbers, times, dates, durations or strings", f.Name, f.Type)
		}
	}
	return checkComparable(left, right)
}
