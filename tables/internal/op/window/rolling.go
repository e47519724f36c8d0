package window

import (
	"math"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

func bindRolling(b *bound) error {
	if err := b.bindWindow(1); err != nil {
		return err
	}
	switch t := b.result.Type; {
	case b.Func == "rollingCount":
		b.gives(column.Int)
		b.kernel = slide(b, counts{})
	case b.Func == "rollingMin" || b.Func == "rollingMax":
		return bindExtreme(b, b.Func == "rollingMax")
	case !t.Numeric() && t != column.Duration:
		return b.needs("a number or a duration")
	default:
		bindMoment(b)
	}
	return nil
}

func bindExtreme(b *bound, highest bool) error {
	switch b.result.Type.Storage() {
	case column.InAnys:
		return b.needs("values that can be compared")
	case column.InStrings:
		b.kernel = slide(b, extremes[string]{texts(highest)})
	case column.InInts, column.InFloats, column.InBools:
		b.kernel = slide(b, extremes[int64]{ordinals(highest)})
	case column.InDecimals:
		b.kernel = slide(b, extremes[string]{decimals(highest)})
	}
	return nil
}

// bindMoment serves rollingSum, rollingAvg and rollingStd.
func bindMoment(b *bound) {
	t := b.result.Type
	mean := b.Func == "rollingAvg"
	if (t == column.Int || t.IsDecimal()) && b.Func != "rollingSum" {
		b.gives(column.Float)
	}
	switch {
	case b.Func == "rollingStd":
		b.kernel = slide(b, spreads{b.result.Type})
	case t.IsDecimal():
		b.kernel = slide(b, decimalSums{b.result.Type})
	case t != column.Float:
		b.kernel = slide(b, intSums{b.result.Type, mean})
	case b.times != nil:
		b.kernel = slide(b, floatSums{mean})
	default:
		b.kernel = func() kernel { return &blockSums{rows: b.rows, mean: mean} }
	}
}

// A measure sums up rows in an S, whose zero value stands for none.
type measure[S any] interface {
	// Lift writes the summary of each row alone, over zeros.
	Lift(c *chunk, each []S)
	Combine(earlier, later S) S
	// Lower gives the result for each summary.
	Lower(c *chunk, windows []S) (column.Vector, error)
}

func slide[S any](b *bound, m measure[S]) func() kernel {
	spare := &sync.Pool{New: func() any { return new([]S) }}
	return func() kernel { return &slider[S]{measure: m, rows: b.rows, span: b.span, spare: spare} }
}

// A slider moves a window over each group. It never subtracts: a result is
// combined from the rows now in the window, so those that have left leave no trace.
type slider[S any] struct {
	measure[S]
	rows   int
	span   int64 // 0 if the window is of rows
	queues []queue[S]
	spare  *sync.Pool // of *[]S, for the chunk in hand
}

// A queue is a window as two stacks. Each of the older rows, [head, turn), holds
// the summary from itself up to turn; each of the newer holds only its own.
type queue[S any] struct {
	rows       []S
	times      []int64 // if the window is a span
	head, turn int
	newer      S // the summary of rows[turn:]
}

func (k *slider[S]) run(c *chunk) (column.Vector, error) {
	room := k.spare.Get().(*[]S)
	defer k.spare.Put(room)
	queues := graph.Extend(&k.queues, c.limit)
	summaries := graph.Extend(room, len(c.groups))[:len(c.groups)]
	clear(summaries)
	k.Lift(c, summaries)
	for i, g := range c.groups {
		q := &queues[g]
		own := summaries[i]
		switch {
		case k.span == 0:
			if len(q.rows)-q.head == k.rows {
				k.pop(q)
			}
		case c.times.IsNull(i):
			var none S
			summaries[i] = none
			continue
		default:
			now := c.times.Ints[i]
			before := int64(math.MinInt64)
			if n := len(q.times); n > 0 {
				before = q.times[n-1]
			}
			if now < before {
				return column.Vector{}, &fault{row: i, backwards: true, from: before, to: now}
			}
			for q.head < len(q.times) && !within(q.times[q.head], now, k.span) {
				k.pop(q)
			}
			q.times = append(q.times, now)
		}
		q.rows = append(q.rows, own)
		q.newer = k.Combine(q.newer, own)
		summaries[i] = q.newer
		if q.head < q.turn {
			summaries[i] = k.Combine(q.rows[q.head], q.newer)
		}
	}
	if c.warming {
		return column.Vector{}, nil
	}
	out, err := k.Lower(c, summaries)
	out.Nulls = either(c.scratch, out.Nulls, c.times.Nulls)
	return out, err
}

// within reports whether earlier is later than now less span, without overflow.
func within(earlier, now, span int64) bool {
	return earlier > now || uint64(now-earlier) < uint64(span)
}

// pop drops the oldest row, in amortised constant time.
func (k *slider[S]) pop(q *queue[S]) {
	if q.head == q.turn {
		if k.span > 0 {
			q.times = dropFront(q.times, q.turn)
		}
		var none S
		q.rows = dropFront(q.rows, q.turn)
		q.head = 0
		q.turn = len(q.rows)
		q.newer = none
		for i := len(q.rows) - 2; i > 0; i-- {
			q.rows[i] = k.Combine(q.rows[i], q.rows[i+1])
		}
	}
	q.head++
}

// dropFront gives s without its first n elements, and frees the room left by a burst.
func dropFront[T any](s []T, n int) []T {
	if rest := len(s) - n; cap(s) > 8*rest+64 {
		return append(make([]T, 0, 2*rest), s[n:]...)
	}
	return s[:copy(s, s[n:])]
}
