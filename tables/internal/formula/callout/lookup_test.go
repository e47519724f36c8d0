package callout

import (
	"math"
	"testing"
)

func TestLookUpsOfNearAndFarKeys(t *testing.T) {
	m := map[int64]string{math.MinInt64: "least", -1: "minus", 0: "zero", 2: "two", math.MaxInt64: "most"}
	for _, cycle := range [][]int64{
		{0}, {-1, 0, 1, 2}, {2, 1000}, {math.MinInt64, math.MaxInt64}, {math.MaxInt64, math.MaxInt64 - 1}, {math.MinInt64, math.MinInt64 + 1},
	} {
		for _, n := range []int{0, 1, 7, 100} {
			keys := make([]int64, n)
			for i := range keys {
				keys[i] = cycle[i%len(cycle)]
			}
			got := make([]string, n)
			lookUpByInt(got, m, keys)
			for i, key := range keys {
				if got[i] != m[key] {
					t.Fatalf("key %d of %v: got %q", key, cycle, got[i])
				}
			}
		}
	}
}
