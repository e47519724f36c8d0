package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"

	"github.com/weir/weir/session/internal/dyntype"
)

// composite builds a literal in a new variable, by plain assignments.
func composite(l *lowerer, e *ast.CompositeLit) operand {
	t := l.typeOf(e)
	if is[*types.Pointer](t) { // An element that leaves out its "&T".
		return l.address(l.construct(elem(t), e))
	}
	return l.construct(t, e)
}

func (l *lowerer) construct(t types.Type, e *ast.CompositeLit) operand {
	if data, ok := l.dataLiteral(t, e); ok {
		return data
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return l.buildStruct(t, u, e)
	case *types.Map:
		m := l.copy(l.call(l.make(t))[0])
		for _, element := range e.Elts {
			pair := element.(*ast.KeyValueExpr)
			key := l.expr(pair.Key)
			value := l.expr(pair.Value)
			l.set(l.mapEntry(m, key), value)
		}
		return m
	}
	positions, elements, size := l.sequenceElements(e)
	values := l.list(elements)
	var sequence operand
	if is[*types.Array](t) {
		sequence = l.zero(t)
	} else {
		sequence = l.copy(l.call(l.make(t, integer(size)))[0])
	}
	for i, value := range values {
		l.set(l.element(sequence, integer(positions[i])), value)
	}
	return sequence
}

func (l *lowerer) buildStruct(t types.Type, s *types.Struct, e *ast.CompositeLit) operand {
	positions, elements := structElements(s, e)
	values := l.list(elements)
	result := l.zero(t)
	var private []int
	operands := []operand{l.address(result)}
	for i, position := range positions {
		if f := s.Field(position); f.Exported() {
			l.set(l.field(result, position), values[i])
		} else if f.Name() != "_" {
			private = append(private, position)
			operands = append(operands, l.convert(values[i], f.Type()))
		}
	}
	if len(private) > 0 {
		l.perform(func(v []reflect.Value) {
			for i, position := range private {
				dyntype.Field(v[0].Elem(), position).Set(v[i+1])
			}
		}, operands...)
	}
	return result
}

// sequenceElements gives the elements of an array or slice literal, the index of each, and the length that holds them.
func (l *lowerer) sequenceElements(e *ast.CompositeLit) (positions []int, elements []ast.Expr, size int) {
	next := 0
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, _ := constant.Int64Val(constant.ToInt(l.info.Types[pair.Key].Value))
			next = int(key)
			element = pair.Value
		}
		positions = append(positions, next)
		elements = append(elements, element)
		next++
		size = max(size, next)
	}
	return positions, elements, size
}

// structElements gives the elements of a literal of s, and the index of the field that each sets.
func structElements(s *types.Struct, e *ast.CompositeLit) (positions []int, elements []ast.Expr) {
	fields := slices.Collect(s.Fields())
	for position, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			name := pair.Key.(*ast.Ident).Name
			position = slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name })
			element = pair.Value
		}
		positions = append(positions, position)
		elements = append(elements, element)
	}
	return positions, elements
}

// pack returns a slice of the given values, which is nil if there are none.
func (l *lowerer) pack(t types.Type, values []operand) operand {
	sliceType := l.runtimeType(t)
	if len(values) == 0 {
		return l.capture(reflect.Zero(sliceType), t)
	}
	slice := l.call(l.make(t, integer(len(values))))[0]
	for i, value := range values {
		l.set(l.element(slice, integer(i)), value)
	}
	return slice
}
