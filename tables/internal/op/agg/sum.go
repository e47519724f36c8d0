package agg

import (
	"fmt"
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
)

// bindSum serves sum and avg.
func bindSum(c Call) (aggregate, error) {
	typ := c.Args[0].Type
	mean := c.Func == "avg"
	switch typ.Kind() {
	case column.Float:
		return aggregate{
			typ:     typ,
			growing: func() merger { return &floatSums{mean: mean} },
			general: func() remover { return &floatSums{mean: mean} },
		}, nil
	case column.Int, column.Duration:
		if mean && typ == column.Int {
			typ = column.Float
		}
		return aggregate{
			typ:     typ,
			growing: func() merger { return &intSums{typ: typ, mean: mean} },
			general: func() remover { return &intSums{typ: typ, mean: mean} },
		}, nil
	case column.Decimal:
		return bindDecimalSum(typ, mean), nil
	case column.Bool, column.String, column.Time, column.Any, column.Date:
	}
	return aggregate{}, wrongType(c, "a number or a duration", typ)
}

// An intSum is exactly low + wraps·2⁶⁴, so it may pass out of range and back.
type intSum struct {
	low, wraps, n int64
}

func (t *intSum) add(x int64) {
	sum := t.low + x
	if (sum^t.low)&(sum^x) < 0 {
		t.wraps += x>>63 | 1
	}
	t.low = sum
}

func (t *intSum) subtract(x int64) {
	rest := t.low - x
	if (t.low^x)&(t.low^rest) < 0 {
		t.wraps -= x>>63 | 1
	}
	t.low = rest
}

// quotient gives the mean, rounded towards zero. It always fits.
func (t *intSum) quotient() int64 {
	high := t.wraps + t.low>>63
	low := uint64(t.low)
	if high >= 0 {
		q, _ := bits.Div64(uint64(high), low, uint64(t.n))
		return int64(q)
	}
	low, borrow := bits.Sub64(0, low, 0)
	q, _ := bits.Div64(uint64(-high)-borrow, low, uint64(t.n))
	return -int64(q)
}

// intSums is the sum or mean of ints or durations.
type intSums struct {
	perGroup[intSum]
	typ  column.Type // of the result
	mean bool
}

func (a *intSums) add(c *chunk) {
	groups, values := present(c, c.args[0].Ints, c.scratch.Ints)
	cells := a.cells
	values = values[:len(groups)]
	for i, g := range groups {
		t := &cells[g]
		t.add(values[i])
		t.n++
	}
}

func (a *intSums) remove(c *chunk) {
	groups, values := present(c, c.args[0].Ints, c.scratch.Ints)
	for i, g := range groups {
		t := &a.cells[g]
		t.subtract(values[i])
		t.n--
	}
}

func (a *intSums) merge(later merger, to []int32) {
	for i, from := range later.(*intSums).cells[:len(to)] {
		t := &a.cells[to[i]]
		t.add(from.low)
		t.wraps += from.wraps
		t.n += from.n
	}
}

func (a *intSums) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, a.typ, groups.N)
	for i := range groups.N {
		t := &a.cells[groups.At(i)]
		v.Nulls[i] = t.n == 0
		switch {
		case t.n == 0:
		case a.typ == column.Float:
			v.Floats[i] = (float64(t.wraps)*0x1p64 + float64(t.low)) / float64(t.n)
		case a.mean:
			v.Ints[i] = t.quotient()
		case t.wraps == 0:
			v.Ints[i] = t.low
		case a.typ == column.Duration:
			return v, fmt.Errorf("overflows: a %s holds about 292 years; try sum(seconds(...))", a.typ)
		default:
			return v, fmt.Errorf("overflows: the total does not fit in an %s; try sum(float(...))", a.typ)
		}
	}
	return v, nil
}

func (a *intSums) width() int { return sumWidth(1, a.mean) }

func (a *intSums) split(p *piece) { splitWhole(p, p.args[0].Ints, a.mean, intAddends, a.spill) }

func (a *intSums) spill(group int32, x int64) {
	a.grow(int(group) + 1)
	a.cells[group].add(x)
}

func (a *intSums) flush(sums subtotals, into merger, to []int32) {
	cells := into.(*intSums).cells
	for i, group := range to {
		t := &cells[group]
		t.add(numberIn(*sums.at(i, 0)))
		t.n += sums.valueCount(i, a.mean, 1)
	}
}
