package parquet

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
)

// A source decodes a file a segment at a time. Once it is open, any number of goroutines
// may decode. The lock guards cuts and recent, and is never held with that of a cutChunk.
type source struct {
	*contents
	file      *io.SectionReader
	zone      *time.Location
	chunkRows int
	limit     int64 // of the budget of each Decode

	layout segment.Layout
	spans  []rowSpan // by segment
	// By leaf, and fixed once the file is open:
	verdicts []verdict
	moves    []when.Moves

	mu     sync.Mutex
	cuts   map[*chunkMetadata]*cutChunk
	recent [][2]*cutChunk // by leaf: the only ones that may hold shared pages
}

// A rowSpan is the rows [lo, hi) of a row group that has so many segments.
type rowSpan struct{ group, lo, hi, segments int }

func open(job codec.Job, file *io.SectionReader, _ segment.Keep) (codec.Opened, error) {
	return openWithin(job, file, limitFor(file.Size()))
}

func openWithin(job codec.Job, file *io.SectionReader, limit int64) (o codec.Opened, err error) {
	b := newBudget(limit)
	s := &source{file: file, zone: job.Typing.Zone, chunkRows: job.Run.ChunkRows, limit: limit, cuts: map[*chunkMetadata]*cutChunk{}}
	s.contents, err = readContents(job, windowOn(file), b)
	if err != nil {
		return o, err
	}
	if err := b.spend(int64(s.rows), int64(len(s.leaves))*flatBytes); err != nil {
		return o, err
	}
	s.layout = segment.Layout{Fields: s.fields, GroupName: "row groups"}
	s.recent = make([][2]*cutChunk, len(s.leaves))
	s.cut()
	if err := s.settle(job); err != nil {
		return o, err
	}
	return job.DeclareOpened(codec.Opened{Source: s, Notices: s.notices})
}

// cut makes a segment of each row group, or several of one that is much too large.
func (s *source) cut() {
	number := 0
	for g, group := range s.RowGroups {
		rows := int(group.NumRows)
		if rows == 0 || len(s.leaves) == 0 {
			continue
		}
		var widest int64
		for _, c := range group.Columns {
			widest = max(widest, c.MetaData.TotalUncompressedSize)
		}
		each := segment.Cut(rows, len(s.leaves), widest, s.chunkRows)
		for lo := 0; lo < rows; lo += each {
			hi := min(lo+each, rows)
			s.spans = append(s.spans, rowSpan{group: g, lo: lo, hi: hi, segments: (rows + each - 1) / each})
			s.layout.Segments = append(s.layout.Segments, segment.Segment{Rows: hi - lo, Group: number})
		}
		number++
	}
}

// Layout implements segment.Source.
func (s *source) Layout() *segment.Layout { return &s.layout }

// Decode implements segment.Source.
func (s *source) Decode(ctx context.Context, index int, columns []int) ([]column.Column, error) {
	decoded := make([]column.Column, len(columns))
	err := s.visit(ctx, index, columns, func(v *visit) error {
		for i, c := range columns {
			pieces, f, err := v.column(c, true)
			if err != nil {
				return err
			}
			for _, p := range pieces {
				if err := p.checkForm(s.verdicts[p.index].form); err != nil {
					return inColumn(p.column, err)
				}
			}
			decoded[i] = f.Data
		}
		return nil
	})
	return decoded, err
}
