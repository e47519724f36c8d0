package partition

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A Transform replaces each part of a directory with a table made from it, once,
// in the cycle in which the part appears.
type Transform struct {
	Apply func(ctx context.Context, part *graph.Node) (*graph.Node, error)
	// First is the result for the first of the parts that there were at the start, or nil.
	First *graph.Table

	family graph.Family
}

// Spec describes the directory of results. If in is live, it fails when one of
// them does; otherwise that needs Watch.
func (t *Transform) Spec(in Directory) graph.Spec {
	store := column.NewStore(column.Any, in.Shape == graph.General)
	fields := append(slices.Clone(in.by()), in.field(store))
	return graph.Spec{
		Inputs:    []*graph.Table{in.Table},
		Fields:    fields,
		Shape:     in.Shape,
		SameRows:  true,
		Recyclers: []column.Recycler{store},
		Op: graph.StepFunc(func(s *graph.Step) error {
			if err := t.apply(s, in, store); err != nil {
				return err
			}
			if in.Shape == graph.Static {
				return nil
			}
			return t.watch(s, Directory{s.Out(), in.Cells})
		}),
	}
}

// Watch describes a live copy of a static directory of results, some of them live.
func (t *Transform) Watch(results Directory) graph.Spec {
	return graph.Spec{
		Inputs:   []*graph.Table{results.Table},
		Fields:   results.Fields,
		Shape:    graph.AppendOnly,
		SameRows: true,
		Op:       graph.StepFunc(func(s *graph.Step) error { return t.watch(s, results) }),
	}
}

func (t *Transform) apply(s *graph.Step, in Directory, store *column.Store) error {
	slots := s.Change(0).Added.Slots
	results := (*column.Scratch)(nil).Vector(column.Any, slots.N)
	for i := range slots.N {
		if err := cmp.Or(s.Ctx.Err(), s.Poll()); err != nil {
			return err
		}
		part := in.Part(slots.At(i))
		name := in.Name(slots.At(i))
		result, err := t.Apply(s.Making(&t.family, part, "Transform: "+name), part)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		results.Anys[i] = in.Wrap(result)
		if s.First && i == 0 {
			t.First = result.Table()
		}
	}
	store.Write(slots, &results)
	return nil
}

// watch ties the step's node to the results that it has, so that it fails with them.
func (t *Transform) watch(s *graph.Step, results Directory) error {
	if s.First {
		s.Head(&t.family)
	}
	change := s.Change(0)
	for i := range change.Removed.Len() {
		s.Disown(results.Part(change.Removed.Slots.At(i)))
	}
	for i := range change.Added.Len() {
		if _, err := s.Adopt(results.Part(change.Added.Slots.At(i))); err != nil {
			return fmt.Errorf("%s: %w", results.Name(change.Added.Slots.At(i)), err)
		}
	}
	return nil
}
