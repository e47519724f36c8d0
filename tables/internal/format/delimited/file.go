package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/work"
)

// A File is delimited text whose layout is known, cut into pieces that can be
// scanned at the same time.
type File struct {
	Separator string
	// Header has a cell for each column, all empty if there is no header.
	Header []string
	// Notices tell of guesses that the user may want to correct.
	Notices []string

	text        []byte
	linesBefore int  // the lines before text, if that is a window of the file
	growing     bool // text is whole records of a longer one

	headerAt    cells.Record // empty, before the first row, if there is no header
	titleLines  int          // between the first comments and the header
	repeated    []byte       // if set, a record with this text repeats the header, and is no row
	padded      bool         // rows may have empty fields past the last column
	comments    commentRule
	hasComments *atomic.Bool       // shared by the windows of a large file
	seen        [unclosed + 1]bool // the rulings that have been made

	pieces  []piece
	rejects [][]cells.Reject // by piece
}

// Open finds the layout of text, and cuts it into pieces of about pieceBytes.
// The layout does not depend on their size.
func Open(run *work.Run, text []byte, pieceBytes int, o Options) (*File, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	f := &File{text: text, growing: o.growing}
	start, err := f.findLayout(o)
	if err != nil || len(f.Header) == 0 {
		return f, err
	}
	return f, f.divide(run, start, pieceBytes)
}

// divide cuts the rows, from start on, into pieces.
func (f *File) divide(run *work.Run, start, pieceBytes int) (err error) {
	f.pieces, err = cut(run, f.text, start, pieceBytes, []byte(f.Separator))
	if err != nil {
		return err
	}
	if err := f.recut(run, pieceBytes); err != nil {
		return err
	}
	f.rejects = make([][]cells.Reject, len(f.pieces))
	if err := run.Tasks(len(f.pieces), func(_ *work.Worker, i int) error { return f.tightenRoom(i) }); err != nil {
		return err
	}
	return f.findComments(run)
}

// tightenRoom counts the rows of a piece that has far more lines than its bytes
// could fill, so that blank lines under a wide header cost no memory.
func (f *File) tightenRoom(i int) error {
	p := &f.pieces[i]
	if p.lines*len(f.Header) <= 2*(p.end-p.start) {
		return nil
	}
	s := f.scanner(*p)
	p.lines = 0
	for s.more() {
		b := cells.Batch{Text: s.text}
		var first [1]cells.Span
		if _, err := s.record(&b, first[:]); err != nil {
			return f.errorAt(p.start+s.pos, err)
		}
		if s.surplus || !b.IsNull(first[0]) {
			p.lines++
		}
	}
	return nil
}

func (f *File) scanner(p piece) *scanner {
	s := newScanner(f.text[p.start:p.end], f.Separator)
	s.strays = p.strays
	return s
}

// Size gives the number of bytes in the text.
func (f *File) Size() int { return len(f.text) }

// Room gives, for each piece, a number of rows that it does not exceed.
func (f *File) Room() []int {
	room := make([]int, len(f.pieces))
	for i, p := range f.pieces {
		room[i] = p.lines
	}
	return room
}

// Scan fills b with the rows of a piece, a batch at a time, for as long as
// yield returns true. Empty rows are left out, and short ones end in nulls.
func (f *File) Scan(piece int, b *cells.Batch, yield func() bool) error {
	p := f.pieces[piece]
	width := len(f.Header)
	s := f.scanner(p)
	var rejects []cells.Reject
	mayBeUsual := tuning.Fast && len(f.Separator) == 1 && len(p.strays) == 0 && len(f.repeated) == 0
	var fastPath backoff
	for s.more() {
		room := b.Reset(s.text, width)
		for len(b.Records) < room && s.more() {
			if mayBeUsual && fastPath.isDue() {
				before := len(b.Records)
				isFull := s.usualRows(b, room, p.start)
				if isFull {
					break
				}
				fastPath.took(len(b.Records) - before)
				if !s.more() {
					break
				}
			}
			start := s.pos
			spans := b.Spans[len(b.Spans) : len(b.Spans)+width]
			n, err := s.record(b, spans)
			if err != nil {
				return f.errorAt(p.start+s.pos, err)
			}
			quotesMayHideTabs := f.Separator == "\t" && (n < width || errors.Is(s.fault, errStrayQuote))
			if quotesMayHideTabs && s.isTabbedRow(start, width) {
				s.splitAtTabs(start, spans)
				n = width
			}
			record := cells.Record{Start: p.start + start, End: p.start + s.end}
			switch {
			case !s.surplus && isEmpty(b, spans[:min(n, width)]): // an empty row is left out
			case len(f.repeated) > 0 && bytes.Equal(s.text[start:s.end], f.repeated): // and so is a repeated header
			case s.text[start] == '#' && f.comments.isComment(s.text[start:s.end]):
				f.hasComments.Store(true)
			case s.fault != nil:
				rejects = append(rejects, cells.Reject{Record: record, Reason: s.fault.Error()})
			case n > width && (s.surplus || !f.padded):
				rejects = append(rejects, cells.Reject{Record: record, Reason: tooManyFields(n, width)})
			default:
				if n < width {
					clear(spans[n:])
				}
				b.Spans = b.Spans[:len(b.Spans)+width]
				b.Records = append(b.Records, record)
			}
		}
		if !yield() {
			return nil
		}
	}
	f.rejects[piece] = rejects
	return nil
}

// A backoff backs off from usualRows: each call that takes few rows doubles the number of
// records before the next.
type backoff struct{ wait, lastWait int }

// isDue counts one record, and reports whether the wait is over.
func (p *backoff) isDue() bool {
	p.wait--
	return p.wait < 0
}

func (p *backoff) took(rows int) {
	const few, longestWait = 4, 255
	if rows >= few {
		*p = backoff{}
		return
	}
	p.wait = min(2*p.lastWait+1, longestWait)
	p.lastWait = p.wait
}

// Rejects gives the records that Scan left out of the pieces it finished.
func (f *File) Rejects() []cells.Reject { return slices.Concat(f.rejects...) }

func (f *File) errorAt(offset int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", f.lineAt(offset), err)
}

func (f *File) lineAt(offset int) int { return f.linesBefore + 1 + charset.Lines(f.text[:offset]) }

func tooManyFields(n, width int) string {
	if width == 1 {
		return fmt.Sprintf("%d fields where 1 is expected; Delimiter sets another separator, and DecimalComma() reads 2,50 as a number", n)
	}
	return fmt.Sprintf("%d fields where %d are expected", n, width)
}
