// Package ungroup gives a row for each element of a table's slices. Start at New.
// A step first measures the slices, so that workers can then unpack equal shares of the elements.
package ungroup

import (
	"encoding/binary"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sort"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// New replaces the columns at these positions with their elements, and shares
// the others. A row's order key is its input row's, then its element's number.
func New(in *graph.Table, positions []int, zone *time.Location) (graph.Spec, error) {
	op := &ungrouper{zone: zone}
	spec := graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: op.index.Gather(in.Fields), Shape: in.Shape, Identity: in.Identity,
		Recyclers: []column.Recycler{&op.index},
	}
	spec.Holds = graph.HoldsThrough(&op.index)
	for _, p := range positions {
		element, err := elementOf(in.Fields[p])
		if err != nil {
			return graph.Spec{}, err
		}
		store := column.NewStore(element.Type, in.Shape == graph.General)
		element.Data = store
		spec.Fields[p] = element
		spec.Recyclers = append(spec.Recyclers, store)
		op.lists = append(op.lists, list{Field: in.Fields[p], element: element.Type, store: store})
	}
	return spec, nil
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

func elementOf(f column.Field) (column.Field, error) {
	element := column.Field{Name: f.Name, Type: column.Any}
	goType := f.Elem
	switch {
	case f.Type != column.Any:
		return element, fmt.Errorf("column %q has type %s, and holds no slices", f.Name, f.Type)
	case f.ElemType == column.Date || f.ElemType.IsDecimal():
		element.Type = f.ElemType
		return element, nil
	case goType != nil:
	case f.GoType == nil || f.GoType.Kind() == reflect.Interface:
		return element, nil
	case isList(f.GoType):
		goType = f.GoType.Elem()
	default:
		return element, fmt.Errorf("column %q holds values of type %s, not slices", f.Name, f.GoType)
	}
	element.Type = column.TypeOf(goType)
	if element.Type == column.Any && goType.Kind() != reflect.Interface {
		element.GoType = goType
	}
	return element, nil
}

type ungrouper struct {
	lists []list
	index column.Index
	zone  *time.Location
}

// A list is a column of slices, and the store for their elements.
type list struct {
	column.Field
	element column.Type
	store   *column.Store
}

// A batch is the added rows of one step.
type batch struct {
	graph.Batch
	cells  []column.Vector // for each list
	starts []int           // each row's first element, and then the total
}

func (op *ungrouper) Step(s *graph.Step) error {
	change := s.Change(0)
	for _, key := range change.Removed.Keys {
		s.RemoveUnder(key)
	}
	b, err := op.measure(s, change.Added)
	if err != nil {
		return err
	}
	total := b.starts[b.Len()]
	rowBytes := int64(column.IndexBytes)
	for _, l := range op.lists {
		rowBytes += l.store.CellBytes()
	}
	if err := s.CheckRoom(s.Out().Len()+total, rowBytes); err != nil {
		return err
	}
	var slots column.Rows
	if s.Out().Shape == graph.General {
		slots = s.Insert(b.orderKeys())
	} else {
		slots = s.Append(total)
	}
	for _, l := range op.lists {
		l.store.Reserve(slots.End())
	}
	parents := make([]int32, total)
	err = s.Chunks(total, func(w *work.Worker, lo, hi int) error {
		for r := range b.runs(lo, hi) {
			for i := range r.n {
				parents[lo+r.at+i] = int32(b.Slots.At(r.row))
			}
		}
		return op.unpack(s, w.Scratch, b, slots.Slice(lo, hi), lo, hi)
	})
	op.index.Write(slots, column.List(parents))
	return err
}

// measure reads the slices of rows, and checks that each row's are of one length.
func (op *ungrouper) measure(s *graph.Step, rows graph.Batch) (*batch, error) {
	b := &batch{Batch: rows, cells: make([]column.Vector, len(op.lists)), starts: make([]int, rows.Len()+1)}
	for k, l := range op.lists {
		var err error
		b.cells[k], err = s.Collect(l.Field, rows.Slots)
		if err != nil {
			return nil, s.In(0).Locate(err, l.Data)
		}
	}
	err := s.Tasks(s.ChunkCount(rows.Len()), func(_ *work.Worker, chunk int) error {
		lo, hi := s.Bounds(chunk, rows.Len())
		for row := lo; row < hi; row++ {
			for k, l := range op.lists {
				n, ok := length(&b.cells[k], row)
				switch {
				case !ok:
					return b.failure(s, row, fmt.Errorf("column %q holds a value of type %T, not a slice", l.Name, b.cells[k].Anys[row]))
				case k > 0 && n != b.starts[row+1]:
					return b.failure(s, row, fmt.Errorf("%q has length %d and %q has length %d; columns ungrouped together need equal lengths",
						op.lists[0].Name, b.starts[row+1], l.Name, n))
				}
				b.starts[row+1] = n
			}
		}
		return nil
	})
	for row := range rows.Len() {
		b.starts[row+1] += b.starts[row]
	}
	return b, err
}

func length(cells *column.Vector, row int) (n int, ok bool) {
	if cells.IsNull(row) || cells.Anys[row] == nil {
		return 0, true
	}
	if value := reflect.ValueOf(cells.Anys[row]); isList(value.Type()) {
		return value.Len(), true
	}
	return 0, false
}

// failure puts the position of one of the batch's rows before err.
func (b *batch) failure(s *graph.Step, row int, err error) error {
	in := s.In(0)
	key := b.Key(row)
	position := sort.Search(in.Len(), func(p int) bool { return in.KeyAt(p) >= key })
	return fmt.Errorf("row %d: %w", position, err)
}

func (b *batch) orderKeys() []string {
	keys := make([]string, 0, b.starts[b.Len()])
	var buf []byte
	for row := range b.Len() {
		buf = b.AppendKey(buf[:0], row)
		for i := range b.starts[row+1] - b.starts[row] {
			keys = append(keys, string(binary.BigEndian.AppendUint32(buf, uint32(i))))
		}
	}
	return keys
}

// A run is n elements of one row's slice, from the first, at some position of a chunk.
type run struct{ row, first, at, n int }

// runs visits the batch's elements [lo, hi).
func (b *batch) runs(lo, hi int) iter.Seq[run] {
	return func(yield func(run) bool) {
		after, _ := slices.BinarySearch(b.starts, lo+1)
		for row, at := after-1, lo; at < hi; row++ {
			end := min(hi, b.starts[row+1])
			if end > at && !yield(run{row, at - b.starts[row], at - lo, end - at}) {
				return
			}
			at = end
		}
	}
}

// unpack stores the batch's elements [lo, hi) at slots.
func (op *ungrouper) unpack(s *graph.Step, scratch *column.Scratch, b *batch, slots column.Rows, lo, hi int) error {
	for k, l := range op.lists {
		out := scratch.Vector(l.element, hi-lo)
		for r := range b.runs(lo, hi) {
			if err := copyRun(&out, b.cells[k].Anys[r.row], r, op.zone); err != nil {
				return b.failure(s, r.row, fmt.Errorf("column %q: %w", l.Name, err))
			}
		}
		if err := l.store.WriteWithin(scratch, slots, &out); err != nil {
			return err
		}
	}
	return nil
}

// copyRun writes a run of a slice's elements to out.
func copyRun(out *column.Vector, slice any, r run, zone *time.Location) error {
	copied := false
	switch {
	case out.Type == column.Int:
		copied = copyAsIs(out.Ints, slice, r)
	case out.Type == column.Float:
		copied = copyAsIs(out.Floats, slice, r)
	case out.Type.Storage() == column.InStrings:
		copied = copyAsIs(out.Strs, slice, r)
	}
	if copied {
		return nil
	}
	elements := reflect.ValueOf(slice)
	for i := range r.n {
		if err := out.Set(r.at+i, elements.Index(r.first+i), zone); err != nil {
			return err
		}
	}
	return nil
}

// copyAsIs copies a run without reflection, and reports whether the slice has the type for that.
func copyAsIs[T any](dst []T, slice any, r run) bool {
	elements, isTyped := slice.([]T)
	if isTyped {
		copy(dst[r.at:r.at+r.n], elements[r.first:])
	}
	return isTyped
}
