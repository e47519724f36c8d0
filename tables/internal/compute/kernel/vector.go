package kernel

import "math"

// The functions here take four or eight values at a time where the processor
// has AVX2, and give the very bits that their plain loops do.

// Sqrt sets dst to the square root of x, which is as long.
func Sqrt(dst, x []float64) { blockwise(dst, x, sqrtBlocks, math.Sqrt) }

// Log sets dst to the natural logarithm of x, which is as long.
func Log(dst, x []float64) { blockwise(dst, x, logBlocks, math.Log) }

// Exp sets dst to e to the power of x, which is as long.
func Exp(dst, x []float64) { blockwise(dst, x, expBlocks, math.Exp) }

// blockwise leaves to plain each block of four at which blocks stops, as it has
// a value out of the ordinary, and the last few values.
func blockwise(dst, x []float64, blocks func(dst, x []float64) (done int), plain func(float64) float64) {
	x = x[:len(dst)]
	for i := 0; i < len(dst); {
		end := len(dst)
		if vectors {
			i += blocks(dst[i:], x[i:])
			end = min(i+4, end)
		}
		for ; i < end; i++ {
			dst[i] = plain(x[i])
		}
	}
}

// scaleBlocks does what it can of mulScalar, and gives how many rows that is.
func scaleBlocks[D, A Number](dst []D, a []A, k D) int {
	floats, toFloats := any(&dst).(*[]float64)
	ints, ofInts := any(&a).(*[]int64)
	n := len(dst) &^ 3
	if !vectors || !toFloats || !ofInts || n == 0 {
		return 0
	}
	scaleInts(&(*floats)[0], n, &(*ints)[0], float64(k))
	return n
}

// mulAddBlocks is the same for MulAdd with operands as long as dst.
func mulAddBlocks[B Number](dst, a []float64, b []B, c []float64) int {
	n := len(dst) &^ 3
	if !vectors || n == 0 {
		return 0
	}
	switch b := any(&b[0]).(type) {
	case *int64:
		mulAddInts(&dst[0], n, &a[0], b, &c[0])
	case *float64:
		mulAddFloats(&dst[0], n, &a[0], b, &c[0])
	}
	return n
}

// compareBlocks does what it can of Compare, and gives how many rows that is.
func compareBlocks[T any](r Relation, dst []bool, a, b []T) int {
	if !vectors || len(dst) < 8 {
		return 0
	}
	if r == Gt || r == Ge {
		r = r.Flip()
		a, b = b, a
	}
	switch a := any(&a).(type) {
	case *[]float64:
		return compareEights(dst, *a, *any(&b).(*[]float64), r == Ne, [...]comparison[float64]{
			Eq: equalFloats, Ne: equalFloats, Lt: lessFloats, Le: lessOrEqualFloats,
		}[r])
	case *[]int64:
		x := *a
		y := *any(&b).(*[]int64)
		if r == Le {
			x, y = y, x
		}
		return compareEights(dst, x, y, r == Ne || r == Le, [...]comparison[int64]{Eq: equalInts, Ne: equalInts, Lt: lessInts, Le: lessInts}[r])
	}
	return 0
}

// A comparison fills n bools, a multiple of eight, and negates them by flip.
// After each eight values, an operand moves on by its step, in bytes.
type comparison[T Number] func(dst *bool, n int, a *T, stepA int, b *T, stepB int, flip uint64)

func compareEights[T Number](dst []bool, a, b []T, negate bool, compare comparison[T]) int {
	n := len(dst) &^ 7
	steps := [2]int{64, 64}
	flip := uint64(0)
	if negate {
		flip = ones
	}
	operands := [2][]T{a, b}
	for k, operand := range operands {
		if x := operand[0]; len(operand) == 1 {
			operands[k] = []T{x, x, x, x, x, x, x, x}
			steps[k] = 0
		} else {
			_ = operand[n-1]
		}
	}
	compare(&dst[0], n, &operands[0][0], steps[0], &operands[1][0], steps[1], flip)
	return n
}

// from gives an operand for the rows from i on.
func from[T any](operand []T, i int) []T {
	if len(operand) == 1 {
		return operand
	}
	return operand[i:]
}
