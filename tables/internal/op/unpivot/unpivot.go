// Package unpivot gives a row for each cell of some columns. Start at New.
// It copies those cells, and shares the other columns through an index.
package unpivot

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/work"
)

// The columns that the result adds.
const (
	Name  = "Name"
	Value = "Value"
)

// New shares the kept fields of in, and adds the name and the value of each cell of the
// stacked ones. A row's order key is its input row's, then its column's number.
func New(in *graph.Table, kept, stacked []column.Field, zone *time.Location) (graph.Spec, error) {
	value, err := valueField(stacked)
	if err != nil {
		return graph.Spec{}, err
	}
	recycles := in.Shape == graph.General
	op := &unpivoter{
		valueType: value.Type,
		zone:      zone,
		names:     column.NewStore(column.String, recycles),
		values:    column.NewStore(value.Type, recycles),
	}
	for _, f := range stacked {
		if f.Untyped {
			f.Data = late.Convert(f, value, zone)
		}
		op.stacked = append(op.stacked, f)
	}
	value.Data = op.values
	name := column.Field{Name: Name, Type: column.String, Data: op.names}
	return graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: append(op.index.Gather(kept), name, value),
		Shape: in.Shape, Identity: in.Identity, Holds: graph.HoldsThrough(&op.index),
		Recyclers: []column.Recycler{&op.index, op.names, op.values},
	}, nil
}

// valueField gives a field that can hold the cells of all. One that has held only nulls fits any type.
func valueField(stacked []column.Field) (column.Field, error) {
	value := column.Field{Name: Value, Type: column.String}
	var first *column.Field
	for i, f := range stacked {
		switch {
		case f.Untyped:
		case first == nil:
			first = &stacked[i]
			value = f.OnlyType()
			value.Name = Value
		case f.HasTypeOf(value):
		default:
			common, found := column.Common(f.Type, value.Type)
			if !found {
				return value, fmt.Errorf("column %q has type %s, but %q has type %s; convert one with Update", f.Name, f.Type, first.Name, first.Type)
			}
			value = column.Field{Name: Value, Type: common}
		}
	}
	return value, nil
}

type unpivoter struct {
	stacked       []column.Field
	valueType     column.Type
	zone          *time.Location
	index         column.Index
	names, values *column.Store
}

func (op *unpivoter) Step(s *graph.Step) error {
	change := s.Change(0)
	for _, key := range change.Removed.Keys {
		s.RemoveUnder(key)
	}
	added := change.Added
	width := len(op.stacked)
	total := added.Len() * width
	rowBytes := column.IndexBytes + op.names.CellBytes() + op.values.CellBytes()
	if err := s.CheckRoom(s.Out().Len()+total, rowBytes); err != nil {
		return err
	}
	var slots column.Rows
	if s.Out().Shape == graph.General {
		slots = s.Insert(orderKeys(added, width))
	} else {
		slots = s.Append(total)
	}
	op.names.Reserve(slots.End())
	op.values.Reserve(slots.End())
	parents := make([]int32, total)
	err := s.Chunks(total, func(w *work.Worker, lo, hi int) error {
		for i := lo; i < hi; i++ {
			parents[i] = int32(added.Slots.At(i / width))
		}
		return op.fill(w.Scratch, slots.Slice(lo, hi), parents[lo:hi], lo%width)
	})
	op.index.Write(slots, column.List(parents))
	return err
}

func orderKeys(rows graph.Batch, width int) []string {
	keys := make([]string, 0, rows.Len()*width)
	var buf []byte
	for row := range rows.Len() {
		buf = rows.AppendKey(buf[:0], row)
		for k := range width {
			keys = append(keys, string(binary.BigEndian.AppendUint32(buf, uint32(k))))
		}
	}
	return keys
}

// fill stores the cells of consecutive rows, given the input slot of each. The first
// row is for the stacked column of that number.
func (op *unpivoter) fill(scratch *column.Scratch, slots column.Rows, parents []int32, first int) error {
	width := len(op.stacked)
	names := scratch.Vector(column.String, slots.N)
	values := scratch.AllNull(op.valueType, slots.N)
	for start := range min(width, slots.N) {
		f := op.stacked[(first+start)%width]
		count := (slots.N - start + width - 1) / width
		positions := scratch.Slots(count)
		sources := scratch.Slots(count)
		for i := range count {
			at := start + i*width
			positions[i] = int32(at)
			sources[i] = parents[at]
			names.Strs[at] = f.Name
		}
		cells, err := op.read(scratch, f, column.List(sources))
		if err != nil {
			return err
		}
		values.Put(scratch, column.List(positions), &cells)
	}
	if err := op.names.WriteWithin(scratch, slots, &names); err != nil {
		return err
	}
	return op.values.WriteWithin(scratch, slots, &values)
}

// read gives cells of f in the type of the values. One that would change is an error.
func (op *unpivoter) read(scratch *column.Scratch, f column.Field, slots column.Rows) (column.Vector, error) {
	cells, err := f.Data.Read(scratch, slots)
	if err != nil {
		return cells, err
	}
	wide, _, err := cells.Widen(scratch, op.valueType, op.zone)
	if err != nil {
		return wide, fmt.Errorf("column %q has %ss, and %s has %ss: %w", f.Name, f.Type, Value, op.valueType, err)
	}
	return wide, nil
}
