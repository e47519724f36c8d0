package encode

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/weir/weir/tables/internal/cell/column"
)

// markdown is a GitHub table with numbers aligned right. A null is an empty cell.
type markdown struct {
	fields []column.Field
	zone   *time.Location
	text   []byte
}

func (m *markdown) head(b []byte) []byte {
	if len(m.fields) == 0 {
		return b
	}
	for _, field := range m.fields {
		b = appendCell(b, field.Name)
	}
	b = append(b, "|\n"...)
	for _, field := range m.fields {
		if field.Type.Numeric() {
			b = append(b, "| ---: "...)
		} else {
			b = append(b, "| --- "...)
		}
	}
	return append(b, "|\n"...)
}

func (m *markdown) row(b []byte, chunk []column.Vector, i int, _ bool) []byte {
	if len(chunk) == 0 {
		return b
	}
	for c := range chunk {
		m.text = chunk[c].AppendText(m.text[:0], i, m.zone)
		b = appendCell(b, string(m.text))
	}
	return append(b, "|\n"...)
}

func (m *markdown) foot(b []byte, _ int) []byte { return b }

func appendCell(b []byte, text string) []byte {
	b = append(b, "| "...)
	b = appendLiteral(b, text)
	return append(b, ' ')
}

// appendLiteral escapes whatever would end the cell, be taken as markup or
// reach a terminal as a control character.
func appendLiteral(b []byte, text string) []byte {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for i, r := range text {
		switch {
		case r == '\n':
			b = append(b, "<br>"...)
		case unicode.IsControl(r):
			b = fmt.Appendf(b, "&#%d;", r)
		case strings.ContainsRune("\\|`*[]<&~", r), r == '_' && !withinWord(text, i):
			b = append(b, '\\', byte(r))
		default:
			b = append(b, string(r)...)
		}
	}
	return b
}

// withinWord reports whether text[i] is between letters or digits, where an
// underscore is no emphasis.
func withinWord(text string, i int) bool {
	return i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
}

func isAlphanumeric(c byte) bool {
	isDigit := '0' <= c && c <= '9'
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isDigit || isLetter
}
