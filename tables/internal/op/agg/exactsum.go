package agg

import "math"

// Values beyond huge are summed apart, divided by hugeScale, so that no
// subtotal overflows and a sum is infinite in every order of rows or in none.
const (
	huge      = 0x1p990
	hugeScale = 0x1p64
)

// An expansion is an exact sum, held as nonzero floats of rising magnitude
// whose bits do not overlap (Shewchuk's representation). Two or three is usual,
// and the exponent's range bounds them however many values are added.
type expansion []float64

// twoSum gives a+b rounded, and what the rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

func (e *expansion) add(x float64) {
	terms := (*e)[:0]
	for _, term := range *e {
		x, term = twoSum(x, term)
		if term != 0 {
			terms = append(terms, term)
		}
	}
	if x != 0 {
		terms = append(terms, x)
	}
	*e = terms
}

// rounded gives the nearest float, so equal sums give equal results whatever
// their history.
func (e expansion) rounded() float64 {
	var sum, lost float64
	for len(e) > 0 && lost == 0 {
		sum, lost = twoSum(sum, e[len(e)-1])
		e = e[:len(e)-1]
	}
	// If that rounding was a tie, the smaller terms break it.
	if len(e) > 0 && (e[len(e)-1] < 0) == (lost < 0) {
		if other := sum + 2*lost; other-sum == 2*lost {
			return other
		}
	}
	return sum
}

// An exactSum is a sum of floats from which any can be taken back without trace.
type exactSum struct {
	// These and rare.rest add up to the ordinary values. The two are nearly always
	// enough, and cost no branch that depends on the data.
	high, low float64
	rare      *rareValues
}

type rareValues struct {
	rest, scaled       expansion
	nans, above, below int64 // the last two count infinities
}

func (t *exactSum) rareValues() *rareValues {
	if t.rare == nil {
		t.rare = new(rareValues)
	}
	return t.rare
}

// change adds x if by is 1, and takes it back if by is -1.
func (t *exactSum) change(x float64, by int32) {
	if math.Abs(x) <= huge {
		t.add(x * float64(by))
	} else {
		t.rareValues().change(x, by)
	}
}

// add takes an ordinary value, or a sum of such.
func (t *exactSum) add(x float64) {
	t.high, x = twoSum(t.high, x)
	t.low, x = twoSum(t.low, x)
	if x != 0 {
		t.rareValues().rest.add(x)
	}
}

// include adds another sum, and shares nothing with it.
func (t *exactSum) include(other *exactSum) {
	t.add(other.high)
	t.add(other.low)
	if other.rare != nil {
		t.rareValues().include(other.rare)
	}
}

// terms gives the sum of the ordinary values.
func (t *exactSum) terms() expansion {
	var all expansion
	if t.rare != nil {
		all = append(make(expansion, 0, len(t.rare.rest)+2), t.rare.rest...)
	}
	all.add(t.low)
	all.add(t.high)
	return all
}

// ordinary gives the nearest float to the sum of the ordinary values.
func (t *exactSum) ordinary() float64 {
	if t.rare == nil || len(t.rare.rest) == 0 {
		return t.high + t.low
	}
	return t.terms().rounded()
}

// over gives the sum, rounded, over a divisor. The sum itself may be out of range.
func (t *exactSum) over(divisor float64) float64 {
	ordinary := t.ordinary()
	scaled := t.rare.subtotal()
	if math.Abs(scaled) > huge/hugeScale {
		return (scaled + ordinary/hugeScale) / divisor * hugeScale
	}
	return (scaled*hugeScale + ordinary) / divisor
}

func (r *rareValues) include(other *rareValues) {
	for _, term := range other.rest {
		r.rest.add(term)
	}
	for _, term := range other.scaled {
		r.scaled.add(term)
	}
	r.nans += other.nans
	r.above += other.above
	r.below += other.below
}

func (r *rareValues) change(x float64, by int32) {
	switch {
	case math.IsNaN(x):
		r.nans += int64(by)
	case math.IsInf(x, 1):
		r.above += int64(by)
	case math.IsInf(x, -1):
		r.below += int64(by)
	default:
		r.scaled.add(x / hugeScale * float64(by))
	}
}

func (r *rareValues) subtotal() float64 {
	switch {
	case r == nil:
		return 0
	case r.nans > 0 || r.above > 0 && r.below > 0:
		return math.NaN()
	case r.above > 0:
		return math.Inf(1)
	case r.below > 0:
		return math.Inf(-1)
	}
	return r.scaled.rounded()
}
