package infer

import (
	"math"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// parseClock reads a time of day, as the time since midnight.
func parseClock(cell string) (int64, verdict) {
	c := cursor{rest: cell}
	seconds, nanos := c.clock()
	if !c.isDone() {
		return 0, misfit
	}
	return int64(seconds)*1e9 + int64(nanos), proof
}

// IsClock reports whether a cell is a time of day alone.
func IsClock(cell string) bool {
	_, v := parseClock(cell)
	return v&misfit == 0
}

// guessClock leaves out the likes of 3:10, which may be a score, or minutes and seconds.
func guessClock(cell string) (int64, verdict) {
	if len(cell) < len("03:10") {
		return 0, misfit
	}
	nanos, v := parseClock(cell)
	if len(cell) == len("03:10") {
		return nanos, v | twoParts
	}
	return nanos, v | plainUnits
}

// minutesFirst is the one layout of a duration.
const minutesFirst = "mm:ss"

// declaredMinutes is declaredDuration, but reads the likes of 03:45 and 75:10.5 as minutes and seconds.
func declaredMinutes(cell string) (int64, verdict) {
	if strings.Count(cell, ":") != 1 {
		return declaredDuration(cell)
	}
	minuteText, rest, _ := strings.Cut(cell, ":")
	minuteText, negative := strings.CutPrefix(minuteText, "-")
	minutes, ok := leadingCount(minuteText)
	nanos, v := parseClock("0:00:" + rest)
	if v&misfit != 0 || !ok {
		return 0, misfit
	}
	nanos += int64(minutes) * int64(time.Minute)
	if negative {
		return -nanos, 0
	}
	return nanos, 0
}

// ClockDuration reads a clock time as a column that is declared duration does.
func ClockDuration(cell string) (d time.Duration, ok bool) {
	if !strings.Contains(cell, ":") {
		return 0, false
	}
	nanos, v := declaredDuration(cell)
	return time.Duration(nanos), v&misfit == 0
}

// declaredDuration also takes a clock time, with any number of hours and a sign.
func declaredDuration(cell string) (int64, verdict) {
	hourText, rest, isClock := strings.Cut(cell, ":")
	if !isClock {
		d, err := when.ParseDuration(cell)
		return int64(d), fitsIf(err == nil)
	}
	if nanos, v := parseClock(cell); v&misfit == 0 {
		return nanos, 0
	}
	const hour = 3600e9
	hourText, negative := strings.CutPrefix(hourText, "-")
	hours, ok := leadingCount(hourText)
	nanos, v := parseClock("0:" + rest)
	if v&misfit != 0 || !ok || hours >= math.MaxInt64/uint64(hour) {
		return 0, misfit
	}
	nanos += int64(hours) * hour
	if negative {
		return -nanos, 0
	}
	return nanos, 0
}

// leadingCount reads the hours or minutes that start a duration: one to seven digits.
func leadingCount(text string) (count uint64, ok bool) {
	count, digits := digitRun(text, 0)
	return count, digits == len(text) && digits >= 1 && digits <= 7
}
