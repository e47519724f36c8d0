package logline

import (
	"bytes"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/cell/when"
)

// zoneMinutes has the offsets of the abbreviations that have one usual meaning.
var zoneMinutes = map[string]int{
	"UTC": 0, "GMT": 0, "WET": 0, "WEST": 60, "BST": 60, "CET": 60, "CEST": 120, "MET": 60, "MEST": 120, "EET": 120, "EEST": 180,
	"MSK": 180, "WAT": 60, "CAT": 120, "SAST": 120, "EAT": 180, "IDT": 180, "PKT": 300, "WIB": 420, "ICT": 420, "HKT": 480, "SGT": 480,
	"JST": 540, "KST": 540, "AWST": 480, "ACST": 570, "ACDT": 630, "AEST": 600, "AEDT": 660, "NZST": 720, "NZDT": 780,
	"HST": -600, "AKST": -540, "AKDT": -480, "PST": -480, "PDT": -420, "MST": -420, "MDT": -360, "CDT": -300, "EST": -300, "EDT": -240,
	"ADT": -180, "NST": -210, "NDT": -150, "BRT": -180,
}

// isAmbiguousZone reports whether name is a zone's, but does not by itself give an offset.
func isAmbiguousZone(name []byte) bool {
	area, _, isPlace := bytes.Cut(name, []byte("/"))
	switch string(area) {
	case "CST", "IST", "AST", "GST", "SST", "BRST", "CLT", "CLST", "HDT", "IRST", "MYT", "NPT", "PHT", "TRT", "UYT", "WITA", "ChST":
		return !isPlace
	case "Africa", "America", "Asia", "Atlantic", "Australia", "Etc", "Europe", "Indian", "Pacific", "US":
		return isPlace
	}
	return false
}

// readZone reads the offset or the zone's name at text[end:], if there is one.
func (o stampOptions) readZone(text []byte, end int, s *Stamp) int {
	at := end
	afterSpace := byteAt(text, at) == ' '
	if afterSpace || byteAt(text, at) == '#' && barOf(text) == '#' {
		at++
	}
	isWord := afterSpace && isWordZone(text, at)
	if isWord && o.rareWordZone && startsSentence(text, at) {
		return end
	}
	if afterSpace && o.noZoneAfterSpace && !isPlainOffset(text, at) {
		return end
	}
	if afterSpace && s.Yearless && startsHost(text, at) {
		return end
	}
	zoneEnd := readOffset(text, at, s)
	if zoneEnd == 0 {
		zoneEnd = readZoneName(text, at, s)
	} else if byteAt(text, zoneEnd) == ' ' && !o.noZoneAfterSpace {
		zoneEnd = skipRepeatedZone(text, zoneEnd, s.offset)
	}
	if zoneEnd == 0 {
		return end
	}
	s.zoneAfterSpace = afterSpace
	s.wordZone = isWord
	return zoneEnd
}

// isWordZone reports whether text[at:] starts with a zone's name that is also a word
// or a common acronym, or with the name that such a zone has in summer.
func isWordZone(text []byte, at int) bool {
	switch string(text[at:skip(text, at, isUpper)]) {
	case "CAT", "EAT", "WAT", "ICT", "WET", "WEST", "MET", "MEST":
		return true
	}
	return false
}

// startsSentence reports whether a plain word that is no level follows the one at text[at].
func startsSentence(text []byte, at int) bool {
	start := wordEnd(text, at) + 1
	end := skip(text, start, isLetter)
	return end > start && isPlainWord(text[start:end]) && !isSureLevel(text[start:end])
}

// startsHost reports whether text[at:] starts with a name of several parts, such as MSK-db1,
// which after syslog's time is a host's. GMT-5 is none.
func startsHost(text []byte, at int) bool {
	end := skip(text, at, isLetter)
	next := byteAt(text, end+1)
	isOffset := (hasAt(text, at, "GMT-") || hasAt(text, at, "UTC-")) && isDigit(next)
	return end > at && isOneOf(byteAt(text, end), "-_.") && isAlnum(next) && !isOffset
}

// isPlainOffset reports whether text[at:] starts as only an offset would: with +01 or -05, and then minutes.
func isPlainOffset(text []byte, at int) bool {
	hasMinutes := isDigit(byteAt(text, at+3)) || byteAt(text, at+3) == ':'
	return isOneOf(byteAt(text, at), "+-") && byteAt(text, at+1) == '0' && hasMinutes
}

