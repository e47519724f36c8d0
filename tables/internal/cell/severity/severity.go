// Package severity gives one of six names to the many ways in which logs spell a level.
// Start at Of.
package severity

import "strconv"

// The severities, from the mildest.
const (
	Trace = "trace"
	Debug = "debug"
	Info  = "info"
	Warn  = "warn"
	Error = "error"
	Fatal = "fatal"
)

// longestName is the length of "informational".
const longestName = 13

// Of gives the severity of a level's word, letter or number, or "" if it is none of them.
func Of(level string) string {
	level = trim(level)
	if level == "" {
		return ""
	}
	if first := level[0]; first == '-' || isDigit(first) {
		n, err := strconv.ParseInt(level, 10, 64)
		if err != nil {
			return ""
		}
		return OfNumber(n)
	}
	return ofName(level)
}

// OfNumber reads 0 to 7 as syslog means them, 10 to 69 as pino and bunyan do,
// and the numbers below and between those as log/slog does. It gives "" for any other.
func OfNumber(n int64) string {
	switch {
	case n < -8 || n >= 70:
		return ""
	case n < -4:
		return Trace
	case n < 0:
		return Debug
	case n < 10:
		return [...]string{Fatal, Fatal, Fatal, Error, Warn, Info, Info, Debug, Error, Error}[n]
	}
	return [...]string{Trace, Debug, Info, Warn, Error, Fatal}[n/10-1]
}

// IsWord reports whether word names a level, in three letters or more.
func IsWord(word []byte) bool { return len(word) >= 3 && ofName(word) != "" }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// trim drops the padding and the punctuation that a layout puts round a level.
func trim(level string) string {
	for level != "" && isMargin(level[0]) {
		level = level[1:]
	}
	for level != "" && isMargin(level[len(level)-1]) {
		level = level[:len(level)-1]
	}
	return level
}

func isMargin(c byte) bool {
	switch c {
	case ' ', '[', ']', '<', '>', ':':
		return true
	}
	return false
}

// ofName reads a word or letter in any case. It may have a grade, as DEBUG2 and slog's INFO+2 do.
func ofName[T string | []byte](name T) string {
	letters := len(name)
	for letters > 0 && isDigit(name[letters-1]) {
		letters--
	}
	if isGraded := letters < len(name); isGraded {
		const fewestLetters, longestGrade = 4, 3
		hasSign := letters > 0 && (name[letters-1] == '+' || name[letters-1] == '-')
		if hasSign {
			letters--
		}
		if letters < fewestLetters || len(name)-letters > longestGrade {
			return ""
		}
	}
	if letters > longestName {
		return ""
	}
	var lower [longestName]byte
	for i := range letters {
		lower[i] = name[i] | 0x20
	}
	switch string(lower[:letters]) {
	case "trace", "trac", "trce", "trc", "finest", "finer", "verbose", "verb", "vrb", "silly", "t", "v":
		return Trace
	case "debug", "debu", "dbug", "debg", "dbg", "fine", "d":
		return Debug
	case "info", "inf", "information", "informational", "notice", "notification", "noti", "note", "log", "config", "system", "success", "i", "n":
		return Info
	case "warn", "warning", "warni", "wrn", "war", "w":
		return Warn
	case "error", "erro", "eror", "err", "severe", "fail", "e":
		return Error
	case "fatal", "fatal error", "fata", "ftl", "critical", "criti", "crit", "crt", "alert", "alrt", "emerg", "emrg", "emer", "emergency", "panic", "pani", "pnc", "dpanic", "assert", "f", "c", "a":
		return Fatal
	}
	return ""
}
