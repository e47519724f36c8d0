package infer

import (
	"math"
	"strconv"
	"strings"
)

// A numeral is a number as it was written.
type numeral struct {
	mantissa uint64 // its digits, if there are at most 19
	whole    int    // digits before the decimal mark
	fraction int    // digits after it
	sign     byte
	zeroLed  bool // the first digit is 0
	marked   bool // there is a decimal mark
	grouped  bool
	exponent bool
}

// typesetMinus is the sign that web pages and Nordic locales write.
const typesetMinus = "\u2212"

func isDigit(c byte) bool { return c-'0' <= 9 }

// scan takes a number apart. Groups must have three digits.
func (s style) scan(cell string) (n numeral, ok bool) {
	i := 0
	if cell[0] == '-' || cell[0] == '+' {
		n.sign = cell[0]
		i = 1
	} else if strings.HasPrefix(cell, typesetMinus) {
		n.sign = '-'
		i = len(typesetMinus)
	}
	n.zeroLed = i < len(cell) && cell[i] == '0'
	n.mantissa, n.whole = digitRun(cell[i:], 0)
	i += n.whole
	if i < len(cell) && cell[i] != s.decimal && n.mayStartGroups() {
		for mark := s.groupMark(cell[i:]); mark != "" && strings.HasPrefix(cell[i:], mark); i += len(mark) + 3 {
			var count int
			n.mantissa, count = digitRun(cell[i+len(mark):], n.mantissa)
			if count != 3 {
				return n, false
			}
			n.whole += 3
			n.grouped = true
		}
	}
	if i < len(cell) && cell[i] == s.decimal {
		n.mantissa, n.fraction = digitRun(cell[i+1:], n.mantissa)
		n.marked = true
		i += 1 + n.fraction
	}
	if i+1 < len(cell) && cell[i]|0x20 == 'e' {
		i++
		if cell[i] == '-' || cell[i] == '+' {
			i++
		}
		_, count := digitRun(cell[i:], 0)
		n.exponent = true
		return n, count > 0 && i+count == len(cell) && n.whole+n.fraction > 0
	}
	return n, i == len(cell) && n.whole+n.fraction > 0
}

// digitRun appends the digits that text starts with to value, and counts them.
func digitRun(text string, value uint64) (uint64, int) {
	i := 0
	for ; i < len(text) && isDigit(text[i]); i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return value, i
}

// groupMark gives the mark between groups of digits that text starts with, or "".
func (s style) groupMark(text string) string {
	if text[0] == s.group {
		return text[:1]
	}
	for _, mark := range [...]string{" ", "'", "\u00a0", "\u202f", "\u2019"} {
		if strings.HasPrefix(text, mark) {
			return mark
		}
	}
	return ""
}

func (n numeral) isWhole() bool { return !n.marked && !n.exponent }

// mayStartGroups reports whether the whole digits could be the first group of a longer number.
func (n *numeral) mayStartGroups() bool { return n.whole >= 1 && n.whole <= 3 && !n.zeroLed }

// isCode reports whether a number would lose something that was written: the
// zeros of 0017, or the plus of a telephone number.
func (n numeral) isCode() bool {
	const shortestPhone = 7
	if n.zeroLed && n.whole > 1 {
		return true
	}
	return n.sign == '+' && n.whole >= shortestPhone && n.isWhole()
}

func (n numeral) int() (int64, bool) {
	if n.sign == '-' {
		return -int64(n.mantissa), n.whole <= 19 && n.mantissa <= 1<<63
	}
	return int64(n.mantissa), n.whole <= 19 && n.mantissa < 1<<63
}

// float gives the nearest float, unless the number is too large or small for one.
func (s style) float(n numeral, cell string) (float64, bool) {
	if n.exponent || n.whole+n.fraction > 19 || n.mantissa > 1<<53 {
		f, sure := nearestFloat(n.mantissa, n.places(cell))
		if n.sign == '-' {
			f = -f
		}
		if sure && n.hasWholeMantissa(cell) {
			return f, true
		}
		if n.grouped || s.decimal != '.' || strings.HasPrefix(cell, typesetMinus) {
			cell = s.bare(cell)
		}
		f, err := strconv.ParseFloat(cell, 64)
		return f, err == nil && (f != 0 || n.mantissa == 0)
	}
	// Both are exact, so the quotient is rounded correctly.
	f := float64(int64(n.mantissa)) / math.Pow10(n.fraction)
	if n.sign == '-' {
		f = -f
	}
	return f, true
}

// bare rewrites a number with a decimal point and no groups.
func (s style) bare(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == rune(s.decimal):
			return '.'
		case strings.ContainsRune("0123456789+-eE", r):
			return r
		}
		return -1
	}, strings.Replace(cell, typesetMinus, "-", 1))
}
