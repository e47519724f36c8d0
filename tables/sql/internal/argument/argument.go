// Package argument reduces the arguments of a query to a few Go types, so that each
// database's client has only those to bind. Start with Values.
package argument

import (
	"database/sql/driver"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Values gives each of args as nil, a bool, int64, float64, string, []byte,
// decimal.Boxed, time.Time or time.Duration, or a []any or map[string]any of those.
func Values(args []any) ([]any, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		var err error
		values[i], err = reduce(arg, 0)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return values, nil
}

// CheckCount fails unless there is an argument for each parameter.
func CheckCount(parameters int, args []any) error {
	if parameters != len(args) {
		return fmt.Errorf("the query takes %d argument(s), but was given %d", parameters, len(args))
	}
	return nil
}

// reduce gives one of the types that Values names. Depth counts the values that arg is inside.
func reduce(arg any, depth int) (any, error) {
	const deepest = 64
	v := reflect.ValueOf(arg)
	isNilPointer := v.Kind() == reflect.Pointer && v.IsNil()
	if arg == nil || isNilPointer {
		return nil, nil
	}
	depth++
	if depth > deepest {
		return nil, fmt.Errorf("it is nested more than %d deep", deepest)
	}
	switch x := arg.(type) {
	case time.Time, time.Duration, decimal.Boxed:
		return x, nil
	case *decimal.Boxed:
		return *x, nil
	case *time.Time:
		return *x, nil
	case driver.Valuer:
		value, err := x.Value()
		if err != nil {
			return nil, err
		}
		return reduce(value, depth)
	}
	marshaler, hasText := arg.(encoding.TextMarshaler)
	isInteger := v.CanInt() || v.CanUint() // such as an enumeration, which goes as its number
	if hasText && !isInteger {
		text, err := marshaler.MarshalText()
		return string(text), err
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		return reduce(v.Elem().Interface(), depth)
	case kind == reflect.Bool:
		return v.Bool(), nil
	case kind == reflect.String:
		return v.String(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.CanFloat():
		return v.Float(), nil
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return nil, fmt.Errorf("%d is too large for an int: pass it as text", v.Uint())
	case v.CanUint():
		return int64(v.Uint()), nil
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return v.Bytes(), nil
	case kind == reflect.Slice, kind == reflect.Array:
		return reduceList(v, depth)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return reduceMap(v, depth)
	}
	return nil, fmt.Errorf("a value of type %T cannot be sent to a database", arg)
}

func reduceList(v reflect.Value, depth int) (list []any, err error) {
	list = make([]any, v.Len())
	for i := range list {
		list[i], err = reduce(v.Index(i).Interface(), depth)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func reduceMap(v reflect.Value, depth int) (object map[string]any, err error) {
	object = make(map[string]any, v.Len())
	for key, value := range v.Seq2() {
		object[key.String()], err = reduce(value.Interface(), depth)
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}
