// Package snapshot copies a table once, or whenever another changes.
// Once serves Snapshot, and When serves SnapshotWhen.
package snapshot

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// Once describes a static copy of in. Lazy cells are read now, by the caller,
// who must keep cycles out until it has added the node.
func Once(in *graph.Table) graph.Spec {
	settled := in.Settled()
	fields := slices.Clone(settled)
	return graph.Spec{Inputs: []*graph.Table{in}, Fields: fields, Op: graph.StepFunc(func(s *graph.Step) error {
		if err := s.CheckRoom(in.Len(), copiedBytes(in)); err != nil {
			return err
		}
		slots := in.Slots(0, in.Len())
		own := s.Append(slots.N)
		for i, f := range settled {
			if f.Lazy {
				store := column.NewStore(f.Type, false)
				fields[i].Data = store
				fields[i].Lazy = false
				if err := copyCells(s.Here, store, own, f.Data, slots); err != nil {
					return in.Locate(err, f.Data)
				}
			} else if in.Shape != graph.Static {
				fields[i].Data = f.Data.Snapshot(nil, slots)
			}
		}
		return nil
	})}
}

// copiedBytes gives the least that a row takes in a copy of in. The stored cells of
// a table that only grows are shared.
func copiedBytes(in *graph.Table) (width int64) {
	for _, f := range in.Fields {
		if f.Lazy || in.Shape == graph.General {
			width += column.NewStore(f.Type, false).CellBytes()
		}
	}
	return width
}

// A chunker is a method of work.Run that visits the chunks of n rows.
type chunker func(n int, f func(w *work.Worker, lo, hi int) error) error

// copyCells writes the cells of from at slots to the slots own of to.
func copyCells(each chunker, to *column.Store, own column.Rows, from column.Column, slots column.Rows) error {
	to.Grow(own.End())
	return each(slots.N, func(w *work.Worker, lo, hi int) error {
		cells, err := from.Read(w.Scratch, slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		return to.WriteWithin(w.Scratch, own.Slice(lo, hi), &cells)
	})
}

// When describes a copy of in, which has no lazy column, that catches up in
// each cycle that changes trigger.
func When(in, trigger *graph.Table) graph.Spec {
	spec := graph.Spec{Inputs: []*graph.Table{in, trigger}, Fields: in.Fields, Shape: in.Shape, Identity: in.Identity}
	if in.Shape != graph.General {
		// The rows that it has shown never change, so it shares them.
		spec.Op = graph.StepFunc(func(s *graph.Step) error {
			if triggered(s) {
				s.Append(in.Len() - s.Out().Len())
			}
			return nil
		})
		spec.Holds = func(h *graph.Hold) {
			h.Same(0)
			h.From(0, h.Out().Len())
			h.Positions(0)
		}
		return spec
	}
	spec.Holds = graph.HoldsNothing
	op := &copier{stale: map[string]struct{}{}}
	spec.Op = op
	spec.Fields = slices.Clone(in.Fields)
	for i, f := range in.Fields {
		store := column.NewStore(f.Type, true)
		spec.Fields[i].Data = store
		op.stores = append(op.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	return spec
}

func triggered(s *graph.Step) bool { return s.First || !s.Change(1).Empty() }

// copier notes which rows have changed, and copies just those when triggered.
type copier struct {
	stores []*column.Store
	stale  map[string]struct{} // order keys
}

func (op *copier) Step(s *graph.Step) error {
	change := s.Change(0)
	if s.First {
		return op.copyRows(s, change.Added)
	}
	for _, key := range change.Removed.Keys {
		if _, shown := s.Out().Lookup(key); shown {
			op.stale[key] = struct{}{}
		} else {
			delete(op.stale, key)
		}
	}
	for _, key := range change.Added.Keys {
		op.stale[key] = struct{}{}
	}
	if !triggered(s) {
		return nil
	}
	var keys []string
	var slots []int32
	for key := range op.stale {
		s.Remove(key)
		if slot, ok := s.In(0).Lookup(key); ok {
			keys = append(keys, key)
			slots = append(slots, slot)
		}
	}
	op.stale = map[string]struct{}{}
	return op.copyRows(s, graph.Batch{Slots: column.List(slots), Keys: keys})
}

func (op *copier) copyRows(s *graph.Step, rows graph.Batch) error {
	if err := s.CheckRoom(s.Out().Len()+rows.Len(), copiedBytes(s.In(0))); err != nil {
		return err
	}
	own := s.Insert(rows.Keys)
	for i, store := range op.stores {
		if err := copyCells(s.Chunks, store, own, s.In(0).Fields[i].Data, rows.Slots); err != nil {
			return err
		}
	}
	return nil
}
