// Package changes logs what happens to a table's rows, as a table that only grows. Start at New.
// A graph.Identity tells a row that was modified or moved from one that left and another that came.
package changes

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/graph/late"
)

// The log's own columns.
const timeName, changeName = "Time", "Change"

// The kinds of change.
const added, modified, removed = "added", "modified", "removed"

// Options are the same for a static input and a live one.
type Options struct {
	Clock  *clock.Replay
	Notice func(string)
	// ArrivalsOnly is set if the input's rows are events, whose leaving means nothing.
	ArrivalsOnly bool
}

// New describes the log of in's shown columns, which starts with the rows that it
// has now. If in is live, none of those may be lazy.
func New(in *graph.Table, options Options) graph.Spec {
	op := &logger{Options: options, names: map[string]string{}, taken: map[string]bool{timeName: true, changeName: true}}
	if in.Shape == graph.Static {
		return op.static(in)
	}
	op.columns = late.NewColumns(slices.Concat(stamps(0, nil), op.renamed(in.Shown())), false)
	fields := op.columns.Fields()
	if !slices.ContainsFunc(in.Fields, late.IsCarrier) {
		fields = slices.DeleteFunc(fields, late.IsCarrier)
	}
	return graph.Spec{
		Op: op, Inputs: []*graph.Table{in}, Fields: fields, Shape: graph.AppendOnly,
		Recyclers: []column.Recycler{op.columns}, Holds: graph.HoldsNothing,
	}
}

// A logger copies the cells of each change, so it needs nothing of its input's past.
type logger struct {
	Options
	columns *late.Columns
	names   map[string]string // in the log, for each of the input's
	taken   map[string]bool   // the log's names
	earlier []column.Field    // the input's, at the last step
}

// static shares the input's cells, which may be in a large file.
func (op *logger) static(in *graph.Table) graph.Spec {
	own := stamps(0, []string{added})
	times := own[0].Data.(*column.Vector)
	first := new(column.Index) // maps every row to the one of own
	step := func(s *graph.Step) error {
		if err := s.CheckRoom(in.Len(), column.IndexBytes); err != nil {
			return err
		}
		times.Ints[0] = op.Clock.At(s.Now)
		first.Write(s.Append(in.Len()), column.List(make([]int32, in.Len())))
		return nil
	}
	return graph.Spec{Op: graph.StepFunc(step), Inputs: []*graph.Table{in}, Fields: slices.Concat(first.Gather(own), op.renamed(in.Shown()))}
}

// stamps gives the log's own columns for some changes.
func stamps(now int64, kinds []string) []column.Field {
	n := len(kinds)
	return []column.Field{
		{Name: timeName, Type: column.Time, Data: &column.Vector{Type: column.Time, N: n, Ints: slices.Repeat([]int64{now}, n)}},
		{Name: changeName, Type: column.String, Data: &column.Vector{Type: column.String, N: n, Strs: kinds}},
	}
}

// renamed gives the input's fields under their names in the log.
func (op *logger) renamed(fields []column.Field) []column.Field {
	fields = slices.Clone(fields)
	for _, f := range fields { // a name that is free goes to its own column first
		if op.names[f.Name] == "" && !op.taken[f.Name] {
			op.names[f.Name] = f.Name
			op.taken[f.Name] = true
		}
	}
	for i, f := range fields {
		if op.names[f.Name] == "" {
			op.rename(f.Name)
		}
		fields[i].Name = op.names[f.Name]
	}
	return fields
}

func (op *logger) rename(name string) {
	free := late.FreeName(name, func(name string) bool { return op.taken[name] })
	op.names[name] = free
	op.taken[free] = true
	op.Notice(fmt.Sprintf("Changes: the log has a column %q already, so the table's is called %q", name, free))
}

func (op *logger) Step(s *graph.Step) error {
	const batchRows = 1 << 16
	const leastCellBytes = 4
	now := s.In(0).Shown()
	shown := late.WithLost(now, op.earlier)
	op.earlier = now
	slots, kinds, err := op.entries(s, shown)
	if err != nil {
		return err
	}
	if err := s.CheckRoom(s.Out().Len()+slots.N, int64(leastCellBytes*(len(shown)+3))); err != nil {
		return err
	}
	fields := op.renamed(shown)
	for from := 0; from == 0 || from < slots.N; from += batchRows { // with no rows, it may still gain a column
		to := min(from+batchRows, slots.N)
		batch := late.Batch{Fields: stamps(op.Clock.At(s.Now), kinds[from:to]), Rows: to - from}
		for _, f := range fields {
			cells, err := f.Data.Read(nil, slots.Slice(from, to))
			if err != nil {
				return err
			}
			f.Data = &cells
			batch.Fields = append(batch.Fields, f)
		}
		notices, err := op.columns.Write(s.Run, s.Append(batch.Rows), []late.Batch{batch})
		if err != nil {
			return err
		}
		for _, notice := range notices {
			op.Notice("Changes: " + notice)
		}
	}
	return nil
}

// entries gives the input's slot and the kind of each change: the rows that left,
// and then those that are new or differ in a shown column, both in the input's order.
func (op *logger) entries(s *graph.Step, shown []column.Field) (column.Rows, []string, error) {
	change := s.KeyedChange(0)
	if op.ArrivalsOnly || change.Removed.Len() == 0 {
		return change.Added.Slots, slices.Repeat([]string{added}, change.Added.Len()), nil
	}
	earlier := s.In(0).Identity.Earlier(change)
	stays := make([]bool, change.Removed.Len())
	var before, after []int32
	for i, at := range earlier {
		if at >= 0 {
			stays[at] = true
			before = append(before, int32(change.Removed.Slots.At(at)))
			after = append(after, int32(change.Added.Slots.At(i)))
		}
	}
	alike, err := column.Alike(nil, shown, column.List(before), shown, column.List(after))
	if err != nil {
		return column.Rows{}, nil, err
	}
	var slots []int32
	var kinds []string
	note := func(slot int, kind string) {
		slots = append(slots, int32(slot))
		kinds = append(kinds, kind)
	}
	for i := range stays {
		if !stays[i] {
			note(change.Removed.Slots.At(i), removed)
		}
	}
	for i, at := range earlier {
		if at < 0 {
			note(change.Added.Slots.At(i), added)
			continue
		}
		if !alike[0] {
			note(change.Added.Slots.At(i), modified)
		}
		alike = alike[1:]
	}
	return column.List(slots), kinds, nil
}
