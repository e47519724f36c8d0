package infer

import (
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A verdict is what one cell says of a reading; 0 is that it fits. A reading
// that some cell doubts is used only if another proves it.
type verdict uint16

const (
	misfit     verdict = 1 << iota // the cell does not fit
	doubt                          // it fits, but may mean something else, as 1.234 and 06/07/2026 may
	proof                          // it fits, and no other reading would do
	shortYear                      // the century is assumed
	wallTime                       // the value is a time with no zone, for a when.Reader
	inexact                        // no float would print these digits
	wideInt                        // goes with inexact, for an int
	twoParts                       // a clock time such as 03:45, which may be minutes and seconds
	plainUnits                     // a duration that can be read in only one way
)

func (v verdict) doubtful() bool { return v&(doubt|proof) == doubt }

// A reading is one way to take the text of a whole column. Its parser gives a
// float as its bits, a bool as 0 or 1, and of a decimal only the verdict.
type reading struct {
	typ   column.Type
	parse func(cell string) (int64, verdict)
	// These say which fast loop gives the same values as parse.
	fastInts  bool // shortInts
	fastTimes bool // shortDates
	fastDays  bool // shortDays
	// exact is set for decimals, and for floats that may give way to them.
	exact exactParser
	// anyScale is set if the values choose the scale of decimals, in place of typ.
	anyScale bool
	// A reading of floats or decimals has this decimal mark, and may allow groups of digits.
	decimalMark byte
	groups      bool
	// symbol, if set, is the currency or percent sign that every cell has.
	symbol string
	// mayBeVersions is set if the cells that fit may be versions, such as 1.10.
	mayBeVersions bool
	// advise says, of a doubted cell, what is unclear and which option settles
	// it. If it is nil or gives "", the column is text with no more said.
	advise func(name, cell string) string
}

func (r *reading) verdictOn(cell string) (v verdict) {
	if r.typ.IsDecimal() {
		_, _, v = r.readDecimal(cell)
	} else {
		_, v = r.parse(cell)
	}
	return v
}

// guesses gives the readings to try on a column of unknown type, best first.
// The first fits only nulls.
func guesses(o *Options) []reading {
	readings := []reading{{typ: column.String, parse: func(string) (int64, verdict) { return 0, misfit }}}
	readings = append(readings, numberGuesses(o)...)
	readings = append(readings, reading{typ: column.Bool, parse: parseBool})
	return append(readings, temporalGuesses(o)...)
}

// temporalGuesses leaves out days and clock times if more rows will come: a day may be
// followed by a time, and a clock time by any text.
func temporalGuesses(o *Options) []reading {
	if o.growing {
		return append(timeReadings(), reading{typ: column.Duration, parse: guessUnits})
	}
	readings := append(dayReadings(guessDay), timeReadings()...)
	return append(readings, reading{typ: column.Duration, parse: guessDuration})
}

// readingsFor gives the readings for a declared type, which take more
// spellings than a guess dares to. Text needs none.
func readingsFor(d Declaration, o *Options) []reading {
	only := func(parse func(string) (int64, verdict)) []reading {
		return []reading{{typ: d.Type, parse: parse, fastInts: d.Type == column.Int}}
	}
	switch {
	case d.Type == column.Int:
		return only(o.style().declaredInt)
	case d.Type == column.Float:
		return []reading{{typ: d.Type, parse: o.style().declaredFloat, decimalMark: o.style().decimal}}
	case d.Type == column.Bool:
		return only(parseDeclaredBool)
	case d.Type == column.Duration && d.Layout == minutesFirst:
		return only(declaredMinutes)
	case d.Type == column.Duration:
		return only(declaredDuration)
	case d.Type.IsDecimal():
		return []reading{o.style().declaredDecimals(d)}
	case d.Type == column.Date && d.Layout != "":
		return only(dayLayoutParser(d.Layout))
	case d.Type == column.Date:
		return dayReadings(declaredDay)
	case d.Type == column.Time && d.Layout != "":
		return only(layoutParser(d.Layout, o.Zone))
	case d.Type == column.Time:
		return declaredTimeReadings()
	}
	return nil
}

func fitsIf(ok bool) verdict {
	if ok {
		return 0
	}
	return misfit
}

func parseBool(cell string) (int64, verdict) {
	switch cell {
	case "true", "True", "TRUE":
		return 1, 0
	case "false", "False", "FALSE":
		return 0, 0
	}
	return 0, misfit
}

func parseDeclaredBool(cell string) (int64, verdict) {
	switch cell {
	case "1", "t", "T", "y", "Y", "yes", "Yes", "YES":
		return 1, 0
	case "0", "f", "F", "n", "N", "no", "No", "NO":
		return 0, 0
	}
	return parseBool(cell)
}

// guessDuration takes a clock time, or a duration with units.
func guessDuration(cell string) (int64, verdict) {
	if len(cell) > 2 && (cell[1] == ':' || cell[2] == ':') {
		return guessClock(cell)
	}
	return guessUnits(cell)
}

// guessUnits is sure of a duration in units below a second or as Go prints it.
// Others wait for such a one, since 5m may be metres, 20s an age and 1990s a decade.
func guessUnits(cell string) (int64, verdict) {
	last := cell[len(cell)-1]
	endsWithUnit := last == 's' || last == 'm' || last == 'h'
	startsWithNumber := isDigit(cell[0]) || cell[0] == '-'
	if !endsWithUnit || !startsWithNumber {
		return 0, misfit
	}
	d, err := time.ParseDuration(cell)
	if err != nil {
		return 0, misfit
	}
	number, inSeconds := strings.CutSuffix(cell, "s")
	subsecond := inSeconds && !isDigit(number[len(number)-1]) && number[len(number)-1] != '.'
	if subsecond {
		return int64(d), proof
	}
	mayBeAge := len(cell) == 3 && cell[1] == '0'
	if !mayBeAge && d.String() == cell {
		return int64(d), proof
	}
	return int64(d), doubt
}
