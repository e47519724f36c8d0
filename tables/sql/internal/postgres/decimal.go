package postgres

import (
	"math"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// A decimalSink gives ints, decimals, floats or text: the first that keeps every value.
type decimalSink struct {
	*textSink
	scale int // as declared, or anyScale; it decides only if there are no values
}

const anyScale = -1

func newDecimalSink(scale int) *decimalSink { return &decimalSink{newTextSink(), scale} }

// declaredScale reads a numeric's modifier, which less 4 ends in a signed scale of 11 bits.
func declaredScale(modifier int32) int {
	if modifier < 4 {
		return anyScale
	}
	return min(max(int((modifier-4)<<21>>21), 0), decimal.MaxDigits)
}

func (s *decimalSink) Finish() gather.Cells {
	dict := s.dict.Dict()
	if ints, bad := parseAll(dict, exactInt); bad == "" && (dict.Len() > 1 || s.scale == 0) {
		return s.cells(column.Vector{Type: column.Int, Ints: gather.Map(s.codes, func(code uint32) int64 { return ints[code] })})
	}
	if decimals, fit := s.decimals(dict); fit {
		return s.cells(decimals)
	}
	floats, bad := parseAll(dict, exactFloat)
	if bad == "" {
		return s.cells(column.Vector{Type: column.Float, Floats: gather.Map(s.codes, func(code uint32) float64 { return floats[code] })})
	}
	if shown := 60; len(bad) > shown {
		bad = bad[:shown] + "..."
	}
	cells := s.textSink.Finish()
	cells.Notice = "is read as text, because no decimal holds all its values, and a float would change " + bad
	return cells
}

type scaled struct {
	value decimal.Value
	scale int
}

func (s *decimalSink) decimals(dict *column.Dict) (_ column.Vector, fit bool) {
	var extent infer.Extent
	distinct, bad := parseAll(dict, func(text string) (scaled, bool) {
		value, scale, err := decimal.Parse([]byte(text))
		extent.Add(value, scale)
		return scaled{value, scale}, err == nil
	})
	if bad != "" || !extent.Fits() {
		return column.Vector{}, false
	}
	typ := extent.Type()
	if dict.Len() == 1 && s.scale != anyScale {
		typ = column.DecimalOf(s.scale)
	}
	values := gather.Map(s.codes, func(code uint32) decimal.Value {
		value, _ := distinct[code].value.Exact(distinct[code].scale, typ.Scale()) // the extent fits
		return value
	})
	return column.Vector{Type: typ, Decimals: values}, true
}

// parseAll gives a value for each code, or the first text that has none.
func parseAll[T any](dict *column.Dict, parse func(string) (T, bool)) (values []T, bad string) {
	values = make([]T, dict.Len())
	for code := 1; code < len(values); code++ {
		var ok bool
		values[code], ok = parse(dict.At(uint32(code)))
		if !ok {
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
	text []byte
}

func (s *moneySink) add(cell []byte) error {
	n, err := word(cell)
	if err != nil {
		return err
	}
	if cell != nil {
		s.text = decimal.FromInt(n).Append(s.text[:0], s.scale)
		cell = s.text
	}
	return s.decimalSink.add(cell)
}
