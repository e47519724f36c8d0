package window

import (
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	loops "github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/graph"
)

// bindShift serves lag, lead and delta.
func bindShift(b *bound) error {
	b.rows = 1
	b.ahead = b.Func == "lead"
	b.kernel = func() kernel { return &delay{rows: b.rows} }
	if t := b.result.Type; b.Func == "delta" {
		if t.Temporal() {
			b.gives(column.Duration)
		} else if !t.Numeric() && t != column.Duration {
			return b.needs("a number, a time or a duration")
		}
	}
	if len(b.Args) == 1 {
		return nil
	}
	return b.bindRows(1, 0)
}

// A delay gives the slot of the row that it saw so many before, or
// column.Missing. Working on slots serves every type, and keeps strings coded.
type delay struct {
	rows  int
	rings []ring
}

type ring struct {
	slots  []int32
	oldest int
}

func (k *delay) run(c *chunk) (column.Vector, error) {
	rings := graph.Extend(&k.rings, c.limit)
	out := c.scratch.Vector(column.Int, len(c.groups))
	for i, g := range c.groups {
		r := &rings[g]
		slot := c.slots.At(i)
		switch {
		case len(r.slots) < k.rows:
			out.Ints[i] = column.Missing
			r.slots = append(r.slots, int32(slot))
		case k.rows == 0:
			out.Ints[i] = int64(slot)
		default:
			out.Ints[i] = int64(r.slots[r.oldest])
			r.slots[r.oldest] = int32(slot)
			r.oldest++
			if r.oldest == k.rows {
				r.oldest = 0
			}
		}
	}
	return out, nil
}

func (k *delay) hold(h *graph.Hold) {
	for _, r := range k.rings {
		h.Rows(0, column.List(r.slots))
	}
}

// fetch gives the results of a shift for the rows at slots, given the slot that
// each looks at. A difference that does not fit is a *fault.
func (b *bound) fetch(s *column.Scratch, in *graph.Table, slots column.Rows, sources []int64) (column.Vector, error) {
	present := s.Slots(slots.N)
	missing := column.Vector{N: slots.N}
	for i, source := range sources {
		present[i] = int32(source)
		if source == column.Missing {
			present[i] = int32(slots.At(i))
			missing.SetNull(i)
		}
	}
	other, err := read(s, in, b.values, column.List(present))
	if err != nil {
		return other, err
	}
	other.Nulls = either(s, other.Nulls, missing.Nulls)
	if b.Func != "delta" {
		return other, nil
	}
	own, err := read(s, in, b.values, slots)
	if err != nil {
		return own, err
	}
	out := s.Vector(b.result.Type, slots.N)
	out.Nulls = either(s, own.Nulls, other.Nulls)
	switch own.Type.Kind() {
	case column.Float:
		loops.Sub(out.Floats, own.Floats, other.Floats)
	case column.Int, column.Time, column.Duration:
		row := loops.SubChecked(out.Ints, own.Ints, other.Ints, out.Nulls)
		if row != loops.NoRow {
			return out, &fault{row: row}
		}
	case column.Date:
		return out, subtractDates(&out, own.Ints, other.Ints)
	case column.Decimal:
		return out, subtractDecimals(&out, own.Decimals, other.Decimals)
	case column.Bool, column.String, column.Any:
		panic(column.Unexpected(own.Type))
	}
	return out, nil
}

// subtractDates writes the cells of out, which already has its nulls, as whole days.
func subtractDates(out *column.Vector, a, b []int64) error {
	const day = int64(24 * time.Hour)
	for i := range out.Ints {
		days := a[i] - b[i]
		if max(days, -days) > math.MaxInt64/day && !out.IsNull(i) {
			return &fault{row: i}
		}
		out.Ints[i] = days * day
	}
	return nil
}

// either unites two sets of nulls, and writes neither.
func either(s *column.Scratch, a, b []bool) []bool {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	both := s.Bools(len(a))
	for i := range both {
		both[i] = a[i] || b[i]
	}
	return both
}
