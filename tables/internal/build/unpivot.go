package build

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/unpivot"
	"github.com/weir/weir/tables/internal/plan"
)

// Unpivot gives a row for each cell of the columns that are named or match a pattern.
func (o *Op) Unpivot(in *graph.Table, names []string) (*graph.Table, error) {
	if len(names) == 0 {
		return nil, errors.New(`name the columns to turn into rows, as in Unpivot("Bid", "Ask")`)
	}
	for _, name := range names {
		_, isPattern := plan.AsPattern(name, in.Fields)
		if isPattern && slices.ContainsFunc(in.Fields, late.IsCarrier) {
			return nil, fmt.Errorf("this table may gain columns that match %q, and those could not become rows; name each column, or take a Snapshot first", name)
		}
	}
	names, err := plan.ExpandPatterns(names, in.Fields)
	if err != nil {
		return nil, err
	}
	positions, err := findAll(in.Fields, names)
	if err != nil {
		return nil, err
	}
	stage := o.stage(in)
	stacked := make([]column.Field, len(positions))
	for i, p := range positions {
		stacked[i] = stage.column(p)
	}
	kept := without(stage.fields, positions)
	for _, name := range []string{unpivot.Name, unpivot.Value} {
		if column.IndexOf(column.Shown(kept), name) >= 0 {
			return nil, fmt.Errorf(`a column is named %q, as one of the result is; rename it, as in Rename("Old%[1]s = %[1]s")`, name)
		}
		kept = slices.DeleteFunc(kept, func(hidden column.Field) bool { return hidden.Name == name })
	}
	in, err = stage.table()
	if err != nil {
		return nil, err
	}
	spec, err := unpivot.New(in, kept, stacked, o.engine.Zone)
	if err != nil {
		return nil, err
	}
	return o.addRowByRow(spec)
}
