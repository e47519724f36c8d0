package agg

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/interval"
	"github.com/weir/weir/tables/internal/graph"
)

// Every describes the table with a row for each window of a layout and distinct value of the keys.
// Its fields are Start, End, the keys, and one for each call. With no keys it also has the empty
// windows between the others.
func Every(t Timed, layout *interval.Layout) (graph.Spec, error) {
	spec, q, err := describe(t.In, t.By, t.Calls)
	if err != nil {
		return spec, err
	}
	w := &windowing{Timed: t, layout: layout, query: q, revises: t.Revises()}
	if !w.revises {
		q.keepNoSlots()
	}
	hasLargeState := func(c Call) bool { return !c.hasSmallState() }
	mergesCheaply := !w.revises && !slices.ContainsFunc(t.Calls, hasLargeState)
	w.byPane = layout.Overlaps() && mergesCheaply
	if t.In.Shape == graph.Static || t.Watermark != nil {
		planClosedWindows(&spec, w)
	} else {
		planOpenWindows(&spec, w)
	}
	spec.Holds = graph.HoldsNothing
	return spec, nil
}

// windowing is what the operators for open and closed windows share.
type windowing struct {
	Timed
	layout  *interval.Layout
	query   *query
	revises bool
	// byPane is set if a row is added only to its pane, and panes are merged into windows.
	// Otherwise it is added to each of its windows.
	byPane bool
}

// A numbered tally has the number of a window or pane as its first key.
type numbered struct {
	*tally
	numbers *suppliedColumn
}

// suppliedColumn is a column whose cells are set just before each read.
type suppliedColumn struct {
	column.Column
	cells []int64
}

func (c *suppliedColumn) Read(*column.Scratch, column.Rows) (column.Vector, error) {
	return column.Vector{Type: column.Int, N: len(c.cells), Ints: c.cells}, nil
}

// numberedQuery gives the query with a number before its keys.
func (w *windowing) numberedQuery() (*query, *suppliedColumn) {
	numbers := new(suppliedColumn)
	by := slices.Concat([]column.Field{{Type: column.Int, Data: numbers}}, w.query.by)
	return &query{by: by, aggregates: w.query.aggregates}, numbers
}

func (w *windowing) newTally() numbered {
	q, numbers := w.numberedQuery()
	return numbered{q.newTally(w.revises), numbers}
}

// assign gives the groups for some keys, and has the states make room for them.
func (t numbered) assign(s *column.Scratch, keys []column.Vector) []int32 {
	groups := s.Slots(keys[0].N)
	t.grouper.Assign(s, keys, groups)
	for _, st := range t.states {
		st.grow(t.grouper.Limit())
	}
	return groups
}

// numbersOf gives the first key of some groups.
func (t numbered) numbersOf(s *column.Scratch, groups []int32) []int64 {
	return t.grouper.Keys(s, column.List(groups))[0].Ints
}

// A pairing is a list of sources, which are rows or groups, each with the number of a window
// or pane that it goes to. It hands them on a chunk at a time, since one source may go to many.
type pairing struct {
	step    *graph.Step
	scratch *column.Scratch
	sources []int32
	numbers []int64
	take    func(s *column.Scratch, sources []int32, numbers []int64) error
	err     error // once set, nothing more is handed on
}

func newPairing(s *graph.Step, take func(*column.Scratch, []int32, []int64) error) *pairing {
	return &pairing{step: s, scratch: &column.Scratch{Ctx: s.Ctx, Meter: s.Meter}, take: take}
}

// add pairs a source with each number from first to last.
func (p *pairing) add(source int32, first, last int64) {
	for number := first; number <= last && p.err == nil; number++ {
		p.sources = append(p.sources, source)
		p.numbers = append(p.numbers, number)
		if len(p.sources) == p.step.ChunkRows {
			p.err = p.flush()
		}
	}
}

// flush hands on what is left, and gives the first error.
func (p *pairing) flush() error {
	if p.err != nil || len(p.sources) == 0 {
		return p.err
	}
	if err := cmp.Or(p.step.Ctx.Err(), p.step.Poll()); err != nil {
		return err
	}
	p.scratch.Reset()
	err := p.take(p.scratch, p.sources, p.numbers)
	p.sources = p.sources[:0]
	p.numbers = p.numbers[:0]
	return err
}

// placing gives a pairing of positions in rows, which adds those rows to the tally, or removes
// them if by is -1. Placed is told of their groups.
func (t numbered) placing(s *graph.Step, rows graph.Batch, by int32, placed func(positions, groups []int32, numbers []int64)) *pairing {
	change := func(st state, c *chunk) {
		st.grow(t.grouper.Room())
		if by > 0 {
			st.add(c)
		} else {
			st.(remover).remove(c)
		}
	}
	take := func(scratch *column.Scratch, positions []int32, numbers []int64) error {
		t.numbers.cells = numbers
		groups, err := t.apply(scratch, s.In(0), pick(scratch, rows, positions), change)
		t.numbers.cells = nil
		if err == nil {
			placed(positions, groups, numbers)
		}
		return err
	}
	return newPairing(s, take)
}

// pick is Batch.Pick, but gives adjacent rows as a slice, whose cells need no gathering.
func pick(s *column.Scratch, rows graph.Batch, positions []int32) graph.Batch {
	first := positions[0]
	for i, position := range positions {
		if position == first+int32(i) {
			continue
		}
		if rows.Keys != nil {
			return rows.Pick(positions)
		}
		return graph.Batch{Slots: rows.Slots.Pick(s, positions)}
	}
	return rows.Slice(int(first), int(first)+len(positions))
}

// panes gives the times of some rows, and the pane of each. That is interval.Nowhere for a row that has none.
func (w *windowing) panes(s *graph.Step, scratch *column.Scratch, slots column.Rows) (times column.Vector, panes []int64, err error) {
	times, err = w.Times.Data.Read(scratch, slots)
	if err != nil {
		return times, nil, s.In(0).Locate(err, w.Times.Data)
	}
	panes = scratch.Ints(slots.N)
	w.layout.Panes(times.Ints[:slots.N], panes)
	for i, null := range times.Nulls {
		if null {
			panes[i] = interval.Nowhere
		}
	}
	return times, panes, nil
}

// rejectNowhere rejects a row that has no pane. Its time is cell i of times.
func (w *windowing) rejectNowhere(s *column.Scratch, slot int, times *column.Vector, i int) {
	if times.IsNull(i) {
		w.Rejects.AddNull(s, slot, w.Times)
		return
	}
	w.Rejects.Add(s, slot, func() string {
		return fmt.Sprintf("the window of %s would start before the year 1678 or end after 2261", w.Rejects.Format(times.Ints[i]))
	})
}
