package check

import (
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/callout"
)

func (s *Scope) passAll(pos int, name string, signature reflect.Type, args []*Node) ([]reflect.Type, []*Node, error) {
	params, err := callout.Params(signature, len(args))
	if err != nil {
		return nil, nil, s.errorf(pos, "%s %v", name, err)
	}
	args = slices.Clone(args)
	for k := range args {
		args[k], err = s.pass(args[k], params[k], "an argument of "+name)
		if err != nil {
			return nil, nil, err
		}
	}
	return params, args, nil
}

// pass gives arg ready to be assigned to a Go type.
func (s *Scope) pass(arg *Node, param reflect.Type, role string) (*Node, error) {
	if param == boxedType {
		if number, err := s.asDecimal(arg); number != nil || err != nil {
			return number, err
		}
	}
	from := arg.concrete()
	to := column.TypeOf(param)
	if err := s.fit(arg, to == column.Float); err != nil {
		return nil, err
	}
	switch {
	case arg.untyped:
		return null(arg.Pos, to), nil
	case from == nil:
		return arg, nil
	case isPlainList(from) && from == param:
		return s.fold(applied(arg.Pos, "list", callout.WithoutNulls(from), arg)), nil
	case isPlainList(from) && param.Kind() == reflect.Slice && holdsNullOr(param.Elem(), from.Elem()): // converted at the call
		return arg, nil
	case to == column.Any && from.AssignableTo(param):
		if from.PkgPath() != "" && from != arg.Type.GoType() {
			return s.coerce(arg, column.Any)
		}
		return arg, nil
	case arg.Type == column.Any && from.AssignableTo(param):
		return arg, nil
	case arg.Type == column.Any && convertedAtCall(from, param):
		return arg, nil
	case isDate(arg) && to == column.Time:
		return arg, nil
	case arg.Type == column.Int && arg.Kind == Constant && to == column.Duration: // as Go's untyped constants
		return arg, nil
	case to != column.Any && servesAs(arg.Type, to):
		return s.coerce(arg, to)
	}
	return nil, s.errorf(arg.Pos, "cannot use %s as %s in %s", arg.typeName(), param, role)
}

// servesAs reports whether cells of one type may be passed where another is wanted.
func servesAs(from, to column.Type) bool {
	areNumbers := from.Numeric() && to.Numeric()
	isSpelled := from == column.String && temporal(to)
	return from == to || areNumbers || isSpelled
}

// convertedAtCall reports whether only the values of type from tell if they serve as param.
func convertedAtCall(from, param reflect.Type) bool {
	hasBoxedElements := from == reflect.TypeFor[[]any]() || from == reflect.SliceOf(boxedType)
	if hasBoxedElements {
		return param.Kind() == reflect.Slice
	}
	return from == boxedType && column.TypeOf(param).Numeric()
}

// isPlainList reports whether t is a slice whose elements cannot be nil, so that
// one with a null in it comes as a []any.
func isPlainList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Pointer && column.TypeOf(t.Elem()) != column.Any
}

// holdsNullOr reports whether t can hold both null and the values of element.
func holdsNullOr(t, element reflect.Type) bool {
	return callout.IsAny(t) || t.Kind() == reflect.Pointer && column.TypeOf(t) == column.TypeOf(element)
}
