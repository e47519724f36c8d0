package structs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// Cells gives a vector for each member of the elements of a slice.
func Cells(rows reflect.Value, members []Member, zone *time.Location) ([]column.Vector, error) {
	cells := make([]column.Vector, len(members))
	for k, m := range members {
		cells[k] = (*column.Scratch)(nil).Vector(column.TypeOf(m.Type), rows.Len())
		for i := range rows.Len() {
			if err := cells[k].Set(i, m.In(rows.Index(i), false), zone); err != nil {
				return nil, fmt.Errorf("field %s: %w", m.Name, err)
			}
		}
	}
	return cells, nil
}

// WithScale gives f as a column of decimals if its member is one, or points to one, and otherwise
// as it is. A decimal's Go type has no scale, so Cells leaves such cells as Any.
func WithScale(f column.Field, m Member, cells *column.Vector) (column.Field, error) {
	if m.Type != column.Decimal.GoType() && m.Type != reflect.PointerTo(column.Decimal.GoType()) {
		return f, nil
	}
	values := make([]*decimal.Boxed, cells.N)
	for i, cell := range cells.Anys {
		switch cell := cell.(type) {
		case decimal.Boxed:
			values[i] = &cell
		case *decimal.Boxed:
			values[i] = cell
		}
	}
	scaled, err := column.FromSlice(f.Name, reflect.ValueOf(values), nil)
	if err != nil || !scaled.Type.IsDecimal() {
		return f, err
	}
	return scaled, nil
}

// Assign sets dst to a cell's Go value, if that loses nothing. But a float takes the nearest
// to a decimal, and a float32 the nearest to a float64 that is in its range.
func Assign(dst reflect.Value, cell any) error {
	value := reflect.ValueOf(cell)
	switch kind := dst.Kind(); {
	case cell == nil && canBeNil(kind):
		dst.SetZero()
	case cell == nil:
		return errors.New("a null needs a pointer, such as *" + dst.Type().String())
	case value.Type().AssignableTo(dst.Type()):
		dst.Set(value)
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return Assign(dst.Elem(), cell)
	case value.Kind() == reflect.Pointer && value.IsNil():
		return Assign(dst, nil)
	case value.Kind() == reflect.Pointer:
		return Assign(dst, value.Elem().Interface())
	case kind == reflect.Slice && value.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(dst.Type(), value.Len(), value.Len()))
		for i := range value.Len() {
			if err := Assign(dst.Index(i), value.Index(i).Interface()); err != nil {
				return fmt.Errorf("element %d: %w", i, err)
			}
		}
	default:
		isAssigned := assignScalar(dst, value)
		if !isAssigned {
			return fmt.Errorf("cannot use %s %v as %s", typeOf(value.Type()), cell, dst.Type())
		}
	}
	return nil
}

func canBeNil(kind reflect.Kind) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map}, kind)
}

// typeOf is column.TypeOf, but gives the kind of a decimal.
func typeOf(t reflect.Type) column.Type {
	if t == column.Decimal.GoType() {
		return column.Decimal
	}
	return column.TypeOf(t)
}

// convertNumber gives value, which is a number of another kind, as a decimal, a float or an int.
func convertNumber(value reflect.Value, to column.Type) (converted any, ok bool) {
	if to == column.Decimal {
		var digits []byte
		switch {
		case value.CanFloat():
			digits = strconv.AppendFloat(nil, value.Float(), 'e', -1, value.Type().Bits())
		case value.CanInt():
			digits = strconv.AppendInt(nil, value.Int(), 10)
		case value.CanUint():
			digits = strconv.AppendUint(nil, value.Uint(), 10)
		}
		v, scale, err := decimal.Parse(digits)
		return v.Box(scale), err == nil
	}
	cell := (*column.Scratch)(nil).Vector(to, 1)
	err := cell.Set(0, value, nil)
	return cell.Value(0, nil), err == nil
}

// assignScalar is Assign for a value that is no pointer or slice. It reports whether dst holds it.
func assignScalar(dst, value reflect.Value) bool {
	to := typeOf(dst.Type())
	from := typeOf(value.Type())
	if to.Numeric() && from.Numeric() && to.IsDecimal() != from.IsDecimal() {
		converted, ok := convertNumber(value, to)
		return ok && Assign(dst, converted) == nil
	}
	if to == column.Int && from == column.Float {
		whole, ok := column.WholeInt(value.Float())
		return ok && assignScalar(dst, reflect.ValueOf(whole))
	}
	isIntToFloat := from == column.Int && to == column.Float
	if to == column.Any || to != from && !isIntToFloat {
		return false
	}
	converted := value.Convert(dst.Type())
	switch {
	case from == column.Int && !isSameNumber(converted, value):
		return false
	case from == column.Float && dst.OverflowFloat(value.Float()):
		return false
	}
	dst.Set(converted)
	return true
}

// isSameNumber reports whether converting an integer of any Go type has kept its value.
func isSameNumber(converted, integer reflect.Value) bool {
	isNegative := integer.CanInt() && integer.Int() < 0
	switch {
	case converted.CanInt() && (converted.Int() < 0) != isNegative:
		return false
	case converted.CanUint() && isNegative:
		return false
	case converted.CanFloat() && integer.CanInt():
		held, isWhole := column.WholeInt(converted.Float())
		return isWhole && held == integer.Int()
	case converted.CanFloat():
		return converted.Float() < 1<<64 && uint64(converted.Float()) == integer.Uint()
	}
	return converted.Convert(integer.Type()).Equal(integer)
}
