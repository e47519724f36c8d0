package agg

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestAnIntProductIsExactAsFactorsComeAndGo(t *testing.T) {
	rnd := rand.New(rand.NewPCG(1, 2))
	edges := []int64{0, 1, -1, 2, -2, 3, 1 << 62, 1 << 32, 3037000499, 3037000500, math.MaxInt64, math.MinInt64}
	var p intProduct
	var held []int64
	for range 20000 {
		x := rnd.Int64() >> rnd.IntN(63)
		if rnd.IntN(2) == 0 {
			x = edges[rnd.IntN(len(edges))]
		}
		p.Change(x, 1)
		held = append(held, x)
		for keep := 1 + rnd.IntN(5); len(held) > keep; held = held[1:] {
			p.Change(held[0], -1)
		}
		want := big.NewInt(1)
		for _, factor := range held {
			want.Mul(want, big.NewInt(factor))
		}
		if got, fits := p.value(); fits != want.IsInt64() || fits && got != want.Int64() {
			t.Fatalf("the product of %v is %d, and fits is %t; want %v", held, got, fits, want)
		}
	}
}

// Two factors of 27 bits often make a product halfway between two floats.
func TestAFloatProductIsTheNearestAsFactorsComeAndGo(t *testing.T) {
	rnd := rand.New(rand.NewPCG(3, 4))
	var p floatProduct
	var held []float64
	for range 20000 {
		x := math.Ldexp(rnd.NormFloat64(), rnd.IntN(1000)-500)
		if rnd.IntN(2) == 0 {
			x = float64(1 + rnd.IntN(1<<27))
		}
		p.Change(x, 1)
		held = append(held, x)
		for keep := 1 + rnd.IntN(5); len(held) > keep; held = held[1:] {
			p.Change(held[0], -1)
		}
		product := exact().SetInt64(1)
		for _, factor := range held {
			product.Mul(product, big.NewFloat(factor))
		}
		want, _ := product.Float64()
		subnormal := want != 0 && math.Abs(want) < 0x1p-1022
		if got := p.value(); got != want && (!subnormal || math.Abs(got-want) > math.SmallestNonzeroFloat64) {
			t.Fatalf("the product of %v is %v, want %v", held, got, want)
		}
	}
}
