package delimited

import (
	"bytes"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
)

// A shape is what a whole row looks like.
type shape struct {
	separator []byte
	width     int
	padded    bool // it may have empty fields past the last column
}

func (h shape) isTabbed() bool { return h.separator[0] == '\t' }

// spaced gives the separator as prose has it.
func (h shape) spaced() []byte { return append(slices.Clip(h.separator), ' ') }

// fields splits one line, in which a quote that is not closed is text.
func (h shape) fields(line []byte) []string {
	s := newScanner(line, string(h.separator))
	s.oneLine = true
	b := cells.Batch{Text: line}
	spans, _ := s.wholeRecord(&b, make([]cells.Span, h.width+1)) // an error gives no fields
	return fieldsOf(&b, spans)
}

// isRow reports whether a line has the fields of a whole row. It splits the line only if
// counting its separators does not tell.
func (h shape) isRow(line []byte) bool {
	most := bytes.Count(line, h.separator) + 1
	if most < h.width {
		return false
	}
	quotesMayHideSeparators := bytes.Count(line, []byte{'"'}) >= 2
	if !quotesMayHideSeparators && (most == h.width || !h.padded) {
		return most == h.width
	}
	return h.fits(h.fields(line))
}

func (h shape) fits(fields []string) bool {
	if h.padded && len(fields) > h.width {
		return !slices.ContainsFunc(fields[h.width:], func(field string) bool { return field != "" })
	}
	return len(fields) == h.width
}

// lineStats say what some lines look like as rows. Blank ones do not count.
type lineStats struct {
	lines, rows int
	// By column, the rows that have a figure, and those that have other text.
	figure, word []int
}

func (h shape) stats(text []byte) lineStats {
	s := lineStats{figure: make([]int, h.width), word: make([]int, h.width)}
	for at := 0; at < len(text) && s.lines < mostLines; {
		line := text[at:nextLine(text, at)]
		at += len(line)
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		s.lines++
		fields := h.fields(line)
		if !h.fits(fields) {
			continue
		}
		s.rows++
		for i, field := range fields[:h.width] {
			if header.IsFigure(field) {
				s.figure[i]++
			} else if field != "" {
				s.word[i]++
			}
		}
	}
	return s
}

func (s lineStats) mostlyRows() bool { return s.lines > 0 && 10*s.rows >= 9*s.lines }

// figures reports whether some column has figures throughout, and whether some column
// has figures mixed with other text. It leaves out the column except.
func (s lineStats) figures(except int) (agree, differ bool) {
	for i := range s.figure {
		if i == except {
			continue
		}
		hasOnlyFigures := s.figure[i] > 1 && s.word[i] == 0
		isMixed := s.figure[i] > 0 && s.word[i] > 0
		agree = agree || hasOnlyFigures
		differ = differ || isMixed
	}
	return agree, differ
}

func (f *File) shape() shape {
	return shape{separator: []byte(f.Separator), width: len(f.Header), padded: f.padded}
}
