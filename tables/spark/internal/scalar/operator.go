package scalar

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/check"
)

func (c call) arithmetic() string {
	x := c.args[0]
	if len(c.args) == 1 && c.Name == "-" && c.Type != column.Float {
		return c.unlessLeast("(-$0)")
	}
	if len(c.args) == 1 {
		return "(" + c.Name + x + ")"
	}
	y := c.args[1]
	divides := c.Name == "/" || c.Name == "div"
	switch {
	case c.Args[0].Type == column.Date || c.Args[1].Type == column.Date:
		return c.dateArithmetic()
	case c.Type == column.String:
		return c.apply("concat($0, $1)")
	case c.Type == column.Float && c.Name == "div":
		return c.fill("IF(abs($0) < "+twoTo52+", CAST(CAST($0 AS BIGINT) AS DOUBLE), $0)", c.inFloats("/"))
	case c.Type == column.Float:
		return c.inFloats(c.Name)
	case c.Args[0].Type == column.Float || c.Args[1].Type == column.Float:
		return c.fill("CASE WHEN isnan($0) THEN "+c.raise(Text("a duration cannot be NaN"))+
			" WHEN "+beyondInts+" THEN "+c.outOfRange(c.Type)+" ELSE "+nearestInt+" END", c.inFloats(c.Name))
	case divides && c.Args[1].Kind == check.Constant && c.Args[1].Value.Ints[0] != -1:
		return c.apply("($0 div $1)")
	case divides:
		return c.apply("IF($0 = " + leastInt + " AND $1 = -1L, " + c.outOfRange(c.Type) + ", $0 div $1)")
	case c.Name == "%":
		return "(" + x + " " + c.Name + " " + y + ")"
	}
	return c.checked(tryFunctions[c.Name], x, y, c.Type)
}

// tryFunctions has, by operator, Spark's function that gives null at an overflow.
var tryFunctions = map[string]string{"+": "try_add", "-": "try_subtract", "*": "try_multiply"}

// unlessLeast fills a template, and fails for the one int that has no opposite.
func (c call) unlessLeast(template string) string {
	return c.apply("IF($0 = " + leastInt + ", " + c.outOfRange(c.Type) + ", " + template + ")")
}

// Difference gives SQL for x - y, of ints, times or durations, that fails where it overflows.
func Difference(x, y string, result column.Type) string {
	return new(translator).checked("try_subtract", x, y, result)
}

// inFloats applies an operator to the two arguments as floats.
func (c call) inFloats(symbol string) string {
	operand := func(k int) string {
		if c.Args[k].Type == column.Float {
			return c.args[k]
		}
		return cast(c.args[k], column.Float)
	}
	return "(" + operand(0) + " " + symbol + " " + operand(1) + ")"
}

// checked applies one of Spark's try_ functions, and fails where that overflows.
func (t *translator) checked(try, x, y string, result column.Type) string {
	return t.fill("coalesce("+try+"($0, $1), IF($0 IS NULL OR $1 IS NULL, NULL, "+t.outOfRange(result)+"))", x, y)
}

func (c call) bitwise() string {
	switch {
	case len(c.args) == 1:
		return c.apply("(~$0)")
	case c.Name == "&^":
		return c.apply("($0 & (~$1))")
	case c.Name == "<<":
		const shifted = "shiftleft($0, CAST($1 AS INT))"
		lost := "$0 != 0L AND ($1 > 63 OR shiftright(" + shifted + ", CAST($1 AS INT)) != $0)"
		return c.shift(lost, c.outOfRange(column.Int), shifted)
	case c.Name == ">>":
		return c.shift("$1 > 63", "shiftright($0, 63)", "shiftright($0, CAST($1 AS INT))")
	}
	return c.apply("($0 " + c.Name + " $1)")
}

// shift gives special where isSpecial holds, and else shifted. Spark takes a count modulo 64.
func (c call) shift(isSpecial, special, shifted string) string {
	negative := c.raise("'cannot shift by '", "$1", "' bits'")
	return c.strict("CASE WHEN $1 < 0 THEN " + negative + " WHEN " + isSpecial + " THEN " + special + " ELSE " + shifted + " END")
}
