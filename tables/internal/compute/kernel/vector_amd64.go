package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

var vectors = tuning.Fast && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

//go:noescape
func sqrtBlocks(dst, x []float64) (done int)

//go:noescape
func logBlocks(dst, x []float64) (done int)

//go:noescape
func expBlocks(dst, x []float64) (done int)

//go:noescape
func equalFloats(dst *bool, n int, a *float64, stepA int, b *float64, stepB int, flip uint64)

//go:noescape
func lessFloats(dst *bool, n int, a *float64, stepA int, b *float64, stepB int, flip uint64)

//go:noescape
func lessOrEqualFloats(dst *bool, n int, a *float64, stepA int, b *float64, stepB int, flip uint64)

//go:noescape
func equalInts(dst *bool, n int, a *int64, stepA int, b *int64, stepB int, flip uint64)

//go:noescape
func lessInts(dst *bool, n int, a *int64, stepA int, b *int64, stepB int, flip uint64)

//go:noescape
func addBlocks(dst *int64, n int, a *int64, stepA int, b *int64, stepB int) (done int)

//go:noescape
func subBlocks(dst *int64, n int, a *int64, stepA int, b *int64, stepB int) (done int)

//go:noescape
func mulBlocks(dst *int64, n int, a *int64, stepA int, b *int64, stepB int) (done int)

//go:noescape
func addDecimalRun(dst *decimal.Value, n int, a *decimal.Value, stepA int, b *decimal.Value, stepB int) (done int)

//go:noescape
func subDecimalRun(dst *decimal.Value, n int, a *decimal.Value, stepA int, b *decimal.Value, stepB int) (done int)

//go:noescape
func mulDecimalRun(dst *decimal.Value, n int, a *decimal.Value, stepA int, b *decimal.Value, stepB int) (done int)

//go:noescape
func containsRun(dst []bool, codes []uint32, ends []int64, text *byte, safe int, needle *[longestNeedle]byte, n int) (done int)

//go:noescape
func gatherWords(dst, src unsafe.Pointer, n int, positions []int32) (done int)

//go:noescape
func packWords(bitmap *uint64, n int, values *bool) (count int)

//go:noescape
func expandWords(dst []int32, bitmap []uint64, first int32, places *[256][8]uint8) (done, n int)

// For these, n is a positive multiple of the values in 32 bytes.

//go:noescape
func scaleInts(dst *float64, n int, a *int64, k float64)

//go:noescape
func mulAddInts(dst *float64, n int, a *float64, b *int64, c *float64)

//go:noescape
func mulAddFloats(dst *float64, n int, a, b, c *float64)

//go:noescape
func conjoinBytes(dst *byte, n int, a, b *byte, flipA, flipB, flipDst uint64)
