package pattern

import (
	"context"
	"io"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/window"
)

// OpenLarge is a grid.LargeOpener.
func (p *Pattern) OpenLarge(job codec.Job, file *io.SectionReader) (grid.Large, error) {
	start, size, err := window.Lines(file, job.SkipRows, job.PieceBytes, job.Run.ChunkRows)
	large := grid.Large{Start: start, SegmentBytes: size, Grid: p.gridOf}
	if len(p.tails) > 0 {
		large.Cutter = cutter{p}
	}
	return large, err
}

func (p *Pattern) gridOf(_ codec.Job, w *window.Window) (grid.Grid, error) {
	s := &source{pattern: p, text: w.Text, linesBefore: w.Line - 1, rejects: make([][]cells.Reject, 1)}
	s.pieces = []lines.Piece{{End: len(w.Text), Lines: w.Lines}}
	return grid.Grid{Source: s, Names: p.names}, nil
}

// A cutter is the window.Cutter of a pattern whose records may be open.
type cutter struct{ pattern *Pattern }

// Plain is never sure, as the line after the last may continue it.
func (cutter) Plain([]byte) bool { return false }

func (c cutter) Cut(ctx context.Context, w *window.Window) (int, error) {
	const extension = 4 << 10
	r := c.pattern.reader()
	first, isOpen := r.lastStart(w.Text)
	end := len(w.Text)
	for isOpen && end == len(w.Text) && !w.AtEnd() && ctx.Err() == nil {
		if end-first.Start > cells.MaxRecordBytes+len("\r\n") {
			return 0, w.ErrorAt(first.Start, cells.ErrLongRecord)
		}
		if err := w.Extend(max(extension, (end-first.Start)/4)); err != nil {
			return 0, err
		}
		end += r.continuation(w.Text[end:])
	}
	return end, ctx.Err()
}
