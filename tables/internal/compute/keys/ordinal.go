package keys

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Ordinals gives ints that compare as the cells of v do in keys. V is not of
// type String or Any, nor a decimal: see DecimalTexts. The result may share memory
// with v, and is arbitrary at nulls.
func Ordinals(s *column.Scratch, v *column.Vector) []int64 {
	switch v.Type.Storage() {
	case column.InInts:
		return v.Ints
	case column.InFloats:
		ordinals := s.Ints(v.N)
		floatOrdinals(ordinals, v.Floats)
		return ordinals
	case column.InBools:
		ordinals := s.Ints(v.N)
		for i, b := range v.Bools {
			var n int64
			if b {
				n = 1
			}
			ordinals[i] = n
		}
		return ordinals
	case column.InStrings, column.InDecimals, column.InAnys:
	}
	panic(column.Unexpected(v.Type))
}

// FromOrdinals undoes Ordinals, but gives 0 for -0. The result may share memory
// with ordinals.
func FromOrdinals(s *column.Scratch, t column.Type, ordinals []int64) column.Vector {
	if t.Storage() == column.InInts {
		return column.Vector{Type: t, N: len(ordinals), Ints: ordinals}
	}
	v := s.Vector(t, len(ordinals))
	for i := range v.Bools {
		v.Bools[i] = ordinals[i] != 0
	}
	for i := range v.Floats {
		n := ordinals[i]
		v.Floats[i] = math.Float64frombits(uint64(n ^ n>>63&math.MaxInt64))
	}
	return v
}
