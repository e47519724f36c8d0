package column

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/weir/weir/tables/host/cyclic"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
)

// AppendText appends cell i as users see it in output and in string(x). A
// null appends nothing. Control characters are not escaped.
func (v *Vector) AppendText(b []byte, i int, zone *time.Location) []byte {
	if v.IsNull(i) {
		return b
	}
	switch v.Type.Kind() {
	case Int:
		return strconv.AppendInt(b, v.Ints[i], 10)
	case Float:
		return AppendFloat(b, v.Floats[i])
	case Decimal:
		return v.Decimals[i].Append(b, v.Type.Scale())
	case Bool:
		return strconv.AppendBool(b, v.Bools[i])
	case String:
		return append(b, v.Str(i)...)
	case Time:
		return when.AppendTime(b, time.Unix(0, v.Ints[i]).In(zone))
	case Date:
		return AppendDate(b, v.Ints[i])
	case Duration:
		return append(b, time.Duration(v.Ints[i]).String()...)
	case Any:
		return appendAny(b, v.Anys[i], zone)
	}
	panic(Unexpected(v.Type))
}

func appendAny(b []byte, cell any, zone *time.Location) []byte {
	switch value := cell.(type) {
	case string:
		return append(b, value...)
	case time.Time:
		return appendTimeOrDate(b, value, zone)
	case float64:
		return AppendFloat(b, value)
	case decimal.Boxed:
		return appendBoxed(b, value)
	case error, fmt.Stringer:
		return fmt.Append(b, value)
	}
	if cyclic.Holds(cell) {
		return fmt.Append(b, cyclic.Printable(cell))
	}
	return appendValue(b, cell, zone)
}

// appendBoxed keeps the final zeros that d.String drops.
func appendBoxed(b []byte, d decimal.Boxed) []byte {
	return append(b, d.StringFixed(max(-d.Exponent(), 0))...)
}

// AppendFloat appends the shortest digits that read back as f, with no
// exponent from 1e-6 up to 1e21.
func AppendFloat(b []byte, f float64) []byte {
	if abs := math.Abs(f); abs != 0 && (abs < 1e-6 || abs >= 1e21) {
		return strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, f, 'f', -1, 64)
}

// AppendJSON appends a cell's Go value as JSON. What JSON cannot hold, such as
// NaN, a channel or a map that holds itself, is written as a string.
func AppendJSON(b []byte, value any, zone *time.Location) []byte {
	if cyclic.Holds(value) {
		value = fmt.Sprint(cyclic.Printable(value))
	}
	return appendValue(b, value, zone)
}

// appendValue needs a value whose maps and lists do not hold themselves.
func appendValue(b []byte, value any, zone *time.Location) []byte {
	switch value := value.(type) {
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return append(AppendFloat(append(b, '"'), value), '"')
		}
		return AppendFloat(b, value)
	case time.Time:
		return append(appendTimeOrDate(append(b, '"'), value, zone), '"')
	case decimal.Boxed:
		return appendBoxed(b, value)
	case map[string]any:
		return appendObject(b, value, zone)
	case json.Marshaler:
	case error, fmt.Stringer:
		return appendValue(b, fmt.Sprint(value), zone)
	default:
		if list := reflect.ValueOf(value); list.Kind() == reflect.Slice || list.Kind() == reflect.Array {
			return appendList(b, list, zone)
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return appendValue(b, fmt.Sprint(cyclic.Printable(value)), zone)
	}
	return append(b, bytes.TrimSuffix(text.Bytes(), []byte("\n"))...)
}

func appendList(b []byte, list reflect.Value, zone *time.Location) []byte {
	b = append(b, '[')
	for i := range list.Len() {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendValue(b, list.Index(i).Interface(), zone)
	}
	return append(b, ']')
}

func appendObject(b []byte, object map[string]any, zone *time.Location) []byte {
	b = append(b, '{')
	for i, key := range slices.Sorted(maps.Keys(object)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendValue(append(appendValue(b, key, zone), ':'), object[key], zone)
	}
	return append(b, '}')
}
