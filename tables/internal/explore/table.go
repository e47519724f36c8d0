// Package explore answers what a viewer asks of a table: it implements host.Explorer.
//
// Start at [Table.Frame], which reads the rows in view, and at [Table.Apply], which makes a step.
//
// Invariants:
//   - A live table is read only inside Node.Read. Work over many rows takes a block of
//     them at each such read, so that cycles run in between: see walk.
//   - What a row holds never changes, and needs no table.
package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

// A Table is a table that a viewer can question.
type Table struct {
	build.Reader
	made *build.Table
	// family is the first table in a chain whose steps only filter, sort or hide.
	family   *Table
	timeline *timeline
	// own is the live nodes that Apply made for it.
	own []*graph.Node
}

// New is given a table, which is nil if it was never made, and its reader.
func New(made *build.Table, reader build.Reader) *Table {
	t := &Table{Reader: reader, made: made}
	t.family = t
	t.timeline = newTimeline(t)
	return t
}

// Hold implements host.Explorer.
func (t *Table) Hold(ctx context.Context, f func(context.Context) error) error {
	if t.Err != nil {
		return t.Err
	}
	ctx, release, err := t.Engine.Graph.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	return f(ctx)
}

// Apply implements host.Explorer.
func (t *Table) Apply(ctx context.Context, steps []host.Step, report host.Report) (host.Explorer, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	ops := make([]plan.Operation, len(steps))
	for i, step := range steps {
		var err error
		ops[i], err = operation(step)
		if err != nil {
			return nil, err
		}
	}
	made, node, err := t.Engine.ApplyAside(ctx, reporter(report), t.made, ops)
	if ctx.Err() != nil { // a look-up that was interrupted finds nothing, which is no fault of the formula
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	next := New(made, build.Reader{Engine: t.Engine, Node: node.Name()})
	shared := t.Node.Needs()
	next.own = slices.DeleteFunc(node.Needs(), func(n *graph.Node) bool { return slices.Contains(shared, n) })
	if onlyCall(steps, host.WhereMethod, host.SortMethod, host.DropMethod) {
		next.family = t.family
	}
	if onlyCall(steps, host.SortMethod) {
		next.timeline = t.timeline
	}
	return next, nil
}

// Drop implements host.Explorer.
func (t *Table) Drop() {
	if len(t.own) > 0 {
		go func() { _ = t.Engine.Graph.Stop(context.Background(), t.own...) }() // it fails only once the engine is closed
	}
}

func onlyCall(steps []host.Step, methods ...host.Method) bool {
	return !slices.ContainsFunc(steps, func(s host.Step) bool { return !slices.Contains(methods, s.Method) })
}

// operation gives what the step's method makes of its arguments.
func operation(step host.Step) (plan.Operation, error) {
	args := slices.Clone(step.Args)
	formulas := make([]plan.Formula, len(args))
	for i, text := range args {
		formulas[i].Text = text
	}
	switch step.Method {
	case host.WhereMethod:
		return plan.Where{Conditions: formulas}, nil
	case host.SortMethod:
		return plan.Sort{Keys: args}, nil
	case host.CountByMethod:
		return plan.CountBy{By: formulas}, nil
	case host.DropMethod:
		return plan.Drop{Names: args}, nil
	case host.ViewMethod:
		return plan.Project{Lazy: true, Formulas: formulas}, nil
	case host.RenameMethod:
		return plan.Rename{Renames: args}, nil
	case host.DescribeMethod:
		return plan.Describe{}, nil
	}
	return nil, fmt.Errorf("a step cannot call %q", step.Method)
}

// A reporter is the Observer that passes on progress.
type reporter host.Report

func (r reporter) Begin(_ string, progress func() host.Progress) func(host.Outcome) {
	if r != nil {
		r(progress)
	}
	return func(host.Outcome) {}
}

// Steps implements host.Explorer.
func (t *Table) Steps(q host.Question, name string) ([]host.Step, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	fields := t.Node.Table().Settled()
	if column.IndexOf(fields, name) < 0 {
		return nil, &column.UnknownError{Name: name, Columns: column.Names(column.Shown(fields))}
	}
	switch q {
	case host.SortUp:
		return []host.Step{call(host.SortMethod, name)}, nil
	case host.SortDown:
		if column.IndexOf(fields, "-"+name) >= 0 {
			return nil, fmt.Errorf("Sort(%q) would mean the column of that name; hide that one first", "-"+name)
		}
		return []host.Step{call(host.SortMethod, "-"+name)}, nil
	case host.Count:
		return counting(name), nil
	case host.Describe:
		return []host.Step{call(host.ViewMethod, name), call(host.DescribeMethod)}, nil
	case host.Hide:
		if len(column.Shown(fields)) == 1 {
			return nil, errors.New("this is the only column")
		}
		return []host.Step{call(host.DropMethod, name)}, nil
	}
	return nil, fmt.Errorf("internal error: question %d", q)
}

// counting lets the value keep its name, even if the count or its sort key would have that.
func counting(name string) []host.Step {
	largestFirst := call(host.SortMethod, "-Count_2")
	switch name {
	case "Count":
		return []host.Step{call(host.CountByMethod, "Key = Count"), call(host.RenameMethod, "Count = Key", "Count_2 = Count"), largestFirst}
	case "-Count":
		return []host.Step{call(host.CountByMethod, name), call(host.RenameMethod, "Count_2 = Count"), largestFirst}
	}
	return []host.Step{call(host.CountByMethod, name), call(host.SortMethod, "-Count")}
}

func call(method host.Method, args ...string) host.Step { return host.Step{Method: method, Args: args} }
