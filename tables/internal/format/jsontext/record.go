package jsontext

import (
	"bytes"
	"unicode"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
)

const (
	prefixName = "_prefix"
	valueName  = "Value"

	// maxKeys stops the work early on what is far past the limit of columns.
	// Unlike that limit, it counts the keys of flattened objects.
	maxKeys = 3 * cells.MaxColumns
)

// Recognises reports whether a line is a JSON object, with or without a prefix.
func Recognises(line []byte) bool {
	p := newParser(line, nil)
	isValid := p.record(0, len(bytes.TrimRight(line, "\r\n")), false)
	isOnlyTooLarge := p.pastLimit() && bytes.HasPrefix(line, []byte(`{"`))
	return isValid || isOnlyTooLarge
}

// record sets the tokens to those of text[start:end], a line or an array's
// element, and reports whether it is valid.
func (p *parser) record(start, end int, element bool) bool {
	p.tokens = p.tokens[:0]
	p.end = end
	switch {
	case end-start > cells.MaxRecordBytes:
		end = p.fail(start, tooLong)
	case element && p.at(start) != '{':
		var k kind
		end, k = p.value(start, 0)
		if k != kindNull {
			p.add(p.id(valueName), k, start, end)
		}
	default:
		end = p.line(start)
	}
	if end != failed && len(p.tokens) > cells.MaxColumns && p.countLeaves() > cells.MaxColumns {
		end = p.fail(start, tooWide)
	}
	if end != failed {
		p.retypeJournalMessage()
	}
	return end != failed
}

func (p *parser) countLeaves() (n int) {
	for _, t := range p.tokens {
		if t.kind != kindParent {
			n++
		}
	}
	return n
}

// line finds the object that ends the record. It never looks inside one that is
// damaged, whose inner objects would otherwise pass for records with a prefix.
func (p *parser) line(start int) int {
	p.fail(start, noObject)
	prefixStart := p.padding(start)
	for i := start; ; {
		if p.at(i) != '{' {
			brace := bytes.IndexByte(p.text[i:p.end], '{')
			if brace < 0 {
				return failed
			}
			i += brace
		}
		p.tokens = p.tokens[:0]
		p.trace = p.trace[:0]
		if i > prefixStart {
			if p.at(p.space(i+1)) != '"' {
				i++
				continue
			}
			p.tokens = append(p.tokens, p.prefix(p.id(prefixName), prefixStart, i))
		}
		end := p.members(&p.root, i, 1)
		if end == failed {
			// Braces with no quote in them, such as {main}, are a part of the prefix.
			bracesEnd := p.bracesEnd(i)
			if p.pastLimit() || bytes.IndexByte(p.text[i:bracesEnd], '"') >= 0 {
				return failed
			}
			i = bracesEnd
			continue
		}
		i = p.space(end)
		if i == p.end {
			return p.end
		}
		if p.text[i] == charset.Escape && p.padding(i) == p.end { // only color codes follow
			return p.end
		}
		p.fail(i, trailing)
		if p.at(i) == '{' || p.at(i) == ',' {
			return failed
		}
	}
}

// prefix gives the token of the text before an object. Colour codes count as escapes.
func (p *parser) prefix(name int32, start, brace int) token {
	text := bytes.TrimRightFunc(p.text[start:brace], isPadding)
	k := kindPrefix
	if bytes.IndexByte(text, charset.Escape) >= 0 {
		k |= kindEscaped
	}
	return newToken(name, k, start, start+len(text))
}

// textOf gives a value without its escapes, which is valid until the next call.
func (p *parser) textOf(t token) []byte {
	text := p.text[t.Start:t.End]
	switch {
	case !t.kind.has(kindEscaped):
		return text
	case t.kind.has(kindPrefix):
		return bytes.TrimRightFunc(charset.DropColours(text, &p.buffer), isPadding)
	}
	p.buffer = p.appendString(p.buffer[:0], t)
	return p.buffer
}

// bracesEnd gives the end of a part of a prefix such as {main}.
func (p *parser) bracesEnd(i int) int {
	if n := bytes.IndexByte(p.text[i:p.end], '}'); n >= 0 {
		return i + n + 1
	}
	return p.end
}

// padding passes what may come before a record and is no prefix.
func (l *lexer) padding(i int) int {
	for l.at(i) != '{' {
		i = l.end - len(bytes.TrimLeftFunc(l.text[i:l.end], isPadding))
		colour := charset.ColourLength(l.text[i:l.end])
		if colour == 0 {
			break
		}
		i += colour
	}
	return i
}

// isPadding also takes the separator of a JSON text sequence, the byte-order
// mark of a file that was joined on, and the zero bytes that a crash leaves.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == 0x1e || r == 0xfeff || r == 0 }
