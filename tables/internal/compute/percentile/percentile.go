// Package percentile is the arithmetic of quantiles, which aggregates and window functions share.
// Both thus give the same bits for the same values.
package percentile

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Rule says which of some sorted values are wanted.
type Rule struct {
	P    float64
	Rank bool        // take one value, and do not interpolate
	Of   column.Type // the values'
}

// ResultType gives the type of the quantile.
func (q Rule) ResultType() column.Type {
	if q.Of == column.Int && !q.Rank {
		return column.Float
	}
	return q.Of
}

// Locate says that the quantile of n values lies this fraction of the way from
// the one at position k to the next.
func (q Rule) Locate(n int) (k int, fraction float64) {
	if q.Rank {
		return max(int(math.Ceil(share(q.P, n)))-1, 0), 0
	}
	whole, fraction := math.Modf(share(q.P, n-1))
	return int(whole), fraction
}

// share gives p·n, and a whole number where only the rounding of p is in the
// way: 0.07 of 100 is 7, and not the float above it.
func share(p float64, n int) float64 {
	x := p * float64(n)
	if whole := math.Round(x); math.Abs(x-whole) <= x*0x1p-51 {
		return whole
	}
	return x
}

// Set writes cell i as a point between two ordinals. High is not read if fraction is 0.
func (q Rule) Set(v *column.Vector, i int, low, high int64, fraction float64) {
	if fraction == 0 {
		high = low
	}
	v.Nulls[i] = false
	switch gap := uint64(high - low); {
	case q.Of == column.Float:
		v.Floats[i] = Between(FloatOf(low), FloatOf(high), fraction)
	case v.Type == column.Float:
		v.Floats[i] = float64(low) + float64(gap)*fraction
	default:
		v.Ints[i] = low + int64(min(uint64(math.Round(float64(gap)*fraction)), gap))
	}
}

// FloatOf undoes keys.Ordinals for one float.
func FloatOf(ordinal int64) float64 {
	return math.Float64frombits(uint64(ordinal ^ ordinal>>63&math.MaxInt64))
}

// Between gives the point that lies a fraction of the way from a to b.
func Between(a, b, fraction float64) float64 {
	switch gap := b - a; {
	case a == b:
		return a
	case math.IsInf(gap, 0):
		return a*(1-fraction) + b*fraction
	default:
		return a + gap*fraction
	}
}

// SetFrom writes cell i as the quantile of n values. There is at least one, and
// ordinal gives them by their position in order.
func (q Rule) SetFrom(v *column.Vector, i, n int, ordinal func(position int) int64) {
	k, fraction := q.Locate(n)
	var next int64
	if fraction > 0 {
		next = ordinal(k + 1)
	}
	q.Set(v, i, ordinal(k), next, fraction)
}
