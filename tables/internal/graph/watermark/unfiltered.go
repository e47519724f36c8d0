package watermark

import (
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// A cursor reads the times of one step's rows as they were before the filters, a chunk at a time.
type cursor struct {
	from    *graph.Unfiltered
	rows    column.Rows
	whole   bool // as Unfiltered.Added reports
	next    int  // in rows
	chunk   int  // the most rows to read at once
	scratch *column.Scratch
	times   column.Vector // of the rows from first on
	first   int
}

func newCursor(s *graph.Step, from *graph.Unfiltered) *cursor {
	c := &cursor{from: from, chunk: s.ChunkRows, scratch: &column.Scratch{Ctx: s.Ctx, Meter: s.Meter}}
	c.rows, c.whole = from.Added(s)
	return c
}

// observeFiltered is Observe for rows that have passed filters. Those left out before each are seen first.
func (w *Watermark) observeFiltered(s *column.Scratch, slots column.Rows, times *column.Vector, marks []int64) error {
	c := w.cursor
	slots = c.from.Slots(s, slots)
	w.numbers = s.Ints(times.N)
	for i := range marks {
		if c.whole {
			if err := w.observeThrough(slots.At(i)); err != nil {
				return err
			}
		} else {
			w.rows = int64(c.from.Table.Position(slots.At(i)))
			w.observe(times, i)
		}
		w.numbers[i] = w.rows - 1
		marks[i] = w.mark
	}
	return nil
}

// observeThrough observes the cursor's rows up to and including the one at a slot.
func (w *Watermark) observeThrough(slot int) error {
	for c := w.cursor; c.next < c.rows.N; {
		if err := w.observeNext(); err != nil {
			return err
		}
		if c.rows.At(c.next-1) == slot {
			return nil
		}
	}
	return errors.New("internal error: a filter gave a row that its input did not")
}

// observeRest observes the rows that were left out after the last that passed.
func (w *Watermark) observeRest() error {
	c := w.cursor
	if !c.whole {
		w.rows = int64(c.from.Table.Len())
	}
	for c.next < c.rows.N {
		if err := w.observeNext(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Watermark) observeNext() error {
	c := w.cursor
	if c.next == c.first+c.times.N {
		if err := c.scratch.Ctx.Err(); err != nil {
			return err
		}
		c.scratch.Reset()
		c.first = c.next
		cells, err := c.from.Column.Read(c.scratch, c.rows.Slice(c.next, min(c.next+c.chunk, c.rows.N)))
		if err != nil {
			return err
		}
		c.times, _, err = cells.Widen(c.scratch, column.Time, w.Lateness.Zone)
		if err != nil {
			return err
		}
	}
	w.observe(&c.times, c.next-c.first)
	c.next++
	return nil
}
