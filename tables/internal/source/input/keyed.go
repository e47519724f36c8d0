package input

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A directory finds the row that has a key. Rows are in the order that their
// keys arrived.
type directory struct {
	grouper  *keys.Grouper
	holders  []holder // by group
	arrivals *graph.Arrivals
	writes   uint64 // in earlier steps
}

// A holder says what has a key:
//
//	0     nothing
//	n > 0 the row in slot n-1
//	n < 0 this step's write at position ^n
type holder = int32

// upsert applies the queued writes in order, and gives those that stand at the
// end with their slots.
func (d *directory) upsert(s *graph.Step, scratch *column.Scratch, keyCells []column.Vector, deletes []bool) (rows, slots column.Rows, err error) {
	groups := scratch.Slots(len(deletes))
	origins := scratch.Slots(len(deletes)) // for each write that stands, what first had its key; 0 for the others
	gone := make([]int32, 0, min(len(deletes), s.Out().Len()))
	deleted := scratch.Slots(len(deletes))[:0]
	chunk := make([]column.Vector, len(keyCells))
	run := work.Run{Ctx: s.Ctx, ChunkRows: s.ChunkRows} // it has no log, so the trace counts only the rows that change
	err = run.Here(len(deletes), func(w *work.Worker, lo, hi int) error {
		for k := range chunk {
			chunk[k] = keyCells[k].Slice(lo, hi)
		}
		d.grouper.Assign(w.Scratch, chunk, groups[lo:hi])
		d.holders = graph.Resize(d.holders, d.grouper.Limit())
		for row := lo; row < hi; row++ {
			origins[row] = d.holders[groups[row]] // a prefetch: with no branch to wait for, cache misses overlap
		}
		for row := lo; row < hi; row++ {
			held := &d.holders[groups[row]]
			origin := ^holder(row)
			switch before := *held; {
			case before > 0: // the write replaces a row
				origin = before
				gone = append(gone, before-1)
			case before < 0: // it replaces an earlier write
				origin = origins[^before]
				origins[^before] = 0
			}
			*held = ^holder(row)
			origins[row] = origin
			if deletes[row] {
				*held = 0
				origins[row] = 0
				deleted = append(deleted, groups[row])
			}
		}
		return nil
	})
	if err != nil {
		return rows, slots, err
	}
	rows = standing(scratch, origins)
	s.Vacate(column.List(gone))
	slots = s.Occupy(rows.N)
	d.number(s, scratch, origins, rows, slots)
	d.writes += uint64(len(deletes))
	for i := range rows.N {
		d.holders[groups[rows.At(i)]] = holder(slots.At(i) + 1)
	}
	d.forget(deleted)
	return rows, slots, nil
}

// number gives each new row the number of the row that it replaces, or else that
// of the write which brought its key.
func (d *directory) number(s *graph.Step, scratch *column.Scratch, origins []holder, rows, slots column.Rows) {
	numbers := d.arrivals.Numbers(s.Out().SlotLimit())
	own := scratch.Ints(rows.N)
	for i := range own {
		own[i] = int64(numbers[max(origins[rows.At(i)]-1, 0)]) // in a loop with no branch, cache misses overlap
	}
	for i, number := range own {
		if origin := origins[rows.At(i)]; origin < 0 {
			number = int64(d.writes) + int64(^origin)
		}
		numbers[slots.At(i)] = uint64(number)
	}
}

// standing gives the positions of the writes that have an origin.
func standing(scratch *column.Scratch, origins []holder) column.Rows {
	if !slices.Contains(origins, 0) {
		return column.Range(0, len(origins))
	}
	rows := scratch.Slots(len(origins))[:0]
	for row, origin := range origins {
		if origin != 0 {
			rows = append(rows, int32(row))
		}
	}
	return column.List(rows)
}

// forget drops those of these groups, which may repeat, that have no row.
func (d *directory) forget(groups []int32) {
	const dropped = math.MinInt32
	for _, group := range groups {
		if d.holders[group] == 0 {
			d.holders[group] = dropped
			d.grouper.Remove(group)
		}
	}
	for _, group := range groups {
		d.holders[group] = max(d.holders[group], 0)
	}
	if kept, renumbered := d.grouper.Compact(); renumbered {
		holders := make([]holder, len(kept))
		for i, group := range kept {
			holders[i] = d.holders[group]
		}
		d.holders = holders
	}
}
