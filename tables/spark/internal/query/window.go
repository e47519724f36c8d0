package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/window"
	"github.com/weir/weir/tables/internal/plan"
	"github.com/weir/weir/tables/spark/internal/scalar"
)

// window is Update with window functions and aggregates over each group.
func (b *builder) window(op plan.Window) (Query, error) {
	keys, visible, err := b.keys(op.By, b.names.By)
	if err != nil {
		return Query{}, err
	}
	w := windowing{builder: b, keys: keys, visible: visible, name: hiddenNames()}
	for _, f := range op.Formulas {
		c, err := b.define(f.Text, w.visible, b.names.Formulas, w.lower)
		if err != nil {
			return Query{}, err
		}
		w.visible = put(w.visible, c)
	}
	return b.finishNamed(w.visible)
}

// A windowing is a builder for Window.
type windowing struct {
	*builder
	keys, visible []Column
	name          func() string
}

// lower replaces the calls in e by columns.
func (w *windowing) lower(e *formula.Expr) (_ *formula.Expr, results []Column, _ error) {
	e, calls := e.Extract(w.spansRows, w.name)
	for _, found := range calls {
		c, err := w.prepare(found, w.keys, w.visible, w.names.Formulas, w.lower)
		if err != nil {
			return nil, nil, err
		}
		field, err := c.field()
		if err != nil {
			return nil, nil, err
		}
		sql, err := c.windowed()
		if err != nil {
			return nil, nil, err
		}
		results = append(results, Column{field, w.add(c.Func, sql)})
	}
	return e, results, nil
}

// spansRows reports whether a call is of a window function or an aggregate, and not of the user's own function.
func (w *windowing) spansRows(fn string, args int) bool {
	isBuiltIn := window.Is(fn) || agg.Takes(fn, args)
	return isBuiltIn && !build.DeclaresFunc(w.names.Formulas, fn)
}

// refusedWindows are the window functions that have no translation.
var refusedWindows = []string{"cumProd", "ema", "rate", "backFill", "rank", "denseRank", "ntile",
	"rollingMedian", "rollingQuantile", "rollingWavg", "rollingCorr"}

// windowed gives the SQL of the call within Window.
func (c call) windowed() (string, error) {
	switch {
	case !window.Is(c.Func):
		return c.aggregate(c.Func, over(c.keys))
	case slices.Contains(refusedWindows, c.Func):
		return "", c.refuse("")
	}
	if err := c.needOrder(c.Func); err != nil {
		return "", c.Errorf("%v", err)
	}
	soFar := over(c.keys, c.order.clause(), "ROWS UNBOUNDED PRECEDING")
	switch c.Func {
	case "rowNumber":
		return rowNumber(c.keys, c.order), nil
	case "lag", "lead":
		return c.shifted(c.Func), nil
	case "delta":
		return c.delta(), nil
	case "fill":
		return "last(" + c.args[0].ID + ", true)" + soFar, nil
	}
	if fn, ok := strings.CutPrefix(c.Func, "cum"); ok {
		return c.aggregate(strings.ToLower(fn), soFar)
	}
	fn := strings.ToLower(strings.TrimPrefix(c.Func, "rolling"))
	if len(c.args) == 3 {
		return c.rollingInTime(fn)
	}
	return c.aggregate(fn, over(c.keys, c.order.clause(), fmt.Sprint("ROWS ", c.rows()-1, " PRECEDING")))
}

// rows gives the second argument, which is 1 by default.
func (c call) rows() int {
	if len(c.args) < 2 {
		return 1
	}
	return int(min(number(c.args[1].constant), column.MaxRows-1))
}

func (c call) shifted(fn string) string {
	return fmt.Sprintf("%s(%s, %d)%s", fn, c.args[0].ID, c.rows(), over(c.keys, c.order.clause()))
}

func (c call) delta() string {
	x := c.args[0]
	switch x.Type.Kind() {
	case column.Float:
		return x.ID + " - " + c.shifted("lag")
	case column.Int:
		return scalar.Difference(x.ID, c.add("lag", c.shifted("lag")), column.Int)
	case column.Time, column.Duration:
		return scalar.Difference(x.ID, c.add("lag", c.shifted("lag")), column.Duration)
	case column.Decimal:
		lag := c.add("lag", c.shifted("lag"))
		return unlessLost("("+x.ID+" - "+lag+")", x.ID+" IS NOT NULL AND "+lag+" IS NOT NULL", "the result does not fit in a decimal")
	case column.Date:
		const mostDays = 106_751
		days := c.add("days", x.ID+" - "+c.shifted("lag"))
		return fmt.Sprintf("IF(abs(%s) > %d, raise_error('the duration is longer than 292 years'), %[1]s * %[3]s)", days, mostDays, dayNanos)
	case column.Bool, column.String, column.Any: // the engine refuses them
	}
	panic(column.Unexpected(x.Type))
}

const dayNanos = "86400000000000L"

// rollingInTime orders by a decimal whose last digits are the row's number. A
// range of the times alone would take in later rows of the same time.
func (c call) rollingInTime(fn string) (string, error) {
	at := c.args[1].ID
	span := c.args[2].constant
	if c.args[1].Type == column.Date {
		at = c.add("at", "CAST("+at+" AS BIGINT) * "+dayNanos) // each date has 24 hours
	}
	nanos, err := nanosOf(span)
	if err != nil {
		return "", err
	}
	latest := c.add("latest", "max("+at+")"+over(c.keys, c.order.clause(), "ROWS UNBOUNDED PRECEDING"))
	c.require(at+" < "+latest, scalar.Text(c.Func+"(...): time runs backwards in a group; use Sort on the time first"))
	const shift, halfShift = "10000000000000", "5000000000000"
	key := c.add("moment", fmt.Sprintf("CAST(%s AS DECIMAL(19, 0)) * %s + (%s)", at, shift+"BD", rowNumber(c.keys, c.order)))
	sql, err := c.aggregate(fn, over(c.keys, "ORDER BY "+key, fmt.Sprint("RANGE ", nanos-1, halfShift, "BD PRECEDING")))
	return fmt.Sprintf("IF(%s IS NULL, NULL, %s)", at, sql), err
}

// nanosOf reads a constant that is a duration, or the text of one.
func nanosOf(span *column.Vector) (int64, error) {
	if span.Type == column.Duration {
		return span.Ints[0], nil
	}
	d, err := when.ParseDuration(span.Str(0))
	return int64(d), err
}
