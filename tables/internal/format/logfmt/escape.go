package logfmt

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// text gives what a token stands for, using scratch if it has escapes.
func (t token) text(line []byte, scratch *[]byte) []byte {
	raw := line[t.start:t.end]
	if !t.escaped {
		return raw
	}
	*scratch = unescape((*scratch)[:0], raw, t.single, true)
	if !utf8.Valid(*scratch) {
		*scratch = unescape((*scratch)[:0], raw, t.single, false)
	}
	return *scratch
}

// unescape reads the escapes of Go and JSON, and those of single bytes only if
// asked. Any other backslash stays.
func unescape(out, raw []byte, single, withBytes bool) []byte {
	rest := unsafe.String(unsafe.SliceData(raw), len(raw))
	for {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			return append(out, rest...)
		}
		out = append(out, rest[:at]...)
		rest = rest[at:]
		r, wide, tail, err := strconv.UnquoteChar(rest, '"')
		isOctal := rest[1] >= '0' && rest[1] <= '7'
		isHighByte := !wide && r >= utf8.RuneSelf
		switch pair := surrogatePair(rest); {
		case pair != unicode.ReplacementChar:
			out = utf8.AppendRune(out, pair)
			rest = rest[len(`\ud83d\ude00`):]
		case rest[1] == '/', rest[1] == '\'' && single:
			out = append(out, rest[1])
			rest = rest[2:]
		case err != nil, isOctal, isHighByte && !withBytes:
			out = append(out, rest[:2]...)
			rest = rest[2:]
		case wide:
			out = utf8.AppendRune(out, r)
			rest = tail
		default:
			out = append(out, byte(r))
			rest = tail
		}
	}
}

// surrogatePair gives the character of two \u escapes at the start of s, or U+FFFD.
func surrogatePair(s string) rune {
	if len(s) < 12 || s[:2] != `\u` || s[6:8] != `\u` {
		return unicode.ReplacementChar
	}
	high, _ := strconv.ParseUint(s[2:6], 16, 16)
	low, _ := strconv.ParseUint(s[8:12], 16, 16)
	return utf16.DecodeRune(rune(high), rune(low))
}
