package window

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
)

// bindPair serves rollingWavg and rollingCorr.
func bindPair(b *bound) error {
	for i, arg := range b.Args[:2] {
		if !arg.Type.Numeric() {
			return b.needsAt(i, "a number")
		}
	}
	b.others = b.Args[1].Data
	b.gives(column.Float)
	if b.Func == "rollingWavg" {
		b.kernel = slide(b, weightedMeans{})
	} else {
		b.kernel = slide(b, correlations{})
	}
	return b.bindWindow(2)
}

// liftPairs writes the summary of each row that has both values.
func liftPairs[S any](c *chunk, each []S, lift func(x, y float64) S) {
	xs := c.values.AsFloats(c.scratch)
	ys := c.others.AsFloats(c.scratch)
	for i := range each {
		if !c.values.IsNull(i) && !c.others.IsNull(i) {
			each[i] = lift(xs[i], ys[i])
		}
	}
}

// weightedMeans are means in which a row counts as many times as its weight.
type weightedMeans struct{ floatSums }

func (weightedMeans) Lift(c *chunk, each []floatSum) {
	liftPairs(c, each, func(x, weight float64) floatSum { return floatSum{x * weight, weight} })
}

func (weightedMeans) Lower(c *chunk, windows []floatSum) (column.Vector, error) {
	return floatSums{mean: true}.Lower(c, windows)
}

// A jointSpread is two spreads, and the sum of the products of their deviations.
type jointSpread struct {
	x, y     spread
	products float64
}

// correlations is Pearson's correlation.
type correlations struct{}

func (correlations) Lift(c *chunk, each []jointSpread) {
	liftPairs(c, each, func(x, y float64) jointSpread { return jointSpread{x: spreadOf(x), y: spreadOf(y)} })
}

func (correlations) Combine(a, b jointSpread) jointSpread {
	if a.x.n == 0 {
		return b
	}
	if b.x.n == 0 {
		return a
	}
	both := jointSpread{x: spreads{}.Combine(a.x, b.x), y: spreads{}.Combine(a.y, b.y)}
	between := a.x.gapTo(b.x) * b.x.n / both.x.n * a.y.gapTo(b.y) * a.x.n
	both.products = a.products + b.products + between
	return both
}

func (correlations) Lower(c *chunk, windows []jointSpread) (column.Vector, error) {
	out := c.scratch.Vector(column.Float, len(windows))
	for i, w := range windows {
		xx := w.x.squares
		yy := w.y.squares
		switch {
		case w.x.n < 2 || xx == 0 || yy == 0:
			out.SetNull(i)
		case math.IsInf(xx, 0) || math.IsInf(yy, 0):
			out.Floats[i] = math.NaN()
		default:
			out.Floats[i] = max(-1, min(1, w.products/geometricMean(xx, yy)))
		}
	}
	return out, nil
}

// geometricMean takes one root, which rounds less, unless the product is out of range.
func geometricMean(a, b float64) float64 {
	if product := a * b; product > 0x1p-1000 && product < 0x1p1000 {
		return math.Sqrt(product)
	}
	return math.Sqrt(a) * math.Sqrt(b)
}
