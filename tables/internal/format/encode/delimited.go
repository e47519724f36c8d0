package encode

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// delimited is CSV as in RFC 4180, with LF line ends; TSV is quoted likewise.
type delimited struct {
	style
	fields  []column.Field
	special [256]bool
	// anyMaySplit is set if the separator can occur in a number or a time.
	anyMaySplit bool
	// marked is the column that holds "" in a row of nulls: if possible, one
	// in which that cannot be taken for empty text.
	marked    int
	multiline bool // the current row has a line end in a field
	text      []byte
}

// usualSeparator gives the separator for when the user names none.
func usualSeparator(format string, decimalComma bool) string {
	switch {
	case format == "tsv":
		return "\t"
	case decimalComma:
		return ";"
	}
	return ","
}

func newDelimited(format string, fields []column.Field, s style) *delimited {
	s.separator = cmp.Or(s.separator, usualSeparator(format, s.decimalComma))
	if s.commaColumns == nil {
		s.commaColumns = slices.Repeat([]bool{s.decimalComma}, len(fields))
	}
	d := &delimited{style: s, fields: fields}
	for _, c := range []byte{s.separator[0], '"', '\r', '\n'} {
		d.special[c] = true
	}
	if s.forSpreadsheet { // it may split at any of these, and so start a cell within the text
		d.special[','] = true
		d.special[';'] = true
		d.special['\t'] = true
	}
	isUsualSeparator := strings.Contains(",;|\t", s.separator)
	isDecimalMark := s.separator == "," && slices.Contains(s.commaColumns, true)
	d.anyMaySplit = !isUsualSeparator || isDecimalMark
	d.marked = max(0, slices.IndexFunc(fields, func(f column.Field) bool { return !holdsText(f.Type) }))
	return d
}

func holdsText(t column.Type) bool { return t == column.String || t == column.Any }

func (d *delimited) head(b []byte) []byte {
	if len(d.fields) == 0 || d.noHeader {
		return b
	}
	for c, field := range d.fields {
		if c > 0 {
			b = append(b, d.separator...)
		}
		switch name := []byte(field.Name); {
		case d.guards(name):
			b = appendQuoted(b, guardMark, name)
		case d.needsQuotes(name) || misleadsInFirstLine(name):
			b = appendQuoted(b, "", name)
		default:
			b = append(b, name...)
		}
	}
	return d.endLine(b)
}

// misleadsInFirstLine reports whether a reader that looks for the separator, a byte-order
// mark or a comment in a file's first line could find it in this text.
func misleadsInFirstLine(text []byte) bool {
	return bytes.ContainsAny(text, ",;|\t\ufeff") || bytes.HasPrefix(text, []byte("# ")) || bytes.HasPrefix(text, []byte("##"))
}

func (d *delimited) row(b []byte, chunk []column.Vector, i int, first bool) []byte {
	if len(chunk) == 0 {
		return b
	}
	start := len(b)
	d.multiline = false
	marked := -1
	if (len(chunk) == 1 || d.marksEmptyRows) && allNull(chunk, i) {
		marked = d.marked
	}
	for c := range chunk {
		if c > 0 {
			b = append(b, d.separator...)
		}
		if v := &chunk[c]; !v.IsNull(i) {
			b = d.cell(b, v, c, i, first && d.noHeader)
		} else if c == marked {
			b = append(b, `""`...)
		}
	}
	if d.multiline {
		b = quoteIfLikeRows(b, start, d.separator, len(chunk))
	}
	return d.endLine(b)
}

func allNull(chunk []column.Vector, i int) bool {
	for c := range chunk {
		if !chunk[c].IsNull(i) {
			return false
		}
	}
	return true
}

// cell appends row i of column c.
func (d *delimited) cell(b []byte, v *column.Vector, c, i int, firstLine bool) []byte {
	start := len(b)
	b = v.AppendText(b, i, d.zone)
	if d.symbols != nil && d.symbols[c].Sign != "" && isNumber(v, i) {
		b = appendAmount(b[:start], string(b[start:]), d.symbols[c])
	}
	if d.clocks != nil && v.Type == column.Duration && d.clocks[c].spells(time.Duration(v.Ints[i])) {
		b = d.clocks[c].append(b[:start], time.Duration(v.Ints[i]))
	}
	text := b[start:]
	prefix := ""
	if d.commaColumns[c] && isNumber(v, i) {
		if point := bytes.IndexByte(text, '.'); point >= 0 {
			text[point] = ','
		}
	}
	mayNeedGuard := d.forSpreadsheet || d.onGuard != nil && holdsText(v.Type)
	switch {
	case mayNeedGuard && !isNumber(v, i) && d.guards(text):
		prefix = guardMark
	case !d.anyMaySplit && !holdsText(v.Type):
		return b
	case firstLine && misleadsInFirstLine(text):
	case !d.needsQuotes(text):
		return b
	}
	d.multiline = d.multiline || bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0
	d.text = append(d.text[:0], text...)
	return appendQuoted(b[:start], prefix, d.text)
}

func isNumber(v *column.Vector, i int) bool {
	if v.Type != column.Any {
		return v.Type.Numeric()
	}
	if _, isDecimal := v.Anys[i].(decimal.Boxed); isDecimal {
		return true
	}
	value := reflect.ValueOf(v.Anys[i])
	isNumeric := value.CanInt() || value.CanUint() || value.CanFloat()
	return isNumeric && value.NumMethod() == 0 // one with methods may have a text of its own
}

func (d *delimited) endLine(b []byte) []byte {
	if d.crlf {
		b = append(b, '\r')
	}
	return append(b, '\n')
}

func (d *delimited) foot(b []byte, _ int) []byte { return b }

// needsQuotes reports whether bare text would read back as a null, trimmed or split.
func (d *delimited) needsQuotes(text []byte) bool {
	if len(text) == 0 || len(bytes.TrimSpace(text)) < len(text) {
		return true
	}
	for at, c := range text {
		if d.special[c] && (c < utf8.RuneSelf || bytes.HasPrefix(text[at:], []byte(d.separator))) {
			return true
		}
	}
	return false
}

func appendQuoted(b []byte, prefix string, text []byte) []byte {
	b = append(b, '"')
	b = append(b, prefix...)
	for _, c := range text {
		if c == '"' {
			b = append(b, '"')
		}
		b = append(b, c)
	}
	return append(b, '"')
}
