package agg

import (
	"math"
	"slices"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/interval"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// openWindows is a live aggregate whose first key is a window. Any row revises the result.
type openWindows struct {
	*windowing
	result  *live
	windows numbered // the result's tally
	// occupied is the windows that have rows. It is kept only if there are no keys.
	occupied btree.Set[int64]
}

func planOpenWindows(spec *graph.Spec, w *windowing) {
	q, numbers := w.numberedQuery()
	spec.Fields = slices.Concat([]column.Field{{Type: column.Int}}, spec.Fields)
	planLive(spec, q, w.revises)
	result := spec.Op.(*live)
	spec.Op = &openWindows{windowing: w, result: result, windows: numbered{result.tally, numbers}}
	windows := spec.Fields[0].Data
	spec.Fields = withBounds(spec.Fields[1:])
	spec.Fields[0].Data = &bounds{windows, w.layout.Start}
	spec.Fields[1].Data = &bounds{windows, w.layout.End}
}

// bounds is the starts or ends of a column of windows.
type bounds struct {
	windows column.Column
	of      func(window int64) int64
}

// Read implements column.Column.
func (c *bounds) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	windows, err := c.windows.Read(s, rows)
	if err != nil {
		return windows, err
	}
	return boundsOf(s, windows.Ints[:rows.N], c.of), nil
}

// Snapshot implements column.Column.
func (c *bounds) Snapshot(taken *column.Snapshots, rows column.Rows) column.Column {
	return &bounds{c.windows.Snapshot(taken, rows), c.of}
}

func boundsOf(s *column.Scratch, windows []int64, of func(int64) int64) column.Vector {
	times := s.Vector(column.Time, len(windows))
	for i, window := range windows {
		if i > 0 && window == windows[i-1] {
			times.Ints[i] = times.Ints[i-1]
		} else {
			times.Ints[i] = of(window)
		}
	}
	return times
}

// Step implements graph.Operator.
func (op *openWindows) Step(s *graph.Step) error {
	change := s.BareChange
	if op.result.keyed {
		change = s.KeyedChange
	}
	if err := op.take(s, change(0)); err != nil {
		return err
	}
	if len(op.By) == 0 {
		if err := op.reviseGaps(s); err != nil {
			return err
		}
	}
	op.Rejects.Flush(s)
	return op.result.finish(s)
}

func (op *openWindows) take(s *graph.Step, change graph.Change) error {
	touch := func(by int32) func([]int32) {
		return func(groups []int32) { op.result.touch(groups, by) }
	}
	if op.revises {
		if err := op.place(s, op.windows, change.Removed, -1, touch(-1)); err != nil {
			return err
		}
	}
	if !op.byPane {
		return op.place(s, op.windows, change.Added, 1, touch(1))
	}
	panes := op.newTally()
	if err := op.place(s, panes, change.Added, 1, func([]int32) {}); err != nil {
		return err
	}
	return op.spread(s, panes, panes.allGroups(), op.windows, math.MinInt64, math.MaxInt64, touch(1))
}

// place adds rows to a tally, or removes them if by is -1.
func (op *openWindows) place(s *graph.Step, t numbered, rows graph.Batch, by int32, placed func(groups []int32)) error {
	pairs := t.placing(s, rows, by, func(_, groups []int32, _ []int64) { placed(groups) })
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		times, panes, err := op.panes(s, w.Scratch, rows.Slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		for i, pane := range panes {
			switch {
			case pane == interval.Nowhere && by > 0:
				op.rejectNowhere(w.Scratch, rows.Slots.At(lo+i), &times, i)
			case pane == interval.Nowhere:
			case op.byPane:
				pairs.add(int32(lo+i), pane, pane)
			default:
				first, last := op.layout.Windows(pane)
				pairs.add(int32(lo+i), first, last)
			}
		}
		return pairs.flush()
	})
}

// reviseGaps shows the empty windows that are between others, and no more. Only the gaps
// beside a window that has gained its first row, or lost its last, can have changed.
func (op *openWindows) reviseGaps(s *graph.Step) error {
	var gained, lost []int64
	touched := op.result.touched
	for i, window := range op.windows.numbersOf(nil, touched) {
		hasRows := !op.revises || op.result.groups.cells[touched[i]].rows > 0
		had := op.occupied.Contains(window)
		switch {
		case hasRows && !had:
			gained = append(gained, window)
		case had && !hasRows:
			lost = append(lost, window)
		}
	}
	if len(gained)+len(lost) == 0 {
		return nil
	}
	changed := slices.Concat(gained, lost)
	slices.Sort(changed)
	before, _ := op.gapsBeside(changed)
	for _, window := range gained {
		op.occupied.Insert(window)
	}
	for _, window := range lost {
		op.occupied.Delete(window)
	}
	after, tooLong := op.gapsBeside(changed)
	if len(tooLong) > 0 {
		op.leaveOut(tooLong[0])
	}
	if err := op.keep(s, without(before, after), false); err != nil {
		return err
	}
	return op.keep(s, without(after, before), true)
}

// gapsBeside gives the gaps that hold or adjoin some ascending windows, in order.
func (op *openWindows) gapsBeside(windows []int64) (shown, tooLong []gap) {
	end := int64(math.MinInt64) // of the last gap found
	around := func(below, above int64) {
		from, hasFrom := nearest(op.occupied.Descend, below)
		to, hasTo := nearest(op.occupied.Ascend, above)
		isGap := hasFrom && hasTo && from+1 != to
		if !isGap || to <= end {
			return
		}
		end = to
		g := gap{from + 1, to}
		if g.tooLong() {
			tooLong = append(tooLong, g)
		} else {
			shown = append(shown, g)
		}
	}
	for _, window := range windows {
		around(window-1, window)
		around(window, window+1)
	}
	return shown, tooLong
}

// nearest gives the first window that a walk from pivot meets.
func nearest(walk func(int64, func(int64) bool), pivot int64) (window int64, found bool) {
	walk(pivot, func(met int64) bool {
		window = met
		found = true
		return false
	})
	return window, found
}

// without gives the windows of gaps that are in none of others. Each list is in order.
func without(gaps, others []gap) (rest []gap) {
	for _, g := range gaps {
		for len(others) > 0 && others[0].from < g.to {
			other := others[0]
			if other.from > g.from {
				rest = append(rest, gap{g.from, other.from})
			}
			g.from = max(g.from, other.to)
			if other.to > g.to {
				break
			}
			others = others[1:]
		}
		if g.from < g.to {
			rest = append(rest, g)
		}
	}
	return rest
}

// keep says whether the windows of some gaps are shown though they have no rows.
func (op *openWindows) keep(s *graph.Step, gaps []gap, kept bool) error {
	return op.windows.eachEmpty(s, gaps, func(groups []int32) {
		op.result.touch(groups, 0)
		for _, group := range groups {
			op.result.groups.cells[group].kept = kept
		}
	})
}
