package logfmt

import (
	"io"
	"sync"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/structlog"
	"github.com/weir/weir/tables/internal/format/window"
)

// OpenLarge is a grid.LargeOpener.
func OpenLarge(job codec.Job, file *io.SectionReader) (grid.Large, error) {
	large, _, err := openLarge(job, file)
	return large, err
}

func openLarge(job codec.Job, file *io.SectionReader) (grid.Large, *structlog.Log, error) {
	start, size, err := window.Lines(file, job.SkipRows, job.PieceBytes, job.Run.ChunkRows)
	if err != nil {
		return grid.Large{}, nil, err
	}
	log, err := structlog.RecogniseFile(file, start, recognise)
	s := &surveys{log: log, bySegment: map[int]surveyed{}}
	large := grid.Large{
		Start:        start,
		SegmentBytes: size,
		Cutter:       log.Cutter(new(lineReader)),
		MayBeInvalid: true,
		Implied:      log.Implied(),
		Grid:         s.grid,
	}
	return large, log, err
}

// openAlone opens a large file that is not joined with others, and adds a log's aliases.
func openAlone(job codec.Job, file *io.SectionReader, keep segment.Keep) (codec.Opened, error) {
	large, log, err := openLarge(job, file)
	if err != nil {
		return codec.Opened{}, err
	}
	given := func(codec.Job, *io.SectionReader) (grid.Large, error) { return large, nil }
	opened, err := grid.LargeOpener(given).Open(job, file, keep)
	if err == nil {
		opened.Source = log.Aliased(opened.Source)
	}
	return opened, err
}

// surveys remembers each window's keys, so that decoding it parses its lines only once.
// Workers share it, and mu guards bySegment.
type surveys struct {
	log       *structlog.Log
	mu        sync.Mutex
	bySegment map[int]surveyed
}

func (s *surveys) grid(job codec.Job, w *window.Window) (_ grid.Grid, err error) {
	s.mu.Lock()
	found, isKnown := s.bySegment[w.Segment]
	s.mu.Unlock()
	if !isKnown {
		job.PieceBytes = len(w.Text)
		found, err = survey(job, s.log, w.Text, 0, false)
		if err != nil {
			return grid.Grid{}, err
		}
		s.mu.Lock()
		s.bySegment[w.Segment] = found
		s.mu.Unlock()
	}
	return found.grid(s.log, w.Text), nil
}
