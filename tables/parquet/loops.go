package parquet

import (
	"unsafe"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Each loop here first calls its AVX2 version, which takes as many whole blocks as it can.
// That stops before a block with a bad index, which the loop in Go then reports.

// pick fills dst with the entries at indexes, and reports whether all are in range.
func pick[T cell](dst, entries []T, indexes []int32) bool {
	dst = dst[:len(indexes)]
	done := 0
	switch unsafe.Sizeof(dst[0]) {
	case 4:
		done = pickBlocks32(unsafecast.Slice[int32](dst), unsafecast.Slice[int32](entries), indexes)
	case 8:
		done = pickBlocks64(unsafecast.Slice[int64](dst), unsafecast.Slice[int64](entries), indexes)
	}
	for i := done; i < len(indexes); i++ {
		index := uint(uint32(indexes[i]))
		if index >= uint(len(entries)) {
			return false
		}
		dst[i] = entries[index]
	}
	return true
}

// pickListed is pick for the indexes at some rows.
func pickListed(dst, entries []int64, indexes, rows []int32) bool {
	dst = dst[:len(rows)]
	for i := pickListedBlocks(dst, entries, indexes, rows); i < len(rows); i++ {
		index := uint(uint32(indexes[rows[i]]))
		if index >= uint(len(entries)) {
			return false
		}
		dst[i] = entries[index]
	}
	return true
}

// pickDecimals is pick and widen in one pass.
func pickDecimals(dst []decimal.Value, entries []int64, indexes []int32) bool {
	dst = dst[:len(indexes)]
	for i := pickDecimalBlocks(dst, entries, indexes); i < len(indexes); i++ {
		index := uint(uint32(indexes[i]))
		if index >= uint(len(entries)) {
			return false
		}
		dst[i] = decimal.FromInt(entries[index])
	}
	return true
}

// pickListedDecimals is pickListed and widen in one pass.
func pickListedDecimals(dst []decimal.Value, entries []int64, indexes, rows []int32) bool {
	dst = dst[:len(rows)]
	for i := pickListedDecimalBlocks(dst, entries, indexes, rows); i < len(rows); i++ {
		index := uint(uint32(indexes[rows[i]]))
		if index >= uint(len(entries)) {
			return false
		}
		dst[i] = decimal.FromInt(entries[index])
	}
	return true
}

// codeIndexes fills dst with one more than each index, and reports whether all are below count.
func codeIndexes(dst []uint32, indexes []int32, count int) bool {
	dst = dst[:len(indexes)]
	for i := codeBlocks(dst, indexes, count); i < len(indexes); i++ {
		index := uint32(indexes[i])
		if int(index) >= count {
			return false
		}
		dst[i] = index + 1
	}
	return true
}

// widen makes decimals of their unscaled digits.
func widen(dst []decimal.Value, words []int64) {
	dst = dst[:len(words)]
	for i := widenBlocks(dst, words); i < len(words); i++ {
		dst[i] = decimal.FromInt(words[i])
	}
}

// spread moves the first present entries to those that are not null, and zeroes the others.
// It works from the end, as the AVX2 version does.
func spread[T cell](entries []T, present int, nulls []bool) {
	nulls = nulls[:len(entries)]
	left := len(entries)
	switch unsafe.Sizeof(entries[0]) {
	case 4:
		left, present = spreadBlocks32(unsafecast.Slice[int32](entries), present, nulls)
	case 8:
		left, present = spreadBlocks64(unsafecast.Slice[int64](entries), present, nulls)
	}
	var zero T
	for i := left - 1; i >= present; i-- {
		null := nulls[i]
		present -= 1 - flag(null)
		value := entries[present]
		if null { // with no store in it, this needs no branch
			value = zero
		}
		entries[i] = value
	}
}