// skipRepeatedZone skips the name that Go writes after an offset, as in "+0100 CET".
func skipRepeatedZone(text []byte, end, offset int) int {
	var again Stamp
	nameEnd := readZoneName(text, end+1, &again)
	if nameEnd == 0 || again.Zone.IsNull() && again.offset != offset {
		return end
	}
	return nameEnd
}

// readOffset reads +01, +0100 or +01:00, and gives its end or 0.
func readOffset(text []byte, at int, s *Stamp) int {
	sign := byteAt(text, at)
	if sign != '+' && sign != '-' {
		return 0
	}
	hours, digits := number(text, at+1)
	end := at + 1 + digits
	minutes, minuteDigits := number(text, end+1)
	hasMinutes := byteAt(text, end) == ':' && minuteDigits == 2
	switch {
	case digits == 4:
		minutes = hours % 100
		hours /= 100
	case (digits == 1 || digits == 2) && hasMinutes:
		end += len(":00")
	case digits != 2:
		return 0
	default:
		minutes = 0
	}
	next := byteAt(text, end)
	isUsedOffset := hours <= 14 && minutes <= 45 && minutes%15 == 0
	isQuantity := isLetter(next) || next == '.' || next == '%'
	if !isUsedOffset || isQuantity {
		return 0
	}
	s.Wall = false
	s.offset = hours*3600 + minutes*60
	if sign == '-' {
		s.offset = -s.offset
	}
	return end
}

// readZoneName reads Z, CET, GMT+01:00 or Europe/Berlin, and gives its end or 0.
func readZoneName(text []byte, at int, s *Stamp) int {
	if !isUpper(byteAt(text, at)) {
		return 0
	}
	end := skip(text, at, func(c byte) bool { return isAlnum(c) || c == '_' })
	if end == at+1 && text[at] == 'Z' {
		s.Wall = false
		return end
	}
	if byteAt(text, end) == '/' {
		end = skip(text, end, func(c byte) bool { return isAlnum(c) || isOneOf(c, "/_-+") })
	}
	name := text[at:end]
	if isAmbiguousZone(name) {
		s.Zone = span(at, end)
		return end
	}
	minutes, known := zoneMinutes[string(name)]
	if !known {
		return 0
	}
	if minutes == 0 && isOneOf(byteAt(text, end), "+-") && isDigit(byteAt(text, end+1)) {
		return readOffsetFromUTC(text, end, s)
	}
	s.Wall = false
	s.offset = minutes * 60
	return end
}

// readOffsetFromUTC is readOffset, but also takes the one digit of GMT+1.
func readOffsetFromUTC(text []byte, at int, s *Stamp) int {
	hours, digits := number(text, at+1)
	if digits != 1 || byteAt(text, at+2) == ':' {
		return readOffset(text, at, s)
	}
	s.Wall = false
	s.offset = hours * 3600
	if text[at] == '-' {
		s.offset = -s.offset
	}
	return at + len("+1")
}

// places has the *time.Location of each name that has been loaded.
var places sync.Map

// OffsetOf gives the offset that a Stamp's Zone has at a wall time. The name must
// be a place's, as Europe/Berlin is, or an abbreviation that zone uses then.
func OffsetOf(name []byte, wall int64, zone *time.Location) (seconds int, ok bool) {
	at := time.Unix(0, wall).UTC()
	if bytes.IndexByte(name, '/') >= 0 {
		place, err := loadPlace(string(name))
		if err != nil {
			return 0, false
		}
		instant, _ := when.Local(at, place)
		return int(at.Sub(instant) / time.Second), true
	}
	for _, near := range [...]time.Duration{0, -24 * time.Hour, 24 * time.Hour} {
		abbreviation, offset := at.Add(near).In(zone).Zone()
		if abbreviation == string(name) {
			return offset, true
		}
	}
	return 0, false
}

func loadPlace(name string) (*time.Location, error) {
	if place, ok := places.Load(name); ok {
		return place.(*time.Location), nil
	}
	place, err := time.LoadLocation(name)
	if err == nil {
		places.Store(name, place)
	}
	return place, err
}
