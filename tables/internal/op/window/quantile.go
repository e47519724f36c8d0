package window

import (
	"errors"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/percentile"
	"github.com/weir/weir/tables/internal/graph"
)

func bindMedian(b *bound) error { return b.bindSorted(0.5, 1) }

func bindQuantile(b *bound) error {
	p, ok := b.number(1)
	isShare := ok && p >= 0 && p <= 1
	if !isShare {
		return errors.New("the p of rollingQuantile must be a number from 0 to 1 that is the same for every row, as in rollingQuantile(x, 0.95, 20)")
	}
	return b.bindSorted(p, 2)
}

// bindSorted binds the quantile p of the window that the arguments from the i'th on describe.
func (b *bound) bindSorted(p float64, i int) error {
	b.widen(column.Decimal, column.Float)
	b.widen(column.Date, column.Time)
	t := b.result.Type
	if !t.Numeric() && t != column.Duration && t != column.Time {
		return b.needs("a number, a duration or a time")
	}
	quantile := percentile.Rule{P: p, Of: t}
	b.gives(quantile.ResultType())
	b.kernel = func() kernel { return &sorter{quantile: quantile, rows: b.rows, span: b.span} }
	return b.bindWindow(i)
}

// A sorter moves a window over each group, and keeps its values in order.
type sorter struct {
	quantile percentile.Rule
	rows     int
	span     int64 // 0 if the window is of rows
	windows  []*sortedWindow
}

type sortedWindow struct {
	arrivals []arrival // oldest first
	left     int64     // how many rows have left
	sorted   *btree.BTreeG[sample]
}

type arrival struct {
	ordinal, time int64
	null          bool
}

// A sample is a value, told from equal ones by the number of rows before it.
type sample struct{ ordinal, serial int64 }

func (a sample) less(b sample) bool {
	return a.ordinal < b.ordinal || a.ordinal == b.ordinal && a.serial < b.serial
}

func (w *sortedWindow) push(a arrival) {
	if !a.null {
		w.sorted.Set(sample{a.ordinal, w.left + int64(len(w.arrivals))})
	}
	w.arrivals = append(w.arrivals, a)
}

func (w *sortedWindow) pop() {
	if oldest := w.arrivals[0]; !oldest.null {
		w.sorted.Delete(sample{oldest.ordinal, w.left})
	}
	w.arrivals = w.arrivals[1:]
	w.left++
}

func (w *sortedWindow) ordinal(position int) int64 {
	s, _ := w.sorted.GetAt(position)
	return s.ordinal
}

func (k *sorter) run(c *chunk) (column.Vector, error) {
	windows := graph.Extend(&k.windows, c.limit)
	ordinals := keys.Ordinals(c.scratch, &c.values)
	out := c.scratch.Vector(k.quantile.ResultType(), len(c.groups))
	for i, g := range c.groups {
		out.SetNull(i)
		if windows[g] == nil {
			windows[g] = &sortedWindow{sorted: btree.NewBTreeGOptions(sample.less, btree.Options{NoLocks: true})}
		}
		w := windows[g]
		row := arrival{ordinal: ordinals[i], null: c.values.IsNull(i)}
		switch {
		case k.span == 0:
			if len(w.arrivals) == k.rows {
				w.pop()
			}
		case c.times.IsNull(i):
			continue
		default:
			row.time = c.times.Ints[i]
			if n := len(w.arrivals); n > 0 && row.time < w.arrivals[n-1].time {
				return out, &fault{row: i, backwards: true, from: w.arrivals[n-1].time, to: row.time}
			}
			for len(w.arrivals) > 0 && !within(w.arrivals[0].time, row.time, k.span) {
				w.pop()
			}
		}
		w.push(row)
		if n := w.sorted.Len(); n > 0 && !c.warming {
			k.quantile.SetFrom(&out, i, n, w.ordinal)
		}
	}
	return out, nil
}
