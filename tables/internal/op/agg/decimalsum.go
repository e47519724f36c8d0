package agg

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

func bindDecimalSum(of column.Type, mean bool) aggregate {
	typ := of
	if mean {
		typ = column.Float
	}
	return aggregate{
		typ:     typ,
		growing: func() merger { return &decimalSums{of: of, typ: typ, mean: mean} },
		general: func() remover { return &decimalSums{of: of, typ: typ, mean: mean} },
	}
}

type decimalSum struct {
	total decimal.Total
	n     int64
}

func (t *decimalSum) add(x decimal.Value) { t.total = t.total.Plus(decimal.TotalOf(x)) }

// decimalSums is the sum or mean of decimals.
type decimalSums struct {
	perGroup[decimalSum]
	of, typ column.Type // of the values, and of the result
	mean    bool
}

func (a *decimalSums) add(c *chunk)    { a.change(c, 1) }
func (a *decimalSums) remove(c *chunk) { a.change(c, -1) }

func (a *decimalSums) change(c *chunk, by int64) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	for i, g := range groups {
		x := values[i]
		if by < 0 {
			x = x.Neg()
		}
		t := &a.cells[g]
		t.add(x)
		t.n += by
	}
}

func (a *decimalSums) merge(later merger, to []int32) {
	for i, from := range later.(*decimalSums).cells[:len(to)] {
		t := &a.cells[to[i]]
		t.total = t.total.Plus(from.total)
		t.n += from.n
	}
}

func (a *decimalSums) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, a.typ, groups.N)
	for i := range groups.N {
		t := &a.cells[groups.At(i)]
		v.Nulls[i] = t.n == 0
		switch sum, fits := t.total.Value(); {
		case a.mean:
			v.Floats[i] = t.total.Mean(max(t.n, 1), a.of.Scale())
		case fits:
			v.Decimals[i] = sum
		default:
			return v, fmt.Errorf("overflows: %w; try sum(float(...))", decimal.ErrRange)
		}
	}
	return v, nil
}

func (a *decimalSums) width() int { return sumWidth(1, a.mean) }

func (a *decimalSums) split(p *piece) {
	splitWhole(p, p.args[0].Decimals, a.mean, decimalAddends, a.spill)
}

func (a *decimalSums) spill(group int32, x decimal.Value) {
	a.grow(int(group) + 1)
	a.cells[group].add(x)
}

func (a *decimalSums) flush(sums subtotals, into merger, to []int32) {
	cells := into.(*decimalSums).cells
	for i, group := range to {
		t := &cells[group]
		t.add(decimal.FromInt(numberIn(*sums.at(i, 0))))
		t.n += sums.valueCount(i, a.mean, 1)
	}
}
