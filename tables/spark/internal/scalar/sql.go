package scalar

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
)

const (
	nan      = "CAST('NaN' AS DOUBLE)"
	infinity = "CAST('Infinity' AS DOUBLE)"
	twoTo52  = "4503599627370496D" // from here up, every float is whole
	leastInt = "(-9223372036854775808L)"
	twoTo63  = "9223372036854775808D"
)

func sqlType(t column.Type) string {
	switch t.Kind() {
	case column.Float:
		return "DOUBLE"
	case column.Bool:
		return "BOOLEAN"
	case column.String:
		return "STRING"
	case column.Int, column.Time, column.Date, column.Duration:
		return "BIGINT"
	case column.Any: // only a null has this type, and any will do for it
		return "BIGINT"
	case column.Decimal:
		return fmt.Sprintf("DECIMAL(38, %d)", t.Scale())
	}
	panic(column.Unexpected(t))
}

func cast(x string, t column.Type) string { return "CAST(" + x + " AS " + sqlType(t) + ")" }

func null(t column.Type) string { return cast("NULL", t) }

func literal(v *column.Vector) string {
	if v.IsNull(0) {
		return null(v.Type)
	}
	switch v.Type.Kind() {
	case column.Decimal:
		return decimalLiteral(v.Decimals[0], v.Type)
	case column.Int, column.Time, column.Date, column.Duration:
		return long(v.Ints[0])
	case column.Float:
		return double(v.Floats[0])
	case column.Bool:
		return strconv.FormatBool(v.Bools[0])
	case column.String:
		return Text(v.Str(0))
	case column.Any: // such a constant is sent as a list, or refused
	}
	panic(column.Unexpected(v.Type))
}

func long(n int64) string {
	if n < 0 {
		return fmt.Sprintf("(%dL)", n)
	}
	return fmt.Sprintf("%dL", n)
}

func double(f float64) string {
	switch {
	case math.IsNaN(f):
		return nan
	case math.Signbit(f):
		return "(-" + double(-f) + ")"
	case math.IsInf(f, 0):
		return infinity
	}
	return strconv.FormatFloat(f, 'g', -1, 64) + "D"
}

var plain = lazyregexp.New(`^[-A-Za-z0-9 _.,;:=()/]*$`)

// Text gives a string literal. One with any doubtful character goes as its bytes,
// which no escape rule or variable substitution can touch.
func Text(s string) string {
	if plain.MatchString(s) {
		return "'" + s + "'"
	}
	return "CAST(X'" + hex.EncodeToString([]byte(s)) + "' AS STRING)"
}

// maxRepeated is the length of the longest SQL that is written twice. Spark
// interprets lambdas, so repeating is faster, but it multiplies with nesting.
const maxRepeated = 240

// variable gives a new name for a lambda's parameter. Columns' names all have an underscore.
func (t *translator) variable() string {
	t.variables++
	return fmt.Sprint("v", t.variables)
}

// let calls body with a form of x that it may repeat: x itself if that is short, or else a lambda's parameter.
func (t *translator) let(x string, body func(x string) string) string {
	if len(x) <= maxRepeated {
		return body(x)
	}
	v := t.variable()
	return "transform(array(" + x + "), " + v + " -> " + body(v) + ")[0]"
}

// fill puts args in place of $0, $1 and so on, up to $9. An argument that is
// used once is evaluated where it stands; any other may be evaluated first.
func (t *translator) fill(template string, args ...string) string {
	var pairs []string
	for k, arg := range args {
		mark := fmt.Sprint("$", k)
		if len(arg) > maxRepeated && strings.Count(template, mark) > 1 {
			return t.let(arg, func(v string) string {
				return t.fill(template, slices.Replace(slices.Clone(args), k, k+1, v)...)
			})
		}
		pairs = append(pairs, mark, arg)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// raise gives SQL that fails the job. The message is made of SQL texts.
func (t *translator) raise(message ...string) string {
	t.failures++
	return "raise_error(concat(" + strings.Join(message, ", ") + "))"
}

func (t *translator) outOfRange(of column.Type) string {
	switch of.Kind() {
	case column.Time:
		return t.raise(Text("the time is outside the years 1678 to 2261"))
	case column.Duration:
		return t.raise(Text("the duration is longer than 292 years"))
	case column.Date:
		return t.raise(Text("the date is outside the years 1 to 9999"))
	case column.Decimal:
		return t.raise(Text("the result overflows: it needs more than 38 digits"))
	case column.Int, column.Float, column.Bool, column.String, column.Any:
	}
	return t.raise(Text("the result does not fit in an int"))
}
