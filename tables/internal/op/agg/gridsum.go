package agg

import (
	"math"
	"slices"
)

// A grid cuts a float into two halves, each a whole number of a fixed unit. Halves add
// up without rounding for as long as their sum is under 2⁵³ units, so in any order.
// The assembly knows the order of the fields.
type grid struct {
	// Adding and then subtracting one of these rounds a value to the high or low unit.
	toHigh, toLow float64
	top           float64 // the greatest magnitude that fits
}

const (
	// A half is at most 2^halfBits units. So gridRows of them can join a sum that is under 2⁵² units.
	halfBits = 40
	gridRows = 1 << (52 - halfBits)
)

// halves are the two parts of a value or a sum.
type halves struct{ high, low float64 }

// gridFor gives a grid that fits the values from about 2⁻²⁰ to 2⁸ times the size that is usual among these.
func gridFor(values []float64) grid {
	const samples, roomBits, farExponent = 32, 8, 900
	sizes := make([]float64, 0, 2*samples)
	for i := 0; i < len(values); i += max(len(values)/samples, 1) {
		if size := math.Abs(values[i]); size > 0 && size <= huge {
			sizes = append(sizes, size)
		}
	}
	exponent := 0
	if len(sizes) > 0 {
		slices.Sort(sizes)
		_, exponent = math.Frexp(sizes[len(sizes)*3/4])
	}
	exponent = max(-farExponent, min(farExponent, exponent+roomBits))
	return grid{
		toHigh: math.Ldexp(0x1.8p52, exponent-halfBits),
		toLow:  math.Ldexp(0x1.8p52, exponent-2*halfBits-1),
		top:    math.Ldexp(1, exponent),
	}
}

// cut gives the halves of x, if it fits.
func (g *grid) cut(x float64) (h halves, fits bool) {
	h.high = (x + g.toHigh) - g.toHigh
	h.low = x - h.high
	return h, math.Abs(x) <= g.top && (h.low+g.toLow)-g.toLow == h.low
}

// isFull reports whether either half of a sum has reached a share of 2⁵² units.
func (g *grid) isFull(sum halves, share float64) bool {
	return math.Abs(sum.high)*1.5 >= g.toHigh*share || math.Abs(sum.low)*1.5 >= g.toLow*share
}

// add stops at a value that does not fit. It gives how many it has added, and
// whether that may have left a sum full.
func (g *grid) add(sums []halves, groups []int32, values []float64) (done int, full bool) {
	if vectors && len(values) >= 4 {
		var peak halves
		if len(sums) == 1 {
			done = addHalvesToOne(g, &sums[0], values)
			peak = sums[0]
		} else {
			done = addHalves(g, sums, groups[:len(values)], values, &peak)
		}
		full = g.isFull(peak, 1)
	}
	fullHigh := g.toHigh / 1.5
	fullLow := g.toLow / 1.5
	for ; done < len(values); done++ {
		h, fits := g.cut(values[done])
		if !fits {
			break
		}
		sum := &sums[groups[done]]
		sum.high += h.high
		sum.low += h.low
		if math.Abs(sum.high) >= fullHigh || math.Abs(sum.low) >= fullLow {
			full = true
		}
	}
	return done, full
}

// gridSums holds a part of each group's sum, exactly, and at about the cost of a plain
// addition. It hands the rest to a spill: the values that do not fit, and sums that are full.
type gridSums struct {
	perGroup[halves]
	grid    grid
	misfits int // since the grid was chosen
}

// A spill adds x to what else is known of a group's sum.
type spill func(group int32, x float64)

// add takes values of groups below limit.
func (t *gridSums) add(groups []int32, values []float64, limit int, spill spill) {
	t.grow(limit)
	for lo := 0; lo < len(values); lo += gridRows {
		hi := min(lo+gridRows, len(values))
		// A new grid costs a visit to every group, which the misfits have paid for.
		if t.grid.top == 0 || t.misfits > len(t.cells)+gridRows/16 {
			t.drain(spill)
			t.grid = gridFor(values[lo:hi])
			t.misfits = 0
		}
		t.addPiece(groups[lo:hi], values[lo:hi], spill)
	}
}

// addPiece takes at most gridRows values.
func (t *gridSums) addPiece(groups []int32, values []float64, spill spill) {
	anyFull := false
	for i := 0; i < len(values); i++ {
		done, full := t.grid.add(t.cells, groups[i:], values[i:])
		anyFull = anyFull || full
		i += done
		if i < len(values) {
			spill(groups[i], values[i])
			t.misfits++
		}
	}
	switch {
	case !anyFull:
	case len(t.cells) <= len(groups):
		t.drain(spill)
	default:
		for _, g := range groups {
			if t.grid.isFull(t.cells[g], 0.5) {
				t.empty(g, spill)
			}
		}
	}
}

// drain spills every sum.
func (t *gridSums) drain(spill spill) {
	for g := range t.cells {
		t.empty(int32(g), spill)
	}
}

func (t *gridSums) empty(group int32, spill spill) {
	sum := t.cells[group]
	t.cells[group] = halves{}
	if sum.high != 0 {
		spill(group, sum.high)
	}
	if sum.low != 0 {
		spill(group, sum.low)
	}
}
