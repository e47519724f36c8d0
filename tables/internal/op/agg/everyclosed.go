package agg

import (
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/interval"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/watermark"
	"github.com/weir/weir/tables/internal/work"
)

// closedWindows appends each window once, and then forgets it. A static table closes all in its one step.
type closedWindows struct {
	*windowing
	stores []*column.Store // for each field

	// held is the open windows, or their panes, and buckets has its groups by number.
	held    numbered
	buckets btree.Map[int64, *bucket]
	groups  perGroup[heldGroup]
	// next is the first window that has not been closed.
	next int64
	// filling is set if the empty windows from next on are to be given.
	filling bool
}

// A bucket is the groups of one window or pane.
type bucket struct {
	groups []int32
	// firstRow counts the input's rows before the first that it has.
	firstRow int64
}

type heldGroup struct {
	rows   int32 // counted only if rows can leave
	listed bool  // in a bucket
}

func planClosedWindows(spec *graph.Spec, w *windowing) {
	op := &closedWindows{windowing: w, next: math.MinInt64}
	spec.Op = op
	spec.Fields = withBounds(spec.Fields)
	for i, f := range spec.Fields {
		store := column.NewStore(f.Type, false)
		spec.Fields[i].Data = store
		op.stores = append(op.stores, store)
		spec.Recyclers = append(spec.Recyclers, store)
	}
	if w.Watermark != nil {
		spec.Shape = graph.AppendOnly
		w.query.allowForgetting()
		if saved := w.Watermark.Resume; saved != nil {
			op.next = w.layout.FirstOpen(saved.Mark)
			op.filling = saved.Filling
		}
	}
	op.held = w.newTally()
}

// Step implements graph.Operator.
func (op *closedWindows) Step(s *graph.Step) error {
	if op.Watermark == nil {
		return op.closeStatic(s)
	}
	change := op.Watermark.Begin(s)
	if err := op.remove(s, change.Removed); err != nil {
		return err
	}
	if err := op.add(s, change.Added); err != nil {
		return err
	}
	mark, reached, err := op.Watermark.Advance(s)
	if err != nil {
		return err
	}
	// The empty windows that filtered rows have passed are given, even if those came with the end.
	if op.Watermark.Filtered() {
		if err := op.closeBefore(s, op.layout.FirstOpen(reached)); err != nil {
			return err
		}
	}
	if err := op.closeBefore(s, op.layout.FirstOpen(mark)); err != nil {
		return err
	}
	// Even a window with no rows is closed on time, so that a row for it is late whatever other groups have.
	op.Watermark.Sleep(s, op.layout.NextEnd(mark))
	return nil
}

func (op *closedWindows) closeStatic(s *graph.Step) error {
	if err := op.add(s, s.BareChange(0).Added); err != nil {
		return err
	}
	op.Rejects.Flush(s)
	return op.closeBefore(s, math.MaxInt64)
}

// Save implements watermark.Closer.
func (op *closedWindows) Save() watermark.Saved {
	saved := op.Watermark.Save()
	saved.Filling = op.filling
	op.buckets.Scan(func(_ int64, b *bucket) bool {
		saved.Needed = min(saved.Needed, b.firstRow)
		return true
	})
	return saved
}

// windowsOf gives the windows that a bucket's number stands for.
func (op *closedWindows) windowsOf(number int64) (first, last int64) {
	if op.byPane {
		return op.layout.Windows(number)
	}
	return number, number
}

// remove takes rows out of their open windows, which were open when the rows came.
func (op *closedWindows) remove(s *graph.Step, rows graph.Batch) error {
	pairs := op.held.placing(s, rows, -1, func(_, groups []int32, _ []int64) {
		for _, group := range groups {
			op.groups.cells[group].rows--
		}
	})
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		_, panes, err := op.panes(s, w.Scratch, rows.Slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		for i, pane := range panes {
			if pane != interval.Nowhere {
				first, last := op.layout.Windows(pane)
				pairs.add(int32(lo+i), max(first, op.next), last)
			}
		}
		return pairs.flush()
	})
}

