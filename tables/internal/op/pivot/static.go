package pivot

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// Static gives the fields and the number of rows of the pivot of a static table.
func Static(run *work.Run, c *Cells) ([]column.Field, int, error) {
	l, err := c.layOut(run)
	if err != nil {
		return nil, 0, err
	}
	rows := len(l.firsts)
	if len(c.Keys) == 0 {
		rows = 1
	}
	const nullBytes = 1
	cellBytes := column.NewStore(c.Cell.Type, true).CellBytes() + nullBytes
	if err := run.Afford(int64(rows) * int64(len(l.columns)) * cellBytes); err != nil {
		return nil, 0, err
	}
	spread := make([]column.Field, len(l.columns))
	err = run.Tasks(len(spread), func(w *work.Worker, i int) error {
		cells, err := c.fill(w.Scratch, l.columns[i], rows)
		spread[i] = c.Cell
		spread[i].Name = l.columns[i].name
		spread[i].Data = &cells
		return err
	})
	index := new(column.Index)
	index.Write(column.Range(0, len(l.firsts)), column.List(l.firsts))
	return append(index.Gather(c.Keys), spread...), rows, err
}

// A layout says where the input's rows go.
type layout struct {
	firsts  []int32 // for each row of the result, its first row of the input
	columns []columnLayout
}

// A columnLayout says where the cells of one column come from and go.
type columnLayout struct {
	name     string
	order    string // the encoded value
	count    int
	from, to []int32 // rows of the input, and of the result
}

func (c *Cells) layOut(run *work.Run) (*layout, error) {
	l := &layout{}
	names := newNamer(c)
	values := keys.GrouperOf([]column.Field{c.Value})
	groups := keys.GrouperOf(c.Keys)
	groups.ExpectRuns()
	valueOf := pages.Dirty[int32](c.Len())
	last := int32(-1) // the group of the latest row
	err := run.InOrder(c.Len(), func(w *work.Worker, lo, hi int) error {
		cells, err := read(w.Scratch, column.Range(lo, hi), append([]column.Field{c.Value}, c.Keys...)...)
		if err != nil {
			return err
		}
		values.Assign(w.Scratch, cells[:1], valueOf[lo:hi])
		if err := c.checkValues(values.Len()); err != nil {
			return err
		}
		groupOf := w.Slots(hi - lo)
		groups.Assign(w.Scratch, cells[1:], groupOf)
		l.columns = append(l.columns, make([]columnLayout, values.Limit()-len(l.columns))...)
		for i, value := range valueOf[lo:hi] {
			if groupOf[i] != last {
				last = groupOf[i]
				l.firsts = append(l.firsts, int32(lo+i))
			}
			p := &l.columns[value]
			if p.count == 0 {
				p.name = names.name(&cells[0], i)
				p.order = string(keys.Append(nil, &cells[0], i, false))
			}
			p.count++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l.distribute(valueOf)
	slices.SortFunc(l.columns, func(a, b columnLayout) int { return strings.Compare(a.order, b.order) })
	return l, nil
}

// distribute lists the rows of each column, given the column of each row.
func (l *layout) distribute(columnOf []int32) {
	from := pages.Dirty[int32](len(columnOf))
	to := pages.Dirty[int32](len(columnOf))
	next := make([]int, len(l.columns))
	start := 0
	for i := range l.columns {
		p := &l.columns[i]
		p.from = from[start:][:p.count]
		p.to = to[start:][:p.count]
		next[i] = start
		start += p.count
	}
	for row, first := range l.firsts {
		after := int32(len(columnOf))
		if row+1 < len(l.firsts) {
			after = l.firsts[row+1]
		}
		for i := first; i < after; i++ {
			at := &next[columnOf[i]]
			from[*at] = i
			to[*at] = int32(row)
			*at++
		}
	}
}

// fill gives one column of the result.
func (c *Cells) fill(s *column.Scratch, p columnLayout, rows int) (column.Vector, error) {
	cells, err := c.Cell.Data.Read(s, column.List(p.from))
	if err != nil || cells.N == rows {
		return cells.Clone(), err
	}
	out := (*column.Scratch)(nil).AllNull(c.Cell.Type, rows)
	if !c.Empty.IsNull(0) {
		empties := c.Empty.Take(s, column.List(make([]int32, rows)))
		out.Put(s, column.Range(0, rows), &empties)
	}
	out.Put(s, column.List(p.to), &cells)
	return out, nil
}
