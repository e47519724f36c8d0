package build

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/pivot"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/internal/work"
)

// cellName is that of a pivot's one result. No key has it.
const cellName = "\x00cell"

// pivotCells checks the aggregation that gives a row for each of a pivot's cells.
func (s *stage) pivotCells(op plan.Pivot, names Names) (a aggregation, err error) {
	a.pivots = true
	if slices.Contains(plan.Texts(op.By), op.Column) {
		return a, fmt.Errorf("column %q is a key of By, so its values cannot also become columns; leave it out of By", op.Column)
	}
	a.by, err = s.keys(Args{Formulas: op.Agg().By, Names: names.By})
	if err != nil {
		return a, err
	}
	a.results, a.calls, err = s.aggregates(Args{Formulas: op.Agg().Formulas, Names: names.Formulas, Result: cellName}, a.by)
	if err != nil {
		return a, err
	}
	if len(a.calls) == 0 {
		return a, fmt.Errorf(`%q has no aggregate; write one, as in "sum(x)", "last(x)" or "count()"`, op.Aggregate)
	}
	return a, nil
}

// finish gives the result of an aggregation whose groups have been made.
func (o *Op) finish(groups *graph.Table, a aggregation, names host.Names) (*graph.Table, error) {
	if !a.pivots {
		return o.combine(groups, a, names)
	}
	empty, err := o.emptyCell(a, names)
	if err != nil {
		return nil, err
	}
	t, err := o.combine(groups, a, names)
	if err != nil {
		return nil, err
	}
	keys := len(a.by) - 1
	rowKeys := newGroupKeys(t.Fields[:keys])
	cells := &pivot.Cells{
		Table: t, Keys: rowKeys.fields, Value: t.Fields[keys], Cell: t.Fields[keys+1],
		Source: a.by[keys], Empty: empty, Zone: o.engine.Zone,
	}
	if isLive(t) {
		spec := pivot.Live(cells)
		spec.Fields = rowKeys.resultFields(spec.Fields, 0)
		return o.add(spec)
	}
	var fields []column.Field
	var rows int
	err = o.withScan(func(run *work.Run) (err error) {
		fields, rows, err = pivot.Static(run, cells)
		return err
	})
	if err != nil {
		return nil, err
	}
	return o.static(fields, rows)
}

// emptyCell gives a pivot's result for no rows.
func (o *Op) emptyCell(a aggregation, names host.Names) (column.Vector, error) {
	fields := slices.Clone(a.in.Fields)
	for _, key := range a.by {
		fields = put(fields, key)
	}
	none, err := o.Blank(fields)
	if err != nil {
		return column.Vector{}, err
	}
	group, err := o.addSpec(agg.New(none, nil, a.calls))
	if err != nil {
		return column.Vector{}, err
	}
	t, err := o.combine(group, aggregation{in: none, results: a.results, pivots: true}, names)
	if err != nil {
		return column.Vector{}, err
	}
	return t.Fields[0].Data.Read(nil, column.Range(0, 1))
}
