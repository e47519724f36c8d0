package logline

import "github.com/weir/weir/tables/host/lazyregexp"

// joints are what stands between a date and its time of day, the longer first.
var joints = [...]string{"T", " - ", " @ ", " at ", " | ", "  ", " ", ", ", ":", "_", "-", ".", "/", "\t", "|", "][", "] ["}

// skipJoint gives the end of the joint at text[at:], or at if there is none.
func skipJoint(text []byte, at int) int {
	first := byteAt(text, at)
	second := byteAt(text, at+1)
	for _, joint := range &joints {
		if joint[0] != first {
			continue
		}
		if len(joint) == 1 || joint[1] == second && hasAt(text, at, joint) {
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
		isClock := isPadded || isUnpadded
		if !isClock || isAddress {
			return 0
		}
	}
	if hour > 23 || minute > 59 || second > 60 {
		return 0
	}
	s.second = hour*3600 + minute*60 + second
	return readFraction(text, end, s)
}

// withoutSeconds finishes readClock for the likes of 15:04.
func withoutSeconds(hour, minute int, separator byte, end int, s *Stamp) int {
	isClock := separator == ':' && hour <= 23 && minute <= 59
	hasFullDate := !s.Yearless && s.family.isSure()
	if !isClock || !hasFullDate {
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
	isFromOneToTwelve := s.second >= 3600 && s.second < half+3600
	if !isHalf || !isFromOneToTwelve {
		return end
	}
	if s.Yearless && startsHost(text, at) {
		return end
	}
	s.hasHalfDay = true
	s.second %= half
	if letter == 'p' {
		s.second += half
	}
	return at + len("PM")
}
