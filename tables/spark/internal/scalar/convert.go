package scalar

import "github.com/weir/weir/tables/internal/cell/column"

// Java patterns for the text that Go reads as a number. Spark's casts take more, such as '1.5' and '1d'.
const (
	anySpace  = "[" + whiteSpace + "]*+"
	intText   = `\A` + anySpace + `([+-]?[0-9]++)(?:\.0*+)?` + anySpace + `\z`
	floatText = `\A` + anySpace + `([+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?|(?i:[+-]?inf(?:inity)?|nan))` + anySpace + `\z`
)

func (c call) convert() (string, error) {
	from := c.Args[0].Type
	to := c.Type
	// Java does not always print a float's shortest digits.
	javaPrintsOtherwise := to == column.String && (from == column.Float || from == column.Duration)
	switch {
	case from == to:
		return c.args[0], nil
	case from.IsDecimal() || to.IsDecimal():
		return c.convertDecimal()
	case from == column.Date && to == column.Time:
		return c.onWallClock(c.Zone, c.args[0], "0L"), nil
	case from == column.Date:
		return c.apply("CAST(date_from_unix_date(CAST($0 AS INT)) AS STRING)"), nil
	case from == column.Time && to == column.String:
		return c.formatTime("2006-01-02T15:04:05.999999999Z07:00", newZone(c.Zone).inWholeMinutes())
	case from == column.String && (to == column.Time || to == column.Duration):
		c.Name = "reading text as a " + to.String()
		return c.refuse("")
	case from == column.Any || javaPrintsOtherwise:
		return c.refuse("of a value of type " + from.String())
	case from == column.String && to == column.Int:
		return cast(c.apply("regexp_extract($0, "+Text(intText)+", 1)"), to), nil
	case from == column.String: // digits too large for a float are not a number
		number := c.apply("regexp_extract($0, " + Text(floatText) + ", 1)")
		return c.fill("IF(abs(CAST($0 AS DOUBLE)) = "+infinity+" AND NOT contains(lower($0), 'inf'), NULL, CAST($0 AS DOUBLE))", number), nil
	case c.Op.KeepsDigits:
		return c.exactFloat(c.args[0]), nil
	case from == column.Float && c.Op.Make == nil: // implicit, where an int is needed
		wrong := c.raise("'cannot use '", "$0", "' as int'")
		return c.apply("IF(" + beyondInts + " OR $0 % 1D != 0D, " + wrong + ", CAST($0 AS BIGINT))"), nil
	case from == column.Float: // Spark's cast saturates
		return c.apply("IF(" + beyondInts + ", NULL, CAST($0 AS BIGINT))"), nil
	}
	return cast(c.args[0], to), nil
}

// roundsAsFloat is a template that tests whether a float would round an int. The largest
// int needs its own test, as Spark's cast back to an int saturates.
const roundsAsFloat = "(CAST(CAST($0 AS DOUBLE) AS BIGINT) != $0 OR $0 = 9223372036854775807L)"

// roundingError gives a template that refuses such an int.
func (t *translator) roundingError() string {
	return t.raise("'cannot use '", "$0", "' as float, which would round it'")
}

func (t *translator) exactFloat(n string) string {
	return t.fill("IF("+roundsAsFloat+", "+t.roundingError()+", CAST($0 AS DOUBLE))", n)
}

// ExactFloat gives SQL for the int n as a float, which fails where that would round it.
func ExactFloat(n string) string { return new(translator).exactFloat(n) }
