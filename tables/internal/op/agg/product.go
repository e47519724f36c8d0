package agg

import (
	"errors"
	"math"
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
)

func bindProduct(c Call) (aggregate, error) {
	typ := c.Args[0].Type
	if !typ.Numeric() {
		return aggregate{}, wrongType(c, "a number", typ)
	}
	if typ == column.Int {
		return productOf[intProduct, int64](typ), nil
	}
	return productOf[floatProduct, float64](typ), nil
}

func productOf[T, V any, P product[T, V]](typ column.Type) aggregate {
	return aggregate{
		typ:     typ,
		growing: func() merger { return &products[T, V, P]{typ: typ} },
		general: func() remover { return &products[T, V, P]{typ: typ} },
	}
}

// A product is one group's product of values of type V.
type product[T, V any] interface {
	*T
	// Values gives the groups and values of the rows that are not null. It may be called on nil.
	Values(c *chunk) ([]int32, []V)
	Change(x V, by int64)
	Multiply(other *T)
	// Write sets cell i of v.
	Write(v *column.Vector, i int) error
}

type products[T, V any, P product[T, V]] struct {
	perGroup[T]
	typ column.Type
}

func (a *products[T, V, P]) add(c *chunk)    { a.change(c, 1) }
func (a *products[T, V, P]) remove(c *chunk) { a.change(c, -1) }

func (a *products[T, V, P]) change(c *chunk, by int64) {
	groups, values := P(nil).Values(c)
	for i, g := range groups {
		P(&a.cells[g]).Change(values[i], by)
	}
}

func (a *products[T, V, P]) merge(later merger, to []int32) {
	from := later.(*products[T, V, P]).cells
	for i, group := range to {
		P(&a.cells[group]).Multiply(&from[i])
	}
}

func (a *products[T, V, P]) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := nullable(s, a.typ, groups.N)
	for i := range groups.N {
		if err := P(&a.cells[groups.At(i)]).Write(&v, i); err != nil {
			return v, err
		}
	}
	return v, nil
}

// factors counts a product's values. Zeros are only counted, since nothing could divide them out again.
type factors struct{ n, zeros, negatives int64 }

func (f *factors) count(zero, negative bool, by int64) {
	f.n += by
	if zero {
		f.zeros += by
	}
	if negative {
		f.negatives += by
	}
}

func (f *factors) include(other factors) {
	f.n += other.n
	f.zeros += other.zeros
	f.negatives += other.negatives
}

func (f *factors) negative() bool { return f.negatives%2 == 1 }

// logUnits is the parts of a bit that an intProduct's logarithm counts.
const logUnits = 1024

// An intProduct may pass out of range and back. Its magnitude is known exactly
// modulo 2⁶⁴, and a rough logarithm tells whether that is the whole of it.
type intProduct struct {
	factors
	oddLessOne uint64 // the product of the odd parts, less 1 so that the zero value is empty
	twos       int64
	log        int64
}

func (p *intProduct) multiplyOdd(odd uint64) { p.oddLessOne = (p.oddLessOne+1)*odd - 1 }

// Change multiplies by x if by is 1, and takes it back if by is -1.
func (p *intProduct) Change(x, by int64) {
	p.count(x == 0, x < 0, by)
	if x == 0 {
		return
	}
	size := uint64(x)
	if x < 0 {
		size = -size
	}
	twos := bits.TrailingZeros64(size)
	odd := size >> twos
	if by < 0 {
		odd = inverse(odd)
	}
	p.multiplyOdd(odd)
	p.twos += by * int64(twos)
	p.log += by * int64(math.Log2(float64(size))*logUnits)
}

// inverse gives what odd must be multiplied by to make 1, modulo 2⁶⁴.
func inverse(odd uint64) uint64 {
	x := odd // right in three bits, which each of Newton's steps doubles
	for range 5 {
		x *= 2 - odd*x
	}
	return x
}

