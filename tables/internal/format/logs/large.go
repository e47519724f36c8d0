package logs

import (
	"errors"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
)

func (f format) open(job codec.Job, file *io.SectionReader, keep segment.Keep) (codec.Opened, error) {
	start, segmentBytes, err := window.Lines(file, job.SkipRows, job.PieceBytes, job.Run.ChunkRows)
	if err != nil {
		return codec.Opened{}, err
	}
	l, err := f.openLog(job, file, start)
	if err != nil {
		return codec.Opened{}, err
	}
	large := grid.Large{Start: start, SegmentBytes: segmentBytes, MayBeInvalid: true, Grid: l.directWindow}
	if !l.isDirect() {
		c := &cutter{log: l, carries: map[int]carry{start: {w3cLayout: l.firstW3CLayout()}}}
		large.Cutter = c
		large.Grid = c.grid
	}
	job.Typing = l.options(job.Typing)
	opener := grid.LargeOpener(func(codec.Job, *io.SectionReader) (grid.Large, error) { return large, nil })
	opened, err := opener.Open(job, file, keep)
	if err != nil {
		return codec.Opened{}, err
	}
	opened.Notices = append(l.notices(), opened.Notices...)
	return l.arranged(opened), nil
}

func (f format) openLog(job codec.Job, file *io.SectionReader, start int) (*log, error) {
	var head []byte
	err := window.Walk(file, start, func(text []byte, _ int) bool {
		head = append(head, text...)
		return len(sampleOf(head)) == len(head)
	})
	if err != nil {
		return nil, err
	}
	size := int(file.Size())
	readRange := func(start, end int) ([]byte, error) { return window.Range(file, start, end) }
	s, err := f.learnScheme(job, sampleOf(head), readRange, start, size)
	if err != nil {
		return nil, err
	}
	return s.newLog(job, readRange, start, size)
}

func (l *log) directWindow(_ codec.Job, w *window.Window) (grid.Grid, error) {
	return l.directGrid(w.Text, []lines.Piece{{End: len(w.Text), Lines: w.Lines}}, w.Start), nil
}

func (c *cutter) grid(_ codec.Job, w *window.Window) (grid.Grid, error) {
	b, _, err := c.parse(c.newParser(c.pieceOf(w)))
	if long, isLong := errors.AsType[longRecordError](err); isLong {
		err = w.ErrorAt(long.offset, err)
	}
	return c.gridOf([]*block{b}), err
}

// arranged gives a file with the columns that the catalog keeps, in its order.
func (l *log) arranged(opened codec.Opened) codec.Opened {
	fields := slices.Clone(opened.Source.Layout().Fields)
	places := l.catalog.arrange(fields, l.typing)
	var pages []segment.Page
	for _, page := range opened.Pages {
		page.Field = slices.Index(places, page.Field)
		if page.Field >= 0 {
			pages = append(pages, page)
		}
	}
	opened.Source = segment.Select(opened.Source, pick(fields, places), places)
	opened.Pages = pages
	return opened
}
