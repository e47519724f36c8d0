package logline

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

// groupSeparator is what auditd writes before the pairs that it adds to the kernel's.
const groupSeparator = 0x1d

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == groupSeparator }

// isOneOf is for short sets, for which a loop beats a call.
func isOneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// byteAt gives 0 outside text.
func byteAt(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func hasAt(text []byte, at int, want string) bool {
	return at+len(want) <= len(text) && string(text[at:at+len(want)]) == want
}

// endsWord reports whether a space or the end of text is at end.
func endsWord(text []byte, end int) bool { return end >= len(text) || text[end] == ' ' }

// isBlankOrEnd reports whether a blank or the end of text is at end.
func isBlankOrEnd(text []byte, end int) bool { return end >= len(text) || isBlank(text[end]) }

// skip gives the end of the run of bytes, from at, that pass a test.
func skip(text []byte, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

// skipBack gives the start of the run of bytes, up to end, that pass a test.
func skipBack(text []byte, end int, test func(byte) bool) int {
	for end > 0 && test(text[end-1]) {
		end--
	}
	return end
}

// consistsOf reports whether text has bytes, and all pass a test.
func consistsOf(text []byte, test func(byte) bool) bool {
	return len(text) > 0 && skip(text, 0, test) == len(text)
}

// wordEnd gives the place of the first blank from at on, or the end of text.
func wordEnd(text []byte, at int) int {
	return skip(text, at, func(c byte) bool { return !isBlank(c) })
}

// find gives the place of the first c from at on, or -1.
func find(text []byte, at int, c byte) int {
	if at > len(text) {
		return -1
	}
	i := bytes.IndexByte(text[at:], c)
	if i < 0 {
		return -1
	}
	return at + i
}

// mostDigits is how many digits always fit in an int64.
const mostDigits = 18

func isInt(text []byte) bool { return len(text) <= mostDigits && consistsOf(text, isDigit) }

// number reads a run of digits. Its value means nothing if there are more than mostDigits.
func number(text []byte, at int) (value, digits int) {
	for isDigit(byteAt(text, at+digits)) {
		value = value*10 + int(text[at+digits]-'0')
		digits++
	}
	return value, digits
}

// longestGroup bounds the search for a closing bracket, which keeps a line's cost linear.
const longestGroup = 256

// groupEnd gives the end of the brackets that open at text[at], or 0 if none open there or they do not close.
func groupEnd(text []byte, at int) int {
	opener := byteAt(text, at)
	if !isOneOf(opener, "[({<") {
		return 0
	}
	closer := "])}>"[strings.IndexByte("[({<", opener)]
	depth := 0
	for i := at; i < min(len(text), at+longestGroup); i++ {
		switch text[i] {
		case opener:
			depth++
		case closer:
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// closingQuote gives the place of the quote that matches text[at], or -1. A backslash escapes one.
func closingQuote(text []byte, at int) int {
	for i := at + 1; i < len(text); i++ {
		switch text[i] {
		case text[at]:
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// unescaped gives line[start:end] with the escapes of Go and C read. It stays as
// it is written if it has another escape, as a Windows path does, or would not be UTF-8.
func (r *Record) unescaped(line []byte, start, end int) Span {
	raw := line[start:end]
	if bytes.IndexByte(raw, '\\') < 0 {
		return span(start, end)
	}
	made := len(r.Made)
	out, ok := appendUnescaped(r.Made, raw)
	r.Made = out
	if !ok || !utf8.Valid(out[made:]) {
		r.Made = out[:made]
		return span(start, end)
	}
	return r.madeSince(made)
}

func appendUnescaped(out, raw []byte) (_ []byte, ok bool) {
	rest := unsafe.String(unsafe.SliceData(raw), len(raw))
	for {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			return append(out, rest...), true
		}
		out = append(out, rest[:at]...)
		quote := byte('"')
		if strings.HasPrefix(rest[at:], `\'`) {
			quote = '\''
		}
		char, wide, tail, err := strconv.UnquoteChar(rest[at:], quote)
		switch {
		case err != nil:
			return out, false
		case wide:
			out = utf8.AppendRune(out, char)
		default:
			out = append(out, byte(char))
		}
		rest = tail
	}
}
