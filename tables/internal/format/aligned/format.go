// Package aligned reads tables whose columns are lined up with spaces, as kubectl, docker,
// ps and df print them.
//
// The header and the first rows give the layout (layout.go). Each line is then split by itself
// (split.go): by where its words stand, or, if it is out of line, by its gaps or its words.
package aligned

import (
	"io"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/window"
)

// Format gives the format, which no extension means.
func Format() codec.Format {
	return codec.Format{Name: "aligned", Read: grid.Opener(Open).Read, Open: grid.LargeOpener(OpenLarge).Open, Follow: follow}
}

func findLayout(job codec.Job, text []byte) (*layout, error) {
	if err := lines.CheckOptions(job.Options, "an aligned table"); err != nil {
		return nil, err
	}
	return takeSample(text, job.SkipRows).layout()
}

// Open is a grid.Opener.
func Open(job codec.Job, text []byte) (grid.Grid, error) {
	l, err := findLayout(job, text)
	if err != nil {
		return grid.Grid{}, err
	}
	return l.grid(job, text, job.SkipRows)
}

// grid gives the rows after the first skip lines. The header is none of them, wherever it is.
func (l *layout) grid(job codec.Job, text []byte, skip int) (grid.Grid, error) {
	pieces, err := lines.Cut(job, text, skip)
	source := lines.NewSource(text, pieces, len(l.names), func(int) lines.Splitter { return l.splitter().split })
	return grid.Grid{Source: source, Names: l.names}, err
}

// OpenLarge is a grid.LargeOpener.
func OpenLarge(job codec.Job, file *io.SectionReader) (grid.Large, error) {
	start, size, err := window.Lines(file, job.SkipRows, job.PieceBytes, job.Run.ChunkRows)
	if err != nil {
		return grid.Large{}, err
	}
	head, err := window.Head(file, start+sampleBytes)
	if err != nil {
		return grid.Large{}, err
	}
	l, err := findLayout(job, head)
	rows := func(job codec.Job, w *window.Window) (grid.Grid, error) { return l.grid(job, w.Text, 0) }
	return grid.Large{Start: start, SegmentBytes: size, Grid: rows}, err
}
