package xlsx

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A richText gathers the runs of one string, without their phonetic guides.
type richText struct {
	text            []byte
	run             int // where the current run starts
	inRun, phonetic bool
}

func (r *richText) start(element string) {
	switch element {
	case "t":
		r.inRun = !r.phonetic
		r.run = len(r.text)
	case "rPh":
		r.phonetic = true
	}
}

func (r *richText) add(text []byte) {
	if r.inRun {
		r.text = append(r.text, text...)
	}
}

func (r *richText) end(element string) {
	switch {
	case element == "t" && r.inRun:
		r.inRun = false
		r.text = append(r.text[:r.run], unescape(r.text[r.run:])...)
	case element == "rPh":
		r.phonetic = false
	}
}

// take gives the string, which is valid until the next one starts.
func (r *richText) take() []byte {
	text := r.text
	*r = richText{text: text[:0]}
	return text
}

// A workbook spells a character that XML cannot hold as a UTF-16 unit: _x0007_.
const escapeLength = len("_x0000_")

// escapeStart reads _xHHHH, an escape but for its last underscore.
func escapeStart[T string | []byte](text T) (unit rune, ok bool) {
	if len(text) < escapeLength-1 || text[0] != '_' || text[1] != 'x' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	return rune(n), err == nil
}

func escapeAt(text []byte) (unit rune, ok bool) {
	unit, ok = escapeStart(text)
	return unit, ok && len(text) >= escapeLength && text[escapeLength-1] == '_'
}

// unescape works in place.
func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	plain := text[:0]
	for len(text) > 0 {
		r, ok := escapeAt(text)
		length := escapeLength
		if ok && utf16.IsSurrogate(r) {
			low, paired := escapeAt(text[escapeLength:])
			r = utf16.DecodeRune(r, low)
			length = 2 * escapeLength
			ok = paired && r != utf8.RuneError
		}
		if ok {
			plain = utf8.AppendRune(plain, r)
			text = text[length:]
		} else {
			plain = append(plain, text[0])
			text = text[1:]
		}
	}
	return plain
}

// appendEscaped appends valid UTF-8 as the content of an element.
func appendEscaped(b []byte, text string) []byte {
	for i, r := range text {
		_, likeEscape := escapeStart(text[i:])
		switch {
		case strings.ContainsRune("<>&\r", r):
			b = append(b, "&#"...)
			b = strconv.AppendInt(b, int64(r), 10)
			b = append(b, ';')
		case likeEscape || isBarredFromXML(r):
			b = fmt.Appendf(b, "_x%04X_", r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

func isBarredFromXML(r rune) bool {
	if r < ' ' {
		return r != '\t' && r != '\n' && r != '\r'
	}
	return r == 0xFFFE || r == 0xFFFF
}
