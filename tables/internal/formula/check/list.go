package check

import (
	"reflect"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// ofList checks listSum, listMin and listMax. Elements of no known type are taken as floats.
func (s *Scope) ofList(pos int, name string, f builtin.Func, args []*Node) (*Node, error) {
	element, err := s.elementType(pos, f, args, 1)
	if err != nil {
		return nil, err
	}
	if element == column.Any {
		element = column.Float
	}
	op := builtin.OfList(name, element)
	if op == nil {
		return nil, s.errorf(pos, "%s cannot take a list of %s", f.Usage, element)
	}
	return s.fold(applied(pos, name, op, args[0])), nil
}

func (s *Scope) listContains(pos int, f builtin.Func, args []*Node) (*Node, error) {
	element, err := s.elementType(pos, f, args, 2)
	if err != nil {
		return nil, err
	}
	x := args[1]
	if err := s.fit(x, element == column.Float); err != nil {
		return nil, err
	}
	areTyped := element != column.Any && x.Type != column.Any
	areMoments := element.Temporal() && x.Type.Temporal() // which are equal as Go values
	if areTyped && !areMoments {
		x, err = s.comparable(&Node{Type: element}, x)
		if err != nil {
			return nil, err
		}
	}
	x, err = s.coerce(x, column.Any)
	if err != nil {
		return nil, err
	}
	return s.fold(applied(pos, "listContains", builtin.ListContains(), args[0], x)), nil
}

// typedElement has the Op that reads an element give a date or a decimal, if the list holds those.
func typedElement(list *Node, element *builtin.Op) *builtin.Op {
	if list.ElemType != column.Date && !list.ElemType.IsDecimal() {
		return element
	}
	typed := *element
	typed.Result = list.ElemType
	typed.GoType = nil
	return &typed
}

// elementType checks that there are so many arguments, and that the first may be a list.
func (s *Scope) elementType(pos int, f builtin.Func, args []*Node, count int) (column.Type, error) {
	if len(args) != count {
		return column.Any, s.errorf(pos, "wrong number of arguments for %s: got %d", f.Usage, len(args))
	}
	list := args[0]
	t := list.concrete()
	isOther := t != nil && !isList(t)
	switch {
	case list.Type != column.Any || isOther:
		return column.Any, s.errorf(list.Pos, "%s needs a list, not %s", f.Usage, list.typeName())
	case list.ElemType == column.Date || list.ElemType.IsDecimal():
		return list.ElemType, nil
	case list.Elem != nil:
		return column.TypeOf(list.Elem), nil
	case t != nil:
		return column.TypeOf(t.Elem()), nil
	}
	return column.Any, nil
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }
