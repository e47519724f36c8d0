package pivot

import (
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/work"
)

// Live describes the pivot of a live table. A row's order key is its encoded keys.
func Live(c *Cells) graph.Spec {
	op := &live{in: c, names: newNamer(c), spread: late.NewSpread(c.Cell, &c.Empty), values: map[string]*value{}}
	spec := graph.Spec{Op: op, Inputs: []*graph.Table{c.Table}, Shape: graph.General, Recyclers: []column.Recycler{op.spread}}
	for _, key := range c.Keys {
		store := column.NewStore(key.Type, true)
		op.keys = append(op.keys, store)
		spec.Fields = append(spec.Fields, column.Field{Name: key.Name, Type: key.Type, Data: store})
		spec.Recyclers = append(spec.Recyclers, store)
	}
	spec.Fields = append(spec.Fields, op.spread.Carrier())
	return spec
}

type live struct {
	in     *Cells
	names  *namer
	keys   []*column.Store
	spread *late.Spread
	values map[string]*value // by their encodings
}

// A value is one column.
type value struct {
	name  string
	key   column.Vector // the value itself, as one cell
	cells int           // that are not empty
}

// A stepDelta is what one step does.
type stepDelta struct {
	rows map[string]*draft // by order key
	// emptied has the encodings of the values that were left with no cells at some point.
	emptied []string
	gained  bool // there is a new value
}

// A draft is a row that is being changed.
type draft struct {
	*late.Row
	source int32 // a slot of the input that has its keys
}

func (op *live) Step(s *graph.Step) error {
	delta := &stepDelta{rows: map[string]*draft{}}
	if s.First && len(op.keys) == 0 {
		delta.rows[orderKey(nil, 0)] = &draft{Row: new(late.Row)}
	}
	change := s.BareChange(0)
	const cellBytes = 64
	if err := s.Afford(int64(change.Added.Len()) * cellBytes); err != nil {
		return err
	}
	if err := op.revise(s, delta, change.Removed.Slots, false); err != nil {
		return err
	}
	if err := op.revise(s, delta, change.Added.Slots, true); err != nil {
		return err
	}
	outdated, err := op.showColumns(delta)
	if err != nil {
		return err
	}
	for key := range delta.rows {
		s.Remove(key)
	}
	if outdated {
		if err := op.rewriteOthers(s); err != nil {
			return err
		}
	}
	return op.publish(s, delta)
}

// orderKey encodes the keys of row i. With no keys it gives the key of a first row, since
// operators take "" to mean the start of a table.
func orderKey(cells []column.Vector, i int) string {
	if len(cells) == 0 {
		return graph.PositionKey(0)
	}
	return string(keys.AppendRow(nil, cells, i))
}

// revise puts the cells at some slots of the input in their rows, or takes them out.
func (op *live) revise(s *graph.Step, delta *stepDelta, slots column.Rows, adds bool) error {
	fields := append([]column.Field{op.in.Value, op.in.Cell}, op.in.Keys...)
	return s.InOrder(slots.N, func(w *work.Worker, lo, hi int) error {
		vectors, err := read(w.Scratch, slots.Slice(lo, hi), fields...)
		if err != nil {
			return err
		}
		values := &vectors[0]
		cells := &vectors[1]
		var encoded []byte
		for i := range hi - lo {
			row := op.draft(s, delta, orderKey(vectors[2:], i), int32(slots.At(lo+i)))
			encoded = keys.Append(encoded[:0], values, i, false)
			v := op.values[string(encoded)]
			if v == nil {
				v = op.newValue(values, i)
				op.values[string(encoded)] = v
				delta.gained = true
			}
			if adds {
				row.Insert(v.name, cells, i)
				v.cells++
				continue
			}
			row.Delete(v.name)
			v.cells--
			if v.cells == 0 {
				delta.emptied = append(delta.emptied, string(encoded))
			}
		}
		return op.in.checkValues(len(op.values) - len(delta.emptied)) // there will be at least so many
	})
}

func (op *live) newValue(values *column.Vector, i int) *value {
	key := values.Slice(i, i+1)
	key = key.Clone()
	typed := late.AsTyped(op.in.Source, key)
	return &value{name: op.names.name(&typed, 0), key: key}
}

func (op *live) draft(s *graph.Step, delta *stepDelta, key string, source int32) *draft {
	if delta.rows[key] == nil {
		var old *late.Row
		if slot, found := s.Out().Lookup(key); found {
			old = op.spread.At(slot)
		}
		delta.rows[key] = &draft{Row: old.Copy(), source: source}
	}
	return delta.rows[key]
}

// showColumns forgets the values that have no cells, and reports whether every row is outdated.
func (op *live) showColumns(delta *stepDelta) (outdated bool, err error) {
	before := len(op.values)
	for _, encoded := range delta.emptied {
		if op.values[encoded].cells == 0 {
			delete(op.values, encoded)
		}
	}
	if !delta.gained && len(op.values) == before {
		return false, nil
	}
	if err := op.in.checkValues(len(op.values)); err != nil {
		return false, err
	}
	return op.spread.Show(op.namesInOrder()), nil
}

// namesInOrder orders the columns by the type that their values have by now.
func (op *live) namesInOrder() []string {
	order := make(map[string]string, len(op.values))
	for encoded, v := range op.values {
		typed := late.AsTyped(op.in.Source, v.key)
		order[v.name] = string(keys.Append(nil, &typed, 0, false)) + encoded
	}
	return slices.SortedFunc(maps.Keys(order), func(a, b string) int { return strings.Compare(order[a], order[b]) })
}

// rewriteOthers gives a new slot to each row that the step has not removed.
func (op *live) rewriteOthers(s *graph.Step) error {
	others := s.Out().Slice(0, s.Out().Len())
	rows := make([]*late.Row, others.Len())
	for i := range rows {
		rows[i] = op.spread.At(int32(others.Slots.At(i))).Copy()
	}
	s.RemoveAll(others.Keys)
	own := make([]column.Field, len(op.keys))
	for k, store := range op.keys {
		own[k].Data = store
	}
	return op.write(s, others.Keys, rows, own, others.Slots)
}

// publish adds the revised rows that have any cells.
func (op *live) publish(s *graph.Step, delta *stepDelta) error {
	var orderKeys []string
	var rows []*late.Row
	var sources []int32
	for key, d := range delta.rows {
		if d.Len() > 0 || len(op.keys) == 0 {
			orderKeys = append(orderKeys, key)
			rows = append(rows, d.Row)
			sources = append(sources, d.source)
		}
	}
	return op.write(s, orderKeys, rows, op.in.Keys, column.List(sources))
}

// write adds rows, whose keys are the cells of from at sources.
func (op *live) write(s *graph.Step, orderKeys []string, rows []*late.Row, from []column.Field, sources column.Rows) error {
	if len(rows) == 0 {
		return nil
	}
	cells, err := read(nil, sources, from...)
	if err != nil {
		return err
	}
	slots := s.Insert(orderKeys)
	op.spread.Write(slots, rows)
	for k, store := range op.keys {
		store.Write(slots, &cells[k])
	}
	return nil
}
