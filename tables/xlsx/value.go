package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A kind is what a cell was stored as. Each is spelled as text that package
// infer reads back as the same value.
type kind uint16

const (
	text      kind = 1 << iota // which may yet be a number or a date
	fixedText                  // in a cell formatted as Text
	whole
	fraction
	exact // a decimal
	boolean
	day    // in a format with no time of day
	moment // which is spelled as a day if it is midnight
	duration
	fault // an error, a formula with no result, or a date that cannot be
)

const (
	// exactBelow bounds the whole numbers that Excel keeps every digit of.
	exactBelow   = 1e15
	millisPerDay = 24 * 60 * 60 * 1000
	// Serial dates count days, to these at the start of 1970.
	unixDay1900, unixDay1904 = 25569, 24107
	// leapDay1900 is the serial of 29 February 1900, which only Excel has.
	leapDay1900  = 60
	momentLayout = "2006-01-02T15:04:05.999"
)

// spellNumber appends a stored number as what its style makes it.
func (p *parser) spellNumber(b, stored []byte, s style) ([]byte, kind, bool) {
	f, err := strconv.ParseFloat(string(stored), 64)
	if err != nil {
		return b, 0, false
	}
	const daysInYear, longestDuration, lastDay = 366, 106751, 2958465
	switch {
	case s.meaning == asElapsed && math.Abs(f) < longestDuration, s.meaning == asClock && math.Abs(f) < daysInYear:
		d := time.Duration(math.Round(f*millisPerDay)) * time.Millisecond
		return append(b, d.String()...), duration, true
	case s.meaning == asElapsed:
		return append(b, stored...), fault, true
	case s.meaning == asDate, s.meaning == asTime, s.meaning == asClock:
		k := moment
		if s.meaning == asDate {
			k = day
		}
		if t, ok := p.wallClock(f); ok && math.Abs(f) < lastDay+1 {
			return bytes.TrimSuffix(t.AppendFormat(b, momentLayout), []byte("T00:00:00")), k, true
		}
		return append(b, stored...), fault, true
	case bytes.ContainsRune(stored, '.') && !infer.PrintsAsFloat(string(stored)):
		return p.withMark(append(b, stored...)), exact, true
	case s.meaning == asDecimal && math.Abs(f) < exactBelow:
		return p.withMark(appendPadded(b, f, int(s.digits))), exact, true
	case math.Abs(f) < exactBelow && f == math.Trunc(f):
		k := whole
		for width := int(s.digits); f >= 0 && width > 1 && f < math.Pow10(width-1); width-- {
			b = append(b, '0')
			k = text
		}
		return strconv.AppendInt(b, int64(f), 10), k, true
	case len(bytes.TrimLeft(stored, "-0123456789")) == 0:
		// Other programs store more digits than a float has.
		_, err := strconv.ParseInt(string(stored), 10, 64)
		isInt := err == nil
		if isInt || strconv.FormatFloat(f, 'f', -1, 64) != string(stored) {
			return append(b, stored...), text, true
		}
	}
	return p.withMark(appendFloat(b, f)), fraction, true
}

// withMark gives a number the decimal mark with which it will be read.
func (p *parser) withMark(number []byte) []byte {
	if point := bytes.IndexByte(number, '.'); p.comma && point >= 0 {
		number[point] = ','
	}
	return number
}

// appendPadded appends the shortest digits for f, with at least so many places.
func appendPadded(b []byte, f float64, places int) []byte {
	value, scale, _ := decimal.Shortest(f)
	places = max(places, scale)
	padded, fits := value.Exact(scale, places)
	if !fits || places > decimal.MaxDigits {
		return appendFloat(b, f)
	}
	return padded.Append(b, places)
}

// appendFloat appends the shortest digits for f, in a form that shows a large
// one to be no int.
func appendFloat(b []byte, f float64) []byte {
	if math.Abs(f) >= exactBelow {
		return strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	return column.AppendFloat(b, f)
}

// wallClock gives the date and time of day of a serial, as if in UTC.
func (w *workbook) wallClock(serial float64) (time.Time, bool) {
	millis := int64(math.Round(serial * millisPerDay))
	unixDay := int64(unixDay1900)
	switch day := millis / millisPerDay; {
	case w.from1904:
		unixDay = unixDay1904
	case millis < 0: // Excel has no such dates; those who write them skip the leap day
	case day == 0 || day == leapDay1900:
		return time.Time{}, false
	case day < leapDay1900:
		unixDay--
	}
	return time.UnixMilli(millis - unixDay*millisPerDay).UTC(), true
}

// parseMoment reads the spelling of a moment, as a wall time.
func parseMoment(spelled []byte) (time.Time, error) {
	layout := momentLayout
	if len(spelled) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	return time.Parse(layout, string(spelled))
}

// spellISO appends a cell of type d: a date or a time of day in ISO 8601.
func spellISO(b, stored []byte) ([]byte, kind) {
	if clock, err := time.Parse(time.TimeOnly, string(stored)); err == nil {
		return append(b, clock.Sub(clock.Truncate(24*time.Hour)).String()...), duration
	}
	if _, err := parseMoment(stored); err == nil {
		return append(b, stored...), day // its spelling shows whether it has a time
	}
	return append(b, stored...), text
}
