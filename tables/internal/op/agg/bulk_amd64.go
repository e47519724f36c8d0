package agg

import (
	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

var vectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// Each of these takes a number of rows that is a positive multiple of four.

// intAddendVectors takes a multiple of eight. Nulls may be nil.
//
//go:noescape
func intAddendVectors(dst, values *int64, nulls *bool, n int) (fit bool)

//go:noescape
func decimalAddendVectors(dst *int64, values *decimal.Value, nulls *bool, n int) (fit bool)

// floatAddendVectors stops before the first four values of which one does not fit.
//
//go:noescape
func floatAddendVectors(on *grid, highs, lows *int64, values *float64, nulls *bool, n int) (done int)

// floatTotalVectors adds up the bits of grid.cut's withHigh and withLow, modulo 2⁶⁴. A null counts as 0.
//
//go:noescape
func floatTotalVectors(on *grid, values *float64, nulls *bool, n int) (withHighs, withLows uint64, fit bool)

//go:noescape
func totalVectors(addends []int64) (sum int64)

// The scatters add so many columns of addends. Every group must have subtotals.
// scatterOne is only for a table of one column.

//go:noescape
func scatterOne(job *scatterJob) (full bool)

//go:noescape
func scatterTwo(job *scatterJob) (full bool)

//go:noescape
func scatterFour(job *scatterJob) (full bool)
