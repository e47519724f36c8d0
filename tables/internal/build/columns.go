package build

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// Drop leaves out the named columns, and those that match a pattern, even if they come later.
func (o *Op) Drop(in *graph.Table, args []string) (*graph.Table, error) {
	fields := in.Fields
	var names []string
	var matched []int
	for _, text := range args {
		pattern, isPattern := plan.AsPattern(text, in.Fields)
		if !isPattern {
			names = append(names, text)
			continue
		}
		found, err := o.match(pattern, in.Fields)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			matched = append(matched, column.IndexOf(in.Fields, f.Name))
		}
		fields = late.Excluding(fields, pattern.Matches)
	}
	named, err := findAll(in.Fields, names)
	if err != nil {
		return nil, err
	}
	return o.add(project.New(in).Spec(without(fields, append(named, matched...))))
}

// Rename applies every "New = Old" at once, so two columns can swap names.
func (o *Op) Rename(in *graph.Table, renames []string) (*graph.Table, error) {
	olds := make([]string, len(renames))
	news := make([]string, len(renames))
	for i, text := range renames {
		var ok bool
		news[i], olds[i], ok = plan.CutRename(text)
		if !ok {
			return nil, fmt.Errorf(`%q is not of the form "New = Old"`, text)
		}
	}
	positions, err := findAll(in.Fields, olds)
	if err != nil {
		return nil, err
	}
	fields := slices.Clone(in.Fields)
	for i, p := range positions {
		olds[i] = fields[p].Name
		fields[p].Name = news[i]
		fields[p].Hidden = false
	}
	fields = late.Renamed(withoutShadowed(fields), olds, news)
	if err := checkDistinct(fields); err != nil {
		return nil, err
	}
	return o.add(project.New(in).Spec(fields))
}

// Meta gives the name and type of each column.
func (o *Op) Meta(in *graph.Table) (*graph.Table, error) {
	type row struct{ Name, Type string }
	var rows []row
	for _, f := range in.Shown() {
		rows = append(rows, row{f.Name, f.Type.String()})
	}
	return o.FromStructs(reflect.ValueOf(rows))
}
