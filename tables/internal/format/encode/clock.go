package encode

import (
	"strings"
	"time"
)

// A Clock is a way to spell durations as times of day. The zero value spells none.
type Clock struct {
	isSet, hasSeconds bool
	hour              string // as a layout of the time package
	half              string // likewise: AM or PM, with any space before it
}

// ClockOf gives the spelling of a cell that is a clock time.
func ClockOf(cell string) Clock {
	c := Clock{isSet: true, hasSeconds: strings.Count(cell, ":") > 1, hour: "15"}
	switch cell[len(cell)-1] {
	case 'M':
		c.half = "PM"
	case 'm':
		c.half = "pm"
	default:
		return c
	}
	c.hour = "3"
	if cell[0] == '0' {
		c.hour = "03"
	}
	if strings.Contains(cell, " ") {
		c.half = " " + c.half
	}
	return c
}

// spells reports whether d is to be written as a clock time. Others keep their units.
func (c Clock) spells(d time.Duration) bool { return c.isSet && d >= 0 && d < 24*time.Hour }

// append adds seconds and their fraction where d needs them.
func (c Clock) append(b []byte, d time.Duration) []byte {
	t := time.Time{}.Add(d)
	b = t.AppendFormat(b, c.hour)
	b = t.AppendFormat(b, ":04")
	mayPassForMinutes := d < time.Hour && c.half == "" // in a column of minutes and seconds
	if c.hasSeconds || d%time.Minute != 0 || mayPassForMinutes {
		b = t.AppendFormat(b, ":05.999999999")
	}
	return t.AppendFormat(b, c.half)
}
