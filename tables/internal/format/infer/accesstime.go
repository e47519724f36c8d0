package infer

import "github.com/weir/weir/tables/internal/cell/when"

// parseAccessTime is a short cut for the times of web servers' access logs:
// 19/Jun/2026:14:30:15 +0200. What it does not take may still be a time.
func parseAccessTime(cell string) (nanos int64, ok bool) {
	if len(cell) != len("02/Jan/2006:15:04:05 -0700") {
		return 0, false
	}
	if cell[2] != '/' || cell[6] != '/' || cell[11] != ':' || cell[20] != ' ' {
		return 0, false
	}
	day := twoDigits(cell[0:])
	month := monthNamed(cell[3:6])
	century := twoDigits(cell[7:])
	yearInCentury := twoDigits(cell[9:])
	if century < 17 || century > 21 || yearInCentury > 99 {
		return 0, false
	}
	year := 100*century + yearInCentury
	if month == 0 || day < 1 || day > daysIn(year, month) {
		return 0, false
	}
	hour, minute, second, isClock := pairsOf(wordOf(cell[12:]), ':')
	if !isClock || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	offset, isOffset := shortOffset(cell[21:])
	seconds := when.DaysSince1970(year, month, day)*86400 + int64(hour*3600+minute*60+second-offset)
	return seconds * 1e9, isOffset
}

// shortOffset reads five bytes such as +0200, as seconds east.
func shortOffset(text string) (seconds int, ok bool) {
	hours := twoDigits(text[1:])
	minutes := twoDigits(text[3:])
	seconds = hours*3600 + minutes*60
	isInRange := hours < 24 && minutes < 60
	if text[0] == '-' {
		return -seconds, isInRange
	}
	return seconds, isInRange && text[0] == '+'
}

// twoDigits gives the number that text starts with, or 100 if it does not start with two digits.
func twoDigits(text string) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return 100
	}
	return 10*int(text[0]-'0') + int(text[1]-'0')
}

// monthNamed gives the number of a month such as Jun, or 0.
func monthNamed(name string) int {
	const names = "JanFebMarAprMayJunJulAugSepOctNovDec"
	for at := 0; at < len(names); at += 3 {
		if names[at+2] == name[2] && names[at+1] == name[1] && names[at] == name[0] {
			return at/3 + 1
		}
	}
	return 0
}
