package window

import (
	"errors"
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A held is a value, or null.
type held[T any] struct {
	value T
	set   bool
}

func bindRowNumber(b *bound) error {
	b.gives(column.Int)
	b.kernel = func() kernel { return new(counter) }
	return nil
}

type counter struct{ next []int64 }

func (k *counter) run(c *chunk) (column.Vector, error) {
	next := graph.Extend(&k.next, c.limit)
	out := c.scratch.Vector(column.Int, len(c.groups))
	if c.warming {
		next[c.groups[0]] = c.values.Ints[0]
	}
	for i, g := range c.groups {
		out.Ints[i] = next[g]
		next[g]++
	}
	return out, nil
}

// bindFill serves fill, and backFill, which is fill from the last row to the first.
func bindFill(b *bound) error {
	b.ahead = b.Func == "backFill"
	switch b.result.Type.Storage() {
	case column.InFloats:
		b.kernel = fillOf(func(_ *column.Scratch, v *column.Vector) []float64 { return v.Floats })
	case column.InBools:
		b.kernel = fillOf(func(_ *column.Scratch, v *column.Vector) []bool { return v.Bools })
	case column.InStrings:
		b.kernel = fillOf(func(s *column.Scratch, v *column.Vector) []string { return v.Strings(s) })
	case column.InAnys:
		b.kernel = fillOf(func(_ *column.Scratch, v *column.Vector) []any { return v.Anys })
	case column.InInts:
		b.kernel = fillOf(func(_ *column.Scratch, v *column.Vector) []int64 { return v.Ints })
	case column.InDecimals:
		b.kernel = fillOf(func(_ *column.Scratch, v *column.Vector) []decimal.Value { return v.Decimals })
	}
	return nil
}

func fillOf[T any](cells func(*column.Scratch, *column.Vector) []T) func() kernel {
	return func() kernel { return &filler[T]{cells: cells} }
}

type filler[T any] struct {
	cells func(*column.Scratch, *column.Vector) []T
	last  []held[T]
}

func (k *filler[T]) run(c *chunk) (column.Vector, error) {
	last := graph.Extend(&k.last, c.limit)
	out := c.scratch.Vector(c.values.Type, len(c.groups))
	values := k.cells(c.scratch, &c.values)
	results := k.cells(c.scratch, &out)
	for i, g := range c.groups {
		h := &last[g]
		if !c.values.IsNull(i) {
			h.value = values[i]
			h.set = true
		} else if !h.set {
			out.SetNull(i)
		}
		results[i] = h.value
	}
	return out, nil
}

// bindTotal serves cumSum and cumProd.
func bindTotal(b *bound) error {
	product := b.Func == "cumProd"
	if product {
		b.widen(column.Decimal, column.Float)
	}
	switch t := b.result.Type; {
	case t.IsDecimal():
		b.kernel = func() kernel { return new(decimalTotal) }
	case t == column.Float:
		b.kernel = func() kernel { return &floatTotal{product: product} }
	case t == column.Int || t == column.Duration && !product:
		b.kernel = func() kernel { return &intTotal{product: product} }
	case product:
		return b.needs("a number")
	default:
		return b.needs("a number or a duration")
	}
	return nil
}

type floatTotal struct {
	product bool
	totals  []held[float64]
}

func (k *floatTotal) run(c *chunk) (column.Vector, error) {
	totals := graph.Extend(&k.totals, c.limit)
	out := c.scratch.Vector(column.Float, len(c.groups))
	values := c.values.Floats[:len(c.groups)]
	results := out.Floats[:len(c.groups)]
	nulls := c.values.Nulls
	product := k.product
	for i, g := range c.groups {
		h := &totals[g]
		switch {
		case nulls != nil && nulls[i]:
			if !h.set {
				out.SetNull(i)
			}
		case !h.set:
			h.value = values[i]
			h.set = true
		case product:
			h.value *= values[i]
		default:
			h.value += values[i]
		}
		results[i] = h.value
	}
	return out, nil
}

type intTotal struct {
	product bool
	totals  []held[int64]
}

func (k *intTotal) run(c *chunk) (column.Vector, error) {
	totals := graph.Extend(&k.totals, c.limit)
	out := c.scratch.Vector(c.values.Type, len(c.groups))
	values := c.values.Ints[:len(c.groups)]
	results := out.Ints[:len(c.groups)]
	nulls := c.values.Nulls
	product := k.product
	for i, g := range c.groups {
		h := &totals[g]
		x := values[i]
		switch before := h.value; {
		case nulls != nil && nulls[i]:
			if !h.set {
				out.SetNull(i)
			}
		case !h.set:
			h.value = x
			h.set = true
		case product:
			h.value *= x
			wrapped := x != 0 && h.value/x != before
			negatesLeast := x == -1 && before == math.MinInt64
			if wrapped || negatesLeast {
				return out, &fault{row: i}
			}
		default:
			h.value += x
			wrapped := (h.value^before)&(h.value^x) < 0
			if wrapped {
				return out, &fault{row: i}
			}
		}
		results[i] = h.value
	}
	return out, nil
}

// An ordering shows cells as values that Go orders as keys are ordered.
type ordering[T int64 | string] struct {
	of      func(*column.Scratch, *column.Vector) []T
	room    func(*column.Scratch, int) []T
	vector  func(*column.Scratch, column.Type, []T) column.Vector
	highest bool // the best value is the highest
}

func ordinals(highest bool) *ordering[int64] {
	return &ordering[int64]{keys.Ordinals, (*column.Scratch).Ints, keys.FromOrdinals, highest}
}

func texts(highest bool) *ordering[string] {
	return &ordering[string]{
		of:   func(s *column.Scratch, v *column.Vector) []string { return v.Strings(s) },
		room: (*column.Scratch).Strs,
		vector: func(_ *column.Scratch, t column.Type, cells []string) column.Vector {
			return column.Vector{Type: t, N: len(cells), Strs: cells}
		},
		highest: highest,
	}
}

// bindRecord serves cumMin and cumMax.
func bindRecord(b *bound) error {
	switch highest := b.Func == "cumMax"; b.result.Type.Storage() {
	case column.InAnys:
		return b.needs("values that can be compared")
	case column.InStrings:
		b.kernel = recordOf(texts(highest))
	case column.InInts, column.InFloats, column.InBools:
		b.kernel = recordOf(ordinals(highest))
	case column.InDecimals:
		b.kernel = recordOf(decimals(highest))
	}
	return nil
}

func recordOf[T int64 | string](o *ordering[T]) func() kernel {
	return func() kernel { return &record[T]{ordering: o} }
}

type record[T int64 | string] struct {
	*ordering[T]
	best []held[T]
}

func (k *record[T]) run(c *chunk) (column.Vector, error) {
	best := graph.Extend(&k.best, c.limit)
	values := k.of(c.scratch, &c.values)
	results := k.room(c.scratch, len(c.groups))
	nulls := column.Vector{N: len(c.groups)}
	for i, g := range c.groups {
		h := &best[g]
		x := values[i]
		if !c.values.IsNull(i) && (!h.set || x > h.value == k.highest) {
			h.value = x
			h.set = true
		} else if !h.set {
			nulls.SetNull(i)
		}
		results[i] = h.value
	}
	out := k.vector(c.scratch, c.values.Type, results)
	out.Nulls = nulls.Nulls
	return out, nil
}

func bindEMA(b *bound) error {
	if !b.result.Type.Numeric() {
		return b.needs("a number")
	}
	if len(b.Args) == 3 {
		return bindDecay(b)
	}
	alpha, ok := b.number(1)
	ok = ok && alpha > 0 && alpha <= 1
	if !ok {
		return errors.New("the alpha of ema must be a number above 0 and at most 1 that is the same for every row")
	}
	b.gives(column.Float)
	b.kernel = func() kernel { return &smoother{alpha: alpha} }
	return nil
}

type smoother struct {
	alpha float64
	means []held[float64]
}

func (k *smoother) run(c *chunk) (column.Vector, error) {
	means := graph.Extend(&k.means, c.limit)
	out := c.scratch.Vector(column.Float, len(c.groups))
	values := c.values.AsFloats(c.scratch)
	alpha := k.alpha
	for i, g := range c.groups {
		h := &means[g]
		switch x := values[i]; {
		case c.values.IsNull(i):
			if !h.set {
				out.SetNull(i)
			}
		case !h.set || alpha == 1:
			h.value = x
			h.set = true
		case x != h.value: // rounding must not move a steady value
			h.value = alpha*x + (1-alpha)*h.value
		}
		out.Floats[i] = h.value
	}
	return out, nil
}
