package check

import (
	"cmp"
	"go/constant"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

func temporal(t column.Type) bool { return t.Temporal() || t == column.Duration }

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
	if k := slices.IndexFunc(args, func(arg *Node) bool { return arg.untyped }); k >= 0 && (n.Text == "==" || n.Text == "!=") {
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

func isFractional(n *Node) bool { return n.Type == column.Float || isDecimal(n) }

// onDecimalsOrDates checks a call whose Op depends on a scale or a constant. It gives
// nil where the tables of Ops decide, and may then have converted some of args.
func (s *Scope) onDecimalsOrDates(pos int, name string, args []*Node) (*Node, error) {
	switch {
	case isComparison(name) && slices.ContainsFunc(args, func(arg *Node) bool { return arg.untyped }):
		return nil, nil
	case isComparison(name):
		s.readTimeOfDay(args)
		return s.comparison(pos, name, args)
	case slices.ContainsFunc(numbersAmong(name, args), isDecimal):
		return s.asDecimals(pos, name, args)
	case name == "bin":
		return s.binDates(pos, args)
	}
	return s.step(pos, name, args)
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
	switch {
	case has(column.Bool) && (symbol == "&" || symbol == "|"):
		return "; use " + symbol + symbol
	case has(column.Bool) && has(column.Int) && strings.ContainsAny(symbol, "<>"):
		return "; write a range as a < x && x < b"
	case symbol == "-" && len(args) == 1 && (has(column.Date) || has(column.Time)):
		return "; to put the latest first, use -unix(t)"
	case has(column.Duration) && hasNumber:
		return "; a duration is written as in '250ms', and seconds(d) gives a number"
	case has(column.Date) && hasNumber && (symbol == "+" || symbol == "-"):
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

func typeNames(args []*Node, separator string) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.typeName()
	}
	return strings.Join(names, separator)
}

func (s *Scope) builtin(pos int, name string, f builtin.Func, args []*Node) (*Node, error) {
	if (name == "min" || name == "max") && len(args) > 1 && allExact(args) {
		if value := exactExtreme(name == "max", args); value != nil {
			return s.number(pos, value)
		}
	}
	if found, err := s.onDecimalsOrDates(pos, name, args); found != nil || err != nil {
		return found, err
	}
	takesFloats := !slices.ContainsFunc(f.Ops, func(op builtin.Op) bool { return op.Result != column.Float })
	for _, arg := range args {
		if err := s.fit(arg, takesFloats); err != nil {
			return nil, err
		}
	}
	if (name == "int" || name == "int64" || name == "duration") && len(args) == 1 {
		args[0] = preferInt(args[0])
	}
	found, err := s.resolve(pos, name, f.Ops, args, true)
	if found != nil && name == "ifelse" && found.Type == column.Float {
		found.choice = args
	}
	if found != nil || err != nil {
		return found, err
	}
	if !slices.ContainsFunc(f.Ops, func(op builtin.Op) bool { return takes(&op, len(args)) }) {
		return nil, s.errorf(pos, "wrong number of arguments for %s: got %d", f.Usage, len(args))
	}
	hint := ""
	if args[0].Type == column.String && slices.ContainsFunc(f.Ops, func(op builtin.Op) bool { return op.Params[0] == column.Time && !op.Chained }) {
		hint = "; parseTime(s, layout) reads text as a time"
	}
	if args[0].Type == column.Duration && slices.Contains([]string{"hour", "minute", "second", "formatTime"}, name) {
		hint = "; for a time of day, add it to a date, as in formatTime(date('2000-01-01') + d, '15:04')"
	}
	return nil, s.errorf(pos, "%s cannot take (%s)%s", f.Usage, typeNames(args, ", "), hint)
}

func takes(op *builtin.Op, count int) bool {
	return count == len(op.Params) || op.Chained && count > 0 && (count > 2 || op.SeesNulls)
}

// resolve applies the Op that needs the mildest conversions. It gives nil if none fits.
func (s *Scope) resolve(pos int, name string, ops []builtin.Op, args []*Node, isFunc bool) (*Node, error) {
	var best *builtin.Op
	var unreadable error
	least := int64(math.MaxInt64)
	for i := range ops {
		cost, fits, err := s.cost(&ops[i], args, isFunc)
		unreadable = cmp.Or(err, unreadable)
		if fits && cost < least {
			best = &ops[i]
			least = cost
		}
	}
	if best == nil {
		return nil, unreadable
	}
	if best.Chained && best.Result == column.Float && best.Guard == nil && len(args) > 2 {
		return s.inPairs(pos, name, ops, args)
	}
	converted := make([]*Node, len(args))
	for k, arg := range args {
		to := best.Params[min(k, len(best.Params)-1)]
		if arg.Type == column.Int && to == column.Float && !best.KeepsDigits {
			converted[k] = s.fold(applied(arg.Pos, "float", builtin.NearestFloat(), arg))
			continue
		}
		var err error
		converted[k], err = s.coerce(arg, to)
		if err != nil {
			return nil, err
		}
	}
	if !best.Chained {
		return s.watchOrder(s.fold(keepGoType(applied(pos, name, best, converted...)))), nil
	}
	n := converted[0]
	for _, next := range converted[1:] {
		n = s.watchOrder(s.fold(keepGoType(applied(pos, name, best, n, next))))
	}
	return n, nil
}

// inPairs resolves a call two arguments at a time, so that an int among floats
// is converted only if it is chosen.
func (s *Scope) inPairs(pos int, name string, ops []builtin.Op, args []*Node) (*Node, error) {
	n := args[0]
	for _, next := range args[1:] {
		var err error
		n, err = s.resolve(pos, name, ops, []*Node{n, next}, true)
		if err != nil {
			return nil, err
		}
	}
	return n, nil
}

// keepGoType gives a choice among Any values their Go type, if they share one.
func keepGoType(n *Node) *Node {
	if n.Type != column.Any || n.Op.Guard == nil {
		return n
	}
	var types []reflect.Type
	for _, arg := range n.Args {
		if arg.Type == column.Any && !arg.untyped {
			types = append(types, arg.GoType)
		}
	}
	types = slices.Compact(types)
	if len(types) == 1 {
		n.GoType = types[0]
	}
	return n
}

// The costs of conversions. No number of one kind outweighs one of the next.
const (
	widening  = 1
	reading   = 1 << 15
	narrowing = 1 << 30
	boxing    = 1 << 45
)

// cost rates the conversions that op needs. The error is that of a constant
// text which is not the time or duration that op would need.
func (s *Scope) cost(op *builtin.Op, args []*Node, isFunc bool) (cost int64, fits bool, err error) {
	if !takes(op, len(args)) {
		return 0, false, nil
	}
	nearTime := slices.ContainsFunc(args, func(arg *Node) bool { return temporal(arg.Type) })
	nearAny := slices.ContainsFunc(args, func(arg *Node) bool { return arg.Type == column.Any && !arg.untyped })
	for k, arg := range args {
		switch to := op.Params[min(k, len(op.Params)-1)]; {
		case arg.Type == to && !arg.untyped:
		case arg.untyped:
			if k > 0 && to != op.Params[0] && !isFunc {
				cost += widening // prefer nil as the other operand's type
			}
		case (arg.Type.Numeric() || isBoxed(arg)) && to == column.Float, isDate(arg) && to == column.Time:
			cost += widening
		case isFractional(arg) && to == column.Int:
			cost += narrowing
		case to == column.Date && spelledDate(arg) == nil:
			return 0, false, nil
		case arg.Type == column.String && temporal(to) && (nearTime || isFunc && len(args) == 1 && arg.Kind == Constant):
			cost += reading
			if _, unreadable := s.coerce(arg, to); unreadable != nil {
				err = unreadable
			}
		case arg.isZero() && to == column.Duration && nearTime:
			cost += reading
		case to == column.Any && nearAny:
			cost += boxing
		default:
			return 0, false, nil
		}
	}
	return cost, err == nil, err
}

// coerce gives n as another type, which it can serve as. A constant that
// cannot is an error at once, except that an int which a float would round
// fails only a row that needs it.
func (s *Scope) coerce(n *Node, to column.Type) (*Node, error) {
	if to == column.Int {
		n = preferInt(n)
	}
	switch {
	case n.Type == to:
		return n, nil
	case n.Kind == Constant && n.Value.IsNull(0):
		return null(n.Pos, to), nil
	case n.isZero() && to == column.Duration:
		return s.constant(n.Pos, reflect.ValueOf(time.Duration(0)))
	case n.isText() && to == column.Duration && strings.Contains(n.Value.Str(0), ":"):
		if span, ok := builtin.ParseSpan(n.Value.Str(0)); ok {
			return wholeConstant(n.Pos, to, int64(span)), nil
		}
		fallthrough
	case n.Kind == Constant && to != column.Any && to != column.Float && !to.IsDecimal():
		converted := blank(n.Pos, to)
		if err := converted.Value.Set(0, reflect.ValueOf(n.Value.Value(0, s.Site.Zone)), s.Site.Zone); err != nil {
			return nil, s.errorf(n.Pos, "%v", err)
		}
		if n.Type == column.String && to == column.Time {
			s.Site.NoteTimeText(n.Value.Str(0))
		}
		return converted, nil
	}
	var named reflect.Type
	if t := n.goType(); t.PkgPath() != "" {
		named = t
	}
	return s.fold(applied(n.Pos, to.String(), builtin.Coercion(n.Type, to, named), n)), nil
}
