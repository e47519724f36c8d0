package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestGatherTakesEachPositionAndChecksIt(t *testing.T) {
	src := make([]int64, 100_000)
	for i := range src {
		src[i] = int64(i) * 3
	}
	positions := make([]int32, 500)
	for i := range positions {
		positions[i] = rand.Int32N(int32(len(src)))
	}
	for i, got := range Gather(make([]int64, len(positions)), src, positions) {
		if got != int64(positions[i])*3 {
			t.Fatalf("position %d gives %d", positions[i], got)
		}
	}
	for _, outside := range []int32{-1, int32(len(src))} {
		positions[100] = outside
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("position %d was read", outside)
				}
			}()
			Gather(make([]int64, len(positions)), src, positions)
		}()
	}
}
