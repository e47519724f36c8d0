package infer

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

func (c *builder) fillText(s *partial, b *cells.Batch, row int) {
	c.dropMetDemands(b)
	if c.countsDigitCells {
		c.countDigitCells(s, b)
	}
	if c.checksOnly {
		s.checkText(b, c.index, !c.options.NullsSet)
		return
	}
	if s.text == nil {
		s.text = newCoder()
		if s == &c.partials[0] {
			s.text.whole = extent{c.room, c.source.Size()}
		}
	}
	t := s.text
	codes := c.codes[row : row+len(b.Records)]
	t.own(row, row+len(codes))
	t.code(b, c.index, codes)
	for i, code := range codes {
		if code == 0 && b.IsNull(b.Spans[c.index+i*b.Width]) {
			c.setNull(row + i)
		}
	}
}

// countDigitCells counts the column's values for as long as they are digits alone.
func (c *builder) countDigitCells(s *partial, b *cells.Batch) {
	for at := c.index; at < len(b.Spans) && !s.hasNonDigits; at += b.Width {
		switch cell := b.At(b.Spans[at]); {
		case isDigits(cell):
			s.digitCells++
		case cell != "" && c.options.nullSpelling(cell) == 0:
			s.hasNonDigits = true
		}
	}
}

// checkText notes what a Survey must know of a column's cells, from span at on.
func (s *partial) checkText(b *cells.Batch, at int, spellingsMatter bool) {
	hasText := s.hasText
	for i, spans, width := at, b.Spans, b.Width; i < len(spans) && !hasText; i += width {
		hasText = spans[i].Start < spans[i].End
	}
	s.hasText = hasText
	for ; spellingsMatter && at < len(b.Spans); at += b.Width {
		span := b.Spans[at]
		mayBeSpelling := span.End-span.Start-shortestSpelling <= longestSpelling-shortestSpelling // a shorter one wraps around
		if mayBeSpelling {
			s.spelled |= spellingOf(b.At(span))
		}
	}
}

// mergeText gives one dictionary for all the workers' codes, and rewrites them to match.
func (c *builder) mergeText() (*column.Dict, error) {
	var coders []*coder
	for i := range c.partials {
		if s := &c.partials[i]; s.text != nil {
			coders = append(coders, s.text)
			s.text = nil
		}
	}
	return merge(c.run, coders, c.codes, !c.options.verbatim)
}

func allComposed(dict *column.Dict) bool {
	if dict.IsASCII() {
		return true
	}
	for code := range uint32(dict.Len()) {
		if s := dict.At(code); composed(s) != s {
			return false
		}
	}
	return true
}

func composed(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return norm.NFC.String(s)
		}
	}
	return s
}
