package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
)

// Bounds implements segment.Source. Every segment of a row group has the group's.
func (s *source) Bounds(index, field int) column.Bounds {
	l := s.columns[field].leaves[0]
	if l.assembled() {
		return column.Bounds{}
	}
	group := s.spans[index].group
	typ := s.fields[field].Type
	nulls := s.chunkOf(l, group).Statistics.NullCount
	// Writers differ on whether the members of a null struct count.
	counted := nulls.Valid && l.parent.def == 0
	b := column.Bounds{
		NoNaN:   l.storedType() != column.Float,
		NoNulls: l.def == 0 || counted && nulls.V == 0,
		AllNull: s.isEmpty(l, group),
	}
	cells, known := s.rangeOf(l, group)
	if known && cells.Type == typ && !b.AllNull {
		b.Range = cells
	}
	return b
}

// isEmpty reports whether a chunk is known to have no values.
func (s *source) isEmpty(l *leaf, group int) bool {
	meta := s.chunkOf(l, group)
	nulls := meta.Statistics.NullCount
	allNull := l.def > 0 && nulls.Valid && nulls.V == meta.NumValues
	return meta.NumValues == 0 || allNull
}

// rangeOf gives a chunk's least and greatest values as cells of the leaf's usual type.
func (s *source) rangeOf(l *leaf, group int) (v column.Vector, known bool) {
	least, most := s.storedRange(l, group)
	if least == nil || most == nil {
		return v, false
	}
	v = column.Vector{Type: l.storedType(), N: 2}
	switch l.Type.V {
	case format.Boolean:
		v.Bools = []bool{bytes.Equal(least, []byte{1}), !bytes.Equal(most, []byte{0})}
		return v, true
	case format.Float, format.Double:
		v.Floats = []float64{storedFloat(least, l.width), storedFloat(most, l.width)}
		return v, v.Floats[0] <= v.Floats[1] // false for a NaN
	}
	if v.Type == column.String && l.kind == fixedPoint {
		return wideRange(l, least, most)
	}
	if v.Type == column.String {
		// A writer that truncates a bound leaves it a bound.
		v.Strs = []string{string(least), string(most)}
		return v, l.kind == asStored && v.Strs[0] <= v.Strs[1]
	}
	return s.intRange(l, group)
}

// intRange is rangeOf for a leaf that is decoded as ints.
func (s *source) intRange(l *leaf, group int) (v column.Vector, known bool) {
	lo, hi, known := s.storedInts(l, group)
	if !known {
		return v, false
	}
	v = column.Vector{Type: l.storedType(), N: 2, Ints: []int64{lo, hi}}
	scale, typ := scalerFor(l, s.verdicts[l.index].form, s.zone)
	if scale == nil {
		return v, v.Type == column.Int && lo <= hi
	}
	if lo > hi {
		return v, false
	}
	if err := scale(v.Ints); err != nil {
		return v, false
	}
	scaled := v.Ints
	v, words := cellsIn(nil, typ, len(scaled))
	copy(words, scaled)
	if typ.IsDecimal() {
		widen(v.Decimals, scaled)
	}
	unit := int64(l.unit)
	clocksJump := l.kind == timestamp && l.shifted(s.zone) && when.HasOdd(s.zone, lo*unit, hi*unit, l.unit)
	if !clocksJump {
		return v, true
	}
	// Where the clocks jump, by a day at most, instants are not in the order of wall times.
	const margin = int64(day)
	v.Ints[0] = max(v.Ints[0], math.MinInt64+margin) - margin
	v.Ints[1] = min(v.Ints[1], math.MaxInt64-margin) + margin
	return v, true
}

// wideRange is rangeOf for decimals that are not decoded as ints.
func wideRange(l *leaf, least, most []byte) (v column.Vector, known bool) {
	lo, knowsLo := decimal.FromBigEndian(least)
	hi, knowsHi := decimal.FromBigEndian(most)
	isWhole := l.width > 0 && len(least) == l.width && len(most) == l.width // a writer may have truncated others
	if !isWhole || !knowsLo || !knowsHi || l.scale > decimal.MaxDigits {
		return v, false
	}
	return column.Vector{Type: column.DecimalOf(l.scale), N: 2, Decimals: []decimal.Value{lo, hi}}, decimal.Compare(lo, hi) <= 0
}

// storedRange gives the encoded bounds of a chunk, or nils if they may be in the wrong order.
func (s *source) storedRange(l *leaf, group int) (least, most []byte) {
	stats := &s.chunkOf(l, group).Statistics
	isBytes := l.Type.V == format.ByteArray || l.Type.V == format.FixedLenByteArray
	// The deprecated Min and Max are in signed order, whatever the type.
	signed := !isBytes && l.kind != unsigned
	stated := len(s.ColumnOrders) == len(s.leaves)
	ordered := stated && s.ColumnOrders[l.index].ByType.Valid
	hasNoOrder := l.kind == int96 || l.kind == interval || l.kind == float16 || l.kind == nothing
	switch {
	case hasNoOrder:
	case stated && !ordered:
	case isBytes && l.kind == fixedPoint && strings.HasPrefix(s.CreatedBy, "parquet-cpp version"):
		// Arrow compared these wrongly until it changed its name here, in version 4.
	case stats.MinValue != nil && stats.MaxValue != nil && (ordered || signed):
		return stats.MinValue, stats.MaxValue
	case signed:
		return stats.Min, stats.Max
	}
	return nil, nil
}

// storedInts gives the bounds of a chunk of ints or decimals, unless they are
// unknown or do not fit. An unsigned one of 64 bits may be negative.
func (s *source) storedInts(l *leaf, group int) (lo, hi int64, known bool) {
	least, most := s.storedRange(l, group)
	lo, knowsLo := storedInt(l, least)
	hi, knowsHi := storedInt(l, most)
	return lo, hi, knowsLo && knowsHi
}

func storedInt(l *leaf, b []byte) (n int64, known bool) {
	switch {
	case len(b) == 0 || l.width > 0 && len(b) != l.width:
		return 0, false
	case l.Type.V == format.Int32 && l.kind == unsigned:
		return int64(binary.LittleEndian.Uint32(b)), true
	case l.Type.V == format.Int32:
		return int64(int32(binary.LittleEndian.Uint32(b))), true
	case l.Type.V == format.Int64:
		return int64(binary.LittleEndian.Uint64(b)), true
	case l.kind == fixedPoint:
		n, err := shortDecimal(b)
		return n, err == nil
	}
	return 0, false
}

// storedFloat gives NaN for bytes of the wrong length.
func storedFloat(b []byte, width int) float64 {
	switch {
	case len(b) != width:
		return math.NaN()
	case width == 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(b))
}
