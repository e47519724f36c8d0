package build

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/op/sort"
	"github.com/weir/weir/tables/internal/plan"
)

const levelColumn = "Level"

// Rollup stacks an aggregation for each number of keys, the most first, and sorts by the
// keys. The sort is stable and puts nulls last, so each subtotal follows its rows, even
// those whose own key is null.
func (o *Op) Rollup(in *graph.Table, op plan.Rollup, names Names) (*graph.Table, error) {
	a, err := o.aggregation(in, plan.Agg(op), names)
	if err != nil {
		return nil, err
	}
	if column.IndexOf(a.by, levelColumn) >= 0 {
		return nil, errors.New(`a key is named "Level", as a column of the result is; rename it, as in By("Key = Level")`)
	}
	keys := len(a.by)
	var levels []*graph.Table
	for level := keys; level >= 0; level-- {
		o.moreSummaries = level > 0
		groups, err := o.level(a, level)
		if err != nil {
			return nil, err
		}
		levels = append(levels, groups)
	}
	all, err := o.Merge(levels)
	if err != nil {
		return nil, err
	}
	if keys > 0 {
		by := make([]sort.Key, keys)
		for i := range by {
			by[i].Field = late.OrderKey(all.Fields[i])
		}
		all, err = o.add(sort.New(all, by))
		if err != nil {
			return nil, err
		}
	}
	a.by = all.Fields[:keys+1] // formulas see Level as they do a key
	return o.combine(all, a, names.Formulas)
}

// level gives the groups of so many keys, with that number after the keys.
func (o *Op) level(a aggregation, keys int) (*graph.Table, error) {
	groups, err := o.groups(a.in, slices.Clone(a.by[:keys]), slices.Clone(a.calls))
	if err != nil {
		return nil, err
	}
	number, err := o.define(fmt.Sprint(levelColumn, " = ", keys), o.env(groups, nil, noNames{}))
	if err != nil {
		return nil, err
	}
	p := project.New(groups)
	fields := slices.Insert(slices.Clone(groups.Fields), keys, p.Store(number, false))
	return o.add(p.Spec(fields))
}
