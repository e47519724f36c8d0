//go:build !amd64

package kernel

import "unsafe"

const vectors = false

// With vectors off, none of these is called.
var (
	sqrtBlocks, logBlocks, expBlocks           func(dst, x []float64) (done int)
	equalFloats, lessFloats, lessOrEqualFloats comparison[float64]
	equalInts, lessInts                        comparison[int64]
	addBlocks, subBlocks, mulBlocks            checkedBlocks

	addDecimalRun, subDecimalRun, mulDecimalRun decimalRun

	containsRun func(dst []bool, codes []uint32, ends []int64, text *byte, safe int, needle *[longestNeedle]byte, n int) (done int)
	packWords   func(bitmap *uint64, n int, values *bool) (count int)
	expandWords func(dst []int32, bitmap []uint64, first int32, places *[256][8]uint8) (done, n int)
	gatherWords func(dst, src unsafe.Pointer, n int, positions []int32) (done int)

	scaleInts    func(dst *float64, n int, a *int64, k float64)
	mulAddInts   func(dst *float64, n int, a *float64, b *int64, c *float64)
	mulAddFloats func(dst *float64, n int, a, b, c *float64)
	conjoinBytes func(dst *byte, n int, a, b *byte, flipA, flipB, flipDst uint64)
)
