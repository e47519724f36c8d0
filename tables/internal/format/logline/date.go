package logline

import (
	"strings"
	"time"
)

// The years that a stamp may have.
const firstYear, lastYear = 1900, 2199

// A date has the year 0 if none was written.
type date struct{ year, month, day int }

func (d date) isValid() bool {
	if d.month < 1 || d.month > 12 || d.day < 1 {
		return false
	}
	if d.year != 0 && (d.year < firstYear || d.year > lastYear) {
		return false
	}
	return d.day <= 28 || time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Day() == d.day
}

// fullYear gives the year from 1969 to 2068 that ends with two digits.
func fullYear(twoDigits int) int {
	if twoDigits >= 69 {
		return 1900 + twoDigits
	}
	return 2000 + twoDigits
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// readName reads one of names, or at least its first three letters. It counts them from 1, and gives 0 for none.
func readName(text []byte, at int, names []string) (n, end int) {
	end = skip(text, at, isLetter)
	if end-at < 3 {
		return 0, at
	}
	word := text[at:end]
	for i, name := range names {
		if name[0] == word[0]|0x20 && len(word) <= len(name) && strings.EqualFold(name[:len(word)], string(word)) {
			return i + 1, end
		}
	}
	return 0, at
}

// readDate reads a date into s, and gives its end, or 0. A compact one has no separators.
func readDate(text []byte, at int, order DateOrder, s *Stamp) (end int, compact bool) {
	start := at
	if isLetter(byteAt(text, at)) {
		at = skipWeekday(text, at)
	}
	if isLetter(byteAt(text, at)) {
		return readMonthFirst(text, at, s), false
	}
	first, digits := number(text, at)
	end = at + digits
	switch {
	case digits == 14 || digits == 8:
		first, _ = number(text[:at+8], at)
		s.family = yearFirst
		s.date = date{first / 10000, first / 100 % 100, first % 100}
		if s.date.year < 1970 {
			return 0, false
		}
		return at + 8, true
	case digits == 6:
		s.family = shortDigits
		s.date = date{fullYear(first / 10000), first / 100 % 100, first % 100}
		return end, true
	case digits == 4 && byteAt(text, end) == '/' && skip(text, end+1, isDigit) == end+len("/150405"):
		s.family = shortDigits
		s.date = date{0, first / 100, first % 100}
		s.Yearless = true
		return end, true
	case digits == 4 && first >= firstYear:
		return readAfterYear(text, end, first, s), false
	case digits == 0 || digits > 2:
		return 0, false
	case isDigit(byteAt(text, end+1)):
		return readNumeric(text, at, order, s), false
	}
	if at > start { // RFC 850 has a weekday, and the day first
		order = DayFirst
	}
	return readAfterDay(text, end, first, order, s), false
}

func skipWeekday(text []byte, at int) int {
	day, end := readName(text, at, weekdays)
	if byteAt(text, end) == ',' {
		end++
	}
	if day == 0 || byteAt(text, end) != ' ' {
		return at
	}
	return skip(text, end, isBlank)
}

// readAfterYear reads the rest of 2026-03-04, 2026 03 04 or 2026 Mar 4.
func readAfterYear(text []byte, at, year int, s *Stamp) int {
	separator := byteAt(text, at)
	month, digits := number(text, at+1)
	end := at + 1 + digits
	if digits == 0 {
		month, end = readName(text, at+1, months)
	}
	separates := isOneOf(separator, "-/._")
	if separator == ' ' { // a month in digits must then have a time of day after it
		separates = digits == 0 || digits == 2 && byteAt(text, at+len(" 01 02 15")) == ':'
	}
	if !separates || digits > 2 || month == 0 || byteAt(text, end) != separator {
		return 0
	}
	end++
	if separator == ' ' {
		end = skip(text, end, isBlank)
	}
	day, digits := number(text, end)
	if digits == 0 || digits > 2 {
		return 0
	}
	s.family = yearFirst
	s.date = date{year, month, day}
	return end + digits
}

// readMonthFirst reads Mar 4, Mar 04, 2026 or Mar/04/2026.
func readMonthFirst(text []byte, at int, s *Stamp) int {
	month, end := readName(text, at, months)
	separator := nameSeparator(text, end)
	if month == 0 || separator == "" {
		return 0
	}
	end = skip(text, end+1, isBlank)
	day, digits := number(text, end)
	if digits == 0 || digits > 2 {
		return 0
	}
	end += digits
	s.family = monthName
	s.date = date{0, month, day}
	if hasAt(text, end, ", ") {
		separator = ", "
	}
	return readYear(text, end, separator, s)
}

// readAfterDay reads the rest of 04/Mar/2026, 4 March 2026, 04Mar2026 or 04-Mar-26, which may have the year first.
func readAfterDay(text []byte, at, day int, order DateOrder, s *Stamp) int {
	separator := nameSeparator(text, at)
	month, end := readName(text, at+len(separator), months)
	if month == 0 {
		return 0
	}
	s.family = monthName
	s.date = date{0, month, day}
	year, digits := number(text, end+1)
	if digits == 2 && separator != " " && separator != "" && hasAt(text, end, separator) {
		isDate := s.setNumeric(numericDate{first: int16(day), second: int16(month), third: int16(year), thirdDigits: 2, named: true}, order)
		if !isDate {
			return 0
		}
		return end + len("-06")
	}
	return readYear(text, end, separator, s)
}

// nameSeparator gives text[at] if it may stand beside a month's name, or else "".
func nameSeparator(text []byte, at int) string {
	const separators = " -/."
	i := strings.IndexByte(separators, byteAt(text, at))
	if i < 0 {
		return ""
	}
	return separators[i : i+1]
}

// readYear reads a separator and four digits, or else marks s as Yearless.
func readYear(text []byte, at int, separator string, s *Stamp) int {
	year, digits := number(text, at+len(separator))
	if digits != 4 || year == 0 || !hasAt(text, at, separator) {
		s.Yearless = true
		return at
	}
	s.date.year = year
	return at + len(separator) + digits
}
