package kernel

import "math/bits"

// The functions here give the first row whose result overflows, or NoRow. They
// pass over the rows that ignored marks, which may be nil. Rows after the one
// given are not set, and dst must not be an operand.

// NoRow says that every result fits.
const NoRow = -1

// AddChecked sets dst to a + b.
func AddChecked(dst, a, b []int64, ignored []bool) int {
	return checked(dst, a, b, ignored, addBlocks, func(from, to int) int {
		for i := from; i < to; i++ {
			x := At(a, i)
			y := At(b, i)
			dst[i] = x + y
			if (x^dst[i])&(y^dst[i]) < 0 {
				return i
			}
		}
		return to
	})
}

// SubChecked sets dst to a - b.
func SubChecked(dst, a, b []int64, ignored []bool) int {
	return checked(dst, a, b, ignored, subBlocks, func(from, to int) int {
		for i := from; i < to; i++ {
			x := At(a, i)
			y := At(b, i)
			dst[i] = x - y
			if (x^y)&(x^dst[i]) < 0 {
				return i
			}
		}
		return to
	})
}

// MulChecked sets dst to a * b.
func MulChecked(dst, a, b []int64, ignored []bool) int {
	return checked(dst, a, b, ignored, mulBlocks, func(from, to int) int {
		for i := from; i < to; i++ {
			product, fits := Product(At(a, i), At(b, i))
			dst[i] = product
			if !fits {
				return i
			}
		}
		return to
	})
}

// Product gives x * y, and whether that fits.
func Product(x, y int64) (p int64, fits bool) {
	high, low := bits.Mul64(uint64(x), uint64(y))
	return int64(low), int64(high)-x>>63&y-y>>63&x == int64(low)>>63
}

// checkedBlocks fills n ints, a positive multiple of eight, and gives how many it
// did before a block that overflows. After each block an operand moves on by its
// step, in bytes.
type checkedBlocks func(dst *int64, n int, a *int64, stepA int, b *int64, stepB int) (done int)

// checked leaves to plain each block at which blocks stops, and the last few
// rows. plain gives the first of its rows that overflows, or else their end.
func checked(dst, a, b []int64, ignored []bool, blocks checkedBlocks, plain func(from, to int) int) int {
	const block = 8
	useBlocks := vectors && len(dst) >= block
	var stepA, stepB int
	if useBlocks {
		a, stepA = inBlocks(a, len(dst))
		b, stepB = inBlocks(b, len(dst))
	}
	for i := 0; i < len(dst); {
		end := len(dst)
		if n := (end - i) &^ (block - 1); useBlocks && n > 0 {
			i += blocks(&dst[i], n, &a[i*min(stepA, 1)], stepA, &b[i*min(stepB, 1)], stepB)
			end = min(i+block, end)
		}
		for i = plain(i, end); i < end; i = plain(i+1, end) {
			if ignored == nil || !ignored[i] {
				return i
			}
		}
	}
	return NoRow
}

// inBlocks gives an operand for n rows as checkedBlocks reads it, and its step.
func inBlocks(operand []int64, n int) ([]int64, int) {
	if x := operand[0]; len(operand) == 1 {
		return []int64{x, x, x, x, x, x, x, x}, 0
	}
	return operand[:n], 64
}
