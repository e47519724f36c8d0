package logline

import "github.com/weir/weir/tables/host/lazyregexp"

// A scale is a program's own set of levels, whose numbers or words mean something else elsewhere.
type scale struct {
	// head matches the start of each of the program's records.
	head *lazyregexp.Regexp
	// written gives what stands in the level's place in a record.
	written func(line []byte) []byte
	// names has the usual word for each level.
	names map[string]string
}

var scales = []scale{
	{ // by the priorities that Samba gives to syslog
		head:    lazyregexp.New(`^\[\d{4}/\d\d/\d\d [\d:.]+, [ 1]\d[,\]]`),
		written: sambaLevel,
		names: map[string]string{
			"0": "error", "1": "warning", "2": "notice", "3": "notice", "4": "notice", "5": "notice",
			"6": "info", "7": "info", "8": "info", "9": "info", "10": "debug", "11": "debug",
		},
	},
	{
		head:    lazyregexp.New(`^[A-Z]\w*[a-z]\w*\s[A-Z]\w+\s[0-5]\s(?:0|[0-9a-f]{16}:\d+)\s\d{4}-\d\d-\d\d `),
		written: siebelLevel,
		names:   map[string]string{"0": "fatal", "1": "error", "2": "warning", "3": "info", "4": "debug", "5": "trace"},
	},
	{
		head:    lazyregexp.New(`^\[\d{4}\.\d\d\.\d\d-[\d.:]+\]\[[ \d]{3}\]`),
		written: unrealLevel,
		names: map[string]string{
			"Fatal": "fatal", "Error": "error", "Warning": "warning", "Display": "info", "Verbose": "debug", "VeryVerbose": "trace",
		},
	},
}

// sambaLevel reads the 3 of "[2026/03/04 10:00:00,  3]".
func sambaLevel(line []byte) []byte {
	start := skip(line, find(line, 0, ',')+1, isBlank)
	return line[start:skip(line, start, isDigit)]
}

// siebelLevel reads the third word, which follows the event's type and subtype.
func siebelLevel(line []byte) []byte {
	start := 0
	for range 2 {
		start = skip(line, wordEnd(line, start), isBlank)
	}
	return line[start:wordEnd(line, start)]
}

// unrealLevel reads the Warning of "[2026.03.04-10.00.00:123][ 12]LogNet: Warning: ". Most lines have none.
func unrealLevel(line []byte) []byte {
	category := find(line, find(line, 0, ']')+1, ']') + 1
	start := skip(line, wordEnd(line, category), isBlank)
	end := skip(line, start, isLetter)
	if byteAt(line, end) != ':' {
		return nil
	}
	return line[start:end]
}

// learnScale gives the scale that nearly all the records have, or nil.
func learnScale(records []sampleRecord) *scale {
	for i := range scales {
		s := &scales[i]
		if nearlyAllOf(records, func(r sampleRecord) bool { return s.head.Match(r.line) }) {
			return s
		}
	}
	return nil
}

// level gives the level of a record, or null.
func (s *scale) level(line []byte, r *Record) Span {
	name := s.names[string(s.written(line))]
	if name == "" {
		return Span{}
	}
	return r.add(name)
}
