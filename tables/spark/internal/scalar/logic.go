package scalar

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/check"
)

// logic guards what may fail with IF or coalesce, as Spark may take the two sides of AND and OR in any order.
func (c call) logic() (string, error) {
	switch {
	case c.Name == "!":
		return c.apply("(NOT $0)"), nil
	case c.Name == "&&" && c.lastFails: // the left can still be pushed down
		return c.apply("($0 AND IF($0 <=> false, false, $1))"), nil
	case c.Name == "&&":
		return c.apply("($0 AND $1)"), nil
	case c.Name == "||" && c.lastFails:
		return c.apply("IF($0, true, $0 OR $1)"), nil
	case c.Name == "||":
		return c.apply("($0 OR $1)"), nil
	case isOpaque(c.Node):
		return c.refuse("of values of type any")
	case c.Name == "ifelse":
		return c.apply("IF($0, $1, $2)"), nil
	}
	return c.apply("coalesce($0, $1)"), nil
}

// An operand is one side of a comparison.
type operand struct {
	sql      string
	of       column.Type
	constant *column.Vector // if it is one, and not null
}

func (c call) operand(k int) operand {
	arg := unboxed(c.Args[k])
	x := operand{sql: c.args[k], of: arg.Type}
	if arg.Kind == check.Constant && !isNull(arg) {
		x.constant = &arg.Value
	}
	return x
}

func (c call) comparison() (string, error) {
	switch {
	case len(c.args) == 1 && c.Name == "==":
		return c.apply("($0 IS NULL)"), nil
	case len(c.args) == 1:
		return c.apply("($0 IS NOT NULL)"), nil
	case c.Args[0].Type == column.Any:
		return c.refuse("of values of type any")
	case c.Name == "!=":
		return "(NOT " + c.compare(c.operand(0), "=", c.operand(1)) + ")", nil
	}
	return c.compare(c.operand(0), strings.Replace(c.Name, "==", "=", 1), c.operand(1)), nil
}

func flipped(relation string) string {
	return strings.NewReplacer("<", ">", ">", "<").Replace(relation)
}

// compare takes =, <, <=, > or >=. To Spark, NaN equals itself and is above all numbers.
func (t *translator) compare(x operand, relation string, y operand) string {
	switch {
	case x.of != y.of && (x.of.IsDecimal() || y.of.IsDecimal()):
		return t.compareDecimal(x, relation, y)
	case x.of != column.Float && y.of != column.Float:
		return "(" + x.sql + " " + relation + " " + y.sql + ")"
	case x.constant != nil && y.constant == nil:
		return t.compare(y, flipped(relation), x)
	case y.constant != nil:
		if sql, ok := t.compareWithConstant(x, relation, y.constant); ok {
			return sql
		}
	}
	switch {
	case x.of == column.Int:
		return t.compareMixed(x.sql, relation, y.sql)
	case y.of == column.Int:
		return t.compareMixed(y.sql, flipped(relation), x.sql)
	case relation[0] == '>':
		x, y = y, x
		relation = flipped(relation)
	}
	return t.fill("($0 "+relation+" $1 AND NOT (isnan($1) AND $0 IS NOT NULL))", x.sql, y.sql)
}

// compareWithConstant gives, for most numbers, a test that Spark can push down to a file.
func (t *translator) compareWithConstant(x operand, relation string, y *column.Vector) (sql string, ok bool) {
	var f float64
	if y.Type == column.Float {
		f = y.Floats[0]
	} else {
		f = float64(y.Ints[0])
	}
	switch {
	case math.IsNaN(f), math.Abs(f) >= 1<<53 && x.of != y.Type:
		return "", false
	case x.of == column.Float && f == 0 && strings.Contains(relation, "="): // Parquet's filters tell -0 from 0
		return t.fill("($0 + 0D "+relation+" 0D AND NOT isnan($0))", x.sql), true
	case x.of == column.Float:
		return t.fill("($0 "+relation+" $1 AND NOT isnan($0))", x.sql, double(f)), true
	case f == math.Floor(f): // from here on x is an int, and is compared with one
	case relation == "=":
		return "", false
	case relation[0] == '<':
		relation = "<="
	default:
		relation = ">"
	}
	return "(" + x.sql + " " + relation + " " + long(int64(math.Floor(f))) + ")", true
}

// compareMixed compares an int with a float by exact value. Where the two are equal as floats, it compares them as ints.
func (t *translator) compareMixed(n, relation, f string) string {
	return t.fill(fmt.Sprintf("CASE WHEN $0 IS NULL THEN NULL WHEN isnan($1) THEN false"+
		" WHEN CAST($0 AS DOUBLE) != $1 THEN CAST($0 AS DOUBLE) %[1]s $1 WHEN $1 = %[2]s THEN %[3]t"+
		" ELSE $0 %[1]s CAST($1 AS BIGINT) END", relation, twoTo63, relation[0] == '<'), n, f)
}

func (c call) in() (string, error) {
	x := c.operand(0)
	switch {
	case c.Set != nil:
		return c.inSet(), nil
	case x.of == column.Any:
		return c.refuse("of values of type any")
	case c.Args[0].Type == column.Any:
		return c.inList(x)
	}
	return c.let(x.sql, func(sql string) string {
		x.sql = sql
		var tests []string
		for k := 1; k < len(c.args); k++ {
			tests = append(tests, c.compare(x, "=", c.operand(k)))
		}
		return "(" + strings.Join(tests, " OR ") + ")"
	}), nil
}

func (c call) inSet() string {
	ints, floats, texts, hasNull := c.Set.Members()
	x := c.args[0]
	of := c.Args[0].Type
	var members []string
	for _, n := range ints {
		if of == column.Bool {
			members = append(members, strconv.FormatBool(n != 0))
		} else {
			members = append(members, long(n))
		}
	}
	for _, f := range slices.DeleteFunc(floats, math.IsNaN) {
		members = append(members, double(f+0))
	}
	for _, v := range c.Set.Decimals() {
		members = append(members, decimalLiteral(v, of))
	}
	for _, s := range texts {
		members = append(members, Text(s))
	}
	if hasNull {
		members = append(members, null(of))
	}
	switch {
	case members == nil:
		return c.strict("false")
	case of == column.Float: // Spark's sets tell -0 from 0
		x += " + 0D"
	}
	return "(" + x + " IN (" + strings.Join(members, ", ") + "))"
}

func (c call) inList(x operand) (string, error) {
	element := operand{sql: c.variable(), of: elementOf(c.Args[1])}
	if element.of != x.of && (!element.of.Numeric() || !x.of.Numeric()) {
		return c.refuse("with a list that is not of " + x.of.String())
	}
	x.sql = "$0"
	return c.strict("exists($1, " + element.sql + " -> " + c.compare(x, "=", element) + ")"), nil
}

// unboxed gives n as it was before any conversion to Any.
func unboxed(n *check.Node) *check.Node {
	switch {
	case n.Kind == check.Apply && n.Name == "any" && len(n.Op.Params) == 1 && n.Op.Make != nil:
		return n.Args[0]
	case n.Kind == check.Constant && n.Type == column.Any && !isNull(n):
		if cell, ok := cellOf(n.Value.Anys[0]); ok {
			return &check.Node{Kind: check.Constant, Pos: n.Pos, Type: cell.Type, Value: cell}
		}
	}
	return n
}
