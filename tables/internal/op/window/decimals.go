package window

import (
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// decimalTexts gives cells as strings that are in the same order. They share
// no memory, so a state that keeps one does not keep its chunk.
func decimalTexts(s *column.Scratch, v *column.Vector) []string {
	texts := keys.DecimalTexts(s, v)
	for i, text := range texts {
		texts[i] = strings.Clone(text)
	}
	return texts
}

func decimals(highest bool) *ordering[string] {
	return &ordering[string]{of: decimalTexts, room: (*column.Scratch).Strs, vector: keys.FromDecimalTexts, highest: highest}
}

// decimalTotal is cumSum of decimals.
type decimalTotal struct{ totals []held[decimal.Value] }

func (k *decimalTotal) run(c *chunk) (column.Vector, error) {
	totals := graph.Extend(&k.totals, c.limit)
	out := c.scratch.Vector(c.values.Type, len(c.groups))
	for i, g := range c.groups {
		h := &totals[g]
		if !c.values.IsNull(i) {
			sum, fits := decimal.Add(h.value, c.values.Decimals[i])
			if !fits {
				return out, &fault{row: i}
			}
			*h = held[decimal.Value]{sum, true}
		} else if !h.set {
			out.SetNull(i)
		}
		out.Decimals[i] = h.value
	}
	return out, nil
}

type decimalSum struct {
	total decimal.Total
	n     int64
}

// decimalSums is the sum of decimals, or their mean if the result is a float.
type decimalSums struct{ result column.Type }

func (decimalSums) Lift(c *chunk, each []decimalSum) {
	for i, x := range c.values.Decimals {
		if !c.values.IsNull(i) {
			each[i] = decimalSum{decimal.TotalOf(x), 1}
		}
	}
}

func (decimalSums) Combine(a, b decimalSum) decimalSum {
	return decimalSum{a.total.Plus(b.total), a.n + b.n}
}

func (m decimalSums) Lower(c *chunk, windows []decimalSum) (column.Vector, error) {
	out := c.scratch.Vector(m.result, len(windows))
	for i, w := range windows {
		if w.n == 0 {
			out.SetNull(i)
		}
		switch sum, fits := w.total.Value(); {
		case m.result == column.Float:
			out.Floats[i] = w.total.Mean(max(w.n, 1), c.values.Type.Scale())
		case fits:
			out.Decimals[i] = sum
		default:
			return out, &fault{row: i}
		}
	}
	return out, nil
}

// subtractDecimals writes the cells of out, which already has its nulls.
func subtractDecimals(out *column.Vector, a, b []decimal.Value) error {
	for i := range out.Decimals {
		difference, fits := decimal.Sub(a[i], b[i])
		if !fits && !out.IsNull(i) {
			return &fault{row: i}
		}
		out.Decimals[i] = difference
	}
	return nil
}

// decimalGrowth gives how much a counter has grown, rounding only at the end. One that fell began again at 0.
func decimalGrowth(before, now decimal.Value, scale int) float64 {
	if decimal.Less(now, before) {
		return now.Float(scale)
	}
	return decimal.TotalOf(now).Plus(decimal.TotalOf(before.Neg())).Mean(1, scale)
}
