package agg

import "github.com/weir/weir/tables/internal/cell/decimal"

// excess is nonzero if x is too large for an addend.
func excess(x int64) int64 { return (x + 1<<addendBits) >> (addendBits + 1) }

// intAddends writes an addend for each value, and reports whether they all fit.
func intAddends(dst, values []int64, nulls []bool) (fit bool) {
	done := 0
	if vectors && len(values) >= 8 {
		done = len(values) &^ 7
		marks := &nulls[0]
		if marks == &noNulls[0] {
			marks = nil
		}
		fit = intAddendVectors(&dst[0], &values[0], marks, done)
		if !fit {
			return false
		}
	}
	var over int64
	for i := done; i < len(values); i++ {
		dst[i] = 0
		if !nulls[i] {
			dst[i] = addendOf(values[i])
			over |= excess(values[i])
		}
	}
	return over == 0
}

// decimalAddends is intAddends for the unscaled values of decimals.
func decimalAddends(dst []int64, values []decimal.Value, nulls []bool) (fit bool) {
	done := 0
	if vectors && len(values) >= 4 {
		done = len(values) &^ 3
		fit = decimalAddendVectors(&dst[0], &values[0], &nulls[0], done)
		if !fit {
			return false
		}
	}
	var over int64
	for i := done; i < len(values); i++ {
		dst[i] = 0
		if !nulls[i] {
			x := int64(values[i].Lo)
			dst[i] = addendOf(x)
			over |= excess(x) | (values[i].Hi ^ x>>63)
		}
	}
	return over == 0
}

// splitWhole is split for a sum of ints or decimals. If a value is too large
// for an addend, every value of the piece goes to its group's cell by spill.
func splitWhole[T any](p *piece, values []T, mean bool, addends func([]int64, []T, []bool) bool, spill func(group int32, x T)) {
	values = values[p.lo:p.hi]
	nulls := p.nulls()
	if mean {
		p.count(1)
	}
	fit := addends(p.addends[0], values, nulls)
	if fit {
		return
	}
	intAddends(p.addends[0], zeros[:len(values)], nulls)
	for i, x := range values {
		if !nulls[i] {
			spill(p.groups[i], x)
		}
	}
}
