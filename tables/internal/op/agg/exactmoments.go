package agg

import (
	"math"
	"math/big"

	"github.com/weir/weir/tables/internal/cell/column"
)

// exactBits spans every product of two floats, with room to sum a table of them
// and multiply by its size, so nothing at this precision is rounded. A
// big.Float stores only the words in use, which is usually three or four.
const exactBits = 2*(1024+1074) + 128

func exact() *big.Float { return new(big.Float).SetPrec(exactBits) }

// exactMoments is the sums that a statistic needs. Any row can be taken back
// without trace.
type exactMoments struct {
	x, y, xx, yy, xy big.Float // of finite values
	n                int64
	undefined        int64      // rows that make the result NaN, whatever the others are
	infinite         rareValues // products of a weighted mean
}

// terms is memory that is reused from row to row.
type terms struct{ x, y, product, sum big.Float }

func (t *terms) add(to, term *big.Float) {
	t.sum.SetPrec(exactBits).Add(to, term) // Add allocates if it writes to an operand
	*to, t.sum = t.sum, *to
}

func (t *terms) addSigned(to, a, b *big.Float, by int32) {
	t.product.SetPrec(128)
	if b == nil {
		t.product.Set(a)
	} else {
		t.product.Mul(a, b)
	}
	if by < 0 {
		t.product.Neg(&t.product)
	}
	t.add(to, &t.product)
}

// load sets z to cell i if that is finite, and gives the cell as a float.
func load(z *big.Float, v *column.Vector, i int) (x float64, finite bool) {
	z.SetPrec(64)
	if v.Type != column.Float {
		z.SetInt64(v.Ints[i])
		return float64(v.Ints[i]), true
	}
	x = v.Floats[i]
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x, false
	}
	z.SetFloat64(x)
	return x, true
}

// change adds row i if by is 1, and takes it back if by is -1.
func (m *exactMoments) change(stat statistic, t *terms, xs, ys *column.Vector, i int, by int32) {
	x, finiteX := load(&t.x, xs, i)
	y, finiteY := load(&t.y, ys, i)
	m.n += int64(by)
	switch {
	case !finiteY || !finiteX && stat != weightedMean:
		m.undefined += int64(by)
	case !finiteX:
		m.infinite.change(x*y, by)
		t.addSigned(&m.y, &t.y, nil, by)
	default:
		if stat != weightedMean {
			t.addSigned(&m.x, &t.x, nil, by)
			t.addSigned(&m.xx, &t.x, &t.x, by)
		}
		if stat == weightedMean || stat == correlation || stat == covariance {
			t.addSigned(&m.y, &t.y, nil, by)
			t.addSigned(&m.xy, &t.x, &t.y, by)
		}
		if stat == correlation {
			t.addSigned(&m.yy, &t.y, &t.y, by)
		}
	}
}

func (m *exactMoments) merge(from *exactMoments, t *terms) {
	t.add(&m.x, &from.x)
	t.add(&m.y, &from.y)
	t.add(&m.xx, &from.xx)
	t.add(&m.yy, &from.yy)
	t.add(&m.xy, &from.xy)
	m.n += from.n
	m.undefined += from.undefined
	m.infinite.include(&from.infinite)
}

func (m *exactMoments) value(stat statistic) (float64, bool) {
	switch {
	case stat != weightedMean && m.n < 2:
		return 0, false
	case m.undefined > 0:
		return math.NaN(), true
	case stat == weightedMean:
		return m.weightedMean()
	}
	result := new(big.Float).SetPrec(96)
	xx := m.centred(&m.xx, &m.x, &m.x)
	if stat == correlation {
		yy := m.centred(&m.yy, &m.y, &m.y)
		if xx.Sign() == 0 || yy.Sign() == 0 {
			return 0, false
		}
		r, _ := result.Quo(m.centred(&m.xy, &m.x, &m.y), result.Sqrt(result.Mul(xx, yy))).Float64()
		return max(-1, min(1, r)), true
	}
	products := xx
	if stat == covariance {
		products = m.centred(&m.xy, &m.x, &m.y)
	}
	result.Quo(products, exact().Mul(exact().SetInt64(m.n), exact().SetInt64(m.n-1)))
	if stat == deviation {
		result.Sqrt(result)
	}
	x, _ := result.Float64()
	return x, true
}

// centred gives n times the sum of products of distances from the means.
func (m *exactMoments) centred(products, x, y *big.Float) *big.Float {
	centred := exact().Sub(exact().Mul(products, big.NewFloat(float64(m.n))), exact().Mul(x, y))
	if centred.Sign() == 0 {
		centred.Abs(centred)
	}
	return centred
}

func (m *exactMoments) weightedMean() (float64, bool) {
	switch infinite := m.infinite.subtotal(); {
	case m.y.Sign() == 0:
		return 0, false
	case infinite != 0:
		return infinite * float64(m.y.Sign()), true
	case m.xy.Sign() == 0:
		return 0, true
	}
	mean, _ := new(big.Float).SetPrec(96).Quo(&m.xy, &m.y).Float64()
	return mean, true
}

// exactStates serves rows that can leave.
type exactStates struct {
	perGroup[exactMoments]
	measure
	terms terms
}

func (a *exactStates) add(c *chunk)    { a.change(c, 1) }
func (a *exactStates) remove(c *chunk) { a.change(c, -1) }

func (a *exactStates) change(c *chunk, by int32) {
	x := &c.args[0]
	y := &c.args[len(c.args)-1]
	for i, g := range c.groups {
		if !x.IsNull(i) && !y.IsNull(i) {
			a.cells[g].change(a.stat, &a.terms, x, y, i, by)
		}
	}
}

func (a *exactStates) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	return a.vector(s, groups, func(group int32) (float64, bool) { return a.cells[group].value(a.stat) })
}