func (p *intProduct) value() (product int64, fits bool) {
	if p.zeros > 0 {
		return 0, true
	}
	// Below this, at most 63 factors are over 1. Each logarithm is out by a unit at most, so the magnitude is under 2⁶⁴.
	if p.log > 63.5*logUnits {
		return 0, false
	}
	size := (p.oddLessOne + 1) << p.twos
	if p.negative() {
		return int64(-size), size <= 1<<63
	}
	return int64(size), size < 1<<63
}

func (p *intProduct) Multiply(other *intProduct) {
	p.include(other.factors)
	p.multiplyOdd(other.oddLessOne + 1)
	p.twos += other.twos
	p.log += other.log
}

func (*intProduct) Values(c *chunk) ([]int32, []int64) {
	return present(c, c.args[0].Ints, c.scratch.Ints)
}

func (p *intProduct) Write(v *column.Vector, i int) error {
	product, fits := p.value()
	if !fits {
		return errors.New("overflows: the result does not fit in an int; try product(float(...))")
	}
	v.Ints[i] = product
	v.Nulls[i] = p.n == 0
	return nil
}

// A wide is the positive number (high + low)·2^exp, with high from ½ to 1. It has
// about 104 bits, and neither overflows nor underflows. The zero value stands for 1.
type wide struct {
	high, low float64
	exp       int64
}

func newWide(high, low float64, exp int64) wide {
	high, low = twoSum(high, low)
	high, shift := math.Frexp(high)
	return wide{high: high, low: math.Ldexp(low, -shift), exp: exp + int64(shift)}
}

func (w wide) orOne() wide {
	if w.high == 0 {
		return wide{high: 0.5, exp: 1}
	}
	return w
}

func (w wide) times(x wide) wide {
	w = w.orOne()
	x = x.orOne()
	high := float64(w.high * x.high) // the conversion forbids fusing
	lost := math.FMA(w.high, x.high, -high)
	return newWide(high, lost+(w.high*x.low+w.low*x.high), w.exp+x.exp)
}

// over divides by a wide that has no low part.
func (w wide) over(x wide) wide {
	w = w.orOne()
	high := w.high / x.high
	rest := math.FMA(-high, x.high, w.high) + w.low
	return newWide(high, rest/x.high, w.exp-x.exp)
}

// rounded first drops the last bits, where the order of the factors shows.
// They would otherwise decide a product that lies halfway between two floats.
func (w wide) rounded() float64 {
	const farOutOfRange = 1 << 12
	w = w.orOne()
	low := math.Round(w.low*0x1p80) / 0x1p80
	return math.Ldexp(w.high+low, int(max(-farOutOfRange, min(farOutOfRange, w.exp))))
}

type floatProduct struct {
	factors
	nans, infinities int64
	size             wide // of the finite values that are not zero
}

// Change multiplies by x if by is 1, and takes it back if by is -1.
func (p *floatProduct) Change(x float64, by int64) {
	p.count(x == 0, !math.IsNaN(x) && math.Signbit(x), by)
	fraction, exp := math.Frexp(math.Abs(x))
	switch factor := (wide{high: fraction, exp: int64(exp)}); {
	case x == 0:
	case math.IsNaN(x):
		p.nans += by
	case math.IsInf(x, 0):
		p.infinities += by
	case by > 0:
		p.size = p.size.times(factor)
	default:
		p.size = p.size.over(factor)
	}
}

func (p *floatProduct) value() float64 {
	var size float64
	switch {
	case p.nans > 0 || p.zeros > 0 && p.infinities > 0:
		return math.NaN()
	case p.infinities > 0:
		size = math.Inf(1)
	case p.zeros == 0:
		size = p.size.rounded()
	}
	if p.negative() {
		return -size
	}
	return size
}

func (p *floatProduct) Multiply(other *floatProduct) {
	p.include(other.factors)
	p.nans += other.nans
	p.infinities += other.infinities
	p.size = p.size.times(other.size)
}

func (*floatProduct) Values(c *chunk) ([]int32, []float64) {
	return present(c, c.args[0].Floats, c.scratch.Floats)
}

func (p *floatProduct) Write(v *column.Vector, i int) error {
	v.Floats[i] = p.value()
	v.Nulls[i] = p.n == 0
	return nil
}
