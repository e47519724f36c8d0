package native

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// ElementType gives the type of the elements of f, or Any unless it holds lists that Spark can give back as they were.
func ElementType(f column.Field) column.Type {
	switch {
	case f.Type != column.Any:
		return column.Any
	case f.ElemType != 0:
		return f.ElemType
	case f.Elem != nil:
		return column.TypeOf(f.Elem)
	}
	t := f.GoType
	isUnnamedSlice := t != nil && t.Kind() == reflect.Slice && t.Name() == ""
	if !isUnnamedSlice || t.Elem().Kind() == reflect.Uint8 {
		return column.Any
	}
	element := column.TypeOf(t.Elem())
	if element != column.Any && element.GoType().ConvertibleTo(t.Elem()) {
		return element
	}
	return column.Any
}

// Restore gives cells that came from Spark the type of f.
func Restore(f column.Field, cells *column.Vector, zone *time.Location) error {
	switch {
	case cells.Type == column.Int && f.Type.Storage() == column.InInts:
		cells.Type = f.Type
	case cells.Type != f.Type:
		return fmt.Errorf("column %q came as %s, not %s", f.Name, cells.Type.Spelled(), f.Type.Spelled())
	case f.Type == column.Any:
		element := ElementType(f)
		for i, cell := range cells.Anys {
			list, isList := cell.([]any)
			if !isList {
				continue
			}
			restoreTimes(list, element, zone)
			wasTypedSlice := f.Elem == nil && element != column.Any
			if wasTypedSlice && !slices.Contains(list, nil) {
				cells.Anys[i] = typed(list, f.GoType)
			}
		}
	}
	return nil
}

// restoreTimes turns the ints of a list back into times, dates or durations.
func restoreTimes(list []any, element column.Type, zone *time.Location) {
	for i, x := range list {
		n, isInt := x.(int64)
		switch {
		case !isInt:
		case element == column.Time:
			list[i] = time.Unix(0, n).In(zone)
		case element == column.Date:
			list[i] = column.DateElement(n, zone)
		case element == column.Duration:
			list[i] = time.Duration(n)
		}
	}
}

func typed(list []any, slice reflect.Type) any {
	out := reflect.MakeSlice(slice, len(list), len(list))
	for i, x := range list {
		out.Index(i).Set(reflect.ValueOf(x).Convert(slice.Elem()))
	}
	return out.Interface()
}
