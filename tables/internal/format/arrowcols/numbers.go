package arrowcols

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/float16"

	"github.com/weir/weir/tables/internal/cell/column"
)

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// widen converts these rows of an array of S into dst, leaving Missing ones as they are.
func widen[S, D number](dst []D, arr arrow.Array, rows column.Rows) {
	src := arrow.GetValues[S](arr.Data(), 1)
	if rows.List != nil {
		for i, row := range rows.List {
			if row != column.Missing {
				dst[i] = D(src[row])
			}
		}
		return
	}
	src = src[rows.Start : rows.Start+rows.N]
	if same, ok := any(src).([]D); ok {
		copy(dst, same)
		return
	}
	for i, x := range src {
		dst[i] = D(x)
	}
}

// readInts is widen for any array that holds whole numbers. A uint64 keeps its bits.
func readInts(dst []int64, arr arrow.Array, rows column.Rows) {
	switch arr.DataType().ID() {
	case arrow.INT8:
		widen[int8](dst, arr, rows)
	case arrow.INT16:
		widen[int16](dst, arr, rows)
	case arrow.INT32, arrow.DATE32, arrow.TIME32:
		widen[int32](dst, arr, rows)
	case arrow.UINT8:
		widen[uint8](dst, arr, rows)
	case arrow.UINT16:
		widen[uint16](dst, arr, rows)
	case arrow.UINT32:
		widen[uint32](dst, arr, rows)
	default:
		widen[int64](dst, arr, rows)
	}
}

type intSink struct {
	tally
	unsigned bool // of 64 bits
	values   []int64
}

func (s *intSink) add(arr arrow.Array, rows column.Rows) error {
	if _, err := s.count(arr, rows, cellBytes); err != nil {
		return err
	}
	readInts(extend(&s.values, rows.N, s.expected), arr, rows)
	return nil
}

func (s *intSink) finish() (*part, error) {
	for i := 0; s.unsigned && !s.verdict.unusual && i < s.n; i++ {
		if x := s.values[i]; x < 0 && !s.isNull(i) {
			s.verdict.findUnusual("is read as text, because " + strconv.FormatUint(uint64(x), 10) + " is too large for an int")
		}
	}
	if s.verdict.unusual {
		return s.texts(func(b []byte, i int) []byte { return strconv.AppendUint(b, uint64(s.values[i]), 10) })
	}
	return s.part(column.Vector{Type: column.Int, Ints: s.values}), nil
}

type floatSink struct {
	tally
	values []float64
}

func (s *floatSink) add(arr arrow.Array, rows column.Rows) error {
	if _, err := s.count(arr, rows, cellBytes); err != nil {
		return err
	}
	switch dst := extend(&s.values, rows.N, s.expected); arr.DataType().ID() {
	case arrow.FLOAT64:
		widen[float64](dst, arr, rows)
	case arrow.FLOAT32:
		widen[float32](dst, arr, rows)
	default:
		widen[uint16](dst, arr, rows)
		for i, bits := range dst {
			dst[i] = halfFloat(uint16(bits))
		}
	}
	return nil
}

// halfFloat gives the value of a float16. Subnormal ones are multiples of 2^-24.
func halfFloat(bits uint16) float64 {
	const sign, exponent, fraction = 0x8000, 0x7c00, 0x03ff
	if bits&exponent != 0 {
		return float64(float16.FromBits(bits).Float32())
	}
	f := float64(bits&fraction) * 0x1p-24
	if bits&sign != 0 {
		return -f
	}
	return f
}

func (s *floatSink) finish() (*part, error) {
	return s.part(column.Vector{Type: column.Float, Floats: s.values}), nil
}

type boolSink struct {
	tally
	values []bool
}

func (s *boolSink) add(arr arrow.Array, rows column.Rows) error {
	if _, err := s.count(arr, rows, 1); err != nil {
		return err
	}
	bools := arr.(*array.Boolean)
	dst := extend(&s.values, rows.N, s.expected)
	for i := range dst {
		row := rows.At(i)
		dst[i] = row != column.Missing && bools.Value(row)
	}
	return nil
}

func (s *boolSink) finish() (*part, error) {
	return s.part(column.Vector{Type: column.Bool, Bools: s.values}), nil
}

// A nullSink gives strings, as a text file's empty column does.
type nullSink struct{ tally }

func (s *nullSink) add(_ arrow.Array, rows column.Rows) error {
	s.n += rows.N
	return s.spend(rows.N, cellBytes)
}

func (s *nullSink) finish() (*part, error) {
	for i := range extend(&s.nulls, s.n, 0) {
		s.nulls[i] = true
	}
	return s.texts(nil)
}
