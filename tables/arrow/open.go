package arrow

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/arrowipc"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// An opened decodes a file a segment at a time.
type opened struct {
	index     *arrowipc.Index
	fields    []*arrowcols.Field
	origins   []origin // by column
	layout    segment.Layout
	spans     []span // by segment
	chunkRows int
	limit     int64

	mu     sync.Mutex       // guards shared
	shared [][]*sharedArray // by field, oldest first
}

// An origin is the field that a column comes from, and which of its columns that is.
type origin struct{ field, member int }

// A span is the batches [first, end). If its batch has several segments, it is only the rows [lo, hi).
type span struct{ first, end, lo, hi, segments int }

// A sharedArray is a field of a batch, held until each of the batch's segments has had it.
type sharedArray struct {
	batch     int
	remaining int // under opened.mu

	mu     sync.Mutex // guards values, and is held while they are read from the file
	values arrow.Array
}

func open(job codec.Job, file *io.SectionReader, _ segment.Keep) (codec.Opened, error) {
	return openWithin(job, file, arrowipc.Limit(int(file.Size())))
}

func openWithin(job codec.Job, file *io.SectionReader, limit int64) (codec.Opened, error) {
	if err := job.RefuseText("Arrow"); err != nil {
		return codec.Opened{}, err
	}
	s := &opened{chunkRows: job.Run.ChunkRows, limit: limit}
	notices, err := s.open(job, file)
	if errors.Is(err, arrowipc.ErrInOrderOnly) {
		err = codec.ErrLoadWhole
	}
	if err != nil {
		return codec.Opened{}, explainLimit(err, s.limit)
	}
	return job.DeclareOpened(codec.Opened{Source: s, Notices: notices})
}

func (s *opened) open(job codec.Job, file *io.SectionReader) (notices []string, err error) {
	s.index, err = arrowipc.NewIndex(job.Run.Ctx, file, s.limit)
	if err != nil {
		return nil, err
	}
	rows := 0
	for batch := range s.index.Batches() {
		rows += s.index.Rows(batch)
	}
	builder, err := arrowcols.NewBuilder(segment.RunFor(context.Background(), s.chunkRows), s.index.Schema, columnOptions(job, rows, s.limit))
	if err != nil {
		return nil, err
	}
	s.fields = builder.Fields()
	if len(s.fields) == 0 {
		return nil, codec.ErrLoadWhole
	}
	s.shared = make([][]*sharedArray, len(s.fields))
	if err := s.cut(job.Run); err != nil {
		return nil, err
	}
	notices, err = s.settle(job.Run)
	if !s.index.Ended {
		notices = slices.Insert(notices, 0, noEndMark)
	}
	return notices, err
}

// cut makes a segment of each record batch, of several small ones, or of a part of a large one.
func (s *opened) cut(run *work.Run) error {
	s.layout.GroupName = "record batches"
	mayJoin := false // whether a small batch may join the last segment
	for batch := range s.index.Batches() {
		rows := s.index.Rows(batch)
		widest, err := s.index.Widest(batch)
		if err == nil {
			err = run.Afford(widest)
		}
		if err != nil {
			return err
		}
		const smallBytes = 64 << 10
		isSmall := rows < s.chunkRows && widest < smallBytes
		if last := len(s.spans) - 1; mayJoin && isSmall {
			s.spans[last].end = batch + 1
			s.layout.Segments[last].Rows += rows
			mayJoin = s.layout.Segments[last].Rows < s.chunkRows
			continue
		}
		each := segment.Cut(rows, len(s.fields), widest, s.chunkRows)
		for lo := 0; lo < rows; lo += each {
			hi := min(lo+each, rows)
			s.spans = append(s.spans, span{first: batch, end: batch + 1, lo: lo, hi: hi, segments: (rows + each - 1) / each})
			s.layout.Segments = append(s.layout.Segments, segment.Segment{Rows: hi - lo, Group: batch})
		}
		mayJoin = isSmall && rows > 0 && each == rows
	}
	return nil
}

// settle finds the columns' types and notices. It decodes only the fields whose values decide those.
func (s *opened) settle(run *work.Run) (notices []string, err error) {
	empty := make([]arrowcols.Table, len(s.fields))
	err = run.Tasks(len(s.fields), func(_ *work.Worker, field int) (err error) {
		for i := 0; i < len(s.spans) && s.fields[field].InDoubt(); i++ {
			if _, err := s.build(run.Ctx, i, field); err != nil {
				return err
			}
		}
		empty[field], err = s.fields[field].Settle(segment.RunFor(run.Ctx, s.chunkRows))
		return err
	})
	for field, t := range empty {
		for member, f := range t.Fields {
			f.Data = nil
			s.layout.Fields = append(s.layout.Fields, f)
			s.origins = append(s.origins, origin{field, member})
		}
		notices = append(notices, t.Notices...)
	}
	return notices, err
}

// Layout implements segment.Source.
func (s *opened) Layout() *segment.Layout { return &s.layout }

// Bounds implements segment.Source. Arrow has no statistics.
func (*opened) Bounds(int, int) column.Bounds { return column.Bounds{} }

// Decode implements segment.Source.
func (s *opened) Decode(ctx context.Context, index int, columns []int) (pages []column.Column, err error) {
	var built arrowcols.Table
	for i, c := range columns {
		from := s.origins[c]
		if i == 0 || s.origins[columns[i-1]].field != from.field {
			built, err = s.build(ctx, index, from.field)
		}
		if err != nil {
			return nil, explainLimit(err, s.limit)
		}
		pages = append(pages, built.Fields[from.member].Data)
	}
	return pages, nil
}

func (s *opened) build(ctx context.Context, index, field int) (arrowcols.Table, error) {
	arrays, err := s.arrays(s.spans[index], field)
	if err != nil {
		return arrowcols.Table{}, err
	}
	return s.fields[field].Build(segment.RunFor(ctx, s.chunkRows), index, arrays)
}

func (s *opened) arrays(span span, field int) (arrays []arrow.Array, err error) {
	defer arrowipc.CatchDamage(&err)
	if span.segments == 1 {
		arrays = make([]arrow.Array, span.end-span.first)
		for i := 0; i < len(arrays) && err == nil; i++ {
			arrays[i], err = s.index.Read(span.first+i, field)
		}
		return arrays, err
	}
	shared := s.share(span, field)
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.values == nil {
		shared.values, err = s.index.Read(span.first, field)
	}
	if err != nil {
		return nil, err
	}
	return []arrow.Array{array.NewSlice(shared.values, int64(span.lo), int64(span.hi))}, nil
}

// share gives the sharedArray for a span, and counts the span as served. Only the
// latest few of a field are kept, since some segments may never be asked for.
func (s *opened) share(span span, field int) *sharedArray {
	const mostBatches = 4
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.shared[field]
	shared := &sharedArray{batch: span.first, remaining: span.segments}
	if i := slices.IndexFunc(held, func(a *sharedArray) bool { return a.batch == span.first }); i >= 0 {
		shared = held[i]
		held = slices.Delete(held, i, i+1)
	}
	shared.remaining--
	if shared.remaining > 0 {
		held = append(held, shared)
	}
	s.shared[field] = slices.Delete(held, 0, max(len(held)-mostBatches, 0))
	return shared
}
