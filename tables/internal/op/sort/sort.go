// Package sort reorders a table's rows, sharing its columns.
//
// Start at New. A static table is sorted once, by package order. A live one gets order
// keys that begin with the values to sort by, and the graph keeps those in order.
package sort

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Key is a stored column of the input to sort by.
type Key = order.Key

// rowBytes is what a row takes while it is sorted.
const rowBytes = 16

// New sorts stably by the keys, with nulls last.
func New(in *graph.Table, by []Key) graph.Spec {
	op := &sorter{by: by}
	spec := reordering(in, op, &op.index)
	if spec.Shape == graph.Static {
		return spec
	}
	for _, key := range by {
		spec.SortedBy = append(spec.SortedBy, graph.SortColumn{Data: key.Data, Type: key.Type, Descending: key.Descending})
	}
	for _, earlier := range in.SortedBy {
		repeated := slices.ContainsFunc(by, func(key Key) bool { return key.Data == earlier.Data })
		op.earlier = append(op.earlier, earlierKey{SortColumn: earlier, repeated: repeated})
		if !repeated {
			spec.SortedBy = append(spec.SortedBy, earlier)
		}
	}
	spec.SortedBy = graph.MapSortColumns(spec.SortedBy, in.Fields, spec.Fields)
	if in.Shape == graph.General { // or else no row is ever modified
		spec.Identity = identity(in, spec.SortedBy)
	}
	return spec
}

// identity is for keys that start with values, among which are all those that start the input's.
func identity(in *graph.Table, values []graph.SortColumn) graph.Identity {
	inner := in.Identity
	// These stand in for the input's values, for inner to strip.
	nulls := strings.Repeat(keys.Null, len(in.SortedBy))
	strip := func(key string) string { return inner.Of(nulls + key[graph.SizeOf(values, key):]) }
	return graph.Identity{Strip: strip, Lost: inner.Lost}
}

// An earlierKey is a value at the start of the input's order keys.
type earlierKey struct {
	graph.SortColumn
	// repeated is set if this sort has the column too. It then breaks no tie.
	repeated bool
}

func reordering(in *graph.Table, op graph.Operator, index *column.Index) graph.Spec {
	spec := graph.Spec{Op: op, Inputs: []*graph.Table{in}, Fields: index.Chain(in.Fields), Recyclers: []column.Recycler{index}}
	if in.Shape != graph.Static {
		spec.Shape = graph.General
	}
	return spec
}

type sorter struct {
	by      []Key
	earlier []earlierKey
	index   column.Index
}

func (op *sorter) Step(s *graph.Step) error {
	if err := s.CheckRoom(s.In(0).Len(), rowBytes); err != nil {
		return err
	}
	change := s.KeyedChange(0)
	if s.Out().Shape == graph.Static {
		return op.sortOnce(s, change.Added.Slots)
	}
	removed, err := op.orderKeys(s.Run, change.Removed)
	if err != nil {
		return err
	}
	s.RemoveAll(removed)
	added, err := op.orderKeys(s.Run, change.Added)
	if err == nil {
		op.index.Write(s.Insert(added), change.Added.Slots)
	}
	return err
}

func (op *sorter) sortOnce(s *graph.Step, slots column.Rows) error {
	return s.Tasks(1, func(w *work.Worker, _ int) error {
		w.Rows = slots.N
		onPool := *s.Run
		onPool.OnPool = true
		sorted, err := order.Of(&onPool, op.by, slots)
		if err == nil {
			op.index.Write(s.Append(slots.N), column.List(sorted.Positions))
		}
		return err
	})
}

// orderKeys gives each row's sort values followed by its key in the input,
// which is what makes the sort stable.
func (op *sorter) orderKeys(run *work.Run, rows graph.Batch) ([]string, error) {
	order := make([]string, rows.Len())
	err := run.Chunks(rows.Len(), func(w *work.Worker, lo, hi int) (err error) {
		cells := make([]column.Vector, len(op.by))
		for k, key := range op.by {
			cells[k], err = key.Data.Read(w.Scratch, rows.Slots.Slice(lo, hi))
			if err != nil {
				return err
			}
		}
		var buf []byte
		for i := lo; i < hi; i++ {
			buf = buf[:0]
			for k, key := range op.by {
				buf = keys.Append(buf, &cells[k], i-lo, key.Descending)
			}
			order[i] = string(op.appendInputKey(buf, rows, i))
		}
		return nil
	})
	return order, err
}

// appendInputKey leaves out the repeated values, so that keys do not grow with
// each sort of a chain.
func (op *sorter) appendInputKey(buf []byte, rows graph.Batch, i int) []byte {
	if len(op.earlier) == 0 {
		return rows.AppendKey(buf, i)
	}
	rest := rows.Key(i)
	for _, key := range op.earlier {
		size := keys.Size(rest, key.Type, key.Descending)
		if !key.repeated {
			buf = append(buf, rest[:size]...)
		}
		rest = rest[size:]
	}
	return append(buf, rest...)
}
