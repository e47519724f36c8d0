package chart

import (
	"math"
	"math/rand/v2"
	"slices"
)

// What makes a step between neighboring x a gap.
const (
	// A line is regular if no x repeats, and this share of its steps are this near their median.
	regularShare, regularSpread = 2.0 / 3, 0.1
	// There, a gap is this many medians: at least one point is missing.
	regularGap = 1.5
	// In any other line, it is this many times the step that nine in ten are within.
	// Events at random make such a step less than once in 10^11.
	irregularGap = 12
	// It is also this share of the line, so that pauses between bursts do not shred it.
	irregularShare = 1.0 / 50

	fewestSteps  = 3
	sampledSteps = 4096
)

// gaps gives an x within each gap of a line, in order.
func gaps(xs []float64) (within []float64) {
	xs = slices.DeleteFunc(slices.Clone(xs), func(x float64) bool { return !finite(x) })
	slices.Sort(xs)
	points := len(xs)
	xs = slices.Compact(xs)
	if len(xs) <= fewestSteps {
		return nil
	}
	longest := longestStep(xs, len(xs) < points)
	for i, x := range xs[1:] {
		if x-xs[i] > longest {
			within = append(within, x/2+xs[i]/2)
		}
	}
	return within
}

// longestStep gives the longest step between sorted, distinct xs that is no gap.
func longestStep(xs []float64, hadRepeats bool) float64 {
	steps := sampleSteps(xs)
	median := steps[(len(steps)-1)/2]
	usual := 0
	for _, step := range steps {
		if math.Abs(step-median) <= regularSpread*median {
			usual++
		}
	}
	if !hadRepeats && float64(usual)/float64(len(steps)) >= regularShare {
		return regularGap * median
	}
	long := steps[(len(steps)-1)*9/10]
	return max(irregularGap*long, irregularShare*(xs[len(xs)-1]-xs[0]))
}

// sampleSteps gives the steps in order of length: all, or of very many a choice that depends only on their number.
func sampleSteps(xs []float64) []float64 {
	all := len(xs) - 1
	steps := make([]float64, min(all, sampledSteps))
	random := rand.New(rand.NewPCG(1, 1)) // a stride could keep time with the data
	for i := range steps {
		at := i
		if all > sampledSteps {
			at = random.IntN(all)
		}
		steps[i] = xs[at+1] - xs[at]
	}
	slices.Sort(steps)
	return steps
}
