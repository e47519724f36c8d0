package builtin

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

var relations = map[string]kernel.Relation{
	"==": kernel.Eq, "!=": kernel.Ne, "<": kernel.Lt, "<=": kernel.Le, ">": kernel.Gt, ">=": kernel.Ge,
}

// Comparison gives the Op that compares two numbers of any types, or two dates.
func Comparison(symbol string, x, y column.Type) *Op {
	op := pure(comparing(relations[symbol]), tBool, x, y)
	return &op
}

// compareDecimals compares decimals with numbers of any type, and never overflows.
func compareDecimals(s *column.Scratch, r kernel.Relation, dst []bool, x, y *column.Vector) {
	switch {
	case x.Type == y.Type:
		kernel.CompareDecimals(r, dst, x.Decimals, y.Decimals)
	case y.Type == tFloat:
		compareWithFloats(s, r, dst, x, y.Floats)
	case y.Type.IsDecimal() && y.Type.Scale() > x.Type.Scale():
		compareWithCoarser(s, r.Flip(), dst, y, x)
	default:
		compareWithCoarser(s, r, dst, x, y)
	}
}

// compareWithCoarser takes in y ints, or decimals of a lesser scale than x's.
func compareWithCoarser(s *column.Scratch, r kernel.Relation, dst []bool, x, y *column.Vector) {
	scale := x.Type.Scale()
	rescaled := s.Decimals(y.N)
	if rescaleAll(s, rescaled, y, scale) == kernel.NoRow {
		kernel.CompareDecimals(r, dst, x.Decimals, rescaled)
		return
	}
	coarse := y.Decimals
	coarseScale := 0
	if y.Type == tInt {
		coarse = rescaled
		kernel.WidenInts(coarse, y.Ints)
	} else {
		coarseScale = y.Type.Scale()
	}
	for i := range dst {
		dst[i] = r.Holds(decimal.CompareScaled(kernel.At(x.Decimals, i), scale, kernel.At(coarse, i), coarseScale))
	}
}

// compareWithFloats takes each float as the digits that it prints. Rounding keeps
// order, so only a decimal that rounds to that very float needs a closer look.
func compareWithFloats(s *column.Scratch, r kernel.Relation, dst []bool, x *column.Vector, floats []float64) {
	const short = 1e15 // a float prints back any number with fewer digits
	rounded := x.AsFloats(s)
	kernel.Compare(r, dst, rounded, floats)
	for i := range dst {
		f := kernel.At(floats, i)
		if kernel.At(rounded, i) != f {
			continue
		}
		value := kernel.At(x.Decimals, i)
		if n, narrow := value.Int(); !narrow || n <= -short || n >= short {
			dst[i] = r.Holds(value.Rat(x.Type.Scale()).Cmp(decimal.ShortestRat(f)))
		}
	}
}
