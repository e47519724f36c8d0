package nesting

import (
	"fmt"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// The functions here take and give values with no interface around them. A null is not valid.

// Cell gives a cell of an Any vector.
func Cell(v *column.Vector, i int) reflect.Value {
	if v.IsNull(i) {
		return reflect.Value{}
	}
	return unwrap(reflect.ValueOf(v.Anys[i]))
}

// Element gives an element of a list.
func Element(list reflect.Value, i int) reflect.Value { return unwrap(list.Index(i)) }

// Of gives the member's value in an object, which may be null.
func (m Member) Of(object reflect.Value) reflect.Value {
	if !object.IsValid() {
		return object
	}
	if usual, ok := object.Interface().(map[string]any); ok {
		return unwrap(reflect.ValueOf(usual[m.Name]))
	}
	return unwrap(m.lookUp(object))
}

// lookUp gives the member's value in a map of any type whose keys are strings.
func (m Member) lookUp(object reflect.Value) reflect.Value {
	key := reflect.ValueOf(m.Name).Convert(object.Type().Key())
	return object.MapIndex(key)
}

func unwrap(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return reflect.Value{}
	}
	return v
}

// Check refuses a value that is not of a List's or an Object's kind, and if asked, one with
// a key that the shape lacks. Only a lazy column that has changed since its survey has such.
func (s *Shape) Check(v reflect.Value, keys bool) error {
	switch {
	case !v.IsValid():
	case s.Kind == List && v.Kind() != reflect.Slice && v.Kind() != reflect.Array:
		return changed(v)
	case s.Kind == Object && !isObject(v.Type()):
		return changed(v)
	case s.Kind == Object && keys && !s.hasEveryKey(v):
		return changed(v)
	}
	return nil
}

func (s *Shape) hasEveryKey(object reflect.Value) bool {
	found := 0
	usual, isUsual := object.Interface().(map[string]any)
	for _, m := range s.Members {
		_, has := usual[m.Name]
		if !isUsual {
			has = m.lookUp(object).IsValid()
		}
		if has {
			found++
		}
	}
	return found == object.Len()
}

func changed(v reflect.Value) error {
	return fmt.Errorf("a %s is unlike the values that the column gave before; compute it once, with Update", v.Type())
}

// Cells gives values as a vector of s.Type. The shape is not a List or an Object.
func (s *Shape) Cells(scratch *column.Scratch, values []reflect.Value, zone *time.Location) (column.Vector, error) {
	cells := scratch.Vector(s.Type, len(values))
	cells.Nulls = scratch.Bools(len(values))
	var text []byte
	for i, v := range values {
		cells.Nulls[i] = !v.IsValid()
		switch {
		case !v.IsValid():
		case s.Kind == Scalar:
			if err := cells.Set(i, v, zone); err != nil {
				return cells, err
			}
		case s.Kind == Bytes:
			raw, ok := v.Interface().([]byte)
			if !ok {
				return cells, changed(v)
			}
			cells.Strs[i] = string(raw)
		case s.Kind == JSON:
			text = column.AppendJSON(text[:0], v.Interface(), zone)
			cells.Strs[i] = string(text)
		default:
			one := column.Vector{Type: column.Any, N: 1, Anys: []any{v.Interface()}}
			text = one.AppendText(text[:0], 0, zone)
			cells.Strs[i] = string(text)
		}
	}
	return cells, nil
}
