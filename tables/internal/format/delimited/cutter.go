package delimited

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/window"
)

// extension is how much of the text after a window is read at a time.
const extension = 32 << 10

// Plain implements window.Cutter.
func (l *largeFile) Plain(lines []byte) bool {
	return linesAreRecords(lines, []byte(l.layout.Separator))
}

// Cut implements window.Cutter.
func (l *largeFile) Cut(ctx context.Context, w *window.Window) (int, error) {
	f := l.layout
	given := len(w.Text)
	if err := w.Extend(extension); err != nil {
		return 0, err
	}
	if end, sure := f.shape().endWithoutStrays(w.Text, given); sure {
		return end, nil
	}
	f.text = w.Text
	f.linesBefore = w.Line - 1
	defer func() { f.text = nil }()
	p, err := f.pieceFrom(0, given, func(o *opening) (ruling, error) {
		r, err := l.rule(ctx, w, o)
		f.text = w.Text // it may have been extended
		return r, err
	})
	if len(p.strays) > 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.strays[w.Segment] = p.strays
	}
	return p.end, err
}

// endWithoutStrays gives the end of the records that start in text[:given], if they surely
// end within text and have no stray.
func (h shape) endWithoutStrays(text []byte, given int) (end int, sure bool) {
	if !tuning.Fast || len(h.separator) != 1 {
		return 0, false
	}
	p := piece{end: given, endsQuoted: endsQuoted(text[:given], h.separator)}
	finishRecord(text, &p, piece{start: given, end: len(text)}, h.separator)
	return p.end, !p.endsQuoted && lacksStraysByParity(text[:p.end], h.separator[0], h.width)
}

// rule rules on an opening as if the whole file were at hand. If it starts a field,
// the window is extended to hold that.
func (l *largeFile) rule(ctx context.Context, w *window.Window, o *opening) (ruling, error) {
	f := l.layout
	h := l.layout.shape()
	if o.closing < 0 {
		if err := extendForStats(w, o); err != nil {
			return 0, err
		}
	}
	if o.closing >= 0 {
		return h.rule(w.Text, *o), nil
	}
	far, err := findClosing(ctx, l.file, w.Start+len(w.Text), h.spaced())
	if err != nil {
		return 0, err
	}
	if far.line == nil {
		f.text = w.Text
		r := f.ruleUnclosed(*o)
		if r == unclosed {
			return r, w.ErrorAt(o.at, errOpenQuote)
		}
		return r, nil
	}
	r := h.rule(far.abridge(w.Text, *o))
	if r == literal || r == broken {
		return r, nil
	}
	o.closing = far.start + far.closing - w.Start
	if o.closing-o.record > cells.MaxRecordBytes {
		return r, w.ErrorAt(o.record, cells.ErrLongRecord)
	}
	return r, w.Extend(o.closing + 1 - len(w.Text))
}

// extendForStats reads on until the quote closes, or there are all the lines that a
// shape.stats would look at.
func extendForStats(w *window.Window, o *opening) error {
	at := nextLine(w.Text, o.at)
	lines := 0
	for {
		for ; at < len(w.Text) && lines < mostLines; at = nextLine(w.Text, at) {
			if len(bytes.TrimSpace(w.Text[at:nextLine(w.Text, at)])) > 0 {
				lines++
			}
		}
		searched := len(w.Text)
		if lines == mostLines || w.AtEnd() || searched-o.record > cells.MaxRecordBytes {
			return nil
		}
		if err := w.Extend(max(extension, searched-o.at)); err != nil {
			return err
		}
		o.closing, _ = closingQuote(w.Text, searched)
		if o.closing >= 0 {
			return nil
		}
	}
}

// A farQuote is a closing quote beyond the text at hand.
type farQuote struct {
	line    []byte // that holds it, or nil if there is none
	start   int    // of line, in the file
	closing int    // in line
	passed  []byte // the mark that was looked for, if the lines on the way have it
}

// findClosing finds the first quote that is not doubled from the start of a line on.
func findClosing(ctx context.Context, file *io.SectionReader, from int, mark []byte) (far farQuote, err error) {
	err = window.Walk(file, from, func(lines []byte, start int) bool {
		before := lines
		if closing, _ := closingQuote(lines, 0); closing >= 0 {
			before = lines[:lastLineEnd(lines[:closing])+1]
			far.line = bytes.Clone(lines[len(before):nextLine(lines, closing)])
			far.start = start + len(before)
			far.closing = closing - len(before)
		}
		if far.passed == nil && bytes.Contains(before, mark) {
			far.passed = mark
		}
		return far.line == nil && ctx.Err() == nil
	})
	return far, cmp.Or(err, ctx.Err())
}

// abridge gives a text and an opening with the same ruling as o has in the file. It
// leaves out the lines after text, which are past those that shape.stats looks at.
func (far farQuote) abridge(text []byte, o opening) ([]byte, opening) {
	short := slices.Concat(text[o.record:], far.passed, []byte("\n"), far.line)
	return short, opening{at: o.at - o.record, closing: len(short) - len(far.line) + far.closing}
}
