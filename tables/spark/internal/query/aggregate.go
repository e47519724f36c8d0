package query

import (
	"fmt"
	"strconv"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// aggregate gives the SQL of fn on the call's arguments. window follows each of
// Spark's own aggregates in it, and is empty under GROUP BY.
func (c call) aggregate(fn, window string) (string, error) {
	if len(c.args) == 0 {
		return "count(*)" + window, nil
	}
	x := c.args[0]
	of := func(sparkFunc, format string, args ...any) string {
		return sparkFunc + "(" + fmt.Sprintf(format, args...) + ")" + window
	}
	if x.Type == column.Duration && (fn == "std" || fn == "wavg") {
		return "", c.refuse(" of a duration")
	}
	switch fn {
	case "count", "min", "max":
		return of(fn, "%s", x.ID), nil
	case "countIf":
		return of("count", "IF(%s, 1, NULL)", x.ID), nil
	case "countDistinct":
		return c.countDistinct(window), nil
	case "sum", "avg":
		return c.total(fn, window), nil
	case "variance", "std":
		return of(choose(fn == "std", "stddev_samp", "var_samp"), "%s", x.ID), nil
	case "corr":
		return of("corr", "%s, %s", x.ID, c.args[1].ID), nil
	case "wavg":
		weight := fmt.Sprintf("IF(%s IS NULL, NULL, CAST(%s AS DOUBLE))", x.ID, c.args[1].ID)
		return of("sum", "%s * %s", x.ID, weight) + " / nullif(" + of("sum", "%s", weight) + ", 0D)", nil
	case "median", "quantile":
		return c.quantile(window)
	case "first", "last", "list":
		return c.inRowOrder(window)
	}
	return "", c.refuse("")
}

// total gives sum or avg. It adds ints as decimals, since Spark's own sum of them wraps.
func (c call) total(fn, window string) string {
	x := c.args[0]
	if x.Type == column.Float {
		return fn + "(" + x.ID + ")" + window
	}
	if x.Type.IsDecimal() {
		return c.decimalTotal(fn, window)
	}
	sum := "sum(CAST(" + x.ID + " AS DECIMAL(20, 0)))" + window
	n := "nullif(count(" + x.ID + ")" + window + ", 0)"
	switch {
	case fn == "sum":
		return fmt.Sprintf("IF(%s NOT BETWEEN -9223372036854775808 AND 9223372036854775807, raise_error(%s), CAST(%[1]s AS BIGINT))",
			sum, scalar.Text(c.Func+"(...) overflows: the total does not fit in an int; try "+c.Func+"(float(...))"))
	case x.Type == column.Duration:
		return sum + " div " + n
	}
	return "CAST(" + sum + " AS DOUBLE) / " + n
}

func (c call) decimalTotal(fn, window string) string {
	x := c.args[0].ID
	n := "count(" + x + ")" + window
	sum := unlessLost("sum("+x+")"+window, n+" > 0", c.Func+"(...) overflows: the total does not fit in a decimal; try "+c.Func+"(float(...))")
	if fn == "sum" {
		return sum
	}
	return "CAST(" + sum + " AS DOUBLE) / nullif(" + n + ", 0)"
}

func (c call) countDistinct(window string) string {
	x := c.canonical(c.args[0].Column).ID
	if window == "" {
		return "count(DISTINCT " + x + ")"
	}
	rank := c.add("rank", "dense_rank()"+over(c.keys, ascending(x).clause())) // a window takes no DISTINCT
	return fmt.Sprintf("CAST(max(IF(%s IS NULL, 0, %s))%s AS BIGINT)", x, rank, window)
}

// quantile ranks the values, since Spark's percentile holds them all in memory and gives only floats.
func (c call) quantile(window string) (string, error) {
	x := c.args[0]
	p := "0.5D"
	if len(c.args) > 1 {
		p = strconv.FormatFloat(number(c.args[1].constant), 'e', -1, 64) + "D"
	}
	rank := c.add("rank", rowNumber(c.keys, ascending(x.ID)))
	n := c.add("count", "count("+x.ID+")"+over(c.keys))
	at := func(position string) string {
		return fmt.Sprintf("max(IF(%s = %s, %s, NULL))%s", rank, position, x.ID, window)
	}
	if len(c.args) > 2 && c.args[2].constant.Str(0) == "rank" {
		return at("greatest(ceil(" + share(p, n) + "), 1) - 1"), nil
	}
	if !x.Type.Numeric() {
		return "", c.refuse(" between two times, dates or durations")
	}
	position := c.add("position", share(p, "("+n+" - 1)"))
	low := "CAST(" + at("floor("+position+")") + " AS DOUBLE)"
	high := "CAST(" + at("ceil("+position+")") + " AS DOUBLE)"
	part := fmt.Sprintf("max(%s - floor(%[1]s))%s", position, window)
	return fmt.Sprintf("IF(%s = %s, %[1]s, %[1]s * (1 - %[3]s) + %[2]s * %[3]s)", low, high, part), nil
}

// share gives p times n. As in the engine, a product that misses a whole number only by the rounding of p is that number.
func share(p, n string) string {
	return fmt.Sprintf("IF(abs(%s - rint(%[1]s)) <= %[1]s * pow(2, -51), rint(%[1]s), %[1]s)", "("+p+" * "+n+")")
}

func number(constant *column.Vector) float64 {
	return constant.AsFloats(nil)[0]
}

// inRowOrder gives first, last or list.
func (c call) inRowOrder(window string) (string, error) {
	if err := c.needOrder(c.Func); err != nil {
		return "", c.Errorf("%v", err)
	}
	x := c.args[0]
	rank := c.add("rank", rowNumber(c.keys, c.order))
	switch {
	case c.Func != "list":
		return fmt.Sprintf("%s(%s, %s)%s", choose(c.Func == "first", "min_by", "max_by"), x.ID, rank, window), nil
	case x.Type.Temporal() || x.Type == column.Duration || x.Type == column.Any:
		return "", c.refuse(" of " + x.Type.String())
	}
	return fmt.Sprintf("IF(count(*)%s = 0, NULL, sort_array(collect_list(named_struct('rank', %s, 'cell', %s))%[1]s).cell)", window, rank, x.ID), nil
}
