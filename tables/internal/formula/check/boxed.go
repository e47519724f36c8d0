package check

import (
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

var boxedType = reflect.TypeFor[decimal.Boxed]()

// isBoxed reports whether n gives decimals that each have their own scale, as a function does.
func isBoxed(n *Node) bool { return n.Type == column.Any && n.GoType == boxedType }

// unboxed gives a constant that is such a decimal with the type of its scale, and any other node as it is.
func unboxed(n *Node) *Node {
	if !isBoxed(n) || n.Kind != Constant || n.Value.IsNull(0) {
		return n
	}
	value, scale, fits := decimal.Unbox(n.Value.Anys[0].(decimal.Boxed))
	if !fits {
		return n
	}
	return decimalConstant(n.Pos, value, scale)
}

// compareBoxed checks a comparison of such a decimal with an exact number, and otherwise gives nil.
func (s *Scope) compareBoxed(pos int, symbol string, args []*Node) (*Node, error) {
	args = slices.Clone(args)
	for k, arg := range args {
		if isBoxed(arg) {
			continue
		}
		number, err := s.asDecimal(arg)
		if number == nil {
			return nil, err
		}
		args[k], err = s.coerce(number, column.Any)
		if err != nil {
			return nil, err
		}
	}
	return s.fold(applied(pos, symbol, builtin.BoxedComparison(symbol), args...)), nil
}

// forPrinting gives the arguments of a function of package fmt, in which a decimal takes a float's verbs.
func (s *Scope) forPrinting(args []*Node) []*Node {
	args = slices.Clone(args)
	for k, arg := range args {
		if isDecimal(arg) {
			args[k] = s.fold(applied(arg.Pos, "any", builtin.Printable(arg.Type), arg))
		}
	}
	return args
}
