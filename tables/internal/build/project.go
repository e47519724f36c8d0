package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// Project is Select and its kin.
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
		return o.add(p.Spec(slices.DeleteFunc(slices.Clone(visible), func(f column.Field) bool { return f.Hidden && !late.IsCarrier(f) })))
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

// place decides when a formula's field is evaluated. A stored column of the
// input is shared as it is.
func (o *Op) place(p *project.Projection, field column.Field, f plan.Formula) (column.Field, error) {
	program, computed := field.Data.(*formula.Program)
	switch {
	case o.log.Lazy && f.Serial:
		return field, errors.New("a view cannot be serial, as its readers evaluate it; use Select or Update\n    " + f.Text)
	case o.log.Lazy && computed && o.engine.HoldsTables(field.GoType):
		return field, errors.New("a view cannot make tables, as each read would make new ones; use Select or Update\n    " + f.Text)
	case o.log.Lazy && computed:
		field.ReadsClock = program.ReadsClock()
		return project.Lazy(field, o.log), nil
	case !o.log.Lazy && (computed || field.Lazy):
		field.ReadsClock = false
		return p.Store(field, f.Serial), nil
	}
	return field, nil
}

// define compiles "Name = expression" or a column's name.
func (o *Op) define(text string, env formula.Env) (column.Field, error) {
	def, err := plan.ParseDef(text, env.Fields)
	if err != nil {
		return column.Field{}, err
	}
	if !def.Bare {
		return o.compile(def.Name, def.Expr, env)
	}
	i, err := column.Find(env.Fields, def.Name)
	if err != nil {
		return column.Field{}, err
	}
	return env.Fields[i], nil
}

// compile gives an expression as a field. Its Data is a *formula.Program,
// unless the expression is just a column, which then keeps its name if none is given.
func (o *Op) compile(name string, expr *formula.Expr, env formula.Env) (column.Field, error) {
	program, err := o.program(expr, env)
	if err != nil {
		return column.Field{}, err
	}
	field := column.Field{Type: program.Type(), GoType: program.GoType(), Lazy: program.Volatile(), Data: program}
	if i, ok := program.Column(); ok {
		field = env.Fields[i]
	}
	field.Name = cmp.Or(name, field.Name)
	return field, nil
}

// put replaces the field of f's name, or else appends f. It leaves fields as it
// was, since compiled formulas may refer to it.
func put(fields []column.Field, f column.Field) []column.Field {
	i := column.IndexOf(fields, f.Name)
	if i < 0 {
		return append(fields, f)
	}
	fields = slices.Clone(fields)
	fields[i] = f
	return fields
}

// show is put, but f goes last if it replaces a hidden field, as a new one would.
func show(fields []column.Field, f column.Field) []column.Field {
	if i := column.IndexOf(fields, f.Name); i >= 0 && fields[i].Hidden {
		fields = slices.Delete(slices.Clone(fields), i, i+1)
	}
	return put(fields, f)
}

// findAll gives the positions of the named columns.
func findAll(fields []column.Field, names []string) ([]int, error) {
	positions := make([]int, len(names))
	for i, name := range names {
		var err error
		positions[i], err = column.Find(fields, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(positions[:i], positions[i]) {
			return nil, fmt.Errorf("column %q is named twice", name)
		}
	}
	return positions, nil
}
