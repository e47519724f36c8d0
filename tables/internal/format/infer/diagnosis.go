package infer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A diagnosis follows the cells of a text column in order, to say why it is text.
// For most columns it is over within the first rows.
type diagnosis struct {
	name    string
	options *Options
	probes  []probe
	rows    int // so far
	// isLate is set if other rows came before, so that the number of one would mislead.
	isLate bool

	// Those that the column's class has no use for are nil.
	doubt              *doubtProbe
	ownMark, otherMark *tally // numbers with the options' decimal mark, and with the other
	inexact            *inexactProbe
	amounts            []*tally  // one for each amount in the first rows
	days, times        []*tally  // one for each order of day and month
	first              []example // the values in the first rows
}

// amountRows are the first rows, in which amounts are looked for.
const amountRows = 3

// newDiagnosis gives nil if the column needs none.
func (c *builder) newDiagnosis() *diagnosis {
	if c.reading != nil || !c.isGuessed() {
		return nil
	}
	q := &diagnosis{name: c.name, options: c.options, isLate: c.continues || c.options.Excerpt}
	if c.doubted != nil {
		q.doubt = &doubtProbe{reading: c.doubted}
		q.probes = []probe{q.doubt}
		return q
	}
	for _, r := range dayReadings(guessDay) {
		q.days = append(q.days, q.addTally(r.parse))
	}
	for _, r := range timeReadings() {
		q.times = append(q.times, q.addTally(r.parse))
	}
	if c.class == Guessed {
		style := c.options.style()
		q.ownMark = q.addTally(style.anyFloat)
		q.otherMark = q.addTally(style.other().anyFloat)
		q.inexact = &inexactProbe{asInt: style.intParser(true), asFloat: style.floatParser(true, numeral.plainVerdict)}
		q.probes = append(q.probes, q.inexact)
	}
	return q
}

func (q *diagnosis) addTally(parse func(string) (int64, verdict)) *tally {
	t := &tally{parse: parse}
	q.probes = append(q.probes, t)
	return t
}

// read takes the column's next cells, of which the first is in this row. Any rows
// that it has passed over are null.
func (q *diagnosis) read(v *column.Vector, firstRow int) {
	if q.ownMark != nil {
		q.findAmounts(v, firstRow)
	}
	for _, p := range q.probes {
		for i := 0; i < v.N && !p.isOver(); i++ {
			if cell := v.Str(i); q.isValue(cell) {
				p.see(cell, firstRow+i)
			}
		}
	}
	q.rows = firstRow + v.N
}

func (q *diagnosis) isValue(cell string) bool { return cell != "" && q.options.nullSpelling(cell) == 0 }

func (q *diagnosis) findAmounts(v *column.Vector, firstRow int) {
	earlier := q.first
	for i := range min(v.N, amountRows-firstRow) {
		cell := strings.Clone(v.Str(i))
		if !q.isValue(cell) {
			continue
		}
		q.first = append(q.first, example{cell, firstRow + i})
		if a, ok := splitAmount(cell); ok {
			t := q.addTally(q.options.style().symbolReading(a.symbol, numeral.plainVerdict).parse)
			t.symbol = a.symbol
			for _, w := range earlier {
				t.see(w.cell, w.row)
			}
			q.amounts = append(q.amounts, t)
		}
	}
}

// isOver reports whether no later cell could change the notice.
func (q *diagnosis) isOver() bool {
	for _, p := range q.probes {
		if !p.isOver() {
			return false
		}
	}
	return q.rows >= amountRows
}

// onlyCounts reports whether cells that are digits alone, such as the code 0017, would
// from now on only be counted.
func (q *diagnosis) onlyCounts() bool {
	for _, p := range q.probes {
		if p != q.ownMark && p != q.otherMark && !p.isOver() {
			return false
		}
	}
	return q.ownMark != nil && q.rows >= amountRows
}

