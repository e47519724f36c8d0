package kernel

import (
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// The arithmetic here is on unscaled decimals, and reports overflow as AddChecked does.

// AddDecimals sets dst to a + b.
func AddDecimals(dst, a, b []decimal.Value, ignored []bool) int {
	return checkedDecimals(dst, a, b, ignored, addDecimalRun, decimal.Add)
}

// SubDecimals sets dst to a - b.
func SubDecimals(dst, a, b []decimal.Value, ignored []bool) int {
	return checkedDecimals(dst, a, b, ignored, subDecimalRun, decimal.Sub)
}

// MulDecimals sets dst to a * b.
func MulDecimals(dst, a, b []decimal.Value, ignored []bool) int {
	return checkedDecimals(dst, a, b, ignored, mulDecimalRun, decimal.Mul)
}

// A decimalRun fills up to n values, a positive number, and gives how many it did before
// one that might overflow. After each, an operand moves on by its step, in bytes.
type decimalRun func(dst *decimal.Value, n int, a *decimal.Value, stepA int, b *decimal.Value, stepB int) (done int)

// checkedDecimals leaves a few rows to plain wherever run stops.
func checkedDecimals(dst, a, b []decimal.Value, ignored []bool, run decimalRun, plain func(x, y decimal.Value) (decimal.Value, bool)) int {
	const few = 8
	a, stepA := withStep(a, len(dst))
	b, stepB := withStep(b, len(dst))
	for i := 0; i < len(dst); {
		end := len(dst)
		if vectors {
			i += run(&dst[i], end-i, &from(a, i)[0], stepA, &from(b, i)[0], stepB)
			end = min(i+few, end)
		}
		for ; i < end; i++ {
			result, fits := plain(At(a, i), At(b, i))
			dst[i] = result
			if !fits && (ignored == nil || !ignored[i]) {
				return i
			}
		}
	}
	return NoRow
}

// withStep gives an operand for n rows as a decimalRun reads it, and its step.
func withStep(operand []decimal.Value, n int) ([]decimal.Value, int) {
	if len(operand) == 1 {
		return operand, 0
	}
	return operand[:n], 16
}

// WidenInts sets dst to a, which is as long, as decimals of scale 0.
func WidenInts(dst []decimal.Value, a []int64) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = decimal.FromInt(a[i])
	}
}

// CompareDecimals is Compare for decimals of one scale.
func CompareDecimals(r Relation, dst []bool, a, b []decimal.Value) {
	switch r {
	case Eq, Ne:
		for i := range dst {
			dst[i] = At(a, i) == At(b, i)
		}
	case Lt, Ge:
		lessDecimals(bytesOf(dst), a, b)
	case Gt, Le:
		lessDecimals(bytesOf(dst), b, a)
	}
	if r == Ne || r == Ge || r == Le {
		Not(dst, dst)
	}
}

func lessDecimals(dst []byte, a, b []decimal.Value) {
	switch {
	case len(b) == 1:
		k := b[0]
		a := a[:len(dst)]
		for i := range dst {
			dst[i] = isLess(a[i], k)
		}
	case len(a) == 1:
		k := a[0]
		b := b[:len(dst)]
		for i := range dst {
			dst[i] = isLess(k, b[i])
		}
	default:
		a = a[:len(dst)]
		b = b[:len(dst)]
		for i := range dst {
			dst[i] = isLess(a[i], b[i])
		}
	}
}

// isLess gives 1 or 0, without a branch.
func isLess(x, y decimal.Value) byte {
	const sign = 1 << 63
	highX := uint64(x.Hi) ^ sign
	highY := uint64(y.Hi) ^ sign
	_, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	_, borrow = bits.Sub64(highX, highY, borrow)
	return byte(borrow)
}
