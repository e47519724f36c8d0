package infer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// An inquiry follows the cells of a text column in order, to say why it is text.
// For most columns it is over within the first rows.
type inquiry struct {
	name    string
	options *Options
	probes  []probe
	rows    int // so far
	// isLate is set if other rows came before, so that the number of one would mislead.
	isLate bool

	// Those that the column's class has no use for are nil.
	doubt       *doubtProbe
	own, rival  *tally // numbers with the options' decimal mark, and with the other
	inexact     *inexactProbe
	amounts     []*tally  // one for each amount in the first rows
	days, times []*tally  // one for each order of day and month
	first       []witness // the values in the first rows
}

// A probe is shown a column's values until it is over.
type probe interface {
	see(cell string, row int)
	isOver() bool
}

// A witness is a cell that a notice quotes. The zero value is none.
type witness struct {
	cell string
	row  int
}

// amountRows are the first rows, in which amounts are looked for.
const amountRows = 3

// newInquiry gives nil if the column needs none.
func (c *builder) newInquiry() *inquiry {
	if c.reading != nil || c.declared || c.class != Guessed && c.class != Strings {
		return nil
	}
	q := &inquiry{name: c.name, options: c.options, isLate: c.continues || c.options.Excerpt}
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
		q.own = q.addTally(style.anyFloat)
		q.rival = q.addTally(style.other().anyFloat)
		q.inexact = &inexactProbe{asInt: style.intParser(true), asFloat: style.floatParser(true, numeral.plainVerdict)}
		q.probes = append(q.probes, q.inexact)
	}
	return q
}

func (q *inquiry) addTally(parse func(string) (int64, verdict)) *tally {
	t := &tally{parse: parse}
	q.probes = append(q.probes, t)
	return t
}

