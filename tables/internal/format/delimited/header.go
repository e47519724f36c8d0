package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/header"
)

// findLayout gives the offset of the first row.
func (f *File) findLayout(o Options) (int, error) {
	f.hasComments = new(atomic.Bool)
	start, separator := preamble(f.text, o)
	var t *sample
	if separator != "" {
		t = takeSample(f.text, start, separator, o)
	} else {
		t = findSeparator(f.text, start, o)
	}
	f.Separator = t.separator
	if len(t.rows) == 0 {
		return 0, f.errorAt(t.errAt, t.err)
	}
	f.hasComments.Store(t.first > start)
	start = t.starts[t.head]
	width := t.rows[t.head].Width
	if o.NoHeader {
		width = t.commonWidth()
	}
	f.titleLines = charset.Lines(f.text[t.first:start])
	f.comments = ruleFor(recordFrom(f.text, start, f.Separator), f.Separator)
	f.comments.width = width
	if width > cells.MaxColumns {
		return 0, f.errorAt(start, cells.ErrManyColumns)
	}
	f.Header = make([]string, width)
	f.headerAt = cells.Record{Start: start, End: start}
	if o.NoHeader {
		return start, nil
	}
	f.padded = t.allPadded(width)
	f.noteGuesses(t)
	return f.readHeader(start)
}

func (f *File) readHeader(start int) (int, error) {
	s := newScanner(f.text[start:], f.Separator)
	b := cells.Batch{Text: s.text}
	spans := make([]cells.Span, len(f.Header))
	if _, err := s.record(&b, spans); err != nil {
		return 0, f.errorAt(start+s.pos, err)
	}
	if s.fault != nil {
		return 0, f.errorAt(start, s.fault)
	}
	for i, span := range spans {
		f.Header[i] = strings.Clone(b.At(span))
	}
	f.headerAt.End = start + s.end
	return start + s.pos, nil
}

// noteGuesses adds a notice for each choice of header that may be wrong.
func (f *File) noteGuesses(t *sample) {
	line := f.lineAt(t.starts[t.head])
	if t.head > 0 {
		title := bytes.TrimSpace(f.text[t.starts[0]:nextLine(f.text, t.starts[0])])
		f.Notices = append(f.Notices, fmt.Sprintf(
			"skipped the title %.60q and took line %d as the header; SkipRows or NoHeader chooses otherwise", title, line))
	}
	row := t.rows[t.head]
	isOverName := len(t.rows) > 1 && t.rows[1].Figures == 0
	top := lineFrom(f.text, t.starts[t.head])
	isSentence := commentRule{separator: f.Separator}.spacesAll(top)
	hasFigures := slices.ContainsFunc(t.rows, func(r header.Row) bool { return r.Figures > 0 })
	mayBeComment := startsAsComment(top) && (row.Width == 1 || isSentence || hasFigures)
	if mayBeComment && isOverName {
		f.Notices = append(f.Notices, fmt.Sprintf("line %d is taken as the header but may be a comment; SkipRows(%d) skips it", line, line))
	}
	if row.Figures == row.Width {
		f.Notices = append(f.Notices, fmt.Sprintf("line %d is taken as the header but looks like data; NoHeader() reads it as a row", line))
	}
}

// Header gives the header's cells and the separator, from just the start of a text.
func Header(text []byte, o Options) (names []string, separator string, err error) {
	f := &File{text: text}
	if _, err := f.findLayout(o); err != nil {
		return nil, "", err
	}
	return f.Header, f.Separator, nil
}
