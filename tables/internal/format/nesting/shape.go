// Package nesting gives a column the fixed type that Parquet and Arrow need, as a Shape.
// Declared gives that of most columns. Survey finds that of lists which hold objects or
// lists, from their values. values.go then takes the values apart for a writer.
package nesting

import (
	"fmt"
	"reflect"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A Kind is how some values are stored.
type Kind uint8

// The kinds.
const (
	unknown Kind = iota // a survey has seen only nulls
	Scalar
	Bytes
	Text // as the values are shown
	JSON // for values of several kinds within an object
	List
	Object
)

// A Shape is the type of a column, or of a part of its values. Any value may be null.
type Shape struct {
	Kind Kind
	// Type is that of the cells that Cells gives, unless this is a List or an Object.
	Type    column.Type
	Element *Shape   // of a List
	Members []Member // of an Object, in order of name
}

// A Member is a key that some objects have.
type Member struct {
	Name string
	*Shape
	// Absent is set if every null stands for an object that lacks the key.
	Absent bool
}

// Declared gives the shape that a field has whatever its values are.
func Declared(f column.Field) *Shape {
	switch element := elementType(f); {
	case f.GoType == reflect.TypeFor[[]byte]():
		return &Shape{Kind: Bytes, Type: column.String}
	case f.Type != column.Any:
		return &Shape{Kind: Scalar, Type: f.Type}
	case element != column.Any:
		return &Shape{Kind: List, Element: &Shape{Kind: Scalar, Type: element}}
	}
	return &Shape{Kind: Text, Type: column.String}
}

// AllDeclared gives the Declared shape of each field.
func AllDeclared(fields []column.Field) []*Shape {
	shapes := make([]*Shape, len(fields))
	for i, f := range fields {
		shapes[i] = Declared(f)
	}
	return shapes
}

// elementType gives Any unless f holds lists of scalars.
func elementType(f column.Field) column.Type {
	switch {
	case f.Type != column.Any:
	case f.ElemType != 0:
		return f.ElemType
	case f.Elem != nil:
		return column.TypeOf(f.Elem)
	case f.GoType != nil && isList(f.GoType):
		return column.TypeOf(f.GoType.Elem())
	}
	return column.Any
}

// isList is false for a slice that has a text of its own, as an IP address does.
func isList(t reflect.Type) bool {
	isSequence := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	if !isSequence || t == reflect.TypeFor[[]byte]() {
		return false
	}
	hasOwnText := t.NumMethod() > 0 && t.Implements(reflect.TypeFor[fmt.Stringer]())
	return !hasOwnText
}

func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String
}
