package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPositionsAreThoseThatHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 63, 64, 65, 200, 4096, 4097, 10_000} {
		for _, share := range []float64{0, 0.01, 0.05, 0.5, 0.99, 1} {
			cond := make([]bool, n)
			var want []int32
			for i := range cond {
				cond[i] = random.Float64() < share
				if cond[i] {
					want = append(want, int32(i))
				}
			}
			room := slices.Repeat([]int32{-1}, n)
			got := Positions(room, cond)
			if !slices.Equal(got, want) {
				t.Errorf("%d rows, of which %v hold: wrong positions", n, share)
			}
			if slices.ContainsFunc(room[len(got):], func(p int32) bool { return p != -1 }) {
				t.Errorf("%d rows, of which %v hold: wrote past the last position", n, share)
			}
			if Any(cond) != (len(want) > 0) {
				t.Errorf("%d rows, of which %v hold: Any is %v", n, share, Any(cond))
			}
		}
	}
}
