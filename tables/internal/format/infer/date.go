package infer

import (
	"math"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/logline"
)

// timeReadings gives one reading with the day first and one with the month first. They
// differ only on dates in figures that end with the year.
func timeReadings() []reading {
	var readings []reading
	for _, dayFirst := range []bool{true, false} {
		parse := func(cell string) (int64, verdict) {
			if nanos, ok := parseUTC(cell); ok {
				return nanos, 0
			}
			if nanos, ok := parseAccessTime(cell); ok {
				return nanos, 0
			}
			return parseDate(cell, dayFirst)
		}
		readings = append(readings, reading{typ: column.Time, fastTimes: true, advise: adviseOnOrder, parse: parse})
	}
	return readings
}

// declaredTimeReadings also take epoch numbers, which a guess must leave as numbers, and the spellings of logs.
func declaredTimeReadings() []reading {
	readings := timeReadings()
	for i, r := range readings {
		readings[i].parse = func(cell string) (int64, verdict) {
			if nanos, ok := parseUTC(cell); ok {
				return nanos, 0
			}
			if nanos, ok := logkeys.Epoch(cell); ok {
				return nanos, 0
			}
			value, v := r.parse(cell)
			if v&misfit != 0 {
				return parseStamp(cell)
			}
			return value, v
		}
	}
	return readings
}

// parseStamp reads the other spellings that logs have, if the cell alone says what time it is.
func parseStamp(cell string) (int64, verdict) {
	s, ok := logline.ParseStamp([]byte(cell), logline.Unsettled)
	needsOtherCells := s.Yearless || s.Proves != logline.Unsettled || !s.Zone.IsNull()
	if !ok || needsOtherCells {
		return 0, misfit
	}
	nanos, ok := s.Nanos(time.Time{})
	if !ok {
		return 0, misfit
	}
	return timeValue(when.Parsed{Time: time.Unix(0, nanos), Wall: s.Wall})
}

// IsTime reports whether a cell fits a column that is declared time, whatever its other cells are.
func IsTime(cell string) bool {
	if _, ok := logkeys.Epoch(cell); ok || cell == "" {
		return ok
	}
	_, dayFirst := parseDate(cell, true)
	_, monthFirst := parseDate(cell, false)
	_, stamp := parseStamp(cell)
	return (dayFirst|monthFirst)&(misfit|doubt) == 0 || stamp&misfit == 0
}

// StoredTime comes before a wall time in ISO 8601 that its format did not hold
// as text, and to which a declared layout therefore does not apply.
const StoredTime = "\x00"

func layoutParser(text string, zone *time.Location) func(string) (int64, verdict) {
	layout := when.NewLayout(text)
	return func(cell string) (int64, verdict) {
		if iso, stored := strings.CutPrefix(cell, StoredTime); stored {
			return parseDate(iso, true)
		}
		t, ok := layout.Parse(cell, zone)
		if !ok {
			return 0, misfit
		}
		return timeValue(t)
	}
}

// timeValue refuses a wall time so near the ends of the range that some zone would put it outside.
func timeValue(t when.Parsed) (int64, verdict) {
	const limit = math.MaxInt64 - int64(24*time.Hour)
	nanos, err := when.Nanos(t.Time)
	if !t.Wall {
		return nanos, fitsIf(err == nil)
	}
	return nanos, wallTime | fitsIf(err == nil && -limit < nanos && nanos < limit)
}

// parseDate reads a date with an optional time of day and offset, as nanoseconds.
func parseDate(cell string, dayFirst bool) (int64, verdict) {
	c := cursor{rest: cell}
	year, month, day, v := c.date(dayFirst)
	if c.bad || !isInCalendar(year, month, day) {
		return 0, misfit
	}
	var seconds, nanos int
	v |= wallTime
	if c.rest != "" {
		c.skip(',')
		c.need(c.oneOf("T t:") != 0)
		seconds, nanos = c.clock()
		if c.rest != "" {
			seconds -= c.offset()
			v &^= wallTime
		}
	}
	if !c.isDone() {
		return 0, misfit
	}
	t := time.Date(year, time.Month(month), day, 0, 0, seconds, nanos, time.UTC)
	if year > 1678 && year < 2261 {
		return t.UnixNano(), v
	}
	value, fit := timeValue(when.Parsed{Time: t, Wall: v&wallTime != 0})
	return value, v | fit
}

func isInCalendar(year, month, day int) bool {
	return month >= 1 && month <= 12 && day >= 1 && day <= daysIn(year, month)
}

func daysIn(year, month int) int {
	if month == 2 && when.IsLeap(year) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}
