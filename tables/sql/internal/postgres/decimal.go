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

// A decimalDecoder gives ints, decimals, floats or text: the first that keeps every value.
type decimalDecoder struct {
	*textDecoder
	scale int // as declared, or anyScale; it decides only if there are no values
}

const anyScale = -1

func newDecimalDecoder(scale int) *decimalDecoder { return &decimalDecoder{newTextDecoder(), scale} }

// declaredScale reads a numeric's type modifier. Once 4 is subtracted, its low 11 bits are a signed scale.
func declaredScale(modifier int32) int {
	if modifier < 4 {
		return anyScale
	}
	const otherBits = 32 - 11
	scale := int((modifier - 4) << otherBits >> otherBits)
	return min(max(scale, 0), decimal.MaxDigits)
}

func (s *decimalDecoder) Finish() gather.Cells {
	dict := s.dict.Dict()
	hasValues := dict.Len() > 1
	ints, bad := parseAll(dict, exactInt)
	if bad == "" && (hasValues || s.scale == 0) {
		return s.cells(column.Vector{Type: column.Int, Ints: byCode(s.codes, ints)})
	}
	if decimals, fit := s.decimals(dict); fit {
		return s.cells(decimals)
	}
	floats, bad := parseAll(dict, exactFloat)
	if bad == "" {
		return s.cells(column.Vector{Type: column.Float, Floats: byCode(s.codes, floats)})
	}
	const shown = 60
	if len(bad) > shown {
		bad = bad[:shown] + "..."
	}
	cells := s.textDecoder.Finish()
	cells.Notice = "is read as text, because no decimal holds all its values, and a float would change " + bad
	return cells
}

// byCode gives the value of each of the codes.
func byCode[T any](codes []uint32, values []T) []T {
	return gather.Map(codes, func(code uint32) T { return values[code] })
}

type scaled struct {
	value decimal.Value
	scale int
}

// decimals gives the cells as decimals, if one type holds them all.
func (s *decimalDecoder) decimals(dict *column.Dict) (_ column.Vector, fit bool) {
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
	const alwaysKept = 15 // digits, by any float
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

// A moneyDecoder reads counts of a currency's smallest unit, whose text would depend on a locale.
type moneyDecoder struct {
	*decimalDecoder
	text []byte
}

func (s *moneyDecoder) add(cell []byte) error {
	n, err := readInt(cell)
	if err != nil {
		return err
	}
	if cell != nil {
		s.text = decimal.FromInt(n).Append(s.text[:0], s.scale)
		cell = s.text
	}
	return s.decimalDecoder.add(cell)
}
