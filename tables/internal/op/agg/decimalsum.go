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
	quick   perGroup[int64]
	counts  valueCounts
	of, typ column.Type // of the values, and of the result
	mean    bool
}

func (a *decimalSums) add(c *chunk) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	cells := a.cells
	values = values[:len(groups)]
	for i, g := range groups {
		t := &cells[g]
		t.add(values[i])
		t.n++
	}
}

func (a *decimalSums) remove(c *chunk) {
	groups, values := present(c, c.args[0].Decimals, c.scratch.Decimals)
	for i, g := range groups {
		t := &a.cells[g]
		t.add(values[i].Neg())
		t.n--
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

func (a *decimalSums) addBulk(c *chunk, limit int) bool {
	values := summands(&a.counts, c, limit, a.mean, c.args[0].Decimals, c.scratch.Decimals)
	a.quick.grow(limit)
	for i := 0; i < len(values); i++ {
		i += addNarrow(a.quick.cells, c.groups[i:], values[i:])
		if i < len(values) {
			g := c.groups[i]
			a.grow(limit)
			a.cells[g].add(values[i])
			a.cells[g].add(decimal.FromInt(a.quick.cells[g]))
			a.quick.cells[g] = 0
		}
	}
	return a.mean
}

// addNarrow stops at a value or a sum that does not fit an int, and gives how many it has added.
//
//go:noinline
func addNarrow(sums []int64, groups []int32, values []decimal.Value) int {
	if len(sums) == 1 { // a sum in a register need not wait for the last one to be stored
		total := sums[0]
		for i, d := range values {
			x := int64(d.Lo)
			sum := total + x
			if d.Hi != x>>63 || (sum^total)&(sum^x) < 0 {
				sums[0] = total
				return i
			}
			total = sum
		}
		sums[0] = total
		return len(values)
	}
	groups = groups[:len(values)]
	for i, d := range values {
		at := &sums[groups[i]]
		x := int64(d.Lo)
		sum := *at + x
		if d.Hi != x>>63 || (sum^*at)&(sum^x) < 0 {
			return i
		}
		*at = sum
	}
	return len(values)
}

func (a *decimalSums) settle(rows []int32) {
	for g, sum := range a.quick.cells {
		a.cells[g].add(decimal.FromInt(sum))
		a.cells[g].n += a.counts.of(g, rows)
	}
	a.quick = perGroup[int64]{}
	a.counts = valueCounts{}
}
