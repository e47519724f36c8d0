package delimited

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"unicode"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
)

var (
	errOpenQuote  = errors.New("a quote opens and never closes")
	errStrayQuote = errors.New("text follows a closing quote, so a quote may be missing or not doubled")
	errLoneQuote  = errors.New("a quote opens and is not closed on its line")
)

// A scanner reads the records of text, which starts with one.
type scanner struct {
	text      []byte
	separator []byte
	pos       int // the start of the next record, or after an error its place

	strays  []stray // quotes that open no field
	oneLine bool    // text is one line, so a quote that is not closed opens no field

	// marks has the bits of markBlock, for the block at base, that the scanner has not
	// passed. It is stale while quotedRecord reads the records.
	base  int
	marks uint64

	// Of the last record:
	end     int   // where it stops, before its line end
	surplus bool  // a field that did not fit has a value
	quoted  bool  // it had quotes, so the next may well
	fault   error // why its quotes make it a reject, if they do

	unescaped []byte
}

func newScanner(text []byte, separator string) *scanner {
	s := &scanner{text: text, separator: []byte(separator)}
	s.marks = markBlock(text, 0, separator[0])
	return s
}

// moveTo goes to the start of a record.
func (s *scanner) moveTo(pos int) {
	s.pos = pos
	s.base = pos
	s.marks = markBlock(s.text, pos, s.separator[0])
}

func (s *scanner) more() bool { return s.pos < len(s.text) }

// record puts the first fields of the next record in spans, and gives the
// number that it has. The batch's Text must be the scanner's.
func (s *scanner) record(b *cells.Batch, spans []cells.Span) (int, error) {
	text := s.text
	pos := s.pos
	isOneByte := len(s.separator) == 1
	s.surplus = false
	s.fault = nil
	if tuning.Fast && s.quoted && isOneByte && len(s.strays) == 0 {
		n := s.quotedRecord(b, spans)
		if n == 0 || !s.quoted {
			s.moveTo(s.pos)
			s.quoted = false
		}
		if n > 0 {
			return n, nil
		}
	}
	for n := 0; ; {
		for s.marks == 0 {
			s.base += 64
			s.marks = markBlock(text, s.base, s.separator[0])
		}
		if isOneByte {
			n, pos = s.bareFields(spans, n, pos)
			if s.marks == 0 {
				continue
			}
		}
		end := s.base + bits.TrailingZeros64(s.marks)
		span := cells.Span{Start: uint32(pos), End: uint32(end)}
		if !isOneByte || end == len(text) || !isLineEnd(text[end]) {
			var err error
			span, end, err = s.field(b, pos, end)
			if err != nil {
				return 0, err
			}
		}
		if n < len(spans) {
			spans[n] = span
		} else if !b.IsNull(span) {
			s.surplus = true
		}
		if end-s.pos > cells.MaxRecordBytes {
			return 0, cells.ErrLongRecord
		}
		isLast := end == len(text) || isLineEnd(text[end])
		pos = end + len(s.separator)
		if isLast {
			pos = pastLineEnd(text, end)
		}
		if pos-s.base < 64 {
			s.marks &= ^uint64(0) << uint(pos-s.base)
		} else {
			s.base = pos
			s.marks = markBlock(text, pos, s.separator[0])
		}
		n++
		if isLast {
			s.end = end
			s.pos = pos
			return n, nil
		}
	}
}

// bareFields fills spans from n on, starting at pos, for as long as the next
// mark is a separator. It gives n and pos for the field at which it stopped.
// It is not inlined, so that the loop keeps all it needs in registers.
//
//go:noinline
func (s *scanner) bareFields(spans []cells.Span, n, pos int) (int, int) {
	text := s.text
	base := s.base
	marks := s.marks
	separator := s.separator[0]
	for ; marks != 0 && uint(n) < uint(len(spans)); marks &= marks - 1 {
		end := base + bits.TrailingZeros64(marks)
		if uint(end) >= uint(len(text)) || text[end] != separator {
			break
		}
		spans[n] = cells.Span{Start: uint32(pos), End: uint32(end)}
		n++
		pos = end + 1
	}
	s.marks = marks
	return n, pos
}

// isBlank reports whether c may come between a field's start and its quote.
func isBlank(c byte, separator []byte) bool { return (c == ' ' || c == '\t') && c != separator[0] }

