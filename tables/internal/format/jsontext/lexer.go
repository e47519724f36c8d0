package jsontext

import "strconv"

const maxDepth = 200

// A lexer checks JSON values. Its methods take the offset at which something
// starts, and give the one at which it ends, or failed.
type lexer struct {
	text []byte
	end  int // of the current record; it is at a line end unless the record is known to be valid

	fault   fault
	faultAt int
	// loneSurrogate is set once a string has had half of a UTF-16 pair.
	loneSurrogate bool
}

const failed = -1

// at gives a byte of the record, or 0 past its end.
func (l *lexer) at(i int) byte {
	if i < l.end {
		return l.text[i]
	}
	return 0
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// space passes any white space.
func (l *lexer) space(i int) int {
	for i < l.end && isSpace(l.text[i]) {
		i++
	}
	return i
}

// value passes a value that lies within depth objects and lists.
func (l *lexer) value(i, depth int) (int, kind) {
	switch l.at(i) {
	case '"':
		return l.string(i)
	case '{':
		return l.object(i, depth+1), kindObject
	case '[':
		return l.list(i, depth+1)
	case 't':
		return l.word(i, "true"), kindBool
	case 'f':
		return l.word(i, "false"), kindBool
	case 'n':
		return l.word(i, "null"), kindNull
	case 'N': // Python writes these two
		return l.word(i, "NaN"), kindFloat
	case 'I':
		return l.word(i, "Infinity"), kindFloat
	}
	return l.number(i)
}

func (l *lexer) word(i int, word string) int {
	if end := i + len(word); end <= l.end && string(l.text[i:end]) == word {
		return end
	}
	return l.fail(i, unexpected)
}

func (l *lexer) object(i, depth int) int {
	if depth > maxDepth {
		return l.fail(i, tooDeep)
	}
	i = l.space(i + 1)
	if l.at(i) == '}' {
		return i + 1
	}
	for more := true; more; i, more = l.separator(i, '}') {
		_, i = l.key(i)
		if i == failed {
			return failed
		}
		i, _ = l.value(i, depth)
		if i == failed {
			return failed
		}
	}
	return i
}

// key gives the end of a quoted key, and the start of its value.
func (l *lexer) key(i int) (end, value int) {
	if l.at(i) != '"' {
		return failed, l.fail(i, unexpected)
	}
	end, _ = l.string(i)
	if end == failed {
		return failed, failed
	}
	i = l.space(end)
	if l.at(i) != ':' {
		return failed, l.fail(i, unexpected)
	}
	return end, l.space(i + 1)
}

func (l *lexer) list(i, depth int) (int, kind) {
	if depth > maxDepth {
		return l.fail(i, tooDeep), 0
	}
	i = l.space(i + 1)
	if l.at(i) == ']' {
		return i + 1, kindList
	}
	var all, element kind
	for more := true; more; i, more = l.separator(i, ']') {
		start := i
		i, element = l.value(i, depth)
		if i == failed {
			return failed, 0
		}
		if element == kindFloat && isDecimal(l.text[start:i]) {
			element = kindHuge
		}
		all |= element
	}
	return i, kindList | all<<elementShift
}

// separator passes what follows a member or an element, and reports whether another comes.
func (l *lexer) separator(i int, closer byte) (int, bool) {
	i = l.space(i)
	switch l.at(i) {
	case ',':
		return l.space(i + 1), true
	case closer:
		return i + 1, false
	}
	return l.fail(i, unexpected), false
}

func (l *lexer) number(start int) (int, kind) {
	text := l.text
	first := start
	if l.at(first) == '-' {
		first++
	}
	i := digitsEnd(text, first)
	switch {
	case i == first && l.at(i) == 'I':
		return l.word(i, "Infinity"), kindFloat
	case i == first, text[first] == '0' && i > first+1: // no digits, or a leading zero
		return l.fail(start, unexpected), 0
	}
	const surelyExact, surelyInRange = 15, 200
	c := l.at(i)
	if c != '.' && c|0x20 != 'e' {
		if i-first <= surelyExact {
			return i, kindInt
		}
		return i, kindOfLong(text[first:i], first > start)
	}
	if c == '.' {
		point := i
		i = digitsEnd(text, point+1)
		if i == point+1 {
			return l.fail(start, unexpected), 0
		}
	}
	exponent := i
	if l.at(i)|0x20 == 'e' {
		exponent++
		if l.at(exponent) == '-' || l.at(exponent) == '+' {
			exponent++
		}
		i = digitsEnd(text, exponent)
		if i == exponent {
			return l.fail(start, unexpected), 0
		}
	}
	mayBeOutOfRange := i-exponent > 2 || i-start > surelyInRange
	if mayBeOutOfRange && !fitsFloat(text[start:i]) {
		return i, kindHuge
	}
	return i, kindFloat
}

func kindOfLong(digits []byte, negative bool) kind {
	within := func(limit string) bool {
		if len(digits) != len(limit) {
			return len(digits) < len(limit)
		}
		return string(digits) <= limit
	}
	switch {
	case within("9007199254740992"): // 1<<53
		return kindInt
	case within("9223372036854775807"), negative && within("9223372036854775808"):
		return kindWide
	}
	return kindHuge
}

// fitsFloat reports whether a number neither overflows nor rounds to zero.
func fitsFloat(number []byte) bool {
	f, err := strconv.ParseFloat(string(number), 64)
	for i := 0; f == 0 && i < len(number) && number[i]|0x20 != 'e'; i++ {
		if number[i] > '0' {
			return false
		}
	}
	return err == nil
}
