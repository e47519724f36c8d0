// Package keys turns the values of key columns into what operators compare:
// byte strings that sort as the values do, and group numbers. Start at Append
// for the first, and at Grouper for the second.
//
// In keys, NaN is one value above all numbers, -0 is 0, and null is a value
// after all others.
package keys

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Check refuses a field whose values have no order.
func Check(f column.Field) error {
	if f.Type.Storage() == column.InAnys {
		return fmt.Errorf("column %q has type any, so its values cannot be compared; make a key of it with string(...)", f.Name)
	}
	return nil
}

// IntBits maps ints to unsigned numbers in the same order.
func IntBits(n int64) uint64 { return uint64(n) ^ 1<<63 }

// FloatBits maps floats to unsigned numbers in key order.
func FloatBits(f float64) uint64 {
	switch bits := math.Float64bits(f); {
	case math.IsNaN(f):
		return math.MaxUint64
	case f < 0:
		return ^bits
	default:
		return bits | 1<<63
	}
}

// Append appends cell i of v, so that encodings compare as the cells do, with
// nulls last in both directions. No encoding is a prefix of another, so they
// can be joined end to end.
func Append(b []byte, v *column.Vector, i int, descending bool) []byte {
	if v.IsNull(i) {
		return append(b, 1)
	}
	b = append(b, 0)
	start := len(b)
	switch v.Type.Storage() {
	case column.InFloats:
		b = binary.BigEndian.AppendUint64(b, FloatBits(v.Floats[i]))
	case column.InDecimals:
		b = appendDecimal(b, v.Decimals[i])
	case column.InBools:
		b = append(b, 0)
		if v.Bools[i] {
			b[start] = 1
		}
	case column.InStrings:
		b = append(b, strings.ReplaceAll(v.Str(i), "\x00", "\x00\x01")...)
		b = append(b, 0, 0)
	case column.InInts:
		b = binary.BigEndian.AppendUint64(b, IntBits(v.Ints[i]))
	case column.InAnys: // see Check
		panic(column.Unexpected(v.Type))
	}
	if descending {
		Invert(b[start:])
	}
	return b
}

// Null is what Append gives for a null of any type, in either direction.
const Null = "\x01"

// Size gives the length of the cell that Append put at the start of key.
func Size(key string, t column.Type, descending bool) int {
	const mark = 1
	if key[0] == Null[0] {
		return mark
	}
	switch t.Storage() {
	case column.InInts, column.InFloats:
		return mark + 8
	case column.InDecimals:
		return mark + decimal.Size
	case column.InBools:
		return mark + 1
	case column.InStrings:
		end := "\x00\x00"
		if descending {
			end = "\xff\xff"
		}
		return mark + strings.Index(key[mark:], end) + len(end)
	case column.InAnys: // see Check
	}
	panic(column.Unexpected(t))
}

// AppendRow appends cell i of each vector, ascending.
func AppendRow(b []byte, vectors []column.Vector, i int) []byte {
	for k := range vectors {
		b = Append(b, &vectors[k], i, false)
	}
	return b
}

// Invert reverses the order of an encoding, in place.
func Invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}
