package paged

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
)

// fewRows can be read in any order from the pages, as printing does.
const fewRows = 256

// A Column is one column of a Table. A read of it can fail, as a file's can.
type Column struct {
	table *Table
	field int
	typ   column.Type

	whole   atomic.Pointer[column.Vector] // nil unless all the cells are in memory
	mu      sync.Mutex
	loading *load // guarded by mu
}

// Read implements column.Column.
func (c *Column) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	if rows.N == 0 {
		return column.Vector{Type: c.typ}, nil
	}
	if whole := c.whole.Load(); whole != nil {
		return whole.Take(s, rows), nil
	}
	t := c.table
	first := t.segmentOf(rows.At(0))
	if rows.List == nil && rows.End() <= t.starts[first+1] {
		start := rows.Start - t.starts[first]
		return c.readIn(s, first, column.Range(start, start+rows.N))
	}
	slots := rows.Slots(s)
	runs, ascending := t.runs(slots, max(fewRows, t.Segments()))
	if ascending || rows.N <= fewRows {
		return c.readRuns(s, slots, runs)
	}
	whole, err := c.Load(s.Context())
	if err != nil {
		return column.Vector{}, err
	}
	return whole.Take(s, rows), nil
}

// Snapshot implements column.Column.
func (c *Column) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(c, rows)
}

// readIn reads rows that count from the start of a segment.
func (c *Column) readIn(s *column.Scratch, segment int, rows column.Rows) (column.Vector, error) {
	t := c.table
	if whole := c.whole.Load(); whole != nil {
		cells := whole.Slice(t.starts[segment], t.starts[segment+1])
		return cells.Take(s, rows), nil
	}
	page, err := t.pager.page(s.Context(), segment, c.field)
	if err != nil {
		return column.Vector{}, err
	}
	return page.Read(s, rows)
}

// A run is the positions [from, to) of a read, whose slots are all in one segment.
type run struct{ segment, from, to int }

// runs cuts slots into runs, and reports whether their segments ascend. If they do
// not, it may give up once there are more than most.
func (t *Table) runs(slots []int32, most int) (runs []run, ascending bool) {
	ascending = true
	for from := 0; from < len(slots) && len(runs) <= most; {
		segment := t.segmentOf(int(slots[from]))
		start := int32(t.starts[segment])
		size := uint32(t.Size(segment))
		to := from + 1
		for to < len(slots) && uint32(slots[to]-start) < size {
			to++
		}
		if len(runs) > 0 && segment < runs[len(runs)-1].segment {
			ascending = false
		}
		runs = append(runs, run{segment: segment, from: from, to: to})
		from = to
	}
	return runs, ascending
}

// readRuns takes the segments in order, so that none is fetched twice.
func (c *Column) readRuns(s *column.Scratch, slots []int32, runs []run) (column.Vector, error) {
	if len(runs) == 1 {
		return c.readRun(s, slots, runs[0])
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.segment, b.segment) })
	out := s.AllNull(c.typ, len(slots))
	for _, r := range runs {
		cells, err := c.readRun(s, slots, r)
		if err != nil {
			return column.Vector{}, err
		}
		if c.typ == column.String && len(runs) > c.table.cache.recentPages() {
			cells = withOwnStrings(s, &cells) // or else a few of them would keep every page
		}
		out.Put(s, column.Range(r.from, r.to), &cells)
	}
	if !slices.Contains(out.Nulls, true) {
		out.Nulls = nil
	}
	return out, nil
}

func (c *Column) readRun(s *column.Scratch, slots []int32, r run) (column.Vector, error) {
	start := int32(c.table.starts[r.segment])
	local := s.Slots(r.to - r.from)
	for i, slot := range slots[r.from:r.to] {
		local[i] = slot - start
	}
	return c.readIn(s, r.segment, column.List(local))
}

func withOwnStrings(s *column.Scratch, cells *column.Vector) column.Vector {
	own := s.Vector(column.String, cells.N)
	own.Nulls = cells.Nulls
	for i := range own.Strs {
		own.Strs[i] = strings.Clone(cells.Str(i))
	}
	return own
}
