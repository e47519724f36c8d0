package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// notice says what the user may not expect of the finished column, or gives "".
func (c *builder) notice() string {
	notice := c.typeNotice()
	if notice != "" && c.remark != "" {
		notice += "; "
	}
	return notice + c.remark
}

// typeNotice speaks of a guess that the user may want to overrule, or says why a column is text.
func (c *builder) typeNotice() string {
	if !c.isGuessed() {
		return ""
	}
	if c.reading == nil {
		c.diagnosis.name = c.name // it may have changed
		return c.diagnosis.notice()
	}
	switch v := c.verdict(); {
	case v&shortYear != 0:
		return fmt.Sprintf("column %q has years of two digits, taken to come last and to be from 1969 to 2068; %s keeps the text",
			c.name, TypesCall(c.name, "string"))
	case v&(twoParts|plainUnits) == twoParts:
		return fmt.Sprintf("column %q is read as hours and minutes; %s reads it as minutes and seconds",
			c.name, TypesCall(c.name, "duration "+minutesFirst))
	case c.reading.symbol != "":
		return c.symbolNotice()
	}
	return ""
}

// whyUnfit says what is wrong with a cell that does not fit the column's reading.
func (c *builder) whyUnfit(cell string) string {
	r := c.reading
	a, _ := splitAmount(cell)
	if r.symbol != "" && a.symbol != r.symbol {
		return fmt.Sprintf("is not a number with %s, as the others are", r.symbol)
	}
	if r.typ == column.Date && IsTime(cell) && strings.Contains(cell, ":") {
		return fmt.Sprintf("has a time of day, which a date would drop; %s reads it", TypesCall(c.name, "time"))
	}
	if r.exact == nil {
		return fmt.Sprintf("is not a valid %s", r.typ)
	}
	value, scale, isNumber := r.exact(cell)
	switch {
	case isNumber && r.typ.IsDecimal() && !r.anyScale && scale > r.typ.Scale():
		return fmt.Sprintf("has more than %d decimal places; %s reads it", r.typ.Scale(), TypesCall(c.name, fmt.Sprintf("decimal(%d)", scale)))
	case isNumber && r.typ.IsDecimal() && value.Digits()-scale+r.typ.Scale() > decimal.MaxDigits:
		return fmt.Sprintf("would have more than %d digits with %d decimal places", decimal.MaxDigits, r.typ.Scale())
	case isNumber && r.typ == column.Float && value.Digits() > floatDigits:
		return fmt.Sprintf("has more digits than a float holds; %s reads it", TypesCall(c.name, "decimal"))
	}
	return fmt.Sprintf("is not a valid %s", r.typ)
}

// FewNotices drops the empty notices and all but the first few, so that a wide file does not flood the screen.
func FewNotices(notices []string) []string {
	const most = 20
	notices = slices.DeleteFunc(notices, func(s string) bool { return s == "" })
	if len(notices) > most+1 {
		notices = append(notices[:most], fmt.Sprintf("%d more columns have notices like these", len(notices)-most))
	}
	return notices
}
