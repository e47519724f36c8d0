package agg

import "math/big"

// A weighted is the exact sums of the weights and of the products, each of which is rounded.
type weighted struct{ products, weights exactSum }

func addWeighted(cells []weighted, groups []int32, xs, weights []float64) {
	for i, g := range groups {
		cells[g].products.add(float64(xs[i] * weights[i])) // the conversion forbids fusing
		cells[g].weights.add(weights[i])
	}
}

func (s *weighted) Merge(later *weighted) {
	s.products.include(&later.products)
	s.weights.include(&later.weights)
}

func (s *weighted) Value(statistic) (float64, bool) {
	products := s.products.ordinary()
	weights := s.weights.ordinary()
	if products == 0 { // and not -0, whatever the weights' sign
		return 0, weights != 0
	}
	return products / weights, weights != 0
}

func (s *weighted) AddTo(sums *exactMoments, t *terms) {
	for _, term := range s.products.terms() {
		t.add(&sums.xy, big.NewFloat(term))
	}
	for _, term := range s.weights.terms() {
		t.add(&sums.y, big.NewFloat(term))
	}
}

// weightedMeans is wavg of rows that never leave.
type weightedMeans struct {
	roundedStates[weighted, *weighted]
	products, weights gridSums
}

func (a *weightedMeans) merge(later merger, to []int32) {
	a.roundedStates.merge(&later.(*weightedMeans).roundedStates, to)
}

func (a *weightedMeans) copyOf(from state, groups []int32) {
	a.roundedStates.copyOf(&from.(*weightedMeans).roundedStates, groups)
}

func (a *weightedMeans) addBulk(c *chunk, limit int) bool {
	groups, xs, weights := a.ordinaryRows(c)
	products := c.scratch.Floats(len(groups))
	for i := range products {
		products[i] = xs[i] * weights[i]
	}
	a.products.add(groups, products, limit, a.spillProduct)
	a.weights.add(groups, weights[:len(groups)], limit, a.spillWeight)
	return false
}

func (a *weightedMeans) spillProduct(group int32, x float64) {
	a.grow(int(group) + 1)
	a.cells[group].products.add(x)
}

func (a *weightedMeans) spillWeight(group int32, x float64) {
	a.grow(int(group) + 1)
	a.cells[group].weights.add(x)
}

func (a *weightedMeans) settle([]int32) {
	a.products.drain(a.spillProduct)
	a.weights.drain(a.spillWeight)
	a.products = gridSums{}
	a.weights = gridSums{}
}
