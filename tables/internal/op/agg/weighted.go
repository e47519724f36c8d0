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
	products, weights gridSplitter
}

func (a *weightedMeans) merge(later merger, to []int32) {
	a.roundedStates.merge(&later.(*weightedMeans).roundedStates, to)
}

func (a *weightedMeans) copyOf(from state, groups []int32) {
	a.roundedStates.copyOf(&from.(*weightedMeans).roundedStates, groups)
}

func (a *weightedMeans) width() int { return 4 }

func (a *weightedMeans) split(p *piece) {
	x := p.args[0].Slice(p.lo, p.hi)
	w := p.args[1].Slice(p.lo, p.hi)
	xs := x.AsFloats(p.scratch)
	weights := w.AsFloats(p.scratch)
	limitX := ordinaryLimit(x.Type)
	limitW := ordinaryLimit(w.Type)
	products := p.scratch.Floats(len(p.groups))
	skipped := p.scratch.Bools(len(p.groups))
	for i, g := range p.groups {
		products[i] = xs[i] * weights[i]
		skipped[i] = x.IsNull(i) || w.IsNull(i)
		isOrdinary := ordinary(xs[i], limitX) && ordinary(weights[i], limitW)
		if !isOrdinary && !skipped[i] {
			skipped[i] = true
			a.grow(int(g) + 1)
			a.rareOf(g).change(a.stat, &a.terms, &x, &w, i, 1)
		}
	}
	a.products.split(p, 0, products, skipped, a.productsOf)
	a.weights.split(p, 2, weights, skipped, a.weightsOf)
}

func (a *weightedMeans) productsOf(group int32) *exactSum {
	a.grow(int(group) + 1)
	return &a.cells[group].products
}

func (a *weightedMeans) weightsOf(group int32) *exactSum {
	a.grow(int(group) + 1)
	return &a.cells[group].weights
}

func (a *weightedMeans) flush(sums subtotals, into merger, to []int32) {
	cells := into.(*weightedMeans).cells
	for i, group := range to {
		a.products.addTo(&cells[group].products, *sums.at(i, 0), *sums.at(i, 1))
		a.weights.addTo(&cells[group].weights, *sums.at(i, 2), *sums.at(i, 3))
	}
}
