package delimited

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/window"
)

// A largeFile is delimited text that is read a window at a time.
//
// Cut runs on one goroutine at a time, and alone changes layout: its text, rulings and
// notices. Other goroutines read only the rest of layout. mu guards strays.
type largeFile struct {
	file   *io.SectionReader
	layout *File     // its text is that of the window being cut, if any
	blank  grid.Grid // with no Source

	mu     sync.Mutex
	strays map[int][]stray // by segment
}

// LargeOpener is Opener for a file that is not in memory.
func LargeOpener(name string) grid.LargeOpener { return dialectOf(name).openLarge }

func (d dialect) openLarge(job codec.Job, file *io.SectionReader) (grid.Large, error) {
	o := d.layout(job)
	if err := o.Check(); err != nil {
		return grid.Large{}, err
	}
	f, start, err := findLargeLayout(job, file, o)
	if err != nil {
		return grid.Large{}, err
	}
	size := window.Size(job.PieceBytes, job.Run.ChunkRows, f.text[start:])
	if len(f.Header) == 0 {
		start = int(file.Size())
	}
	f.text = nil
	l := &largeFile{file: file, layout: f, blank: f.columns(job), strays: map[int][]stray{}}
	return grid.Large{Start: start, Cutter: l, SegmentBytes: size, CommaLikely: l.blank.CommaLikely, Grid: l.grid, Notices: l.notices}, nil
}

// findLargeLayout gives the layout of as much of the file's start as decides it, and
// the offset of the first row.
func findLargeLayout(job codec.Job, file *io.SectionReader, o Options) (f *File, start int, err error) {
	for size := max(job.PieceBytes/16, 1); ; size *= 4 {
		if err := job.Run.Afford(int64(size)); err != nil {
			return nil, 0, err
		}
		head, err := window.Head(file, size)
		if err != nil {
			return nil, 0, err
		}
		ranOut := false // more of the file might change the layout
		quoted := false // a sample stopped at a quote that the head does not close
		o.onEnd = func(t *sample) {
			ranOut = ranOut || t.err == nil
			quoted = quoted || errors.Is(t.err, errOpenQuote)
		}
		f = &File{text: head}
		start, layoutErr := f.findLayout(o)
		if quoted && !ranOut {
			far, err := findClosing(job.Run.Ctx, file, len(head), nil)
			if err != nil {
				return nil, 0, err
			}
			ranOut = far.line != nil && far.start-len(head) <= cells.MaxRecordBytes
		}
		if !ranOut || int64(len(head)) == file.Size() {
			return f, start, layoutErr
		}
		size = max(size, len(head)/2)
	}
}

func (l *largeFile) grid(_ codec.Job, w *window.Window) (grid.Grid, error) {
	l.mu.Lock()
	strays := l.strays[w.Segment]
	l.mu.Unlock()
	f := &File{
		Separator:   l.layout.Separator,
		Header:      l.layout.Header,
		text:        w.Text,
		linesBefore: w.Line - 1,
		padded:      l.layout.padded,
		comments:    l.layout.comments,
		hasComments: l.layout.hasComments,
		pieces:      []piece{{end: len(w.Text), lines: w.Lines, strays: strays}},
		rejects:     make([][]cells.Reject, 1),
	}
	g := l.blank
	g.Source = f
	return g, f.tightenRoom(0)
}

func (l *largeFile) notices(ctx context.Context) ([]string, error) {
	total, err := l.totalNotice(ctx)
	return append(l.layout.notices(), total...), err
}
