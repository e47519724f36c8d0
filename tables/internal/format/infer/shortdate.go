package infer

import (
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/cells"
)

const dateBytes, wholeTimeBytes = len("2006-01-02"), len("2006-01-02 15:04:05")

// shortDates reads, as wall times, the likes of 2026-06-19, 2026-06-19 14:30:15 and
// 2026-06-19T14:30:15.123. It works as the loops for short numbers do.
func shortDates(b *cells.Batch, at int, values []int64) int {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range values {
		span := spans[at]
		n := int(span.End - span.Start)
		if int(span.End) > len(text) || n != dateBytes && n < wholeTimeBytes {
			return i
		}
		cell := unsafe.String(&text[span.Start], n)
		days, ok := shortDate(cell)
		nanos := int64(0)
		if ok && n > dateBytes {
			nanos, ok = shortClock(cell[dateBytes:])
		}
		if !ok {
			return i
		}
		values[i] = days*86400e9 + nanos
		at += width
	}
	return len(values)
}

// shortDays is shortDates for a column of days.
func shortDays(b *cells.Batch, at int, values []int64) int {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range values {
		span := spans[at]
		if int(span.End) > len(text) || int(span.End-span.Start) != dateBytes {
			return i
		}
		days, ok := shortDate(unsafe.String(&text[span.Start], dateBytes))
		if !ok {
			return i
		}
		values[i] = days
		at += width
	}
	return len(values)
}

// wordOf gives eight bytes, with the first the lowest.
func wordOf(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// pairsOf reads the word of the likes of 26-06-19 and 14:30:15.
func pairsOf(word uint64, mark byte) (first, second, third int, ok bool) {
	const digits, marks = 0x3030003030003030, 0x0000010000010000
	word ^= digits | marks*uint64(mark)
	pairs := word*10 + word>>8
	return int(pairs & 0xff), int(pairs >> 24 & 0xff), int(pairs >> 48 & 0xff), notDigits(word)|word&(marks*0xff) == 0
}

// shortDate gives the days since 1970 of the date that a cell starts with.
func shortDate(cell string) (days int64, ok bool) {
	year, month, day, ok := pairsOf(wordOf(cell[2:]), '-')
	year += 1000*int(cell[0]-'0') + 100*int(cell[1]-'0')
	if !ok || !isDigit(cell[1]) {
		return 0, false
	}
	if year < 1700 || year > 2200 || month < 1 || month > 12 {
		return 0, false
	}
	if day < 1 || day > 28 && day > daysIn(year, month) {
		return 0, false
	}
	return when.DaysSince1970(year, month, day), true
}

// shortClock gives the nanoseconds into the day of what follows a date.
func shortClock(rest string) (nanos int64, ok bool) {
	const wholeBytes = len(" 15:04:05")
	hour, minute, second, ok := pairsOf(wordOf(rest[1:]), ':')
	if !ok || rest[0] != ' ' && rest[0] != 'T' {
		return 0, false
	}
	if hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	nanos = int64(hour*3600+minute*60+second) * 1e9
	fraction := rest[wholeBytes:]
	if len(fraction) == 0 {
		return nanos, true
	}
	if fraction[0] != '.' || len(fraction) < 2 || len(fraction) > 10 {
		return 0, false
	}
	value, digits := digitRun(fraction[1:], 0)
	return nanos + int64(value)*placeValues[len(fraction)-2], digits == len(fraction)-1
}

// placeValues are the nanoseconds in each decimal place of a second.
var placeValues = [...]int64{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1}

// parseUTC is a short cut for what most logs have: 2026-06-19T14:30:15.123Z,
// with any fraction or none. What it does not take may still be a time.
func parseUTC(cell string) (nanos int64, ok bool) {
	if len(cell) <= wholeTimeBytes || cell[len(cell)-1] != 'Z' {
		return 0, false
	}
	days, isDate := shortDate(cell)
	nanos, isClock := shortClock(cell[dateBytes : len(cell)-1])
	return days*86400e9 + nanos, isDate && isClock
}
