package logline

import (
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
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
	// The rest could as well be something else, so a sample must speak for them.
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
	return (d.days()*daySeconds+int64(s.second-s.offset))*1e9 + int64(s.nano), true
}

// ParseStamp reads text that is wholly a date and a time of day.
func ParseStamp(text []byte, order DateOrder) (Stamp, bool) {
	var s Stamp
	end := spelling{order: order}.read(text, 0, &s)
	return s, end > 0 && end == len(text) && s.family.isSure()
}

// A spelling says how to read what a stamp alone leaves open.
type spelling struct {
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
func (sp spelling) read(text []byte, at int, s *Stamp) int {
	if sp.dateless {
		if end := sp.readTimeOfDay(text, at, s); end > 0 {
			return end
		}
	}
	*s = Stamp{Wall: true}
	dateEnd, compact := readDate(text, at, sp.order, s)
	if dateEnd == 0 {
		return readEpoch(text, at, s)
	}
	end := readClock(text, dateEnd, compact, s)
	if end == 0 {
		return 0
	}
	if !sp.hasFullDay(s) {
		end = readHalfDay(text, end, s)
	}
	end = sp.readZone(text, end, s)
	if s.Yearless && s.family == monthName && !sp.noLateYear {
		end = readLateYear(text, end, s)
	}
	if s.lateYear && s.Wall && s.Zone.IsNull() {
		end = sp.readZone(text, end, s)
	}
	next := byteAt(text, end)
	unknownOffset := next == '+' && isDigit(byteAt(text, end+1))
	if isAlnum(next) || unknownOffset || !s.Ambiguous && !s.date.isValid() {
		return 0
	}
	return end
}

// hasFullDay reports whether s is known to count its hours to 23. A date such as Mar 4, 2026
// never is, since Java writes it with AM or PM among records that are dated 04-Mar-2026.
func (sp spelling) hasFullDay(s *Stamp) bool {
	return s.family == sp.fullDay && (s.family == yearFirst || s.Yearless)
}

// joints are what stands between a date and its time of day, the longer first.
var joints = [...]string{"T", " - ", " @ ", " at ", " | ", "  ", " ", ", ", ":", "_", "-", ".", "/", "\t", "|", "][", "] ["}

// skipJoint gives the end of the joint at text[at:], or at if there is none.
func skipJoint(text []byte, at int) int {
	first := byteAt(text, at)
	second := byteAt(text, at+1)
	for _, joint := range &joints {
		if joint[0] == first && (len(joint) == 1 || joint[1] == second && hasAt(text, at, joint)) {
			return at + len(joint)
		}
	}
	return at
}

const paddedClockLength = len("15:04:05")

// paddedClock gives the seconds since midnight, if text[at:] starts with a time of day like 15:04:05.
func paddedClock(text []byte, at int) (seconds int, ok bool) {
	if at+paddedClockLength > len(text) || isDigit(byteAt(text, at+paddedClockLength)) {
		return 0, false
	}
	t := (*[paddedClockLength]byte)(text[at:])
	hasDigits := max(t[0]-'0', t[1]-'0', t[3]-'0', t[4]-'0', t[6]-'0', t[7]-'0') < 10
	hour := int(t[0]-'0')*10 + int(t[1]-'0')
	minute := int(t[3]-'0')*10 + int(t[4]-'0')
	second := int(t[6]-'0')*10 + int(t[7]-'0')
	ok = hasDigits && t[2] == ':' && t[5] == ':' && hour < 24 && minute < 60 && second < 60
	return hour*3600 + minute*60 + second, ok
}

// readClock reads the time of day that follows a date. Only a compact date may have one with no separators.
func readClock(text []byte, dateEnd int, compact bool, s *Stamp) int {
	at := skipJoint(text, dateEnd)
	if seconds, isPadded := paddedClock(text, at); isPadded && at > dateEnd {
		s.second = seconds
		return readFraction(text, at+paddedClockLength, s)
	}
	hour, digits := number(text, at)
	var minute, second int
	end := at + digits
	switch separator := byteAt(text, end); {
	case digits == 6 && compact:
		minute = hour / 100 % 100
		second = hour % 100
		hour /= 10000
	case digits == 0 || digits > 2 || at == dateEnd || !isOneOf(separator, ":.-"):
		return 0
	default:
		var minuteDigits, secondDigits int
		minute, minuteDigits = number(text, end+1)
		end += 1 + minuteDigits
		second, secondDigits = number(text, end+1)
		hasSeconds := byteAt(text, end) == separator && secondDigits > 0
		if !hasSeconds && minuteDigits == 2 {
			return withoutSeconds(hour, minute, separator, end, s)
		}
		end += 1 + secondDigits
		isPadded := minuteDigits == 2 && secondDigits == 2
		isUnpadded := hasSeconds && separator == ':' && minuteDigits > 0 && max(minuteDigits, secondDigits) <= 2
		isAddress := separator == '.' && isBlank(text[at-1]) && byteAt(text, end) == '.'
		if !isPadded && !isUnpadded || isAddress {
			return 0
		}
	}
	if hour > 23 || minute > 59 || second > 60 {
		return 0
	}
	s.second = hour*3600 + minute*60 + second
	return readFraction(text, end, s)
}

func withoutSeconds(hour, minute int, separator byte, end int, s *Stamp) int {
	if separator != ':' || hour > 23 || minute > 59 || s.Yearless || !s.family.isSure() {
		return 0
	}
	s.second = hour*3600 + minute*60
	return end
}

// g3logFields matches the level and the source that follow g3log's time, whose microseconds stand after a space.
var g3logFields = lazyregexp.New(`^\t[A-Z]+ \[[^\] ]+->`)

// readFraction reads the part of a second at text[at:], if there is one.
// After a comma or colon it must have a usual length, since it may be the next field.
func readFraction(text []byte, at int, s *Stamp) int {
	end := skip(text, min(at+1, len(text)), isDigit)
	digits := end - at - 1
	next := byteAt(text, end)
	var isFraction bool
	switch byteAt(text, at) {
	case '.':
		isFraction = digits > 0
	case ',':
		isNumber := next == ',' || next == '.' && isDigit(byteAt(text, end+1))
		isFraction = digits >= 3 && digits <= 9 && !isNumber
	case ':':
		isFraction = (digits == 3 || digits == 6) && s.family != epoch
	case ' ':
		isFraction = digits == 6 && next == '\t' && g3logFields.Match(text[end:])
	}
	if !isFraction {
		return at
	}
	for i := range 9 {
		s.nano *= 10
		if i < digits {
			s.nano += int(text[at+1+i] - '0')
		}
	}
	return end
}

// readHalfDay reads AM or PM, if it is there.
func readHalfDay(text []byte, end int, s *Stamp) int {
	const narrowSpace = "\u202f" // which Java and JavaScript write
	const half = daySeconds / 2
	at := end
	switch {
	case byteAt(text, at) == ' ':
		at++
	case hasAt(text, at, narrowSpace):
		at += len(narrowSpace)
	}
	letter := byteAt(text, at) | 0x20
	isHalf := (letter == 'a' || letter == 'p') && byteAt(text, at+1)|0x20 == 'm' && !isAlnum(byteAt(text, at+2))
	if !isHalf || s.Yearless && startsHost(text, at) || s.second < 3600 || s.second >= half+3600 {
		return end
	}
	s.hasHalfDay = true
	s.second %= half
	if letter == 'p' {
		s.second += half
	}
	return at + len("PM")
}

// readLateYear reads the year that ctime writes last, if it is there.
func readLateYear(text []byte, end int, s *Stamp) int {
	year, digits := number(text, end+1)
	next := byteAt(text, end+1+digits)
	endsWord := next == 0 || isOneOf(next, " \t]):,|>")
	if byteAt(text, end) != ' ' || digits != 4 || year < 1970 || year > 2099 || !endsWord {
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
