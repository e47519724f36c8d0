package column

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/host/cyclic"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/cell/when"
)

// TypeOf gives the type of column that holds values of a Go type. A pointer to
// a number, bool, string or time is that type, with nil as null. A decimal.Boxed is Any,
// as only its values tell the scale.
func TypeOf(t reflect.Type) Type {
	switch t {
	case reflect.TypeFor[time.Time]():
		return Time
	case reflect.TypeFor[time.Duration]():
		return Duration
	}
	switch kind := t.Kind(); {
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return Int
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Float
	case kind == reflect.Bool:
		return Bool
	case kind == reflect.String:
		return String
	case kind == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		return TypeOf(t.Elem())
	}
	return Any
}

// Value gives cell i as a Go value, or nil. A time is in zone, and a date is its start there.
func (v *Vector) Value(i int, zone *time.Location) any {
	if v.IsNull(i) {
		return nil
	}
	switch v.Type.Kind() {
	case Int:
		return v.Ints[i]
	case Float:
		return v.Floats[i]
	case Decimal:
		return v.Decimals[i].Box(v.Type.Scale())
	case Bool:
		return v.Bools[i]
	case String:
		return v.Str(i)
	case Time:
		return time.Unix(0, v.Ints[i]).In(zone)
	case Date:
		return DayStart(v.Ints[i], zone)
	case Duration:
		return time.Duration(v.Ints[i])
	case Any:
		return v.Anys[i]
	}
	panic(Unexpected(v.Type))
}

// Set stores a Go value in cell i, whose strings must be plain. An invalid
// value, a nil pointer or the zero time is null. Numbers serve as each other where the
// value stays the same, and a decimal as the nearest float. The start of a day serves as a date,
// and text as a time in zone, a date, a duration or a decimal. Nothing else is converted.
func (v *Vector) Set(i int, value reflect.Value, zone *time.Location) error {
	for v.looksThrough(value) {
		value = value.Elem()
	}
	if !value.IsValid() || v.Type.Temporal() && isZeroTime(value) {
		v.SetNull(i)
		return nil
	}
	if v.Nulls != nil {
		v.Nulls[i] = false
	}
	fits, err := v.convert(i, value, zone)
	if !fits {
		const format = "cannot use %s %#v as %s"
		return fmt.Errorf(format, cyclic.ArgumentsFor(format, []any{value.Type(), value, v.Type})...)
	}
	return err
}

// looksThrough reports whether Set stores what value refers to. An Any cell keeps a pointer that is not nil.
func (v *Vector) looksThrough(value reflect.Value) bool {
	if value.Kind() == reflect.Pointer {
		return v.Type != Any || value.IsNil()
	}
	return value.Kind() == reflect.Interface
}

func isZeroTime(value reflect.Value) bool { return value.Type() == Time.GoType() && value.IsZero() }

// convert stores a value that is not null, if its Go type fits v.
func (v *Vector) convert(i int, value reflect.Value, zone *time.Location) (fits bool, err error) {
	from := TypeOf(value.Type())
	if value.Type() == Decimal.GoType() {
		from = Decimal
	}
	isNumber := from.Numeric() && v.Type.Numeric()
	isSpelled := from == String && (v.Type.Temporal() || v.Type == Duration || v.Type.IsDecimal())
	isDay := from == Time && v.Type == Date
	isAsIs := from == v.Type || v.Type == Any
	isConverted := isNumber || isSpelled || isDay
	if !isAsIs && !isConverted {
		return false, nil
	}
	switch v.Type.Kind() {
	case Int:
		v.Ints[i], err = asInt(value)
	case Float:
		v.Floats[i], err = asFloat(value)
	case Decimal:
		v.Decimals[i], err = asDecimal(value, v.Type)
	case Bool:
		v.Bools[i] = value.Bool()
	case String:
		v.Strs[i] = value.String()
	case Time:
		v.Ints[i], err = asTime(value, zone)
	case Date:
		v.Ints[i], err = asDate(value, zone)
	case Duration:
		v.Ints[i], err = asDuration(value)
	case Any:
		v.Anys[i] = value.Interface()
	}
	return true, err
}

func asTime(value reflect.Value, zone *time.Location) (int64, error) {
	if value.Kind() == reflect.String {
		return when.ParseTime(value.String(), zone)
	}
	return when.Nanos(value.Interface().(time.Time))
}

func asDate(value reflect.Value, zone *time.Location) (int64, error) {
	if value.Kind() != reflect.String {
		return DateFrom(value.Interface().(time.Time), zone)
	}
	parsed, err := when.ParseISO(value.String())
	if err != nil {
		return ParseDate(value.String())
	}
	if parsed.Wall {
		zone = time.UTC
	}
	return DateFrom(parsed.Time, zone)
}

func asDecimal(value reflect.Value, t Type) (decimal.Value, error) {
	d, scale, isNumber := digitsOf(value)
	d, fits := d.Exact(scale, t.Scale())
	if !isNumber || !fits {
		if value.Kind() == reflect.String {
			return d, decimalError(strconv.Quote(value.String()), t)
		}
		return d, decimalError(value, t)
	}
	return d, nil
}

// digitsOf gives a number, or text that spells one, as a decimal. A float has its shortest digits.
func digitsOf(value reflect.Value) (d decimal.Value, scale int, ok bool) {
	var text string
	switch {
	case value.CanInt():
		return decimal.FromInt(value.Int()), 0, true
	case value.CanUint():
		return decimal.Value{Lo: value.Uint()}, 0, true
	case value.CanFloat():
		text = strconv.FormatFloat(value.Float(), 'e', -1, value.Type().Bits())
	case value.Kind() == reflect.String:
		text = strings.TrimSpace(value.String())
	default:
		return decimal.Unbox(value.Interface().(decimal.Boxed))
	}
	d, scale, err := decimal.Parse([]byte(text))
	return d, scale, err == nil
}

func asDuration(value reflect.Value) (int64, error) {
	if value.Kind() == reflect.String {
		d, err := when.ParseDuration(value.String())
		return int64(d), err
	}
	return value.Int(), nil
}

// WholeInt gives f as an int, if it is exactly one.
func WholeInt(f float64) (int64, bool) {
	if f != math.Trunc(f) || f < -1<<63 || f >= 1<<63 {
		return 0, false
	}
	return int64(f), true
}

func asInt(value reflect.Value) (int64, error) {
	switch {
	case value.CanInt():
		return value.Int(), nil
	case value.CanUint() && value.Uint() <= math.MaxInt64:
		return int64(value.Uint()), nil
	case value.CanFloat():
		if n, ok := WholeInt(value.Float()); ok {
			return n, nil
		}
	case value.Type() == Decimal.GoType():
		d, err := asDecimal(value, DecimalOf(0))
		if n, fits := d.Int(); fits && err == nil {
			return n, nil
		}
	}
	return 0, fmt.Errorf("cannot use %v as int", value)
}

func asFloat(value reflect.Value) (float64, error) {
	switch {
	case value.CanFloat():
		return value.Float(), nil
	case value.Type() == Decimal.GoType():
		return value.Interface().(decimal.Boxed).InexactFloat64(), nil
	case value.CanInt():
		if !FloatHolds(value.Int()) {
			return 0, RoundingError(value.Int())
		}
		return float64(value.Int()), nil
	}
	f := float64(value.Uint())
	if f >= 1<<64 || uint64(f) != value.Uint() {
		return 0, RoundingError(value.Uint())
	}
	return f, nil
}
