package postgres

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// A decimalSink gives ints, floats or text: the first that keeps every value.
type decimalSink struct {
	*textSink
	noPlaces bool // it decides only if there are no values
}

func newDecimalSink(noPlaces bool) *decimalSink { return &decimalSink{newTextSink(), noPlaces} }

// declaresNoPlaces reads a numeric's modifier, which less 4 ends in a signed scale of 11 bits.
func declaresNoPlaces(modifier int32) bool { return modifier >= 4 && (modifier-4)<<21 <= 0 }

func (s *decimalSink) Finish() gather.Cells {
	dict := s.dict.Dict()
	if ints, bad := parseAll(dict, exactInt); bad == "" && (dict.Len() > 1 || s.noPlaces) {
		return s.cells(column.Vector{Type: column.Int, Ints: gather.Map(s.codes, func(code uint32) int64 { return ints[code] })})
	}
	floats, bad := parseAll(dict, exactFloat)
	if bad == "" {
		return s.cells(column.Vector{Type: column.Float, Floats: gather.Map(s.codes, func(code uint32) float64 { return floats[code] })})
	}
	if shown := 60; len(bad) > shown {
		bad = bad[:shown] + "..."
	}
	cells := s.textSink.Finish()
	cells.Notice = "is read as text, because a float would change " + bad
	return cells
}

// parseAll gives a value for each code, or the first text that has none.
func parseAll[T any](dict *column.Dict, parse func(string) (T, bool)) (values []T, bad string) {
	values = make([]T, dict.Len())
	for code := 1; code < len(values); code++ {
		var ok bool
		if values[code], ok = parse(dict.At(uint32(code))); !ok {
			return nil, dict.At(uint32(code))
		}
	}
	return values, ""
}

func exactInt(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// exactFloat gives the float whose shortest digits are those of text, if there is one.
func exactFloat(text string) (float64, bool) {
	const alwaysKept = 15
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || len(text) <= alwaysKept || math.IsNaN(f) {
		return f, err == nil
	}
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	var buffer [48]byte
	return f, string(strconv.AppendFloat(buffer[:0], f, 'f', -1, 64)) == text
}

// A moneySink reads counts of a currency's smallest unit, whose text would depend on a locale.
type moneySink struct {
	*decimalSink
	scale int
	text  []byte
}

func (s *moneySink) add(cell []byte) error {
	n, err := word(cell)
	if err != nil {
		return err
	}
	if cell != nil {
		s.text = appendScaled(s.text[:0], n, s.scale)
		cell = s.text
	}
	return s.decimalSink.add(cell)
}

// appendScaled appends n divided by ten to the power of scale.
func appendScaled(b []byte, n int64, scale int) []byte {
	if scale == 0 {
		return strconv.AppendInt(b, n, 10)
	}
	size, unit := uint64(n), uint64(math.Pow10(scale))
	if n < 0 {
		b, size = append(b, '-'), -size
	}
	return fmt.Appendf(b, "%d.%0*d", size/unit, scale, size%unit)
}
