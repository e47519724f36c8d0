package build

import (
	"errors"

	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/ungroup"
)

// Ungroup gives a row for each element of the named columns.
func (o *Op) Ungroup(in *graph.Table, names []string) (*graph.Table, error) {
	if len(names) == 0 {
		return nil, errors.New(`name a column of slices, as in Ungroup("Tags")`)
	}
	positions, err := findAll(in.Fields, names)
	if err != nil {
		return nil, err
	}
	stage := o.stage(in)
	for _, p := range positions {
		stage.column(p)
	}
	in, err = stage.table()
	if err != nil {
		return nil, err
	}
	spec, err := ungroup.New(in, positions, o.engine.Zone)
	if err != nil {
		return nil, err
	}
	return o.addRowByRow(spec)
}
