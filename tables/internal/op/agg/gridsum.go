package agg

import (
	"math"
	"slices"
)

// A grid cuts a float into two halves, each a whole number of a fixed unit. Those
// numbers add up as ints do: exactly, and in any order.
type grid struct {
	// Adding one of these rounds a value to the high or low unit, and leaves
	// the number of units in the last bits of the sum.
	toHigh, toLow float64
	top           float64 // the greatest magnitude that fits

	highUnit, lowUnit float64
}

// A half is at most 2^halfBits units.
const halfBits = 48

// gridFor gives a grid that fits the values from about 2⁻³⁴ to 2¹⁰ times the size that is usual among these.
func gridFor(values []float64, nulls []bool) grid {
	const samples, roomBits, farExponent = 32, 10, 900
	sizes := make([]float64, 0, 2*samples)
	for i := 0; i < len(values); i += max(len(values)/samples, 1) {
		if size := math.Abs(values[i]); size > 0 && size <= huge && !nulls[i] {
			sizes = append(sizes, size)
		}
	}
	exponent := 0
	if len(sizes) > 0 {
		slices.Sort(sizes)
		_, exponent = math.Frexp(sizes[len(sizes)*3/4])
	}
	exponent = max(-farExponent, min(farExponent, exponent+roomBits))
	highUnit := math.Ldexp(1, exponent-halfBits)
	lowUnit := math.Ldexp(1, exponent-2*halfBits-1)
	return grid{
		toHigh:   0x1.8p52 * highUnit,
		toLow:    0x1.8p52 * lowUnit,
		top:      math.Ldexp(1, exponent),
		highUnit: highUnit,
		lowUnit:  lowUnit,
	}
}

// cut gives the units in each half of x, if it fits.
func (g *grid) cut(x float64) (high, low int64, fits bool) {
	withHigh := x + g.toHigh
	rest := x - (withHigh - g.toHigh)
	withLow := rest + g.toLow
	high = int64(math.Float64bits(withHigh) - math.Float64bits(g.toHigh))
	low = int64(math.Float64bits(withLow) - math.Float64bits(g.toLow))
	return high, low, math.Abs(x) <= g.top && withLow-g.toLow == rest
}

// addTo adds two subtotals of halves to a sum.
func (g *grid) addTo(sum *exactSum, high, low int64) {
	addUnits(sum, numberIn(high), g.highUnit)
	addUnits(sum, numberIn(low), g.lowUnit)
}

func addUnits(sum *exactSum, n int64, unit float64) {
	rounded := float64(n)
	sum.add(float64(rounded * unit)) // the conversion forbids fusing
	if lost := n - int64(rounded); lost != 0 {
		sum.add(float64(float64(lost) * unit))
	}
}

// A gridSplitter turns floats into two columns of addends, by a grid that follows their size.
type gridSplitter struct {
	grid
	misfits int // since the grid was chosen
}

// split sets the addends in columns col and col+1. It adds each value
// that does not fit to its group's own sum, which sumOf gives.
func (t *gridSplitter) split(p *piece, col int, values []float64, nulls []bool, sumOf func(group int32) *exactSum) {
	// A new grid costs a visit to every group, which the misfits have paid for.
	const fewMisfits = 256
	hasGrid := t.top != 0
	fitsBadly := t.misfits > fewMisfits && t.misfits > p.sums.groups()
	if !hasGrid || fitsBadly {
		t.drain(p.sums.from(col), sumOf)
		t.grid = gridFor(values, nulls)
		t.misfits = 0
	}
	if p.oneGroup {
		done := t.splitTotal(p, col, values, nulls)
		if done {
			return
		}
	}
	highs := p.addends[col]
	lows := p.addends[col+1]
	for i := 0; i < len(values); {
		if vectors && len(values)-i >= 4 {
			i += floatAddendVectors(&t.grid, &highs[i], &lows[i], &values[i], &nulls[i], (len(values)-i)&^3)
		}
		for end := min(i+4, len(values)); i < end; i++ {
			highs[i] = 0
			lows[i] = 0
			if nulls[i] {
				continue
			}
			high, low, fits := t.cut(values[i])
			if fits {
				highs[i] = addendOf(high)
				lows[i] = 2 * low
				continue
			}
			highs[i] = addendOf(0)
			sumOf(p.groups[i]).change(values[i], 1)
			t.misfits++
		}
	}
}

// splitTotal is a quicker split for one group. It reports whether it could be used.
func (t *gridSplitter) splitTotal(p *piece, col int, values []float64, nulls []bool) bool {
	n := len(values)
	if !vectors || n%4 != 0 || !slices.Contains(nulls, false) {
		return false
	}
	withHighs, withLows, fit := floatTotalVectors(&t.grid, &values[0], &nulls[0], n)
	if fit {
		p.setTotal(col, addendOf(int64(withHighs-uint64(n)*math.Float64bits(t.toHigh))))
		p.setTotal(col+1, 2*int64(withLows-uint64(n)*math.Float64bits(t.toLow)))
	}
	return fit
}

// drain moves the numbers in the first two columns to the groups' own sums.
func (t *gridSplitter) drain(sums subtotals, sumOf func(group int32) *exactSum) {
	for g := range sums.groups() {
		high := sums.at(g, 0)
		low := sums.at(g, 1)
		if numberIn(*high) != 0 || numberIn(*low) != 0 {
			t.addTo(sumOf(int32(g)), *high, *low)
			*high &= 1
			*low = 0
		}
	}
}