// addDigitCells stands in for read, given n cells of digits alone. It is valid once onlyCounts is true.
func (q *diagnosis) addDigitCells(n int) {
	for _, t := range []*tally{q.ownMark, q.otherMark} {
		if !t.isOver() {
			t.good += n
		}
	}
}

func (q *diagnosis) notice() string {
	switch {
	case q.doubt != nil:
		return q.doubtNotice()
	case q.ownMark != nil:
		return q.fewBadNotice()
	}
	return q.fewBadDatesNotice()
}

func (q *diagnosis) staysText(w example, why string) string {
	if q.isLate {
		return fmt.Sprintf("column %q stays text: %.60q %s", q.name, w.cell, why)
	}
	return fmt.Sprintf("column %q stays text: %.60q in row %d %s", q.name, w.cell, w.row+1, why)
}

func (q *diagnosis) doubtNotice() string {
	first := q.doubt.first
	if first.cell == "" {
		return ""
	}
	advice := q.doubt.reading.advise(q.name, first.cell)
	if advice == "" {
		return ""
	}
	return q.staysText(first, advice)
}

const rejectsSuch = "reads the rest and rejects such cells"

// fewBadNotice speaks of a column that a few cells keep from being numbers or times.
func (q *diagnosis) fewBadNotice() string {
	own := q.ownMark
	other := q.otherMark
	if own.bad == 0 {
		return q.inexactNotice() // codes such as 0017 are text by rule
	}
	asFloat := TypesCall(q.name, "float")
	_, asOther := other.parse(own.firstBad.cell)
	hasBothMarks := asOther&misfit == 0 && own.good > 0
	switch {
	case q.options.DecimalComma && other.bad == 0:
		return q.staysText(own.firstBad, "has a decimal point, and is a number only without DecimalComma()")
	case !q.options.DecimalComma && other.bad < own.bad && other.hasFewBad():
		return q.staysText(other.firstBad, fmt.Sprintf("is not a number; DecimalComma() with %s %s", asFloat, rejectsSuch))
	case hasBothMarks && (own.hasFewBad() || other.bad <= own.good):
		return q.staysText(own.firstBad, fmt.Sprintf("has another decimal mark than other cells; %s reads those with a point, or with DecimalComma() those with a comma", asFloat))
	case own.hasFewBad():
		return q.staysText(own.firstBad, fmt.Sprintf("is not a number; Nulls(%.60q) makes it null, or %s %s", own.firstBad.cell, asFloat, rejectsSuch))
	}
	return cmp.Or(q.fewBadAmountsNotice(), q.fewBadDatesNotice())
}

// inexactNotice speaks of numbers that are text because one is an int with more
// digits than a float holds, and another is neither an int nor a decimal beside it.
func (q *diagnosis) inexactNotice() string {
	p := q.inexact
	if p.sawOther || !p.sawFraction || p.first.cell == "" {
		return ""
	}
	return q.staysText(p.first, fmt.Sprintf("has more digits than a float holds, and other cells need one; %s rounds it", TypesCall(q.name, "float")))
}

func (q *diagnosis) fewBadAmountsNotice() string {
	for _, t := range q.amounts {
		if t.hasFewBad() {
			return q.staysText(t.firstBad, fmt.Sprintf("is not a number with %s, as others are; Nulls(%.60q) makes it null", t.symbol, t.firstBad.cell))
		}
	}
	return ""
}

func (q *diagnosis) fewBadDatesNotice() string {
	for i, t := range q.times {
		if days := q.days[i]; days.hasFewBad() && days.bad <= t.bad && !IsTime(days.firstBad.cell) {
			return q.staysText(days.firstBad, fmt.Sprintf("is not a date like the others; %s, with a layout if need be, %s", TypesCall(q.name, "date"), rejectsSuch))
		}
		if t.hasFewBad() {
			return q.staysText(t.firstBad, fmt.Sprintf("is not a time like the others, from 1678 to 2261; %s, with a layout if need be, %s", TypesCall(q.name, "time"), rejectsSuch))
		}
	}
	return ""
}
