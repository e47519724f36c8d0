package scalar

import "github.com/weir/weir/tables/internal/column"

func (c call) arithmetic() string {
	x := c.args[0]
	if len(c.args) == 1 {
		return "(" + c.Name + x + ")"
	}
	y, divides := c.args[1], c.Name == "/" || c.Name == "div"
	switch {
	case c.Type == column.String:
		return c.apply("concat($0, $1)")
	case c.Type == column.Float && c.Name == "div":
		return c.fill("IF(abs($0) < "+twoTo52+", CAST(CAST($0 AS BIGINT) AS DOUBLE), $0)", c.inFloats("/"))
	case c.Type == column.Float:
		return c.inFloats(c.Name)
	case c.Args[0].Type == column.Float || c.Args[1].Type == column.Float:
		return c.fill("CASE WHEN isnan($0) THEN "+c.raise(Text("a duration cannot be NaN"))+
			" WHEN "+beyondInts+" THEN "+c.outOfRange(c.Type)+" ELSE "+nearestInt+" END", c.inFloats(c.Name))
	case divides:
		return c.apply("($0 div $1)")
	case c.Type == column.Int || c.Name == "%":
		return "(" + x + " " + c.Name + " " + y + ")"
	}
	return c.checked(map[string]string{"+": "try_add", "-": "try_subtract", "*": "try_multiply"}[c.Name], x, y, c.Type)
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
		return c.shift("shiftleft", "($0 & 0L)")
	case c.Name == ">>":
		return c.shift("shiftright", "shiftright($0, 63)")
	}
	return c.apply("($0 " + c.Name + " $1)")
}

// shift gives emptied for 64 bits or more, where Spark would take the count modulo 64.
func (c call) shift(function, emptied string) string {
	negative := c.raise("'cannot shift by '", "$1", "' bits'")
	return c.strict("CASE WHEN $1 < 0 THEN " + negative + " WHEN $1 > 63 THEN " + emptied + " ELSE " + function + "($0, CAST($1 AS INT)) END")
}
