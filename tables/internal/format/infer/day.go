package infer

import (
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// dayReadings are timeReadings for a column of days alone.
func dayReadings(parse func(cell string, dayFirst bool) (int64, verdict)) []reading {
	var readings []reading
	for _, dayFirst := range []bool{true, false} {
		inOrder := func(cell string) (int64, verdict) { return parse(cell, dayFirst) }
		readings = append(readings, reading{typ: column.Date, fastDays: true, advise: adviseOnOrder, parse: inOrder})
	}
	return readings
}

// guessDay takes a distant year only in a full spelling, since 1.2.3456 may be a version.
func guessDay(cell string, dayFirst bool) (int64, verdict) {
	c := cursor{rest: cell}
	year, month, day, v := c.date(dayFirst)
	isDistant := year < 1678 || year > 2261
	mayBeVersion := isDistant && len(cell) < dateBytes
	if !c.isDone() || !isDay(year, month, day) || mayBeVersion {
		return 0, misfit
	}
	return when.DaysSince1970(year, month, day), v
}

// declaredDay also takes a day's midnight, with any offset.
func declaredDay(cell string, dayFirst bool) (int64, verdict) {
	c := cursor{rest: cell}
	year, month, day, v := c.date(dayFirst)
	if c.rest != "" {
		c.skip(',')
		c.need(c.oneOf("T t:") != 0)
		seconds, nanos := c.clock()
		c.need(seconds == 0 && nanos == 0)
	}
	if c.rest != "" {
		c.offset()
	}
	if !c.isDone() || !isDay(year, month, day) {
		return 0, misfit
	}
	return when.DaysSince1970(year, month, day), v
}

func isDay(year, month, day int) bool {
	return year >= 1 && year <= 9999 && isInCalendar(year, month, day)
}

// dayLayoutParser refuses a cell with a time of day, which a date would drop.
func dayLayoutParser(layout string) func(string) (int64, verdict) {
	return func(cell string) (int64, verdict) {
		if iso, stored := strings.CutPrefix(cell, StoredTime); stored {
			return declaredDay(iso, true)
		}
		t, err := time.Parse(layout, cell)
		year, month, day := t.Date()
		if err != nil || when.TimeOfDay(t) != 0 || year < 1 {
			return 0, misfit
		}
		return when.DaysSince1970(year, int(month), day), 0
	}
}
