package window

import (
	"fmt"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// number gives the i'th argument, if that is a constant number.
func (b *bound) number(i int) (float64, bool) {
	c := b.Constants[i]
	if c == nil || c.IsNull(0) || !c.Type.Numeric() {
		return 0, false
	}
	return c.AsFloats(nil)[0], true
}

// bindWindow takes the arguments from the i'th on as a number of rows, or as a time and a span.
func (b *bound) bindWindow(i int) error {
	if len(b.Args) == i+1 {
		return b.bindRows(i, 1)
	}
	if err := b.bindTime(i); err != nil {
		return err
	}
	return b.bindSpan(i+1, "span")
}

// bindRows takes the i'th argument as a number of rows.
func (b *bound) bindRows(i, least int) error {
	n, ok := b.number(i)
	if _, whole := column.WholeInt(min(n, 1<<62)); !ok || !whole {
		hint := ""
		if b.reach == rolling {
			f, _ := lookup(b.Func)
			_, byTime, _ := strings.Cut(f.arguments, " or ")
			hint = "; for a span of time write " + byTime
		}
		return fmt.Errorf("the number of rows in %s must be a whole number that is the same for every row%s", b.Func, hint)
	}
	if n < float64(least) {
		return fmt.Errorf("the number of rows in %s must be at least %d, and is %v", b.Func, least, n)
	}
	b.rows = int(min(n, column.MaxRows))
	return nil
}

// bindTime takes the i'th argument, the second or third, as each row's time.
func (b *bound) bindTime(i int) error {
	if t := b.Args[i].Type; !t.Temporal() {
		place := [...]string{1: "second", 2: "third"}[i]
		count := [...]string{2: "two", 3: "three", 4: "four"}[len(b.Args)]
		return fmt.Errorf("the %s of %s arguments to %s must be a time, not %s; convert it with parseTime or fromUnix", place, count, b.Func, t)
	}
	b.times = column.Widened(b.Args[i], column.Time, time.UTC).Data // where each date has 24 hours
	b.timeArg = i
	return nil
}

// bindSpan takes the i'th argument as a duration, which messages call what.
func (b *bound) bindSpan(i int, what string) error {
	c := b.Constants[i]
	isConstant := c != nil && !c.IsNull(0)
	isSpan := isConstant && (c.Type == column.String || c.Type == column.Duration)
	switch {
	case !isSpan:
		return fmt.Errorf("the %s of %s must be a duration, such as '5m', that is the same for every row", what, b.Func)
	case c.Type == column.Duration:
		b.span = c.Ints[0]
	default:
		span, err := when.ParseDuration(c.Str(0))
		if err != nil {
			return err
		}
		b.span = int64(span)
	}
	if b.span <= 0 {
		return fmt.Errorf("the %s of %s must be positive, and is %s", what, b.Func, c.AppendText(nil, 0, nil))
	}
	return nil
}

// needs refuses the type of the first argument.
func (b *bound) needs(what string) error { return b.needsAt(0, what) }

// needsAt refuses the type of the i'th argument.
func (b *bound) needsAt(i int, what string) error {
	t := b.Args[i].Type
	hint := ""
	switch t.Kind() {
	case column.String:
		hint = "; convert it with float(...)"
	case column.Bool:
		hint = "; convert it with ifelse(..., 1, 0)"
	case column.Duration:
		hint = "; convert it with seconds(...)"
	case column.Int, column.Float, column.Time, column.Any, column.Date, column.Decimal:
	}
	return fmt.Errorf("%s needs %s, not %s%s", b.Func, what, t, hint)
}
