package kernel

import "unsafe"

// Gather sets each of dst to the value of src at the matching position. It asks
// for each value well ahead, so that the trips to memory overlap.
func Gather[T Number](dst, src []T, positions []int32) []T {
	const cachedValues = 1 << 15
	dst = dst[:len(positions)]
	done := 0
	if vectors && len(src) > cachedValues && len(positions) > gatherAhead {
		done = gatherWords(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), len(src), positions)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = src[positions[i]]
	}
	return dst
}

// gatherAhead is how many positions ahead gatherWords looks.
const gatherAhead = 48

// Warm brings values into this core's cache. Its result only keeps the reads from being compiled away.
//
//go:noinline
func Warm[T Number](values []T) (sum T) {
	const perLine = 8
	for i := 0; i < len(values); i += perLine {
		sum += values[i]
	}
	return sum
}
