// Package asof joins each left row to the right row with the nearest stamp.
//
// The result has the left's rows and order keys, and shares the columns of both
// sides. Inside, a join that looks forward is one that looks back, with the
// stamps and the right's row order both reversed.
//
// Start at New. A static right table is searched in a timeline, by staticRight;
// one that changes is followed by live.
package asof

import (
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
	"github.com/weir/weir/tables/internal/graph"
)

// A Side is one input, and the columns over its slots by which rows match. They
// must give a removed row the values that it was added with.
type Side struct {
	Table *graph.Table
	Keys  []column.Field
	Stamp column.Field
}

// A Join matches rows with equal keys. The two sides' keys have the same types;
// their stamps are collate.Comparable, and not bools.
type Join struct {
	Left, Right Side
	// Forward looks for the least right stamp from the left's up, and the first
	// row that has it, instead of the greatest from the left's down, and the last.
	Forward bool
	// Strict is set if equal stamps do not match.
	Strict bool
	// Limit may be nil.
	Limit *Limit
	// Zone is where a date begins, if it meets a time.
	Zone *time.Location
	// Add is columns over the right's slots.
	Add []column.Field
}

// New describes the left table with the added columns, null where nothing matches.
func New(j Join) graph.Spec {
	j.encodeStamps()
	left := j.Left.Table
	matches := &column.Index{Outer: true}
	spec := graph.Spec{
		Inputs:    []*graph.Table{left, j.Right.Table},
		Identity:  left.Identity,
		Recyclers: []column.Recycler{matches},
	}
	own := left.Fields
	switch {
	case len(j.Add) == 0:
		spec.Op = graph.StepFunc(func(*graph.Step) error { return nil })
		spec.Shape = left.Shape
		spec.SameRows = true
		spec.Inputs = spec.Inputs[:1]
		spec.Holds = graph.HoldsNothing
	case j.Right.Table.Shape == graph.Static:
		spec.Op = &staticRight{Join: j, matches: matches}
		spec.Shape = left.Shape
		spec.SameRows = true
		spec.Holds = graph.HoldsNothing
	default:
		op := &live{Join: j, matches: matches}
		spec.Op = op
		spec.Shape = graph.General
		spec.Recyclers = append(spec.Recyclers, &op.lefts)
		own = op.lefts.Gather(own)
	}
	spec.Fields = slices.Concat(own, matches.Gather(j.Add))
	return spec
}

// encodeStamps turns stamps that no ordinals can place into strings of the same order.
func (j *Join) encodeStamps() {
	pair := collate.Pair{Left: j.Left.Stamp.Type, Right: j.Right.Stamp.Type, Zone: j.Zone}
	isPlain := func(t column.Type) bool { return t == column.Int || t == column.Float || t == column.String }
	bothPlain := isPlain(pair.Left) && isPlain(pair.Right)
	if pair.HasOrdinals() || bothPlain {
		return
	}
	j.Left.Stamp = pair.AsText(j.Left.Stamp)
	j.Right.Stamp = pair.AsText(j.Right.Stamp)
}

// read gives the keys and the stamps of some rows.
func (side *Side) read(s *column.Scratch, slots column.Rows) (cells []column.Vector, stamps column.Vector, err error) {
	cells = make([]column.Vector, len(side.Keys))
	for k, key := range side.Keys {
		cells[k], err = key.Data.Read(s, slots)
		if err != nil {
			return nil, stamps, err
		}
	}
	stamps, err = side.Stamp.Data.Read(s, slots)
	return cells, stamps, err
}
