package delimited

import (
	"bytes"
	"iter"
)

// A quote that opens a field and is not closed on its line either starts a field
// of several lines, or is a stray that would swallow the rows after it. The two
// are told apart by the lines from that quote to the next, and by nothing else,
// so that it does not matter how the text is cut.

// A ruling says what such a quote is.
type ruling uint8

const (
	quoting  ruling = iota // it starts a field of several lines
	doubtful               // it is taken to start one, but the lines could be rows
	literal                // it is a stray, and part of its cell's text
	broken                 // it is a stray, and its line is rejected
	unclosed               // no quote follows it
)

// A stray is a quote that was not plainly quoting.
type stray struct {
	at     int
	ruling ruling
}

const (
	// manyLines that are each a whole row are never the text of one field.
	manyLines = 10
	// mostLines are looked at for one quote.
	mostLines = 1000
)

// An opening is a quote that opens a field and is not closed on its line.
type opening struct {
	record  int // where its record starts
	at      int
	closing int // -1 if no quote follows
}

// nextOpening finds the first opening before end, from at, which is outside
// quotes in the record that starts at record.
func (h shape) nextOpening(text []byte, record, at, end int) (opening, bool) {
	for at < end {
		i := indexQuote(text[at:end])
		if i < 0 {
			break
		}
		if lineEnd := lastLineEnd(text[at : at+i]); lineEnd >= 0 {
			record = at + lineEnd + 1
		}
		at += i
		if startsField(text[:at], h.separator) {
			closing, _ := closingQuote(text, at+1)
			if closing < 0 || lastLineEnd(text[at:closing]) >= 0 {
				return opening{record: record, at: at, closing: closing}, true
			}
			at = closing
		}
		at++
	}
	return opening{}, false
}

// openings yields each opening in text[start:end], which starts with a record,
// with its ruling. It goes on after an unclosed one as if that were a stray.
func (h shape) openings(text []byte, start, end int) iter.Seq2[opening, ruling] {
	return func(yield func(opening, ruling) bool) {
		o, found := h.nextOpening(text, start, start, end)
		for found {
			r := h.rule(text, o)
			if !yield(o, r) {
				return
			}
			next := o.at + 1
			if r == quoting || r == doubtful {
				next = o.closing + 1
			}
			o, found = h.nextOpening(text, o.record, next, end)
		}
	}
}

// rule gives the ruling on an opening of text.
func (h shape) rule(text []byte, o opening) ruling {
	switch {
	case o.closing < 0:
		return unclosed
	case h.width < 2, lastLineEnd(text[o.record:o.at]) >= 0:
		return quoting // any line is a row of one field; a record of several lines is meant to be so
	}
	end := nextLine(text, o.closing)
	first := text[o.record:nextLine(text, o.at)]
	last := text[lastLineEnd(text[:o.closing])+1 : end]
	after := text[o.closing+1 : end]
	if field, _, _ := bytes.Cut(after, h.separator); len(bytes.TrimSpace(field)) > 0 {
		// No writer puts text after a closing quote, so one of the two is a stray.
		if !h.stats(text[o.record+len(first) : end]).mostlyRows() {
			return quoting
		}
		return h.ruleLone(first)
	}
	if !h.isRow(first) || !h.isRow(last) {
		return quoting
	}
	return h.rulePair(text[o.record:end], o.at-o.record, o.closing-o.record)
}

// ruleLone rules on the line of a quote that nothing closes. Few writers of TSV
// quote at all, whereas in CSV the quote may have been meant to hide a comma.
func (h shape) ruleLone(line []byte) ruling {
	if h.isTabbed() && h.isRow(line) {
		return literal
	}
	return broken
}

// rulePair rules on lines that can be read as one record, and whose first and
// last can be read as rows. Prose has commas but no tabs, so CSV takes more proof.
func (h shape) rulePair(lines []byte, at, closing int) ruling {
	s := h.stats(lines)
	if !s.mostlyRows() {
		return quoting
	}
	if h.quotesAll(lines[:at]) && h.quotesAll(lines[closing+1:]) {
		return quoting
	}
	quoted := len(h.fields(lines[:at])) - 1
	agree, differ := s.figures(quoted)
	// Code and stack traces have a tab at the start of every line but the first.
	indented := h.isTabbed() && quoted > 0 && lines[0] != '\t' && s.figure[0]+s.word[0] == 1
	spaced := h.spaced()
	prose := bytes.Contains(lines[at:closing], spaced) && !bytes.Contains(lines[:at], spaced) && !bytes.Contains(lines[closing:], spaced)
	if indented && !agree {
		return doubtful
	}
	hasInnerLines := s.lines > 2
	if h.isTabbed() {
		if hasInnerLines || !differ {
			return literal
		}
		return doubtful
	}
	mayBeRows := agree || !differ && !prose
	wideRowsAgree := agree && h.width > 2
	switch {
	case s.lines >= manyLines && mayBeRows:
		return literal
	case differ || !mayBeRows:
		return quoting
	case hasInnerLines && wideRowsAgree:
		return literal
	case hasInnerLines || wideRowsAgree:
		return doubtful
	}
	return quoting
}

// quotesAll reports whether part of a line has no text outside quotes. A writer
// that quotes all a record's other fields meant this one too.
func (h shape) quotesAll(part []byte) bool {
	for i, between := range bytes.Split(part, []byte{'"'}) {
		if i%2 == 0 && len(bytes.TrimSpace(bytes.ReplaceAll(between, h.separator, nil))) > 0 {
			return false
		}
	}
	return true
}

// LooksLikeRows reports whether a well-formed record, with this many fields,
// has lines that could be taken for rows. With all its fields quoted it never has.
func LooksLikeRows(record []byte, separator string, width int) bool {
	for _, padded := range [...]bool{false, true} {
		h := shape{separator: []byte(separator), width: width, padded: padded}
		if h.hasStray(record, 0, len(record)) {
			return true
		}
	}
	return false
}

func (h shape) hasStray(text []byte, start, end int) bool {
	for _, r := range h.openings(text, start, end) {
		if r != quoting {
			return true
		}
	}
	return false
}
