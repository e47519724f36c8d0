// Package structs moves values between columns and Go structs. Members gives the fields
// that stand for columns. Cells reads them from a slice, and Assign sets one from a cell.
package structs

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Member is the part of a Go value that stands for one column.
type Member struct {
	Name     string
	Type     reflect.Type
	Exported bool
	index    []int // nil for a value that is no struct
}

// IsRecord reports whether t, or what it points to, is a struct of columns.
func IsRecord(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && column.TypeOf(t) == column.Any && t != column.Decimal.GoType()
}

// Members gives a member for each field of a struct, with those of embedded
// structs. A `weir:"name"` tag renames one, and `weir:"-"` leaves it out. Any
// other type is a single member, Value.
func Members(t reflect.Type) []Member {
	if !IsRecord(t) {
		return Whole(t)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var members []Member
	var skipped [][]int // the fields whose own fields are not members
	for _, f := range reflect.VisibleFields(t) {
		inSkipped := slices.ContainsFunc(skipped, func(outer []int) bool {
			return len(f.Index) > len(outer) && slices.Equal(f.Index[:len(outer)], outer)
		})
		switch tag := f.Tag.Get("weir"); {
		case tag == "-" || f.Name == "_" || inSkipped:
			skipped = append(skipped, f.Index)
		case !f.Anonymous || !IsRecord(f.Type):
			members = append(members, Member{Name: cmp.Or(tag, f.Name), Type: f.Type, Exported: f.IsExported(), index: f.Index})
			skipped = append(skipped, f.Index)
		}
	}
	return members
}

// Whole gives a type as a single member, Value.
func Whole(t reflect.Type) []Member { return []Member{{Name: "Value", Type: t, Exported: true}} }

// In gives the member of an addressable value, ready to read or set even if it
// is unexported, as a script's fields often are. A nil pointer on the way gives
// the invalid value, unless allocate is set.
func (m Member) In(value reflect.Value, allocate bool) reflect.Value {
	for _, i := range m.index {
		if value.Kind() == reflect.Pointer {
			if value.IsNil() && !allocate {
				return reflect.Value{}
			}
			if value.IsNil() {
				value.Set(reflect.New(value.Type().Elem()))
			}
			value = value.Elem()
		}
		value = value.Field(i)
		value = reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem()
	}
	return value
}

// Field gives the column for the member, without its Data.
func (m Member) Field() column.Field {
	field := column.Field{Name: m.Name, Type: column.TypeOf(m.Type)}
	if field.Type == column.Any && m.Type.Kind() != reflect.Interface {
		field.GoType = m.Type
	}
	return field
}
