package check

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

func temporal(t column.Type) bool { return t.Temporal() || t == column.Duration }

func isNil(n *Node) bool { return n.untyped }

func isFractional(n *Node) bool { return n.Type == column.Float || isDecimal(n) }

// onDecimalsOrDates checks a call whose Op depends on a scale or a constant. It gives
// nil where the tables of Ops decide, and may then have converted some of args.
func (s *Scope) onDecimalsOrDates(pos int, name string, args []*Node) (*Node, error) {
	switch {
	case isComparison(name) && slices.ContainsFunc(args, isNil):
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

func typeNames(args []*Node, separator string) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.typeName()
	}
	return strings.Join(names, separator)
}

func (s *Scope) builtin(pos int, name string, f builtin.Func, args []*Node) (*Node, error) {
	isExtreme := name == "min" || name == "max"
	if isExtreme && len(args) > 1 && allExact(args) {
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
	givesWhole := name == "int" || name == "int64" || name == "duration"
	if givesWhole && len(args) == 1 {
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
	return nil, s.errorf(pos, "%s cannot take (%s)%s", f.Usage, typeNames(args, ", "), functionHint(name, f, args[0].Type))
}

// functionHint gives the end of the error for a built-in whose first argument has this type, or "".
func functionHint(name string, f builtin.Func, first column.Type) string {
	takesTime := func(op builtin.Op) bool { return op.Params[0] == column.Time && !op.Chained }
	switch {
	case first == column.String && slices.ContainsFunc(f.Ops, takesTime):
		return "; parseTime(s, layout) reads text as a time"
	case first == column.Duration && slices.Contains([]string{"hour", "minute", "second", "formatTime"}, name):
		return "; for a time of day, add it to a date, as in formatTime(date('2000-01-01') + d, '15:04')"
	}
	return ""
}

// takes reports whether op may be given so many arguments.
func takes(op *builtin.Op, count int) bool {
	switch {
	case count == len(op.Params):
		return true
	case op.Chained && op.SeesNulls: // coalesce, which may have just one
		return count > 0
	}
	return op.Chained && count > 2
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
	readsText := nearTime || isFunc && len(args) == 1 && args[0].Kind == Constant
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
		case arg.Type == column.String && temporal(to) && readsText:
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
