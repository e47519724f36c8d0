package lower

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/weir/weir/session/internal/dyntype"
)

// A long literal that holds only constants, such as a generated table, is built by
// the host. As assignments it would take yaegi seconds to compile.

// longLiteral is the number of elements from which a literal counts as long.
const longLiteral = 16

// A filler gives a zero variable its value, in new memory each time.
type filler func(variable reflect.Value)

// dataLiteral lowers e if it is long and holds only constants.
func (l *lowerer) dataLiteral(t types.Type, e *ast.CompositeLit) (operand, bool) {
	if len(e.Elts) < longLiteral {
		return operand{}, false
	}
	fill := l.literalFiller(t, e)
	if fill == nil {
		return operand{}, false
	}
	result := l.zero(t)
	l.perform(func(v []reflect.Value) { fill(v[0].Elem()) }, l.address(result))
	return result, true
}

// filler gives nil unless e is a constant, or a literal of such values that has the type t.
func (l *lowerer) filler(t types.Type, e ast.Expr) filler {
	if value := l.info.Types[e].Value; value != nil {
		v, ok := l.constant(value, l.typeOf(e))
		if !ok || !v.Type().AssignableTo(l.runtimeType(t)) {
			return nil
		}
		return func(variable reflect.Value) { variable.Set(v) }
	}
	if literal, ok := e.(*ast.CompositeLit); ok && types.Identical(l.typeOf(e), t) {
		return l.literalFiller(t, literal)
	}
	return nil
}

func (l *lowerer) literalFiller(t types.Type, e *ast.CompositeLit) filler {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return l.structFiller(u, e)
	case *types.Map:
		return l.mapFiller(u, e)
	case *types.Array, *types.Slice:
		return l.sequenceFiller(elem(t), e)
	}
	return nil
}

func (l *lowerer) structFiller(s *types.Struct, e *ast.CompositeLit) filler {
	positions, elements := structElements(s, e)
	values := make([]filler, len(elements))
	for i, element := range elements {
		field := s.Field(positions[i])
		values[i] = l.filler(field.Type(), element)
		if values[i] == nil || field.Name() == "_" {
			return nil
		}
	}
	return func(variable reflect.Value) {
		for i, fill := range values {
			fill(dyntype.Field(variable, positions[i]))
		}
	}
}

func (l *lowerer) mapFiller(m *types.Map, e *ast.CompositeLit) filler {
	keys := make([]filler, len(e.Elts))
	values := make([]filler, len(e.Elts))
	for i, element := range e.Elts {
		pair := element.(*ast.KeyValueExpr)
		keys[i] = l.filler(m.Key(), pair.Key)
		values[i] = l.filler(m.Elem(), pair.Value)
		if keys[i] == nil || values[i] == nil {
			return nil
		}
	}
	return func(variable reflect.Value) {
		t := variable.Type()
		variable.Set(reflect.MakeMapWithSize(t, len(keys)))
		for i := range keys {
			key := reflect.New(t.Key()).Elem()
			value := reflect.New(t.Elem()).Elem()
			keys[i](key)
			values[i](value)
			variable.SetMapIndex(key, value)
		}
	}
}

func (l *lowerer) sequenceFiller(t types.Type, e *ast.CompositeLit) filler {
	positions, elements, size := l.sequenceElements(e)
	values := make([]filler, len(elements))
	for i, element := range elements {
		values[i] = l.filler(t, element)
		if values[i] == nil {
			return nil
		}
	}
	return func(variable reflect.Value) {
		if variable.Kind() == reflect.Slice {
			variable.Set(reflect.MakeSlice(variable.Type(), size, size))
		}
		for i, fill := range values {
			fill(variable.Index(positions[i]))
		}
	}
}