// field reads any field that starts at pos, and gives where it ends, which is
// not before least.
func (s *scanner) field(b *cells.Batch, pos, least int) (span cells.Span, end int, err error) {
	text := s.text
	for pos < len(text) && isBlank(text[pos], s.separator) {
		pos++
	}
	opensQuote := pos < len(text) && text[pos] == '"'
	if opensQuote {
		isStray := s.passStray(pos)
		opensQuote = !isStray
	}
	if !opensQuote {
		end = s.fieldEnd(max(pos, least))
		return s.trimmed(pos, end), end, nil
	}
	closing, escapes := closingQuote(text, pos+1)
	s.quoted = true
	if closing < 0 && s.oneLine {
		end = s.fieldEnd(max(pos, least))
		return s.trimmed(pos, end), end, nil
	}
	if closing < 0 {
		s.pos = pos
		return span, 0, errOpenQuote
	}
	inside := text[pos+1 : closing]
	end = s.fieldEnd(closing + 1)
	switch {
	case end > closing+1 && len(bytes.TrimSpace(text[closing+1:end])) > 0:
		// "Tiny" Tim is text with quotes in it, unless they hid the end of a field.
		if bytes.ContainsAny(inside, "\r\n") || bytes.Contains(inside, s.separator) {
			s.fault = errStrayQuote
		}
		return s.trimmed(pos, end), end, nil
	case escapes || len(inside) == 0:
		return b.Add(s.unescape(inside)), end, nil
	}
	return cells.Span{Start: uint32(pos + 1), End: uint32(closing)}, end, nil
}

// passStray reports whether the quote at pos is a stray, and notes the fault of a broken one.
func (s *scanner) passStray(pos int) bool {
	if len(s.strays) == 0 {
		return false
	}
	i, found := slices.BinarySearchFunc(s.strays, pos, func(q stray, pos int) int { return cmp.Compare(q.at, pos) })
	if found && s.strays[i].ruling == broken {
		s.fault = errLoneQuote
	}
	return found
}

// fieldEnd finds the first separator or line end from at, heeding no quotes.
func (s *scanner) fieldEnd(at int) int {
	text := s.text
	first := s.separator[0]
	for ; at < len(text); at++ {
		c := text[at]
		if isLineEnd(c) {
			break
		}
		if c == first && (len(s.separator) == 1 || bytes.HasPrefix(text[at:], s.separator)) {
			break
		}
	}
	return at
}

// trimmed gives the cell of text[start:end], less the space around it.
func (s *scanner) trimmed(start, end int) cells.Span {
	field := s.text[start:end]
	if len(field) > 0 && !isPlain(field[0]) {
		field = bytes.TrimLeftFunc(field, unicode.IsSpace)
	}
	start = end - len(field)
	return cells.Span{Start: uint32(start), End: uint32(start + len(bytes.TrimSpace(field)))}
}

// unescape gives, until the next call, a quoted field's text with each doubled quote single.
func (s *scanner) unescape(inside []byte) []byte {
	s.unescaped = s.unescaped[:0]
	for {
		at := bytes.IndexByte(inside, '"')
		if at < 0 {
			s.unescaped = append(s.unescaped, inside...)
			return s.unescaped
		}
		s.unescaped = append(s.unescaped, inside[:at+1]...)
		inside = inside[at+2:]
	}
}

// closingQuote finds the first quote from at that is not doubled, or gives -1.
func closingQuote(text []byte, at int) (closing int, escapes bool) {
	for {
		i := indexQuote(text[at:])
		if i < 0 {
			return -1, escapes
		}
		at += i + 1
		if at == len(text) || text[at] != '"' {
			return at - 1, escapes
		}
		at++
		escapes = true
	}
}

// indexQuote looks through eight bytes itself, as a call costs more than that.
func indexQuote(text []byte) int {
	const ones = 0x0101010101010101
	if len(text) >= 8 {
		word := binary.LittleEndian.Uint64(text) ^ ones*'"'
		if found := (word - ones) &^ word & (ones << 7); found != 0 {
			return bits.TrailingZeros64(found) / 8
		}
	}
	return bytes.IndexByte(text, '"')
}

// isTabbedRow reports whether the last record, from start, is one line whose
// tabs divide it into width fields.
func (s *scanner) isTabbedRow(start, width int) bool {
	line := s.text[start:s.end]
	return bytes.Count(line, s.separator) == width-1 && lastLineEnd(line) < 0
}

// splitAtTabs reads such a record again, with its quotes as text.
func (s *scanner) splitAtTabs(start int, spans []cells.Span) {
	for i := range spans {
		end := s.fieldEnd(start)
		spans[i] = s.trimmed(start, end)
		start = end + 1
	}
	s.fault = nil
}
