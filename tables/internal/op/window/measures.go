package window

import (
	"math"
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
)

type counts struct{}

func (counts) Lift(c *chunk, each []int64) {
	for i := range each {
		if !c.values.IsNull(i) {
			each[i] = 1
		}
	}
}

func (counts) Combine(a, b int64) int64 { return a + b }

func (counts) Lower(c *chunk, windows []int64) (column.Vector, error) {
	out := c.scratch.Vector(column.Int, len(windows))
	copy(out.Ints, windows)
	return out, nil
}

type extremes[T int64 | string] struct{ *ordering[T] }

func (m extremes[T]) Lift(c *chunk, each []held[T]) {
	for i, x := range m.of(c.scratch, &c.values) {
		each[i] = held[T]{x, !c.values.IsNull(i)}
	}
}

func (m extremes[T]) Combine(a, b held[T]) held[T] {
	if b.set && (!a.set || b.value > a.value == m.highest) {
		return b
	}
	return a
}

func (m extremes[T]) Lower(c *chunk, windows []held[T]) (column.Vector, error) {
	values := m.room(c.scratch, len(windows))
	nulls := c.scratch.Bools(len(windows))
	for i, w := range windows {
		values[i] = w.value
		nulls[i] = !w.set
	}
	out := m.vector(c.scratch, c.values.Type, values)
	out.Nulls = nulls
	return out, nil
}

type floatSum struct{ sum, n float64 }

func (a floatSum) plus(b floatSum) floatSum { return floatSum{a.sum + b.sum, a.n + b.n} }

type floatSums struct{ mean bool }

func (floatSums) Lift(c *chunk, each []floatSum) {
	for i, x := range c.values.Floats {
		if !c.values.IsNull(i) {
			each[i] = floatSum{x, 1}
		}
	}
}

func (floatSums) Combine(a, b floatSum) floatSum { return a.plus(b) }

func (m floatSums) Lower(c *chunk, windows []floatSum) (column.Vector, error) {
	out := c.scratch.Vector(column.Float, len(windows))
	for i, w := range windows {
		out.Floats[i] = w.sum
		if w.n == 0 {
			out.SetNull(i)
		} else if m.mean {
			out.Floats[i] /= w.n
		}
	}
	return out, nil
}

// An intSum has 128 bits, so only a whole window can fail to fit.
type intSum struct {
	low, high uint64
	n         int64
}

func (t intSum) fits() bool { return t.high == uint64(int64(t.low)>>63) }

// quotient gives the mean, rounded towards zero. It always fits.
func (t intSum) quotient() int64 {
	if int64(t.high) >= 0 {
		q, _ := bits.Div64(t.high, t.low, uint64(t.n))
		return int64(q)
	}
	low, borrow := bits.Sub64(0, t.low, 0)
	q, _ := bits.Div64(-t.high-borrow, low, uint64(t.n))
	return -int64(q)
}

// intSums is the sum or mean of ints or durations.
type intSums struct {
	result column.Type
	mean   bool
}

func (intSums) Lift(c *chunk, each []intSum) {
	for i, x := range c.values.Ints {
		if !c.values.IsNull(i) {
			each[i] = intSum{uint64(x), uint64(x >> 63), 1}
		}
	}
}

func (intSums) Combine(a, b intSum) intSum {
	low, carry := bits.Add64(a.low, b.low, 0)
	return intSum{low, a.high + b.high + carry, a.n + b.n}
}

func (m intSums) Lower(c *chunk, windows []intSum) (column.Vector, error) {
	out := c.scratch.Vector(m.result, len(windows))
	for i, w := range windows {
		switch {
		case w.n == 0:
			out.SetNull(i)
		case m.result == column.Float && w.fits():
			out.Floats[i] = float64(int64(w.low)) / float64(w.n)
		case m.result == column.Float:
			out.Floats[i] = (float64(int64(w.high))*0x1p64 + float64(w.low)) / float64(w.n)
		case m.mean:
			out.Ints[i] = w.quotient()
		case w.fits():
			out.Ints[i] = int64(w.low)
		default:
			return out, &fault{row: i}
		}
	}
	return out, nil
}

// A spread is n values with the mean pivot + offset. The pivot is one of the
// values, so that what they have in common costs the offset no precision.
type spread struct{ n, pivot, offset, squares float64 }

// spreadOf gives that of one value. Its squares are NaN unless x is finite.
func spreadOf(x float64) spread { return spread{n: 1, pivot: x, squares: 0 * x} }

// gapTo gives b's mean less a's.
func (a spread) gapTo(b spread) float64 { return (b.pivot - a.pivot) + (b.offset - a.offset) }

// spreads is the sample deviation.
type spreads struct{ result column.Type }

func (spreads) Lift(c *chunk, each []spread) {
	for i, x := range c.values.AsFloats(c.scratch) {
		if !c.values.IsNull(i) {
			each[i] = spreadOf(x)
		}
	}
}

func (spreads) Combine(a, b spread) spread {
	if a.n == 0 {
		return b
	}
	if b.n == 0 {
		return a
	}
	n := a.n + b.n
	gap := a.gapTo(b)
	step := gap * b.n / n
	return spread{n, a.pivot, a.offset + step, a.squares + b.squares + gap*step*a.n}
}

func (m spreads) Lower(c *chunk, windows []spread) (column.Vector, error) {
	out := c.scratch.Vector(m.result, len(windows))
	for i, w := range windows {
		switch deviation := math.Sqrt(w.squares / (w.n - 1)); {
		case w.n < 2:
			out.SetNull(i)
		case m.result == column.Float:
			out.Floats[i] = deviation
		case deviation < 0x1p63:
			out.Ints[i] = int64(math.Round(deviation))
		default:
			return out, &fault{row: i}
		}
	}
	return out, nil
}
