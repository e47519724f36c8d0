package jsontext

import (
	"bytes"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// elementType gives the type that the elements of such lists share, or Any.
func elementType(list kind, growing bool) column.Type {
	k := list.elements()
	mayBeInts := !growing || k.has(kindWide) // a fraction may yet come
	switch {
	case mayBeInts && k.only(kindInt|kindWide):
		return column.Int
	case k.has(numbers) && k.only(kindInt|kindFloat|kindNonFinite):
		return column.Float
	case k.only(kindBool):
		return column.Bool
	case k.only(quoted):
		return column.String
	}
	return column.Any
}

// fitting gives the kinds of value that are of a type.
func fitting(typ column.Type) kind {
	switch typ.Kind() {
	case column.Int:
		return kindInt | kindWide
	case column.Float:
		return kindInt | kindFloat | kindNonFinite
	case column.Bool:
		return kindBool
	case column.Any:
		return ownKinds
	case column.String, column.Time, column.Date, column.Duration:
		return quoted | kindEscaped
	case column.Decimal:
		return numbers
	}
	panic(column.Unexpected(typ))
}

// decodeLists turns a column of valid JSON lists, as text, into one of slices. Each
// distinct text is read once.
func decodeLists(run *work.Run, f column.Field, element column.Type) (column.Field, error) {
	texts := f.Data.(*column.Vector)
	var distinct []any
	if texts.Dict != nil { // or else all are null
		distinct = make([]any, texts.Dict.Len())
	}
	err := run.Chunks(len(distinct), func(_ *work.Worker, lo, hi int) error {
		for code := max(lo, 1); code < hi; code++ {
			text := texts.Dict.At(uint32(code))
			b := valueDecoder{lexer: lexer{text: unsafe.Slice(unsafe.StringData(text), len(text)), end: len(text)}}
			distinct[code], _ = b.decodeList(0, element == column.Float)
		}
		return nil
	})
	v := &column.Vector{Type: column.Any, N: texts.N, Anys: make([]any, texts.N), Nulls: texts.Nulls}
	for i, code := range texts.Codes {
		v.Anys[i] = distinct[code]
	}
	f = listField(f.Name, element)
	f.Data = v
	return f, err
}

func listField(name string, element column.Type) column.Field {
	f := column.Field{Name: name, Type: column.Any, GoType: reflect.TypeFor[[]any]()}
	if element != column.Any {
		f.Elem = element.GoType()
	}
	return f
}

// isDecimal reports whether a number within a list has digits that a decimal holds and no float
// would print. So that lists of floats are parsed once, it trusts up to 17 digits of a small number.
func isDecimal(number []byte) bool {
	const shortFloat, longestFloat, smallWhole = 16, len("1.2345678901234567"), 8
	if len(number) <= shortFloat {
		return false
	}
	digits := number
	for len(digits) > 0 && isBeforeDigits(digits[0]) {
		digits = digits[1:]
	}
	if exponent := bytes.IndexByte(digits, 'e'); exponent >= 0 {
		digits = digits[:exponent]
	}
	point := bytes.IndexByte(digits, '.')
	isUsual := len(digits) < longestFloat
	if point >= 0 {
		isUsual = len(digits) <= longestFloat && point <= smallWhole
	}
	if isUsual || infer.PrintsAsFloat(string(number)) {
		return false
	}
	_, _, err := decimal.Parse(number)
	return err == nil
}

// isBeforeDigits reports whether c may come before a number's first significant digit.
func isBeforeDigits(c byte) bool { return c == '-' || c == '0' || c == '.' }

// A valueDecoder makes Go values of valid JSON. Its methods also give where each ends.
type valueDecoder struct{ lexer }

func (b *valueDecoder) decode(i int, floats bool) (any, int) {
	switch b.text[i] {
	case '[':
		return b.decodeList(i, false)
	case '{':
		return b.decodeObject(i)
	}
	end, k := b.value(i, 0)
	text := b.text[i:end]
	if k.has(quoted) {
		text = text[1 : len(text)-1]
	}
	switch {
	case k == kindNull:
		return nil, end
	case k == kindBool:
		return text[0] == 't', end
	case k == kindFloat && isDecimal(text):
		value, scale, _ := decimal.Parse(text) // isDecimal has checked it
		return value.Box(scale), end
	case k == kindFloat || floats:
		f, _ := strconv.ParseFloat(string(text), 64)
		return f, end
	case k.has(kindInt | kindWide):
		n, _ := strconv.ParseInt(string(text), 10, 64)
		return n, end
	case k.has(kindEscaped):
		text = appendUnescaped(nil, text)
	}
	return string(text), end
}

func (b *valueDecoder) decodeList(i int, floats bool) ([]any, int) {
	var few [8]any
	elements := few[:0]
	i = b.space(i + 1)
	if b.text[i] == ']' {
		return []any{}, i + 1
	}
	for more := true; more; i, more = b.separator(i, ']') {
		var element any
		element, i = b.decode(i, floats)
		elements = append(elements, element)
	}
	return append(make([]any, 0, len(elements)), elements...), i
}

// decodeObject numbers a repeated key, as is done for columns.
func (b *valueDecoder) decodeObject(i int) (map[string]any, int) {
	members := map[string]any{}
	repeats := map[string]int{}
	i = b.space(i + 1)
	if b.text[i] == '}' {
		return members, i + 1
	}
	for more := true; more; i, more = b.separator(i, '}') {
		end, value := b.key(i)
		name := string(appendUnescaped(nil, b.text[i+1:end-1]))
		free := name
		for _, taken := members[free]; taken; _, taken = members[free] {
			repeats[name]++
			free = key{name, repeats[name]}.numbered()
		}
		members[free], i = b.decode(value, false)
	}
	return members, i
}
