// Package project computes columns over the rows of a table, eagerly or lazily.
//
// Start at Projection, which stores the eager ones. A lazy column needs no operator.
package project

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Projection has its input's rows, and stores some columns of its own.
type Projection struct {
	in     *graph.Table
	stored []stored
}

type stored struct {
	source column.Column
	store  *column.Store
	serial bool
	order  when.Order // if source is a WallTimes
}

// New gives a projection of in that stores nothing yet.
func New(in *graph.Table) *Projection { return &Projection{in: in} }

// Store gives a field that holds the cells of f, each read once. Fields are
// filled in the order given, so f may read those stored before it. If serial is
// set, rows are read in order, on the goroutine that runs the step.
func (p *Projection) Store(f column.Field, serial bool) column.Field {
	store := column.NewStore(f.Type, p.in.Shape == graph.General)
	p.stored = append(p.stored, stored{source: f.Data, store: store, serial: serial})
	f.Data = store
	f.Lazy = false
	return f
}

// Stores reports whether Store has been called.
func (p *Projection) Stores() bool { return len(p.stored) > 0 }

// Spec describes the projection as a node with these fields.
func (p *Projection) Spec(fields []column.Field) graph.Spec {
	spec := graph.Spec{Op: p, Inputs: []*graph.Table{p.in}, Fields: fields, Shape: p.in.Shape, SameRows: true}
	spec.Holds = graph.HoldsNothing
	for _, c := range p.stored {
		spec.Recyclers = append(spec.Recyclers, c.store)
	}
	return spec
}

// Step implements graph.Operator.
func (p *Projection) Step(s *graph.Step) error {
	if !p.Stores() {
		return nil
	}
	slots := s.Change(0).Added.Slots
	var bytes int64
	for _, c := range p.stored {
		bytes += c.store.RoomFor(slots.N)
	}
	if err := s.Afford(bytes); err != nil {
		return err
	}
	for i := range p.stored {
		c := &p.stored[i]
		each := s.Chunks
		if c.serial {
			each = s.Here
		}
		c.store.Reserve(slots.End())
		err := each(slots.N, func(w *work.Worker, lo, hi int) error {
			return c.store.Fill(w.Scratch, slots.Slice(lo, hi), c.source)
		})
		if err != nil {
			return p.in.Locate(err, c.source)
		}
		if p.in.Shape != graph.General {
			if err := c.orderTimes(slots, s.First); err != nil {
				return err
			}
		}
	}
	return nil
}
