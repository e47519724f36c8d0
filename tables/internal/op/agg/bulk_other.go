//go:build !amd64

package agg

import "github.com/weir/weir/tables/internal/cell/decimal"

var vectors = false

// With vectors off, none is called.
var (
	intAddendVectors     func(dst, values *int64, nulls *bool, n int) (fit bool)
	decimalAddendVectors func(dst *int64, values *decimal.Value, nulls *bool, n int) (fit bool)
	floatAddendVectors   func(on *grid, highs, lows *int64, values *float64, nulls *bool, n int) (done int)
	floatTotalVectors    func(on *grid, values *float64, nulls *bool, n int) (withHighs, withLows uint64, fit bool)
	totalVectors         func(addends []int64) (sum int64)

	scatterOne, scatterTwo, scatterFour func(job *scatterJob) (full bool)
)
