package check

import (
	"go/constant"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

func isComparison(symbol string) bool {
	return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, symbol)
}

func (s *Scope) operator(n *syntax.Node) (*Node, error) {
	args, err := s.all(n.Args)
	if err != nil {
		s.hintAtQuotes(n, err)
		return nil, err
	}
	if value := exactResult(n.Text, args); value != nil {
		if value.Kind() == constant.Bool {
			return s.constant(n.Pos, reflect.ValueOf(constant.BoolVal(value)))
		}
		return s.number(n.Pos, value)
	}
	if err := s.selfComparison(n, args); err != nil {
		return nil, err
	}
	if found, err := s.onDecimalsOrDates(n.Pos, n.Text, args); found != nil || err != nil {
		return found, err
	}
	if err := s.fitOperands(n.Text, args); err != nil {
		return nil, err
	}
	if isComparison(n.Text) {
		for k := range args {
			if args[1-k].Type == column.Int {
				args[k] = preferInt(args[k])
			}
		}
	}
	isEquality := n.Text == "==" || n.Text == "!="
	if k := slices.IndexFunc(args, isNil); k >= 0 && isEquality {
		return s.fold(applied(n.Pos, n.Text, builtin.IsNull(args[1-k].Type, n.Text == "=="), args[1-k])), nil
	}
	if n.Text == "^" && len(args) == 2 && slices.ContainsFunc(args, isFractional) {
		return nil, s.errorf(n.Pos, "^ is exclusive or, on ints; for a power use pow(x, y)")
	}
	found, err := s.resolve(n.Pos, n.Text, builtin.Operator(n.Text), args, false)
	if found == nil && err == nil {
		err = s.errorf(n.Pos, "cannot use %s on %s%s", n.Text, typeNames(args, " and "), operatorHint(n.Text, args))
	}
	return found, err
}

// selfComparison refuses sym == sym where one side was probably meant to be a variable.
func (s *Scope) selfComparison(n *syntax.Node, args []*Node) error {
	if !isComparison(n.Text) || args[0].Kind != Column {
		return nil
	}
	left := n.Args[0]
	right := n.Args[1]
	if left.Kind != syntax.Name || right.Kind != syntax.Name || left.Text != right.Text {
		return nil
	}
	if binding, ok := s.lookup(left.Text); ok && !binding.Provided {
		return s.errorf(right.Pos, "this compares the column %s with itself; write $%s for the variable", left.Text, left.Text)
	}
	return nil
}

func operatorHint(symbol string, args []*Node) string {
	has := func(t column.Type) bool {
		return slices.ContainsFunc(args, func(arg *Node) bool { return arg.Type.Kind() == t && !arg.untyped })
	}
	hasNumber := has(column.Int) || has(column.Float) || has(column.Decimal)
	isNegation := symbol == "-" && len(args) == 1
	isSum := symbol == "+" || symbol == "-"
	switch {
	case has(column.Bool) && (symbol == "&" || symbol == "|"):
		return "; use " + symbol + symbol
	case has(column.Bool) && has(column.Int) && strings.ContainsAny(symbol, "<>"):
		return "; write a range as a < x && x < b"
	case isNegation && (has(column.Date) || has(column.Time)):
		return "; to put the latest first, use -unix(t)"
	case has(column.Duration) && hasNumber:
		return "; a duration is written as in '250ms', and seconds(d) gives a number"
	case has(column.Date) && hasNumber && isSum:
		return "; a step is written as in '7d' or '1mo', and n days as n * duration('1d')"
	case hasNumber && symbol == "*" && slices.ContainsFunc(args, spellsStep):
		return "; write n days as n * duration('1d'), and n months as string(n) + 'mo'"
	case has(column.Any), has(column.String) && hasNumber:
		return "; convert with int(x), float(x) or string(x)"
	}
	return ""
}

func spellsStep(n *Node) bool {
	_, isStep := stepOf(n)
	return isStep && n.isText()
}
