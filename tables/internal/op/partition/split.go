package partition

import (
	"cmp"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Split says how to partition a table.
type Split struct {
	In *graph.Table
	// By are columns over the slots of In, which give a removed row the values that it was added with.
	By []column.Field
	Cells
	// NewLog starts the record of a part.
	NewLog func(name, arguments string) *work.Log
}

// Spec describes the Directory. The parts share the input's columns, and have
// its shape and order keys. The Router is nil if the input is static.
func (p Split) Spec() (graph.Spec, *Router) {
	spec := graph.Spec{Inputs: []*graph.Table{p.In}}
	for _, f := range p.By {
		spec.Fields = append(spec.Fields, column.Field{Name: f.Name, Type: f.Type})
	}
	spec.Fields = append(spec.Fields, p.field(nil))
	if p.In.Shape == graph.Static {
		spec.Op = &static{Split: p, fields: spec.Fields}
		return spec, nil
	}
	router := &Router{Split: p, grouper: p.newGrouper()}
	for i, f := range spec.Fields {
		store := column.NewStore(f.Type, true)
		spec.Fields[i].Data = store
		router.stores = append(router.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	spec.Op = router
	spec.Shape = graph.General
	return spec, router
}

func (p Split) newGrouper() *keys.Grouper { return keys.GrouperOf(p.By) }

// assign writes the group of each of slots to groups.
func (p Split) assign(s *column.Scratch, grouper *keys.Grouper, slots column.Rows, groups []int32) (err error) {
	cells := make([]column.Vector, len(p.By))
	for k, f := range p.By {
		cells[k], err = f.Data.Read(s, slots)
		if err != nil {
			return p.In.Locate(err, f.Data)
		}
	}
	grouper.Assign(s, cells, groups)
	return nil
}

// spawn makes the node of a part, whose key is row i of cells.
func (p Split) spawn(s *graph.Step, op *part, cells []column.Vector, i int) (*graph.Node, error) {
	if err := cmp.Or(s.Ctx.Err(), s.Poll()); err != nil {
		return nil, err
	}
	return s.Spawn(p.NewLog("Part", p.spell(p.By, cells, i)), graph.Spec{
		Op:        op,
		Fields:    op.index.Gather(p.In.Fields),
		Shape:     p.In.Shape,
		Identity:  p.In.Identity,
		Recyclers: []column.Recycler{&op.index},
	})
}

// A part is the operator of one key's rows, which its parent hands to it.
type part struct {
	index   column.Index
	removed []string
	added   graph.Batch
}

func (op *part) Step(s *graph.Step) error {
	for _, key := range op.removed {
		s.Remove(key)
	}
	op.index.Write(s.Add(op.added), op.added.Slots)
	op.removed = nil
	op.added = graph.Batch{}
	return nil
}

// static sorts the rows by group, so that each part's index is a piece of one list.
type static struct {
	Split
	fields []column.Field
}

func (op *static) Step(s *graph.Step) error {
	n := op.In.Len()
	const rowBytes = 2 * column.IndexBytes // its group, and its place in a part
	if err := s.Afford(int64(n) * rowBytes); err != nil {
		return err
	}
	groups := make([]int32, n)
	groupers := make([]*keys.Grouper, s.Parts(n))
	counts := make([][]int32, s.Parts(n))
	for share := range groupers {
		groupers[share] = op.newGrouper()
	}
	err := s.PartChunks(n, func(w *work.Worker, share, lo, hi int) error {
		if err := op.assign(w.Scratch, groupers[share], column.Range(lo, hi), groups[lo:hi]); err != nil {
			return err
		}
		count := append(counts[share], make([]int32, groupers[share].Limit()-len(counts[share]))...)
		for _, group := range groups[lo:hi] {
			count[group]++
		}
		counts[share] = count
		return nil
	})
	if err != nil {
		return err
	}
	sorted, err := keys.Sort(s.Run, groupers...)
	if err != nil {
		return err
	}
	ends := placeGroups(sorted, counts)
	slots := make([]int32, n)
	err = s.PartChunks(n, func(w *work.Worker, share, lo, hi int) error {
		w.Rows -= hi - lo // the trace has counted them
		next := counts[share]
		for i, group := range groups[lo:hi] {
			slots[next[group]] = int32(lo + i)
			next[group]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	return op.publish(s, sorted, ends, slots)
}

// placeGroups turns each share's count of a group's rows into the place of the
// first of them, and gives the end of each key's rows.
func placeGroups(sorted keys.Sorted, counts [][]int32) (ends []int32) {
	ends = make([]int32, sorted.Len)
	for share, count := range counts {
		for group, rows := range count {
			ends[sorted.Positions[share][group]] += rows
		}
	}
	start := int32(0)
	for i, rows := range ends {
		ends[i] = start
		start += rows
	}
	for share, count := range counts {
		for group, rows := range count {
			end := &ends[sorted.Positions[share][group]]
			count[group] = *end
			*end += rows
		}
	}
	return ends
}

func (op *static) publish(s *graph.Step, sorted keys.Sorted, ends, slots []int32) error {
	parts := (*column.Scratch)(nil).Vector(column.Any, sorted.Len)
	start := int32(0)
	for i, end := range ends {
		node, err := op.spawn(s, &part{added: graph.Batch{Slots: column.List(slots[start:end])}}, sorted.Keys, i)
		if err != nil {
			return err
		}
		parts.Anys[i] = op.Wrap(node)
		start = end
	}
	for k := range op.By {
		op.fields[k].Data = &sorted.Keys[k]
	}
	op.fields[len(op.By)].Data = &parts
	s.Append(sorted.Len)
	return nil
}
