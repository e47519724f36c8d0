package column

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/decimal"
)

// FromSlice copies a Go slice into a column. The element type decides the
// column's; for a slice of any the values do, with ints among floats as floats.
// Decimals have the scale of the finest, or are Any if one would then have too many digits.
func FromSlice(name string, values reflect.Value, zone *time.Location) (Field, error) {
	field, err := describe(values)
	if err != nil {
		return Field{}, err
	}
	cells := Vector{Type: field.Type, N: values.Len()}
	switch typed := values.Interface().(type) {
	case []int64:
		cells.Ints = slices.Clone(typed)
	case []float64:
		cells.Floats = slices.Clone(typed)
	default:
		cells = (*Scratch)(nil).Vector(field.Type, cells.N)
		for i := range cells.N {
			if err := cells.Set(i, values.Index(i), zone); err != nil {
				return Field{}, fmt.Errorf("row %d: %w", i, err)
			}
		}
	}
	field.Name = name
	field.Data = &cells
	if field.Type == String {
		coded := NewStore(String, false)
		coded.Write(Range(0, cells.N), &cells)
		cells = coded.Cells()
	}
	return field, nil
}

func describe(values reflect.Value) (Field, error) {
	if t, found := decimalType(values); found {
		return Field{Type: t}, nil
	}
	if element := values.Type().Elem(); element.Kind() != reflect.Interface {
		return fieldFor(element), nil
	}
	field := Field{Type: String}
	seen := false
	for i := range values.Len() {
		value := values.Index(i).Elem()
		if !value.IsValid() {
			continue
		}
		switch next := fieldFor(value.Type()); {
		case !seen:
			field = next
			seen = true
		case next.Type == field.Type && next.GoType != field.GoType:
			field.GoType = nil
		case next.Type != field.Type && next.Type.Numeric() && field.Type.Numeric():
			field.Type = Float
		case next.Type != field.Type:
			return Field{}, fmt.Errorf("row %d has type %s, but earlier rows have type %s", i, next.Type, field.Type)
		}
	}
	return field, nil
}

// decimalType gives the type for a slice of decimals, among which may be nils and other numbers.
func decimalType(values reflect.Value) (t Type, found bool) {
	element := values.Type().Elem()
	found = element == Decimal.GoType() || element == reflect.PointerTo(Decimal.GoType())
	if !found && element.Kind() != reflect.Interface {
		return 0, false
	}
	hasFloat := false
	scale := 0
	whole := 0
	for i := range values.Len() {
		value := values.Index(i)
		if value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		value = reflect.Indirect(value)
		if !value.IsValid() {
			continue
		}
		if value.CanFloat() {
			hasFloat = true
			continue
		}
		isBoxed := value.Type() == Decimal.GoType()
		if !isBoxed && !value.CanInt() && !value.CanUint() {
			return 0, false
		}
		d, own, fits := digitsOf(value)
		if !fits {
			return 0, false
		}
		found = found || isBoxed
		scale = max(scale, own)
		if d.Sign() != 0 {
			whole = max(whole, d.Digits()-own)
		}
	}
	if hasFloat {
		return Float, found
	}
	return DecimalOf(scale), found && whole+scale <= decimal.MaxDigits
}

func fieldFor(t reflect.Type) Field {
	field := Field{Type: TypeOf(t)}
	if field.Type == Any {
		field.GoType = t
	}
	return field
}
