package logline

import (
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// A Stamp is a time as a line spelled it.
type Stamp struct {
	// Wall is set if it has no offset from UTC.
	Wall bool
	// Yearless is set if it has no year.
	Yearless bool
	// Dateless is set if it is only a time of day.
	Dateless bool
	// Ambiguous is set if the date can be read in several orders and the layout
	// has none, or if it cannot be read in the layout's.
	Ambiguous bool
	// Proves is the one order in which the date can be read, if there is just one.
	Proves DateOrder
	// Zone is the name of a zone that does not by itself give an offset: see OffsetOf.
	Zone Span

	date           date
	second, nano   int // since midnight, and within the second
	offset         int // in seconds
	numbers        numericDate
	family         family
	lateYear       bool // the year follows the time of day
	zoneAfterSpace bool
	wordZone       bool // see isWordZone
	hasHalfDay     bool // AM or PM
}

// A family is a group of like spellings.
type family uint8

const (
	yearFirst  family = iota + 1 // 2026-03-04, 20260304
	monthName                    // Mar 4, 04/Mar/2026
	yearLast                     // 03/04/2026, 03/04/26
	noYear                       // 03-04
	glogDigits                   // I0304
	// The rest could as well be something else, so a sample must show that they are times.
	shortDigits // 260304 100000, 0304/100000
	epoch
	timeOfDay // 10:00:01, 3:04PM
)

func (f family) isSure() bool { return f < shortDigits }

const daySeconds = 24 * 60 * 60

// Nanos gives the instant, or the wall time if s is Wall. A missing year is the
// latest that puts s no later than ref, and a missing date is ref's. It fails if s is Ambiguous.
func (s *Stamp) Nanos(ref time.Time) (nanos int64, ok bool) {
	d := s.date
	if s.Yearless {
		d.year = when.YearOf(time.Month(d.month), d.day, ref)
	}
	if s.Dateless {
		d = date{ref.Year(), int(ref.Month()), ref.Day()}
	}
	if s.Ambiguous || d.year < firstYear || d.year > lastYear {
		return 0, false
	}
	seconds := when.DaysSince1970(d.year, d.month, d.day)*daySeconds + int64(s.second-s.offset)
	return seconds*1e9 + int64(s.nano), true
}

// ParseStamp reads text that is wholly a date and a time of day.
func ParseStamp(text []byte, order DateOrder) (Stamp, bool) {
	var s Stamp
	end := stampOptions{order: order}.read(text, 0, &s)
	return s, end > 0 && end == len(text) && s.family.isSure()
}

// stampOptions say how to read what a stamp alone leaves open.
type stampOptions struct {
	order DateOrder
	// dateless is set if a time of day may stand alone.
	dateless bool
	// These are set if what follows a space after the time of day is the message's, though it looks like a year or a zone.
	noLateYear, noZoneAfterSpace bool
	// rareWordZone is set if the log's zone is not one whose name is also a word.
	rareWordZone bool
	// fullDay is the family, if any, whose hours run to 23, so that an AM or PM after them is the next field's.
	fullDay family
}

// read reads the stamp at text[at:] into s, and gives its end, or 0 if there is none.
func (o stampOptions) read(text []byte, at int, s *Stamp) int {
	if o.dateless {
		if end := o.readTimeOfDay(text, at, s); end > 0 {
			return end
		}
	}
	*s = Stamp{Wall: true}
	dateEnd, compact := readDate(text, at, o.order, s)
	if dateEnd == 0 {
		return readEpoch(text, at, s)
	}
	end := readClock(text, dateEnd, compact, s)
	if end == 0 {
		return 0
	}
	if !o.hasFullDay(s) {
		end = readHalfDay(text, end, s)
	}
	end = o.readZone(text, end, s)
	if s.Yearless && s.family == monthName && !o.noLateYear {
		end = readLateYear(text, end, s)
	}
	if s.lateYear && s.Wall && s.Zone.IsNull() {
		end = o.readZone(text, end, s)
	}
	next := byteAt(text, end)
	unknownOffset := next == '+' && isDigit(byteAt(text, end+1))
	if isAlnum(next) || unknownOffset {
		return 0
	}
	if !s.Ambiguous && !s.date.isValid() {
		return 0
	}
	return end
}

// hasFullDay reports whether s is known to count its hours to 23. A date such as Mar 4, 2026
// never is, since Java writes it with AM or PM among records that are dated 04-Mar-2026.
func (o stampOptions) hasFullDay(s *Stamp) bool {
	return s.family == o.fullDay && (s.family == yearFirst || s.Yearless)
}

// readLateYear reads the year that ctime writes last, if it is there.
func readLateYear(text []byte, end int, s *Stamp) int {
	year, digits := number(text, end+1)
	next := byteAt(text, end+1+digits)
	standsAlone := byteAt(text, end) == ' ' && (next == 0 || isOneOf(next, " \t]):,|>"))
	isYear := digits == 4 && year >= 1970 && year <= 2099
	if !standsAlone || !isYear {
		return end
	}
	s.date.year = year
	s.Yearless = false
	s.lateYear = true
	return end + len(" 2006")
}

// The epoch seconds that are taken for times: from 2004 to 2037.
const firstEpoch, lastEpoch = 1_100_000_000, 2_145_000_000

// readEpoch reads seconds since 1970, or milli-, micro- or nanoseconds.
func readEpoch(text []byte, at int, s *Stamp) int {
	const secondDigits = 10
	end := skip(text, at, isDigit)
	extra := end - at - secondDigits
	if extra < 0 || extra > 9 || extra%3 != 0 {
		return 0
	}
	second, _ := number(text[:at+secondDigits], at)
	if second < firstEpoch || second > lastEpoch {
		return 0
	}
	year, month, day := time.Unix(int64(second), 0).UTC().Date()
	*s = Stamp{family: epoch, date: date{year, int(month), day}, second: second % daySeconds}
	s.nano, _ = number(text, at+secondDigits)
	for range 9 - extra {
		s.nano *= 10
	}
	if extra == 0 && byteAt(text, end) == '.' {
		end = readFraction(text, end, s)
	}
	if isAlnum(byteAt(text, end)) || byteAt(text, end) == '.' {
		return 0
	}
	return end
}

// TimeOfDay gives the time since midnight.
func (s *Stamp) TimeOfDay() time.Duration {
	return time.Duration(s.second)*time.Second + time.Duration(s.nano)
}
