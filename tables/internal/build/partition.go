package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/merge"
	"github.com/weir/weir/tables/internal/op/partition"
	"github.com/weir/weir/tables/internal/plan"
)

// Parts is a partitioned table.
type Parts struct {
	// Node has the keys and the parts.
	Node *graph.Node

	cells  partition.Cells
	router *partition.Router // behind all transforms; nil if what it split is static
	// What a part is like, even when there is none. The fields have no cells.
	fields []column.Field
	shape  graph.Shape
}

func (p *Parts) directory(t *graph.Table) partition.Directory {
	return partition.Directory{Table: t, Cells: p.cells}
}

// takeShapeOf notes that each part has the columns and shape of t.
func (p *Parts) takeShapeOf(t *graph.Table) {
	p.shape = t.Shape
	p.fields = slices.Clone(t.Fields)
	for i, f := range p.fields {
		p.fields[i].Data = &column.Vector{Type: f.Type}
	}
}

// PartitionBy splits a table by columns or formulas.
func (o *Op) PartitionBy(in *graph.Table, by Args, cells partition.Cells) (_ *Parts, err error) {
	o.describe(plan.Texts(by.Formulas)...)
	if len(by.Formulas) == 0 {
		return nil, errors.New(`name a column to partition by, as in PartitionBy("Sym")`)
	}
	stage := o.stage(in)
	split := partition.Split{Cells: cells, NewLog: o.engine.Graph.NewLog}
	split.By, err = stage.keys(by)
	if err != nil {
		return nil, err
	}
	if column.IndexOf(split.By, partition.Column) >= 0 {
		return nil, fmt.Errorf("a key cannot be named %q, as the column of parts is; Rename it first", partition.Column)
	}
	split.In, err = stage.table()
	if err != nil {
		return nil, err
	}
	spec, router := split.Spec()
	t, err := o.add(spec)
	if err != nil {
		return nil, err
	}
	parts := &Parts{Node: t.Node(), cells: cells, router: router}
	parts.takeShapeOf(split.In)
	return parts, nil
}

// Part gives the part with this key, which from now on outlasts its rows.
func (o *Op) Part(of *Parts, values []any) (t *graph.Table, err error) {
	err = o.engine.Wait(func(ctx context.Context) error {
		return of.Node.Read(ctx, func(_ context.Context, directory *graph.Table) error {
			part, key, err := of.directory(directory).Find(values)
			if err != nil {
				return err
			}
			t = part.Table()
			if of.router != nil && directory.Shape != graph.Static {
				of.router.Pin(key)
			}
			return nil
		})
	})
	return t, err
}

// Transform replaces each part with what f makes of it, in the context now in force.
func (o *Op) Transform(in *Parts, f func(*graph.Node) (*graph.Node, error)) (*Parts, error) {
	call := o.caller("a transform", o.engine.Context())
	transform := &partition.Transform{Apply: func(ctx context.Context, part *graph.Node) (result *graph.Node, err error) {
		stopped := call(ctx, true, true, func() { result, err = f(part) })
		return result, cmp.Or(stopped, err)
	}}
	t, err := o.add(transform.Spec(in.directory(in.Node.Table())))
	if err == nil && t.Shape == graph.Static && in.directory(t).AnyLive() {
		t, err = o.add(transform.Watch(in.directory(t)))
	}
	if err != nil {
		return nil, err
	}
	example := transform.First
	transform.First = nil
	if example == nil {
		example, err = o.tryEmpty(in, transform)
		if err != nil {
			return nil, errors.Join(err, o.engine.Stop(t.Node()))
		}
	}
	out := &Parts{Node: t.Node(), cells: in.cells, router: in.router}
	out.takeShapeOf(example)
	return out, nil
}

// tryEmpty gives what a transform makes of a part with no rows, and stops it.
func (o *Op) tryEmpty(in *Parts, transform *partition.Transform) (t *graph.Table, err error) {
	err = o.engine.Wait(func(ctx context.Context) error {
		idle := graph.StepFunc(func(*graph.Step) error { return nil })
		empty, err := o.addIn(ctx, graph.Spec{Fields: in.fields, Shape: in.shape, Op: idle})
		if err != nil {
			return err
		}
		result, err := transform.Apply(ctx, empty)
		if err == nil {
			t = result.Table()
		} else {
			err = fmt.Errorf("there are no parts, so an empty one was tried: %w", err)
		}
		return cmp.Or(err, o.engine.Graph.Stop(ctx, empty))
	})
	return t, err
}

// MergeParts stacks the parts in key order.
func (o *Op) MergeParts(in *Parts) (*graph.Table, error) {
	d := in.directory(in.Node.Table())
	live := d.Shape != graph.Static || d.AnyLive()
	return o.add(merge.OfParts(d.Table, d, in.fields, live, o.engine.Zone, o.engine.Notice))
}
