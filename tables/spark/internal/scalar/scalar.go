// Package scalar turns a checked formula into Spark SQL that gives the same values.
//
// An int is a BIGINT and a float a DOUBLE. A time or duration is a BIGINT of
// nanoseconds, as Spark's own types keep only microseconds. A date is a BIGINT of days,
// a decimal a DECIMAL of 38 digits, and a list an ARRAY.
// The session has ANSI mode off, so division by zero gives null, and each
// overflow needs a check of its own.
//
// Start with Translate and call.dispatch. Most functions fill a template, which is SQL with
// $0, $1 and so on for the arguments (sql.go). A wall second is the number of seconds
// since 1970 that a zone's clocks show.
package scalar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/builtin"
	"github.com/weir/weir/tables/internal/formula/check"
	"github.com/weir/weir/tables/internal/formula/syntax"
)

// A Scope is what a formula is translated in.
type Scope struct {
	Formula string // as typed
	Zone    *time.Location
	// Column gives the identifier of a field, and Position that of the row's position.
	Column   func(field int) string
	Position func() (string, error)
}

// An Expr is SQL that needs no parentheses round it.
type Expr struct {
	SQL string
	// Fails is set if it may raise an error, and so must not run on rows that a guard leaves out.
	Fails bool
}

// Translate gives n as SQL, or refuses by name what Spark cannot do alike.
func Translate(n *check.Node, s Scope) (Expr, error) {
	if isNull(n) {
		return Expr{SQL: nullOf(n)}, nil
	}
	t := translator{Scope: s}
	return t.translate(n)
}

type translator struct {
	Scope
	variables int // of lambdas, so far
	failures  int // places that may raise an error, so far
}

// A call is an operator or function whose arguments have been translated.
type call struct {
	*translator
	*check.Node
	args      []string
	lastFails bool // the last argument may raise an error
}

func (t *translator) translate(n *check.Node) (Expr, error) {
	before := t.failures
	sql, err := t.sql(n)
	return Expr{SQL: sql, Fails: t.failures > before}, err
}

func (t *translator) sql(n *check.Node) (string, error) {
	c := call{translator: t, Node: n}
	switch {
	case n.Kind == check.Constant && n.Type == column.Any:
		return c.constantList()
	case n.Kind == check.Constant:
		return literal(&n.Value), nil
	case n.Kind == check.Column:
		return t.Column(n.Field), nil
	case n.Kind == check.Position:
		return t.Position()
	}
	// A user's function or a struct's field may have the name of a built-in.
	isForeign := n.Op.Params == nil && !strings.HasPrefix(n.Name, "[]")
	if isForeign || n.Op.Effect >= builtin.Volatile {
		return c.refuse("")
	}
	for _, arg := range n.Args {
		if n.Name == "in" {
			arg = unboxed(arg)
		}
		x, err := t.translate(arg)
		if err != nil {
			return "", err
		}
		c.args = append(c.args, x.SQL)
		c.lastFails = x.Fails
	}
	if !n.Op.SeesNulls && slices.ContainsFunc(n.Args, isNull) {
		return nullOf(n), nil
	}
	for _, k := range n.Op.Settings {
		if n.Args[k].Kind != check.Constant {
			return c.refuseVarying(k)
		}
	}
	return c.dispatch()
}

// dispatch gives the SQL of a call by its name.
func (c call) dispatch() (string, error) {
	if c.isOnDecimals() {
		return c.onDecimals()
	}
	switch c.Name {
	case builtin.StepName:
		return c.step(), nil
	case builtin.ComparedName:
		return c.comparedStart(), nil
	case "+", "-", "*", "/", "%", "div":
		return c.arithmetic(), nil
	case "&", "|", "^", "&^", "<<", ">>":
		return c.bitwise(), nil
	case "==", "!=", "<", "<=", ">", ">=":
		return c.comparison()
	case "&&", "||", "!", "ifelse", "coalesce":
		return c.logic()
	case "in":
		return c.in()
	case "isNaN", "abs", "sqrt", "log", "exp", "pow", "floor", "ceil", "min", "max":
		return c.number(), nil
	case "round":
		return c.round()
	case "bin":
		return c.bin()
	case "len", "lower", "upper", "trim", "contains", "hasPrefix", "hasSuffix", "replace", "split", "substr":
		return c.text()
	case "matches", "extract", "replaceRegexp":
		return c.search()
	case "fromUnix":
		return c.fromUnix(), nil
	case "unix", "seconds":
		return c.seconds(), nil
	case "year", "quarter", "month", "week", "date", "day", "hour", "minute", "second", "weekday":
		return c.timePart()
	case "formatTime":
		return c.formatMoment()
	case "int", "int64", "float", "float64", "decimal", "string", "duration", "time", "time.Duration":
		return c.convert()
	case "any":
		return "", syntax.Errorf(c.Formula, c.Pos, "a value of type any cannot be sent to Spark; Collect first")
	case "[]":
		return c.index()
	}
	if strings.HasPrefix(c.Name, "[]") {
		return c.list()
	}
	return c.refuse("")
}

// refuse gives the error for a call that cannot be sent. Use, if not empty, says which kind of use that is.
func (c call) refuse(use string) (string, error) {
	name := cmp.Or(c.Name, "this function")
	if c.Kind == check.Constant {
		name = "a value"
	}
	return "", syntax.Errorf(c.Formula, c.Pos, "%s cannot be sent to Spark; Collect first", strings.TrimSpace(name+" "+use))
}

func (c call) refuseVarying(k int) (string, error) {
	c.Pos = c.Args[k].Pos
	return c.refuse(fmt.Sprintf("whose argument %d is not a constant", k+1))
}

// apply fills a template with the call's arguments.
func (c call) apply(template string) string { return c.fill(template, c.args...) }

// strict is apply for a template that would not give null for every null argument.
func (c call) strict(template string) string {
	var nulls []string
	for k, arg := range c.Args {
		if arg.Kind != check.Constant || isNull(arg) {
			nulls = append(nulls, fmt.Sprintf("$%d IS NULL", k))
		}
	}
	if nulls == nil {
		return c.apply(template)
	}
	return c.apply("IF(" + strings.Join(nulls, " OR ") + ", NULL, " + template + ")")
}

// nullOf gives a null of n's type. A bare nil, which has none, goes as a list.
func nullOf(n *check.Node) string {
	if n.Type == column.Any {
		return "CAST(NULL AS ARRAY<" + sqlType(elementOf(n)) + ">)"
	}
	return null(n.Type)
}

func isNull(n *check.Node) bool { return n.Kind == check.Constant && n.Value.IsNull(0) }