// read takes the column's next cells, of which the first is in this row. Any rows
// that it has passed over are null.
func (q *inquiry) read(v *column.Vector, firstRow int) {
	if q.own != nil {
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

func (q *inquiry) isValue(cell string) bool { return cell != "" && q.options.nullSpelling(cell) == 0 }

func (q *inquiry) findAmounts(v *column.Vector, firstRow int) {
	earlier := q.first
	for i := range min(v.N, amountRows-firstRow) {
		cell := strings.Clone(v.Str(i))
		if !q.isValue(cell) {
			continue
		}
		q.first = append(q.first, witness{cell, firstRow + i})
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
func (q *inquiry) isOver() bool {
	for _, p := range q.probes {
		if !p.isOver() {
			return false
		}
	}
	return q.rows >= amountRows
}

// onlyCounts reports whether cells that are digits alone, such as the code 0017, would
// from now on only be counted.
func (q *inquiry) onlyCounts() bool {
	for _, p := range q.probes {
		if p != q.own && p != q.rival && !p.isOver() {
			return false
		}
	}
	return q.own != nil && q.rows >= amountRows
}

// addCodes is read for so many cells of digits alone, once q onlyCounts.
func (q *inquiry) addCodes(n int) {
	for _, t := range []*tally{q.own, q.rival} {
		if !t.isOver() {
			t.good += n
		}
	}
}

func (q *inquiry) notice() string {
	switch {
	case q.doubt != nil:
		return q.doubtNotice()
	case q.own != nil:
		return q.spoiledNotice()
	}
	return q.spoiledDatesNotice()
}

func (q *inquiry) staysText(w witness, why string) string {
	if q.isLate {
		return fmt.Sprintf("column %q stays text: %.60q %s", q.name, w.cell, why)
	}
	return fmt.Sprintf("column %q stays text: %.60q in row %d %s", q.name, w.cell, w.row+1, why)
}

func (q *inquiry) doubtNotice() string {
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

const rejected = "reads the rest and rejects such cells"

// spoiledNotice speaks of a column that a few cells keep from being numbers or times.
func (q *inquiry) spoiledNotice() string {
	own := q.own
	rival := q.rival
	if own.bad == 0 {
		return q.inexactNotice() // codes such as 0017 are text by rule
	}
	asFloat := typesCall(q.name, "float")
	_, asRival := rival.parse(own.firstBad.cell)
	switch {
	case q.options.DecimalComma && rival.bad == 0:
		return q.staysText(own.firstBad, "has a decimal point, and is a number only without DecimalComma()")
	case !q.options.DecimalComma && rival.bad < own.bad && rival.spoiled():
		return q.staysText(rival.firstBad, fmt.Sprintf("is not a number; DecimalComma() with %s %s", asFloat, rejected))
	case asRival&misfit == 0 && own.good > 0 && (own.spoiled() || rival.bad <= own.good):
		return q.staysText(own.firstBad, fmt.Sprintf("has another decimal mark than other cells; %s reads those with a point, or with DecimalComma() those with a comma", asFloat))
	case own.spoiled():
		return q.staysText(own.firstBad, fmt.Sprintf("is not a number; Nulls(%.60q) makes it null, or %s %s", own.firstBad.cell, asFloat, rejected))
	}
	return cmp.Or(q.spoiledAmountsNotice(), q.spoiledDatesNotice())
}

// inexactNotice speaks of numbers that are text because one is an int with more
// digits than a float holds, and another is neither an int nor a decimal beside it.
func (q *inquiry) inexactNotice() string {
	p := q.inexact
	if p.sawOther || !p.sawFraction || p.first.cell == "" {
		return ""
	}
	return q.staysText(p.first, fmt.Sprintf("has more digits than a float holds, and other cells need one; %s rounds it", typesCall(q.name, "float")))
}

func (q *inquiry) spoiledAmountsNotice() string {
	for _, t := range q.amounts {
		if t.spoiled() {
			return q.staysText(t.firstBad, fmt.Sprintf("is not a number with %s, as others are; Nulls(%.60q) makes it null", t.symbol, t.firstBad.cell))
		}
	}
	return ""
}

func (q *inquiry) spoiledDatesNotice() string {
	for i, t := range q.times {
		if days := q.days[i]; days.spoiled() && days.bad <= t.bad && !IsTime(days.firstBad.cell) {
			return q.staysText(days.firstBad, fmt.Sprintf("is not a date like the others; %s, with a layout if need be, %s", typesCall(q.name, "date"), rejected))
		}
		if t.spoiled() {
			return q.staysText(t.firstBad, fmt.Sprintf("is not a time like the others, from 1678 to 2261; %s, with a layout if need be, %s", typesCall(q.name, "time"), rejected))
		}
	}
	return ""
}

// A tally counts the values that a parser takes and refuses.
type tally struct {
	parse     func(string) (int64, verdict)
	symbol    string // that the parser takes, if any
	good, bad int
	firstBad  witness
}

func (t *tally) see(cell string, row int) {
	if _, v := t.parse(cell); v&misfit == 0 {
		t.good++
		return
	}
	if t.bad == 0 {
		t.firstBad = witness{strings.Clone(cell), row}
	}
	t.bad++
}

// isOver is true once the column is plainly text.
func (t *tally) isOver() bool {
	const patience = 100
	return t.bad > t.good+patience
}

// spoiled reports whether there are bad values, but only a few.
func (t *tally) spoiled() bool { return t.bad > 0 && (t.bad <= min(t.good, 2) || 4*t.bad <= t.good) }

// A doubtProbe finds the first cell that a reading doubts, if it has advice for one.
type doubtProbe struct {
	reading *reading
	first   witness
}

func (p *doubtProbe) see(cell string, row int) {
	if _, v := p.reading.parse(cell); v&doubt != 0 {
		p.first = witness{strings.Clone(cell), row}
	}
}

func (p *doubtProbe) isOver() bool { return p.reading.advise == nil || p.first.cell != "" }

// An inexactProbe finds the first int that no float holds.
type inexactProbe struct {
	asInt, asFloat        func(string) (int64, verdict)
	first                 witness
	sawFraction, sawOther bool
}

func (p *inexactProbe) see(cell string, row int) {
	_, intVerdict := p.asInt(cell)
	_, floatVerdict := p.asFloat(cell)
	switch isInt, isFloat := intVerdict&misfit == 0, floatVerdict&(misfit|wideInt) == 0; {
	case !isInt && !isFloat:
		p.sawOther = true
	case !isInt:
		p.sawFraction = true
	case !isFloat && p.first.cell == "":
		p.first = witness{strings.Clone(cell), row}
	}
}

func (p *inexactProbe) isOver() bool { return p.sawOther }
