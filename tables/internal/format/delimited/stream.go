package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A stream is the layout of one growing file.
type stream struct {
	schema    *infer.Schema
	columns   []string // the schema's, with any padding
	separator string
	preamble  int // lines before the first comments
	title     int // lines between those and the header
	noHeader  bool

	names      []string // of this file's fields
	headerText []byte
	padded     bool
	comments   commentRule
	notices    []string
}

func (d dialect) follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	layout := d.layout(job)
	lines := text[:codec.WholeLines(text)]
	start, separator := preamble(lines, layout)
	if separator == "" {
		separator = findSeparator(lines, start, layout).separator
	}
	if hasOnlyComments(lines, start, separator) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	s := &stream{separator: separator, preamble: charset.Lines(lines[:start]), noHeader: job.NoHeader}
	layout.Separator = separator
	job.Typing.CommaLikely = separator == ";"
	// Whole needs the shape of a row. If there is none yet, fix finds that too.
	first := &File{text: lines}
	_, _ = first.findLayout(layout)
	s.names = first.Header
	s.padded = first.padded
	layout.growing = true
	f, t, err := s.fix(job, text[:s.Whole(text)], layout)
	if err != nil {
		return nil, t, err
	}
	if len(f.Header) == 0 {
		return nil, t, codec.ErrNoRecord
	}
	undeclared := slices.ContainsFunc(t.Fields, func(f column.Field) bool { return !job.Typing.Declares(f.Name) })
	if t.Rows == 0 && undeclared {
		return s.fixByUnfinished(job, text, layout)
	}
	return s, t, nil
}

// fix takes the stream's columns from text.
func (s *stream) fix(job codec.Job, text []byte, layout Options) (*File, codec.Table, error) {
	f, err := Open(job.Run, text, job.PieceBytes, layout)
	if err != nil {
		return nil, codec.Table{}, err
	}
	s.names = header.Names(f.Header)
	s.padded = f.padded
	s.title = f.titleLines
	s.comments = f.comments
	// A header that the first row repeats is as likely to be data.
	line := text[f.headerAt.Start:f.headerAt.End]
	isRepeated := bytes.HasPrefix(text[pastLineEnd(text, f.headerAt.End):], line)
	if len(f.Header) > 1 && !isRepeated {
		s.headerText = bytes.Clone(line)
	}
	f.repeated = s.headerText
	var t infer.Table
	s.schema, t, err = infer.Fix(job.Run, f, s.names, job.Typing)
	if err != nil {
		return nil, codec.Table{}, err
	}
	s.columns = column.Names(t.Fields)
	if n := unpadded(t.Fields, f.Header); n < len(f.Header) && !job.NoHeader {
		s.schema.Drop(n, len(f.Header))
		t.Fields = slices.Delete(t.Fields, n, len(f.Header))
		s.names = s.names[:n]
		s.padded = true
	}
	return f, f.table(t), nil
}

// fixByUnfinished takes the types from a first row that lacks only its line end,
// or from the rows that wait behind a quote in the first.
func (s *stream) fixByUnfinished(job codec.Job, text []byte, layout Options) (codec.Stream, codec.Table, error) {
	last := text[s.Whole(text):]
	stalled := s.Stalled(last) > 0
	layout.growing = stalled
	sample := text
	if stalled {
		sample = text[:codec.WholeLines(text)]
	}
	_, t, err := s.fix(job, sample, layout)
	cutShort := bytes.Count(last, []byte(s.separator)) < len(s.names)-1 || bytes.HasSuffix(last, []byte(s.separator))
	showsTypes := t.Rows > 0 && (stalled || !cutShort)
	if err != nil || !showsTypes {
		return nil, codec.Table{}, cmp.Or(job.Run.Ctx.Err(), codec.ErrNoRecord)
	}
	rejects := slices.DeleteFunc(t.Rejects, func(r cells.Reject) bool { return r.Start >= len(text)-len(last) })
	empty, err := s.Decode(job, nil)
	empty.Rejects = rejects
	empty.Notices = t.Notices
	return s, empty, err
}

