package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
)

// Options say what is known of a file's layout.
type Options struct {
	// Separator is one character, or "" to have it found.
	Separator string
	// Usual is the separator to assume if the text shows none; "" is a comma.
	Usual    string
	SkipRows int // lines
	NoHeader bool

	growing bool // see File
	// onEnd, if set, is told of each sample that more text might have changed.
	onEnd func(*sample)
}

// Check gives an error if no file could be read with the options.
func (o Options) Check() error {
	if o.SkipRows < 0 {
		return fmt.Errorf("SkipRows(%d) is negative", o.SkipRows)
	}
	if s := o.Separator; utf8.RuneCountInString(s) > 1 || !utf8.ValidString(s) || strings.ContainsAny(s, "\"\r\n") {
		return fmt.Errorf("Delimiter(%q) must be one character, and not a quote or a line end", s)
	}
	return nil
}

// excelHint is the first line with which Excel lets a file name its separator.
var excelHint = lazyregexp.New(`\A(?i:"sep=([^"\r\n])"|sep=([^"\r\n]))[,;\t]*(?:[\r\n]|\z)`)

// preamble gives where records start, and the separator if it is stated.
func preamble(text []byte, o Options) (start int, separator string) {
	skip := o.SkipRows
	separator = o.Separator
	if m := excelHint.FindSubmatch(text[:min(len(text), 1024)]); m != nil {
		skip = max(skip, 1)
		separator = cmp.Or(separator, string(m[1]), string(m[2]))
	}
	return skipLines(text, 0, skip), separator
}

// A sample is the first rows that are not empty, as one separator splits them.
type sample struct {
	separator string
	first     int // where it starts, after any comments
	rows      []header.Row
	starts    []int
	padded    []bool // the row's last field is empty
	strays    int    // fields with a quote that is no part of quoting
	head      int    // the header's index in rows
	// If the sample was cut short by an error, these say what and where.
	err   error
	errAt int
}

// takeSample splits the first rows from start on with one separator, and finds the header among them.
func takeSample(text []byte, start int, separator string, o Options) *sample {
	const mostRows, enoughRows, enoughBytes = 100, 3, 1 << 20
	_, commentsEnd := commentLines(text, start, separator)
	start = skipComments(text, start, separator, o.NoHeader)
	t := &sample{separator: separator, first: start}
	var comments commentRule
	s := newScanner(text[start:], separator)
	var spans []cells.Span
	gap := false
	size := 0
	for s.more() && len(t.rows) < mostRows {
		if size >= enoughBytes && len(t.rows) >= enoughRows {
			break
		}
		b := cells.Batch{Text: s.text}
		at := s.pos
		spans, t.err = s.wholeRecord(&b, spans)
		if t.err != nil {
			t.errAt = start + s.pos
			break
		}
		if isEmpty(&b, spans) {
			gap = true
			continue
		}
		if len(t.rows) == 0 {
			comments = ruleFor(s.text[at:s.end], separator)
		} else if start+at > commentsEnd && comments.isComment(s.text[at:s.end]) {
			continue
		}
		row := header.Row{AfterGap: gap}
		for _, span := range spans {
			row.Add(b.At(span))
			isInText := span.Start < span.End && int(span.End) <= len(b.Text)
			if isInText && bytes.IndexByte(b.Text[span.Start:span.End], '"') >= 0 {
				t.strays++
			}
		}
		t.rows = append(t.rows, row)
		t.starts = append(t.starts, start+at)
		t.padded = append(t.padded, b.IsNull(spans[len(spans)-1]))
		gap = false
		size += s.pos - at
	}
	reachedEnd := !s.more() || t.err != nil || nextLine(text, commentsEnd) == len(text)
	if o.onEnd != nil && reachedEnd {
		o.onEnd(t)
	}
	if !o.NoHeader && o.SkipRows == 0 {
		t.head = header.Find(t.rows)
	}
	return t
}

// score is 1 if the separator gives every row the same two or more fields,
// less as rows differ or quotes end up within fields, and 0 if it does not
// split the header.
func (t *sample) score() float64 {
	if len(t.rows) == 0 || t.rows[t.head].Width < 2 {
		return 0
	}
	width := t.rows[t.head].Width
	points := 0.0
	for i := t.head; i < len(t.rows); i++ {
		switch w := t.rows[i].Width; {
		case w == width || w == width+1 && t.padded[i]:
			points++
		case w > 1 && w < width:
			points += 0.5
		}
	}
	if t.strays > 0 {
		points *= 0.9
	}
	return points / float64(len(t.rows))
}

// findSeparator gives the sample that splits best. Of equals it prefers the one that takes
// fewer lines for comments, and then the separator that is rarer within text and numbers.
func findSeparator(text []byte, start int, o Options) *sample {
	usual := takeSample(text, start, cmp.Or(o.Usual, ","), o)
	tabbed := usual.separator == "\t"
	if tabbed && usual.score() > 0 {
		return usual
	}
	best := usual
	bestScore := 0.0
	for _, separator := range []string{"\t", ";", ",", "|"} {
		t := usual
		if separator != usual.separator {
			t = takeSample(text, start, separator, o)
		}
		skipsOnlyName := t.first > usual.first && usual.isOneColumn()
		if skipsOnlyName && (tabbed || !t.splitsMostRows()) {
			continue
		}
		score := t.score()
		keepsMore := score > 0 && score == bestScore && t.first < best.first
		isBetter := score > bestScore || keepsMore
		isAllowed := !tabbed || score == 1 // only a perfect split overrules TSV's tab
		if isBetter && isAllowed {
			best = t
			bestScore = score
		}
	}
	return best
}

func (t *sample) isOneColumn() bool {
	return !slices.ContainsFunc(t.rows, func(row header.Row) bool { return row.Width > 1 })
}

// splitsMostRows reports whether more than half of the rows under the header, if there are any, have several fields.
func (t *sample) splitsMostRows() bool {
	body := t.rows[min(t.head+1, len(t.rows)):]
	split := 0
	for _, row := range body {
		if row.Width > 1 {
			split++
		}
	}
	return len(body) == 0 || 2*split > len(body)
}

// commonWidth gives the width that most rows have, or the first row's if more.
func (t *sample) commonWidth() int {
	counts := map[int]int{}
	common := 0
	for _, row := range t.rows {
		counts[row.Width]++
		if counts[row.Width] >= counts[common] {
			common = row.Width
		}
	}
	return max(common, t.rows[0].Width)
}

// allPadded reports whether every row under the header runs past width and
// ends in an empty field: a last column with neither name nor values.
func (t *sample) allPadded(width int) bool {
	for i := t.head + 1; i < len(t.rows); i++ {
		if t.rows[i].Width <= width || !t.padded[i] {
			return false
		}
	}
	return true
}
