package build

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/op/window"
)

// flush computes all that is pending.
func (w *windowing) flush() error {
	if len(w.pending) > 0 {
		if err := w.computeCalls(); err != nil {
			return err
		}
	}
	s := w.stage
	for _, r := range w.results {
		field, err := s.op.compile(r.name, r.expr, s.op.env(s.in, s.fields, w.names))
		if err == nil {
			field, err = s.op.place(s.projection, field, r.Formula)
		}
		if err != nil {
			return err
		}
		s.fields = put(s.fields, field)
	}
	for i, f := range w.visible {
		w.visible[i] = s.fields[column.IndexOf(s.fields, f.Name)]
	}
	w.windows = nil
	w.aggregates = nil
	w.pending = nil
	w.results = nil
	return nil
}

// computeCalls moves the stage on to a table that has the results of the calls.
// The keys travel as that table's first fields, since its slots may be new.
func (w *windowing) computeCalls() error {
	o := w.stage.op
	n := len(w.keys)
	carried := slices.Concat(w.keys, w.stage.fields, w.positionFields())
	in, err := w.stage.table()
	if err != nil {
		return err
	}
	var groups, out *graph.Table
	if len(w.aggregates) > 0 {
		groups, err = o.addSpec(agg.New(in, w.keys, w.aggregates))
		if err != nil {
			return err
		}
	}
	if len(w.windows) > 0 {
		out, err = o.addSpec(window.New(in, carried, w.keys, w.windows, o.engine.Zone))
	} else {
		out, err = o.add(project.New(in).Spec(carried))
	}
	if err == nil && groups != nil {
		out, err = o.lookupGroups(out, out.Fields[:n], groups, groups.Fields[:n], groups.Fields[n:])
	}
	if err != nil {
		return err
	}
	w.keys = out.Fields[:n]
	w.stage = o.stage(out)
	w.stage.fields = w.stage.fields[n:]
	return nil
}

// positionFields gives i and ii as columns, so that they outlive the slots of an
// append-only input.
func (w *windowing) positionFields() (fields []column.Field) {
	for _, name := range []string{"i", "ii"} {
		if w.stage.in.Shape == graph.AppendOnly && column.IndexOf(w.stage.fields, name) < 0 {
			fields = append(fields, column.Field{Name: name, Type: column.Int, Data: w.stage.in.Positions()})
		}
	}
	return fields
}
