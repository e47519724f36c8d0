// Package merge stacks tables, sharing their columns. Start at New, or at OfParts
// for the parts of a partitioned table. A layout says which input has each of the result's slots.
package merge

import (
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// New stacks one or more tables. A row's order key is its input's number, then
// its key there.
func New(inputs []*graph.Table, zone *time.Location) (graph.Spec, error) {
	last := len(inputs) - 1
	spec := graph.Spec{Inputs: slices.Clone(inputs), Shape: inputs[last].Shape}
	if slices.ContainsFunc(inputs[:last], func(t *graph.Table) bool { return t.Shape != graph.Static }) {
		spec.Shape = graph.General
	}
	op := &merger{}
	var l layout = &op.stack
	if spec.Shape == graph.General {
		l = &op.mixture
		spec.Recyclers = []column.Recycler{&op.mixture}
	} else {
		spec.Holds = op.holdsOfLast
	}
	tables := make([][]column.Field, len(inputs))
	for i, in := range inputs {
		tables[i] = in.Fields
	}
	tables = late.Stacked(tables)
	fields, err := union(tables)
	if err != nil {
		return graph.Spec{}, err
	}
	for _, own := range tables {
		op.sources = append(op.sources, newSource(own, fields, zone))
	}
	spec.Op = op
	spec.Fields = late.Merged(through(l, fields), tables)
	spec.Identity = identity(inputs)
	return spec, nil
}

func identity(inputs []*graph.Table) (merged graph.Identity) {
	size := len(graph.PositionKey(0))
	byNumber := map[string]graph.Identity{}
	strip := func(key string) string { return key[:size] + byNumber[key[:size]].Of(key[size:]) }
	for i, in := range inputs {
		if in.Identity.Strip != nil {
			byNumber[graph.PositionKey(i)] = in.Identity
			merged.Strip = strip
		}
		merged.Lost = merged.Lost || in.Identity.Lost
	}
	return merged
}

// mixedBytes is what a row takes in a mixture.
const mixedBytes = 8 + column.IndexBytes

type merger struct {
	sources []*source
	stack   stack   // unless General
	mixture mixture // if General
}

// holdsOfLast serves a stack, whose other inputs are static.
func (op *merger) holdsOfLast(h *graph.Hold) {
	last := len(op.sources) - 1
	h.Positions(last)
	h.Needed(func(s *column.Scratch, own column.Rows) {
		for _, p := range op.stack.pieces(s, own) {
			if p.from == op.sources[last] {
				h.Rows(last, p.slots)
			}
		}
	})
}

func (op *merger) Step(s *graph.Step) error {
	rows := 0
	for i := range op.sources {
		rows += s.In(i).Len()
	}
	if err := s.CheckSize(rows); err != nil {
		return err
	}
	if s.Out().Shape == graph.General {
		if err := s.CheckRoom(rows, mixedBytes); err != nil {
			return err
		}
		for i, from := range op.sources {
			if _, err := op.mixture.apply(s, graph.PositionKey(i), from, s.Change(i)); err != nil {
				return err
			}
		}
		return nil
	}
	for i, from := range op.sources {
		if err := from.checkWidened(s, s.BareChange(i).Added.Slots); err != nil {
			return err
		}
	}
	if s.First {
		for i, from := range op.sources {
			op.stack.push(from, s.In(i).Len())
		}
	}
	s.Append(rows - s.Out().Len())
	return nil
}

// apply makes a source's change to the rows whose keys start with prefix, and gives the slots that it adds.
func (l *mixture) apply(s *graph.Step, prefix string, from *source, change graph.Change) (column.Rows, error) {
	if err := from.checkWidened(s, change.Added.Slots); err != nil {
		return column.Rows{}, err
	}
	for _, key := range change.Removed.Keys {
		s.Remove(prefix + key)
	}
	keys := make([]string, change.Added.Len())
	buf := []byte(prefix)
	for i := range keys {
		buf = change.Added.AppendKey(buf[:len(prefix)], i)
		keys[i] = string(buf)
	}
	added := s.Insert(keys)
	l.write(added, from, change.Added.Slots)
	return added, nil
}