func (s *stream) shape() shape {
	return shape{separator: []byte(s.separator), width: len(s.names), padded: s.padded}
}

// Whole implements codec.Stream. A quote that many rows follow is not waited for.
func (s *stream) Whole(text []byte) int {
	text = text[:codec.WholeLines(text)]
	h := s.shape()
	for o, r := range h.openings(text, 0, len(text)) {
		if r != unclosed {
			continue
		}
		rest := h.stats(text[nextLine(text, o.at):])
		manyRowsFollow := h.width >= 2 && rest.lines >= manyLines && rest.mostlyRows()
		if !manyRowsFollow || !h.isRow(text[o.record:nextLine(text, o.at)]) {
			return o.record
		}
	}
	return len(text)
}

// Stalled implements codec.Staller. A field whose lines look nothing like rows
// may just have a slow writer, so it takes many of those.
func (s *stream) Stalled(text []byte) int {
	const longField = 100
	text = text[:codec.WholeLines(text)]
	h := s.shape()
	for o, r := range h.openings(text, 0, len(text)) {
		if r != unclosed {
			continue
		}
		end := nextLine(text, o.at)
		rest := h.stats(text[end:])
		if 2*rest.rows > rest.lines || rest.lines >= longField {
			return end
		}
		break
	}
	return 0
}

// Decode implements codec.Stream.
func (s *stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	f := &File{
		Separator:   s.separator,
		Header:      s.names,
		Notices:     slices.Clip(s.notices),
		text:        text,
		growing:     true,
		repeated:    s.headerText,
		padded:      s.padded,
		comments:    s.comments,
		hasComments: new(atomic.Bool),
	}
	if err := f.divide(job.Run, 0, job.PieceBytes); err != nil {
		return codec.Table{}, err
	}
	t, err := s.schema.Columns(job.Run, f, s.names, job.Typing.History)
	return f.table(t), err
}

// Restart implements codec.Stream. A file may lack the header, or have one with
// other columns or another order.
func (s *stream) Restart(text []byte) (codec.Stream, int, error) {
	start := skipLines(text, 0, s.preamble)
	if s.noHeader && charset.Lines(text) >= s.preamble {
		return s, start, nil
	}
	if hasOnlyComments(text, start, s.separator) {
		return nil, 0, codec.ErrNoRecord
	}
	first := skipComments(text, start, s.separator, s.noHeader)
	hasComments := first > start
	start = skipLines(text, first, s.title)
	scanner := newScanner(text[start:], s.separator)
	for scanner.more() {
		b := cells.Batch{Text: scanner.text}
		at := scanner.pos
		spans, err := scanner.wholeRecord(&b, nil)
		if err != nil {
			return s, 0, nil
		}
		if isEmpty(&b, spans) {
			continue
		}
		row := fieldsOf(&b, spans)
		for i := range row {
			row[i] = strings.Clone(row[i])
		}
		next := s.withHeader(header.Names(row), text[start+at:start+scanner.end])
		if next == nil {
			return s, 0, nil
		}
		if hasComments {
			next.notices = append(next.notices, commentNotice)
		}
		return next, start + scanner.pos, nil
	}
	return nil, 0, codec.ErrNoRecord
}

// withHeader gives the stream for a file with this header, or nil if it is a row.
func (s *stream) withHeader(names []string, text []byte) *stream {
	known := make(map[string]bool, len(s.columns))
	for _, name := range s.columns {
		known[name] = true
	}
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return known[name] })
	shared := len(names) - len(others)
	if 2*shared <= min(len(names), len(s.names)) {
		return nil
	}
	next := *s
	next.comments.width = len(names)
	next.names = names
	next.notices = nil
	if len(names) > 1 {
		next.headerText = bytes.Clone(text)
	}
	if len(others) > 0 {
		next.notices = []string{fmt.Sprintf("the new column %q is left out; Types(%q) declares it", others[0], others[0]+" string")}
	}
	return &next
}
