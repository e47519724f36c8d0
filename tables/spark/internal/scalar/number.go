package scalar

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/check"
)

// Templates of one float.
const (
	beyondInts = "($0 < -" + twoTo63 + " OR $0 >= " + twoTo63 + ")" // or NaN
	// nearestInt rounds halves away from zero. Spark's round goes through decimal text.
	nearestInt = "(CAST($0 AS BIGINT) + CAST($0 % 1D * 2D AS BIGINT))"
	nearest    = "IF(abs($0) < " + twoTo52 + ", CAST(" + nearestInt + " AS DOUBLE), $0)"
)

func (c call) number() string {
	switch c.Name {
	case "isNaN":
		return c.strict("isnan($0)")
	case "log": // Spark gives null for these
		return c.apply("CASE WHEN $0 = 0D THEN -" + infinity + " WHEN $0 < 0D THEN " + nan + " ELSE ln($0) END")
	case "pow":
		exponent := c.Args[1]
		if exponent.Kind == check.Constant && exponent.Value.Floats[0] == 2 {
			return c.apply("($0 * $0)")
		}
		return c.strict("IF($0 = 1D OR $0 = -1D AND abs($1) = " + infinity + ", 1D, pow($0, $1))") // Java gives NaN for these
	case "abs":
		if c.Type != column.Float {
			return c.unlessLeast("abs($0)")
		}
	case "min":
		return c.extreme("<")
	case "max":
		return c.extreme(">")
	case "floor", "ceil":
		if c.Type == column.Int {
			return c.args[0]
		}
		small := "abs($0) < " + twoTo52
		if c.Name == "floor" { // which alone keeps -0
			small += " AND $0 != 0D"
		}
		return c.apply("IF(" + small + ", CAST(" + c.Name + "($0) AS DOUBLE), $0)")
	}
	return c.apply(c.Name + "($0)")
}

// extreme is min or max. Spark's least and greatest skip nulls.
func (c call) extreme(beats string) string {
	choice := "CASE WHEN $1 " + beats + " $0 THEN $1 WHEN $1 IS NOT NULL THEN $0 END"
	if c.Args[0].Type == c.Args[1].Type {
		return c.apply(choice)
	}
	whole := c.args[0]
	float := c.args[1]
	if c.Args[1].Type == column.Int {
		whole, float = float, whole
	}
	return c.let(whole, func(n string) string {
		chosen := c.fill(choice, cast(n, column.Float), float)
		return c.fill("IF($1 = CAST($0 AS DOUBLE) AND "+roundsAsFloat+", "+c.roundingError()+", $1)", n, chosen)
	})
}

func (c call) round() (string, error) {
	x := c.args[0]
	switch {
	case len(c.args) == 1 && c.Type == column.Int:
		return x, nil
	case len(c.args) == 1:
		return c.apply(nearest), nil
	case c.Args[1].Kind != check.Constant:
		return c.refuseVarying(1)
	}
	digits := int(min(max(c.Args[1].Value.Ints[0], -308), 309))
	switch {
	case c.Type == column.Int:
		return c.roundInt(digits), nil
	case digits < 0:
		scale := double(math.Pow10(-digits))
		return "(" + c.fill(nearest, "("+x+" / "+scale+")") + " * " + scale + ")", nil
	}
	scale := double(math.Pow10(digits))
	rounded := c.fill(nearestInt, "($0 * "+scale+")")
	return c.apply("IF(abs($0 * " + scale + ") < " + twoTo52 + ", CAST(" + rounded + " AS DOUBLE) / " + scale + ", $0)"), nil
}

func (c call) roundInt(digits int) string {
	switch {
	case digits >= 0:
		return c.args[0]
	case digits < -19:
		return c.apply("($0 & 0L)")
	case digits == -19:
		return c.apply("IF($0 div 5000000000000000000L != 0, " + c.outOfRange(column.Int) + ", $0 & 0L)")
	}
	unit := int64(math.Pow10(-digits))
	units := c.fill("($0 div $1 + ($0 % $1) div $2)", c.args[0], long(unit), long(unit/2))
	return c.checked("try_multiply", units, long(unit), column.Int)
}

func (c call) bin() (string, error) {
	switch c.Type.Kind() {
	case column.Time, column.Date:
		return c.binTime()
	case column.Float:
		return c.binFloat(c.Args[1].Value.Floats[0]), nil
	case column.Int, column.Duration:
		return c.let(c.args[0], func(x string) string {
			return c.checked("try_subtract", x, "pmod("+x+", "+c.args[1]+")", c.Type)
		}), nil
	case column.Bool, column.String, column.Any, column.Decimal:
	}
	return c.refuse("of " + c.Type.String())
}

// binFloat takes the engine's steps, which read a width such as 0.1 as a decimal.
func (c call) binFloat(width float64) string {
	units := width
	scale := 1.0
	for digits := range 10 {
		if p := math.Pow10(digits); math.Round(width*p)/p == width {
			units = math.Round(width * p)
			scale = p
			break
		}
	}
	return c.let(c.args[0], func(x string) string {
		k := c.fill(nearest, "("+x+" / "+double(width)+")")
		return c.fill("(IF($1 * $2 / $3 > $0, $1 - 1D, $1) * $2 / $3 + 0D)", x, k, double(units), double(scale))
	})
}
