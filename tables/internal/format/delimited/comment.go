package delimited

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/work"
)

// Data may start with # too, so a line is a comment only if no program would have written
// it as a row. A line with all the fields, and no space after its separators, is always a row.

const commentNotice = `skipped the comment lines, which start with #; Format("text") shows them`

// A commentRule tells the comments of one file. The zero value finds none.
type commentRule struct {
	separator string
	width     int
	isSpaced  bool // the file has a space after each separator, as a sentence has
}

// ruleFor gives the rule for a file with rows like this one.
func ruleFor(row []byte, separator string) commentRule {
	c := commentRule{separator: separator}
	c.width = len(c.fields(row))
	c.isSpaced = c.spacesAll(row)
	return c
}

func (c commentRule) fields(line []byte) []string {
	return shape{separator: []byte(c.separator), width: c.width}.fields(line)
}

// spacesAll reports whether a space follows each separator of a line.
func (c commentRule) spacesAll(line []byte) bool {
	return bytes.Count(line, []byte(c.separator+" ")) == bytes.Count(line, []byte(c.separator))
}

// startsAsComment reports whether a line starts as comments mostly do.
func startsAsComment(line []byte) bool {
	return len(line) > 1 && line[0] == '#' && (line[1] == ' ' || line[1] == '#')
}

// mayBeComment reports whether a line starts with #, and not with a value such as #12 or #ff0000.
func mayBeComment(line []byte, separator string) bool {
	if len(line) == 0 || line[0] != '#' {
		return false
	}
	first, _, hasMore := bytes.Cut(line[1:], []byte(separator))
	switch {
	case startsAsComment(line):
		return true
	case len(first) == 0:
		return !hasMore
	case hasMore:
		return !unicode.IsDigit(rune(first[0])) && bytes.ContainsRune(first, ' ')
	}
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return !unicode.IsDigit(rune(first[0])) && bytes.ContainsFunc(first, isPunctuation)
}

// isComment is given a record without its line end.
func (c commentRule) isComment(line []byte) bool {
	switch {
	case c.width < 2, !mayBeComment(line, c.separator), lastLineEnd(line) >= 0:
		return false
	case !bytes.Contains(line, []byte(c.separator)):
		return true
	case !startsAsComment(line):
		return false
	case !c.isSpaced && c.spacesAll(line):
		return true
	}
	fields := c.fields(line)
	return len(fields) > c.width && strings.Join(fields[c.width:], "") != ""
}

// recordFrom is lineFrom for a record, which may have several lines.
func recordFrom(text []byte, at int, separator string) []byte {
	s := newScanner(text[at:], separator)
	if _, err := s.record(&cells.Batch{Text: s.text}, nil); err != nil {
		return lineFrom(text, at)
	}
	return s.text[:s.end]
}

// commentLines gives the starts of the lines from start on that may be comments, and where
// the first other line that is not blank starts.
func commentLines(text []byte, start int, separator string) (starts []int, end int) {
	const mostBytes = 1 << 20
	for end = start; end < len(text) && end-start < mostBytes; end = nextLine(text, end) {
		line := lineFrom(text, end)
		if mayBeComment(line, separator) && !endsQuoted(line, []byte(separator)) {
			starts = append(starts, end)
		} else if len(bytes.TrimSpace(line)) > 0 {
			break
		}
	}
	return starts, end
}

// skipComments gives where the first record from start on is. The last line that starts
// with # may be the header, as in "# x,y", so it is judged by the row under it.
func skipComments(text []byte, start int, separator string, noHeader bool) int {
	starts, end := commentLines(text, start, separator)
	if len(starts) == 0 || end == len(text) {
		return start
	}
	record := recordFrom(text, end, separator)
	c := ruleFor(record, separator)
	row := c.fields(record)
	mayBeHeader := noHeader || !slices.ContainsFunc(row, header.IsFigure)
	if c.width == 1 {
		isOverFigure := header.IsFigure(string(lineFrom(text, nextLine(text, end))))
		top := lineFrom(text, starts[0])
		mayBeName := !startsAsComment(top) || !bytes.Contains(top, []byte(", ")) // a name with a comma is written in quotes
		if !noHeader && mayBeHeader && isOverFigure && !mayBeName {
			return end
		}
		return start
	}
	last := starts[len(starts)-1]
	line := lineFrom(text, last)
	fields := c.fields(line)
	isSentence := slices.ContainsFunc(fields, hasManyWords)
	isRowOfWords := len(fields) == c.width && !isSentence
	looksLikeNames := !c.spacesAll(line) || isRowOfWords
	mayName := !noHeader && len(fields) >= c.width && (looksLikeNames || !mayBeHeader)
	isOverHeader := mayBeHeader && c.namesFigures(row, text[end+len(record):])
	if c.isComment(line) && (!mayName || isOverHeader) {
		return end
	}
	for i, at := range slices.Backward(starts[:len(starts)-1]) {
		if c.isComment(lineFrom(text, at)) {
			return starts[i+1]
		}
	}
	return start
}

func hasManyWords(field string) bool { return len(strings.Fields(strings.TrimLeft(field, "#"))) > 2 }

// noValue has the words that may stand for a null among numbers, in lower case.
var noValue = []string{"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "+inf", "-inf"}

// namesFigures reports whether a row of text is plainly a header: the first lines below
// it have only numbers or dates in some column.
func (c commentRule) namesFigures(row []string, below []byte) bool {
	const mostLines = 20
	isNoValue := func(field string) bool { return slices.Contains(noValue, strings.ToLower(field)) }
	hasFigure := make([]bool, len(row))
	hasText := make([]bool, len(row))
	at := 0
	for n := 0; n < mostLines && at < len(below); n++ {
		line := lineFrom(below, at)
		at = nextLine(below, at)
		if len(line) == 0 || c.isComment(line) {
			continue
		}
		fields := c.fields(line)
		for i, field := range fields[:min(len(fields), len(row))] {
			if header.IsFigure(field) {
				hasFigure[i] = true
			} else if !isNoValue(field) {
				hasText[i] = true
			}
		}
	}
	for i, name := range row {
		if hasFigure[i] && !hasText[i] && !isNoValue(name) {
			return true
		}
	}
	return false
}

// hasOnlyComments reports whether a growing text has yet to show anything but comments.
func hasOnlyComments(text []byte, start int, separator string) bool {
	starts, end := commentLines(text, start, separator)
	if len(starts) == 0 || end < len(text) {
		return false
	}
	last := lineFrom(text, starts[len(starts)-1])
	return commentRule{separator: separator}.spacesAll(last) // or else it is a row
}

// findComments scans the pieces that may have a comment until one is found.
func (f *File) findComments(run *work.Run) error {
	return run.Tasks(len(f.pieces), func(_ *work.Worker, i int) error {
		p := f.pieces[i]
		if f.hasComments.Load() || !f.comments.mayBeIn(f.text[p.start:p.end]) {
			return nil
		}
		// The scan for the cells meets any error again, in its proper order.
		_ = f.Scan(i, new(cells.Batch), func() bool { return !f.hasComments.Load() })
		return nil
	})
}

func (c commentRule) mayBeIn(text []byte) bool {
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], '#')
		if i < 0 {
			return false
		}
		at += i
		startsLine := at == 0 || isLineEnd(text[at-1])
		if startsLine && c.isComment(lineFrom(text, at)) {
			return true
		}
	}
}

// notices gives the file's notices, once its comments have been looked for.
func (f *File) notices() []string {
	if f.hasComments.Load() {
		return append(slices.Clip(f.Notices), commentNotice)
	}
	return f.Notices
}
