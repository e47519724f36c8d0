package agg

import (
	"math"
	"math/big"
)

// A spread is updated as Welford does, on values less the first of them, so
// that a large common offset costs no precision.
type spread struct {
	n, origin float64
	mean      float64 // from origin
	squares   float64 // of distances from the mean
}

// add gives the distance of x from the mean before and after it joins.
func (s *spread) add(x float64) (before, after float64) {
	if s.n == 0 {
		s.origin = x
	}
	s.n++
	before = x - s.origin - s.mean
	step := before * (1 / s.n)
	s.mean += step
	s.squares += before * (before - step)
	return before, before - step
}

func addSpreads(cells []spread, groups []int32, xs, _ []float64) {
	for i, x := range xs[:len(groups)] {
		cells[groups[i]].add(x)
	}
}

// gap gives how far the mean of other is above that of s.
func (s *spread) gap(other *spread) float64 { return (other.origin - s.origin) + (other.mean - s.mean) }

func (s *spread) Merge(later *spread) {
	if s.n == 0 {
		*s = *later
		return
	}
	gap := s.gap(later)
	share := later.n / (s.n + later.n)
	s.squares += later.squares + gap*gap*s.n*share
	s.mean += gap * share
	s.n += later.n
}

func (s *spread) Value(stat statistic) (float64, bool) {
	if stat == deviation {
		return math.Sqrt(s.squares / (s.n - 1)), s.n > 1
	}
	return s.squares / (s.n - 1), s.n > 1
}

func (s *spread) AddTo(sums *exactMoments, t *terms) {
	sums.n += int64(s.n)
	t.add(&sums.x, s.total())
	t.add(&sums.xx, s.products(s, s.squares))
}

func (s *spread) exactMean() *big.Float {
	return exact().Add(big.NewFloat(s.origin), big.NewFloat(s.mean))
}

func (s *spread) total() *big.Float { return exact().Mul(s.exactMean(), big.NewFloat(s.n)) }

// products gives the sum of the products of the values of s and other, from
// that of their distances from the means.
func (s *spread) products(other *spread, centred float64) *big.Float {
	return exact().Add(exact().Mul(s.total(), other.exactMean()), big.NewFloat(centred))
}

type jointSpread struct {
	x, y     spread
	products float64 // of distances from the means
}

func addJointSpreads(cells []jointSpread, groups []int32, xs, ys []float64) {
	for i, g := range groups {
		s := &cells[g]
		before, _ := s.x.add(xs[i])
		_, after := s.y.add(ys[i])
		s.products += before * after
	}
}

func (s *jointSpread) Merge(later *jointSpread) {
	s.products += later.products
	if s.x.n > 0 {
		s.products += s.x.gap(&later.x) * s.y.gap(&later.y) * s.x.n * (later.x.n / (s.x.n + later.x.n))
	}
	s.x.Merge(&later.x)
	s.y.Merge(&later.y)
}

func (s *jointSpread) Value(stat statistic) (float64, bool) {
	if stat == covariance {
		return s.products / (s.x.n - 1), s.x.n > 1
	}
	return max(-1, min(1, s.products/math.Sqrt(s.x.squares*s.y.squares))), s.x.squares > 0 && s.y.squares > 0
}

func (s *jointSpread) AddTo(sums *exactMoments, t *terms) {
	s.x.AddTo(sums, t)
	t.add(&sums.y, s.y.total())
	t.add(&sums.yy, s.y.products(&s.y, s.y.squares))
	t.add(&sums.xy, s.x.products(&s.y, s.products))
}