// add puts rows in those of their windows that are open as each comes.
func (op *closedWindows) add(s *graph.Step, rows graph.Batch) error {
	var chunkStart int // in rows
	rowNumber := func(position int) int64 {
		if op.Watermark == nil {
			return int64(position)
		}
		return op.Watermark.Number(position - chunkStart)
	}
	pairs := op.held.placing(s, rows, 1, func(positions, groups []int32, numbers []int64) {
		op.list(rowNumber, positions, groups, numbers)
	})
	isReported := func(position int) bool {
		return op.Watermark == nil || !op.Watermark.SeenBefore(rowNumber(position))
	}
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		chunkStart = lo
		slots := rows.Slots.Slice(lo, hi)
		times, panes, err := op.panes(s, w.Scratch, slots)
		if err != nil {
			return err
		}
		var marks []int64
		if op.Watermark != nil {
			marks, err = op.Watermark.Observe(w.Scratch, slots, &times)
			if err != nil {
				return err
			}
		}
		for i, pane := range panes {
			if pane == interval.Nowhere {
				if isReported(lo + i) {
					op.rejectNowhere(w.Scratch, rows.Slots.At(lo+i), &times, i)
				}
				continue
			}
			first, last := op.layout.Windows(pane)
			open := first
			if marks != nil && marks[i] > times.Ints[i] {
				open = max(first, op.layout.FirstOpen(marks[i]))
			}
			isLate := open > first && first <= last
			if isLate && isReported(lo+i) {
				op.rejectLate(w.Scratch, rows.Slots.At(lo+i), times.Ints[i], first, open, last)
			}
			if !op.byPane {
				pairs.add(int32(lo+i), open, last)
				continue
			}
			if open > last {
				continue
			}
			// The windows that the row is too late for must be done with its pane first.
			if open > first && open > op.next {
				if err := pairs.flush(); err != nil {
					return err
				}
				if err := op.closeBefore(s, open); err != nil {
					return err
				}
			}
			pairs.add(int32(lo+i), pane, pane)
		}
		return pairs.flush()
	})
}

// rejectLate rejects a row whose windows are from first to last, and closed before open.
func (op *closedWindows) rejectLate(s *column.Scratch, slot int, t, first, open, last int64) {
	op.Rejects.Add(s, slot, func() string {
		if open <= last {
			return fmt.Sprintf("%s is too late for %d of its %d windows, and counts in the rest", op.Rejects.Format(t), open-first, last-first+1)
		}
		return fmt.Sprintf("%s is too late for the window that ended at %s", op.Rejects.Format(t), op.Rejects.Format(op.layout.End(last)))
	})
}

// list notes that rows have been added to groups, and puts the new groups in their buckets.
func (op *closedWindows) list(rowNumber func(position int) int64, positions, groups []int32, numbers []int64) {
	op.groups.grow(op.held.grouper.Limit())
	var b *bucket
	var number int64 // of b
	for i, group := range groups {
		g := &op.groups.cells[group]
		g.rows++
		if g.listed {
			continue
		}
		g.listed = true
		if b == nil || numbers[i] != number {
			number = numbers[i]
			b = op.bucket(number, rowNumber(int(positions[i])))
		}
		b.groups = append(b.groups, group)
	}
}

func (op *closedWindows) bucket(number, row int64) *bucket {
	b, ok := op.buckets.Get(number)
	if !ok {
		b = &bucket{firstRow: row}
		op.buckets.Set(number, b)
	}
	return b
}

// closeBefore appends the windows that are before open, and frees what only they need.
func (op *closedWindows) closeBefore(s *graph.Step, open int64) error {
	if open <= op.next {
		return nil
	}
	windows := op.held
	groups := op.groupsBefore(open)
	if op.byPane && len(groups) > 0 {
		windows = op.newTally()
		if err := op.spread(s, op.held, groups, windows, op.next, open-1, func([]int32) {}); err != nil {
			return err
		}
		groups = windows.allGroups()
	}
	if err := op.appendWindows(s, windows, groups, open); err != nil {
		return err
	}
	op.next = open
	op.free()
	return nil
}

// groupsBefore gives the held groups that have rows for a window before open.
func (op *closedWindows) groupsBefore(open int64) (groups []int32) {
	op.buckets.Scan(func(number int64, b *bucket) bool {
		first, _ := op.windowsOf(number)
		if first < open {
			groups = append(groups, b.groups...)
		}
		return first < open
	})
	if op.revises {
		groups = slices.DeleteFunc(groups, func(group int32) bool { return op.groups.cells[group].rows == 0 })
	}
	return groups
}

// free forgets the buckets that no window from next on needs.
func (op *closedWindows) free() {
	if op.next == math.MaxInt64 {
		op.held = op.newTally()
		op.buckets.Clear()
		op.groups.cells = nil
		return
	}
	for op.buckets.Len() > 0 {
		number, b, _ := op.buckets.Min()
		if _, last := op.windowsOf(number); last >= op.next {
			break
		}
		op.buckets.PopMin()
		for _, group := range b.groups {
			op.forget(group)
		}
	}
	op.compact()
}

func (op *closedWindows) forget(group int32) {
	op.held.grouper.Remove(group)
	op.groups.forget(group)
	for _, st := range op.held.states {
		st.forget(group)
	}
}

func (op *closedWindows) compact() {
	kept, renumbered := op.held.grouper.Compact()
	if !renumbered {
		return
	}
	op.groups.renumber(kept)
	for _, st := range op.held.states {
		st.renumber(kept)
	}
	op.buckets.Scan(func(_ int64, b *bucket) bool {
		for i, group := range b.groups {
			position, _ := slices.BinarySearch(kept, group)
			b.groups[i] = int32(position)
		}
		return true
	})
}
