package check

import (
	"cmp"
	"go/constant"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

func isDecimal(n *Node) bool { return n.Type.IsDecimal() }

// numbersAmong gives the arguments that must be brought to one scale.
func numbersAmong(name string, args []*Node) []*Node {
	switch {
	case len(args) == 0:
	case name == "ifelse":
		return args[1:]
	case name == "round" || name == "fromUnix":
		return args[:1]
	}
	return args
}

// asDecimals checks an operator or function of decimals, ints and exact constants.
// It gives nil where the ordinary rules decide, by which a decimal serves as a float.
func (s *Scope) asDecimals(pos int, name string, given []*Node) (*Node, error) {
	args := slices.Clone(given)
	numbers := numbersAmong(name, args)
	scale := 0
	for k := range numbers {
		number, err := s.asDecimal(numbers[k])
		if number == nil {
			return nil, err
		}
		numbers[k] = number
		scale = max(scale, number.Type.Scale())
	}
	common := column.DecimalOf(scale)
	switch {
	case name == "/":
		return s.resolve(pos, name, []builtin.Op{builtin.DecimalQuotient(args[0].Type, args[1].Type)}, args, false)
	case name == "*":
		return s.decimalProduct(pos, args)
	case name == "round" && len(args) == 2 && args[1].isFixed(column.Int):
		kept := min(max(args[1].Value.Ints[0], 0), int64(scale))
		return s.resolve(pos, name, []builtin.Op{builtin.RoundDecimals(column.DecimalOf(int(kept)), common)}, args, true)
	}
	ops := builtin.OfDecimals(name, common)
	if ops == nil {
		return nil, nil
	}
	for k := range numbers {
		var err error
		numbers[k], err = s.coerce(numbers[k], common)
		if err != nil {
			return nil, err
		}
	}
	return s.resolve(pos, name, ops, args, true)
}

func (s *Scope) decimalProduct(pos int, args []*Node) (*Node, error) {
	x := args[0].Type
	y := args[1].Type
	if x.Scale()+y.Scale() > decimal.MaxDigits {
		return nil, s.errorf(pos, "the product of scales %d and %d overflows a decimal's 38 digits; round a factor, or use float(...)", x.Scale(), y.Scale())
	}
	return s.resolve(pos, "*", []builtin.Op{builtin.DecimalProduct(x, y)}, args, false)
}

// asDecimal gives n as a decimal of the least scale, or nil if it is not exactly one.
func (s *Scope) asDecimal(n *Node) (*Node, error) {
	switch {
	case isDecimal(n):
		return n, nil
	case n.Type == column.Int || n.untyped:
		return s.coerce(n, column.DecimalOf(0))
	case n.choice != nil:
		return s.asDecimals(n.Pos, "ifelse", n.choice)
	case n.exact == nil:
		return nil, nil
	}
	number := n.rational()
	if number == nil {
		return nil, nil
	}
	value, scale, ok := decimal.FromRat(number)
	if !ok {
		return nil, nil
	}
	return decimalConstant(n.Pos, value, scale), nil
}

func decimalConstant(pos int, value decimal.Value, scale int) *Node {
	n := blank(pos, column.DecimalOf(scale))
	n.Value.Decimals[0] = value
	return n
}

// rational gives the value of a constant that is a finite number, or else nil. A
// float counts as the digits that it prints.
func (n *Node) rational() *big.Rat {
	if n.Kind != Constant || n.Value.IsNull(0) {
		return nil
	}
	if n.exact != nil {
		switch value := constant.Val(n.exact).(type) {
		case *big.Int:
			return new(big.Rat).SetInt(value)
		case *big.Rat:
			return value
		}
	}
	switch {
	case n.Type == column.Int:
		return big.NewRat(n.Value.Ints[0], 1)
	case n.Type == column.Float:
		return decimal.ShortestRat(n.Value.Floats[0])
	case isDecimal(n):
		return n.Value.Decimals[0].Rat(n.Type.Scale())
	}
	return nil
}

// toDecimal checks decimal(x[, scale]).
func (s *Scope) toDecimal(pos int, f builtin.Func, args []*Node) (*Node, error) {
	if len(args) != 1 && len(args) != 2 {
		return nil, s.errorf(pos, "wrong number of arguments for %s: got %d", f.Usage, len(args))
	}
	x, err := s.exactOrSpelled(args[0])
	switch {
	case err != nil:
		return nil, err
	case len(args) == 1 && !isDecimal(x):
		return nil, s.errorf(pos, "decimal of a %s needs a scale, as in decimal(x, 2)", x.typeName())
	case len(args) == 1:
		return x, nil
	}
	scale := args[1]
	if !scale.isFixed(column.Int) || scale.Value.Ints[0] < 0 || scale.Value.Ints[0] > decimal.MaxDigits {
		return nil, s.errorf(scale.Pos, "a decimal's scale must be an int from 0 to 38, the same for every row")
	}
	t := column.DecimalOf(int(scale.Value.Ints[0]))
	if number := x.rational(); number != nil && x.exact != nil { // such as 1/3, of which a float has too few digits
		x, err = s.constant(x.Pos, reflect.ValueOf(number.FloatString(t.Scale())))
		if err != nil {
			return nil, err
		}
	}
	op := builtin.ToDecimal(t, x.Type)
	if op == nil {
		return nil, s.errorf(pos, "%s cannot take (%s)", f.Usage, typeNames(args, ", "))
	}
	return s.fold(applied(pos, "decimal", op, x)), nil
}

// exactOrSpelled gives n as a decimal if it is exactly one, or is constant text that spells one.
func (s *Scope) exactOrSpelled(n *Node) (*Node, error) {
	if n.isText() {
		if value, scale, err := decimal.Parse([]byte(strings.TrimSpace(n.Value.Str(0)))); err == nil {
			return decimalConstant(n.Pos, value, scale), nil
		}
	}
	exact, err := s.asDecimal(n)
	return cmp.Or(exact, n), err
}
