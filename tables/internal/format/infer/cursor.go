package infer

import (
	"strings"
	"time"
)

// A cursor reads a cell from the left. After a failure, bad stays set.
type cursor struct {
	rest string
	bad  bool
}

// isDone reports whether the whole cell has been read, with no failure.
func (c *cursor) isDone() bool { return !c.bad && c.rest == "" }

// skip takes the next byte if it is b.
func (c *cursor) skip(b byte) bool {
	if c.rest == "" || c.rest[0] != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// oneOf takes and gives the next byte if it is in set, and otherwise gives 0.
func (c *cursor) oneOf(set string) byte {
	for i := range len(set) {
		if c.skip(set[i]) {
			return set[i]
		}
	}
	return 0
}

// need fails the cursor unless ok.
func (c *cursor) need(ok bool) { c.bad = c.bad || !ok }

// number takes a run of digits, which must be of a length within the bounds.
func (c *cursor) number(fewest, most int) (value, digits int) {
	v, digits := digitRun(c.rest, 0)
	c.rest = c.rest[digits:]
	c.need(digits >= fewest && digits <= most)
	return int(v), digits
}

// word takes the next word if it is one of the words, whatever its case.
func (c *cursor) word(words ...string) bool {
	n := c.letters()
	for _, word := range words {
		if len(word) == n && strings.EqualFold(c.rest[:n], word) {
			c.rest = c.rest[n:]
			return true
		}
	}
	return false
}

// letters counts the ASCII letters that come next, and takes none.
func (c *cursor) letters() (n int) {
	for n < len(c.rest) && c.rest[n]|0x20-'a' < 26 {
		n++
	}
	return n
}

// spells reports whether word is a name or its first three letters, in any case.
func spells(word, name string) bool {
	return (len(word) == 3 || len(word) == len(name)) && strings.EqualFold(word, name[:len(word)])
}

func (c *cursor) month() int {
	word := c.rest[:c.letters()]
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if spells(word, m.String()) || m == time.September && strings.EqualFold(word, "Sept") {
			c.rest = c.rest[len(word):]
			c.skip('.')
			return int(m)
		}
	}
	c.bad = true
	return 0
}

func (c *cursor) skipWeekday() {
	word := c.rest[:c.letters()]
	for d := time.Sunday; d <= time.Saturday && len(word) >= 3; d++ {
		if spells(word, d.String()) {
			c.rest = c.rest[len(word):]
			c.skip(',')
			c.need(c.skip(' '))
			return
		}
	}
}

// year takes four digits, or two for a year from 1969 to 2068.
func (c *cursor) year() (int, verdict) {
	year, digits := c.number(2, 4)
	c.need(digits != 3)
	if digits == 2 {
		return 1969 + (year+31)%100, shortYear
	}
	return year, 0
}

// date takes 2026-06-19, 19/06/2026, 19 Jun 2026, June 19, 2026 and the like.
func (c *cursor) date(dayFirst bool) (year, month, day int, v verdict) {
	if c.letters() > 0 {
		c.skipWeekday()
	}
	if c.letters() > 0 {
		month = c.month()
		c.need(c.oneOf(" -/") != 0)
		day, _ = c.number(1, 2)
		c.word("st", "nd", "rd", "th")
		c.skip(',')
		c.need(c.oneOf(" -/") != 0)
		year, v = c.year()
		return year, month, day, v
	}
	first, digits := c.number(1, 4)
	ordinal := c.letters() > 0 && c.word("st", "nd", "rd", "th")
	mark := c.oneOf("-/. ")
	c.need(mark != 0)
	if c.letters() > 0 {
		month = c.month()
		c.skip(',')
	} else {
		c.need(mark != ' ' && !ordinal)
		month, _ = c.number(1, 2)
		if digits <= 2 {
			return c.figures(first, month, mark, dayFirst)
		}
	}
	c.need(c.skip(mark))
	if digits == 4 {
		day, _ = c.number(1, 2)
		return first, month, day, 0
	}
	c.need(digits <= 2)
	year, v = c.year()
	return year, month, first, v
}

// figures finishes a date that began with a day and a month in either order.
func (c *cursor) figures(day, month int, mark byte, dayFirst bool) (int, int, int, verdict) {
	c.need(c.skip(mark))
	year, v := c.year()
	if !dayFirst {
		day, month = month, day
	}
	switch {
	case v == shortYear && mark != '/': // 24.04.10 may be a version, 26-06-19 may start with the year
		v |= doubt
	case day > 12:
		v |= proof
	case day != month:
		v |= doubt
	}
	return year, month, day, v
}

// clock takes 14:30, 2:30:15.5 PM and the like, as seconds into the day.
func (c *cursor) clock() (seconds, nanos int) {
	hour, _ := c.number(1, 2)
	c.need(c.skip(':'))
	minute, _ := c.number(2, 2)
	if c.skip(':') {
		seconds, _ = c.number(2, 2)
		if c.oneOf(".,") != 0 {
			var digits int
			nanos, digits = c.number(1, 9)
			for ; digits < 9; digits++ {
				nanos *= 10
			}
		}
	}
	if len(c.rest) >= 2 {
		c.rest = strings.TrimPrefix(strings.TrimPrefix(c.rest, " "), "\u202f")
		pm := c.word("pm")
		am := !pm && c.word("am")
		if pm || am {
			c.need(hour >= 1 && hour <= 12)
			hour %= 12
			if pm {
				hour += 12
			}
		}
	}
	c.need(hour < 24 && minute < 60 && seconds < 60)
	return hour*3600 + minute*60 + seconds, nanos
}

// offset takes Z, UTC, +02, +0200 or +02:00, as seconds east.
func (c *cursor) offset() int {
	c.skip(' ')
	named := c.skip('Z') || c.word("z", "UTC", "GMT")
	sign := c.oneOf("+-")
	if sign == 0 {
		c.need(named)
		return 0
	}
	hours, digits := c.number(1, 4)
	minutes := 0
	if digits > 2 {
		minutes = hours % 100
		hours /= 100
	} else if c.skip(':') {
		minutes, _ = c.number(2, 2)
	}
	c.need(hours < 24 && minutes < 60)
	if c.rest == " UTC" && hours+minutes == 0 {
		c.rest = ""
	}
	if sign == '-' {
		return -(hours*3600 + minutes*60)
	}
	return hours*3600 + minutes*60
}
