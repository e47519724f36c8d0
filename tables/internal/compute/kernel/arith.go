// Package kernel holds tight loops over flat slices. They know nothing of
// nulls, and never allocate or fail.
//
// An operand is as long as the destination, or else holds one value that
// stands for every row. The destination may be one of the operands.
package kernel

import "math"

// Number is the type of a numeric cell.
type Number interface{ int64 | float64 }

// At gives an operand's value for row i.
func At[T any](operand []T, i int) T { return operand[min(i, len(operand)-1)] }

// Fill sets every element of dst.
func Fill[T any](dst []T, value T) {
	const few = 16 // beyond which copies are quicker
	filled := min(len(dst), few)
	for i := range filled {
		dst[i] = value
	}
	for filled < len(dst) {
		filled += copy(dst[filled:], dst[:filled])
	}
}

// Convert sets dst to a, which is as long.
func Convert[D, A Number](dst []D, a []A) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = D(a[i])
	}
}

// Add sets dst to a + b, in the type of dst.
func Add[D, A, B Number](dst []D, a []A, b []B) {
	switch {
	case len(b) == 1:
		addScalar(dst, a, D(b[0]))
	case len(a) == 1:
		addScalar(dst, b, D(a[0]))
	default:
		a = a[:len(dst)]
		b = b[:len(dst)]
		for i := range dst {
			dst[i] = D(a[i]) + D(b[i])
		}
	}
}

func addScalar[D, A Number](dst []D, a []A, k D) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = D(a[i]) + k
	}
}

// Sub sets dst to a - b, in the type of dst.
func Sub[D, A, B Number](dst []D, a []A, b []B) {
	switch {
	case len(b) == 1:
		addScalar(dst, a, -D(b[0]))
	case len(a) == 1:
		k := D(a[0])
		b := b[:len(dst)]
		for i := range dst {
			dst[i] = k - D(b[i])
		}
	default:
		a = a[:len(dst)]
		b = b[:len(dst)]
		for i := range dst {
			dst[i] = D(a[i]) - D(b[i])
		}
	}
}

// Mul sets dst to a * b, in the type of dst.
func Mul[D, A, B Number](dst []D, a []A, b []B) {
	switch {
	case len(b) == 1:
		mulScalar(dst, a, D(b[0]))
	case len(a) == 1:
		mulScalar(dst, b, D(a[0]))
	default:
		a = a[:len(dst)]
		b = b[:len(dst)]
		for i := range dst {
			dst[i] = D(a[i]) * D(b[i])
		}
	}
}

func mulScalar[D, A Number](dst []D, a []A, k D) {
	a = a[:len(dst)]
	for i := scaleBlocks(dst, a, k); i < len(dst); i++ {
		dst[i] = D(a[i]) * k
	}
}

// Div sets dst to a / b, by IEEE's rules.
func Div[A, B Number](dst []float64, a []A, b []B) {
	switch {
	case len(b) == 1:
		k := float64(b[0])
		a := a[:len(dst)]
		if inverse, ok := ExactInverse(k); ok {
			mulScalar(dst, a, inverse)
			return
		}
		for i := range dst {
			dst[i] = float64(a[i]) / k
		}
	case len(a) == 1:
		k := float64(a[0])
		b := b[:len(dst)]
		for i := range dst {
			dst[i] = k / float64(b[i])
		}
	default:
		a = a[:len(dst)]
		b = b[:len(dst)]
		for i := range dst {
			dst[i] = float64(a[i]) / float64(b[i])
		}
	}
}

// ExactInverse gives 1/k if multiplying by it always equals dividing by k.
func ExactInverse(k float64) (float64, bool) {
	fraction, exponent := math.Frexp(k)
	return 1 / k, math.Abs(fraction) == 0.5 && -1000 < exponent && exponent < 1000
}

// Quo sets dst to a / b, truncated. It skips rows where b is 0.
func Quo(dst, a, b []int64) {
	for i := range dst {
		if k := At(b, i); k != 0 {
			dst[i] = At(a, i) / k
		}
	}
}

// Rem sets dst to a % b. It skips rows where b is 0.
func Rem(dst, a, b []int64) {
	for i := range dst {
		if k := At(b, i); k != 0 {
			dst[i] = At(a, i) % k
		}
	}
}

// Neg sets dst to -a, which is as long.
func Neg[T Number](dst, a []T) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = -a[i]
	}
}

// MulAdd sets dst, which must not be c, to a*b + c. The product is rounded
// first, so that the result is that of Mul and then Add on any processor.
func MulAdd[B Number](dst, a []float64, b []B, c []float64) {
	switch n := len(dst); {
	case len(a) == n && len(b) == n && len(c) == n:
		for i := mulAddBlocks(dst, a, b, c); i < n; i++ {
			dst[i] = float64(a[i]*float64(b[i])) + c[i]
		}
	case len(a) == n && len(c) == n:
		k := float64(b[0])
		for i := range dst {
			dst[i] = float64(a[i]*k) + c[i]
		}
	default:
		products := dst[:max(len(a), len(b))]
		Mul(products, a, b)
		Add(dst, products, c)
	}
}
