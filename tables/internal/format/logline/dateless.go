package logline

import (
	"bytes"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// readTimeOfDay reads 10:00:01, 10:00:01.450 or 3:04PM as a whole stamp, and gives its end or 0.
// It refuses one that may have its date beside it, in a spelling or a place that is not known.
func (o stampOptions) readTimeOfDay(text []byte, at int, s *Stamp) int {
	hour, hourDigits := number(text, at)
	minute, minuteDigits := number(text, at+hourDigits+1)
	hasHour := hourDigits >= 1 && hourDigits <= 2 && hour <= 23
	hasMinute := byteAt(text, at+hourDigits) == ':' && minuteDigits == 2 && minute <= 59
	if !hasHour || !hasMinute {
		return 0
	}
	*s = Stamp{Wall: true, Dateless: true, family: timeOfDay, second: hour*3600 + minute*60}
	end := at + hourDigits + len(":04")
	second, secondDigits := number(text, end+1)
	hasSeconds := byteAt(text, end) == ':' && secondDigits == 2 && second <= 60
	if hasSeconds {
		s.second += second
		end = readFraction(text, end+len(":05"), s)
	}
	halfEnd := readHalfDay(text, end, s)
	isClock := halfEnd > end || hasSeconds && hourDigits == 2 // 0:00:01 is a time since the start
	end = o.readZone(text, halfEnd, s)
	next := byteAt(text, end)
	goesOn := isAlnum(next) || isOneOf(next, "+-:.,") && isDigit(byteAt(text, end+1))
	if !isClock || goesOn || bytes.ContainsAny(text[:at], "0123456789") || startsWithDate(text, end) {
		return 0
	}
	return end
}

// startsWithDate reports whether the next word of text[at:] starts a date.
func startsWithDate(text []byte, at int) bool {
	var s Stamp
	at = skip(text, at, func(c byte) bool { return !isAlnum(c) })
	end, compact := readDate(text, at, Unsettled, &s)
	return end > 0 && !compact
}

// request matches an HTTP method and a path.
var request = lazyregexp.New(`\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)[ \t|"]+/`)

// areDatelessRecords reports whether times of day are a log's. Only levels, requests or a
// program's tag tell them from those of a transcript or a timetable.
func areDatelessRecords(records []sampleRecord) bool {
	return nearlyAllOf(records, func(r sampleRecord) bool {
		if !r.stamp.Dateless {
			return false
		}
		hasLevel := r.head.hasLevel && isSureLevel(r.head.level.word(r.line))
		return hasLevel || request.Match(r.line) || hasTagOf(r, records[0])
	})
}

// tagged matches a name in brackets, and then a time that is finer than a second.
var tagged = lazyregexp.New(`^\[[A-Za-z][\w.-]*\] +\d\d:\d\d:\d\d\.\d{3}`)

// hasTagOf reports whether r opens with the same tag as first. A transcript's speakers take turns.
func hasTagOf(r, first sampleRecord) bool {
	return tagged.Match(r.line) && bytes.HasPrefix(r.line, first.line[:wordEnd(first.line, 0)])
}
