package build

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// Project is Select, Update, View and UpdateView.
func (o *Op) Project(in *graph.Table, args Args, keepInput bool) (*graph.Table, error) {
	selectsAll := len(args.Formulas) == 0 && !keepInput
	if selectsAll {
		args.Formulas = plan.Bare(column.Names(column.Shown(in.Fields)))
	}
	p := project.New(in)
	visible := slices.Clone(in.Fields)
	var defined []column.Field
	var computed []string
	items, err := o.expand(plan.Project{Formulas: args.Formulas, KeepInput: keepInput}, in.Fields)
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		if item.carrier != nil {
			defined = late.AppendMatching(defined, *item.carrier, item.pattern.Matches)
			continue
		}
		f := item.Formula
		env := o.env(in, visible, args.Names)
		env.Clock = formula.ClockSampled // as the row arrives, or as a view is read
		field, err := o.define(f.Text, env)
		if err != nil {
			return nil, err
		}
		field, err = o.place(p, field, f)
		if err != nil {
			return nil, err
		}
		field.Hidden = false
		if item.pattern == "" && !selectsAll {
			field = late.Keep(field)
		}
		if field.Name != f.Text {
			computed = append(computed, field.Name)
		}
		visible = show(visible, field)
		defined = put(defined, field)
	}
	switch {
	case keepInput:
		return o.add(p.Spec(late.Define(visible, column.Names(defined))))
	case selectsAll:
		isLeftOut := func(f column.Field) bool { return f.Hidden && !late.IsCarrier(f) }
		return o.add(p.Spec(slices.DeleteFunc(slices.Clone(visible), isLeftOut)))
	}
	return o.add(p.Spec(late.Define(defined, computed)))
}

// An item is one of a projection's formulas, a column that a pattern matches, or a carrier that may bring more of those.
type item struct {
	plan.Formula
	pattern plan.Pattern
	carrier *column.Field
}

// expand gives the formulas of op, with each pattern replaced by what it matches.
func (o *Op) expand(op plan.Project, fields []column.Field) ([]item, error) {
	var items []item
	for i, f := range op.Formulas {
		pattern, isPattern := op.Pattern(f.Text, fields)
		if !isPattern || defines(op.Formulas[:i], f.Text) {
			items = append(items, item{Formula: f})
			continue
		}
		if _, err := o.match(pattern, fields); err != nil {
			return nil, err
		}
		for _, field := range fields {
			switch {
			case late.IsCarrier(field):
				items = append(items, item{pattern: pattern, carrier: &field})
			case !field.Hidden && pattern.Matches(field.Name):
				items = append(items, item{Formula: plan.Formula{Text: field.Name}, pattern: pattern})
			}
		}
	}
	return items, nil
}

// match is Pattern.Find, but gives only a notice if columns that come later may match.
func (o *Op) match(pattern plan.Pattern, fields []column.Field) ([]column.Field, error) {
	found, err := pattern.Find(fields)
	if err != nil && slices.ContainsFunc(fields, late.IsCarrier) {
		o.engine.Notice(fmt.Sprintf("%s: so far, %v", o.log.Name, err))
		return nil, nil
	}
	return found, err
}

// defines reports whether one of the formulas makes a column of this name.
func defines(formulas []plan.Formula, name string) bool {
	return slices.ContainsFunc(formulas, func(f plan.Formula) bool {
		def, err := formula.ParseDef(f.Text)
		return err == nil && def.Name == name
	})
}
