package codec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// A declaredSource is a segment.Source with Types applied. Columns that the file lacks come last.
type declaredSource struct {
	file      segment.Source
	layout    segment.Layout
	starts    []int // the first row of each segment
	changes   map[int]infer.Declaration
	typing    infer.Options
	chunkRows int
}

// DeclareOpened is Declare for a file in segments. It decodes the columns whose
// values may not fit, and gives ErrLoadWhole if one's cells depend on each other.
func (job Job) DeclareOpened(o Opened) (Opened, error) {
	if len(job.Typing.Types) == 0 {
		return o, nil
	}
	s := &declaredSource{
		file:      o.Source,
		layout:    *o.Source.Layout(),
		changes:   map[int]infer.Declaration{},
		typing:    job.Typing,
		chunkRows: job.Run.ChunkRows,
	}
	rows := 0
	for _, part := range s.layout.Segments {
		s.starts = append(s.starts, rows)
		rows += part.Rows
	}
	fields := slices.Clone(s.layout.Fields)
	seen := map[int]bool{}
	for _, d := range job.Typing.Types {
		i, err := column.Find(fields, d.Name)
		unknown, absent := errors.AsType[*column.UnknownError](err)
		switch {
		case absent:
			i = len(fields)
			fields = append(fields, column.Field{Name: d.Name, Type: d.Type})
			o.Notices = append(o.Notices, absentNotice(d, unknown))
		case err != nil:
			return o, err
		case seen[i]:
			return o, fmt.Errorf("column %q is in Types twice", d.Name)
		case !d.Holds(fields[i].Type):
			s.changes[i] = d
			if err := s.check(job.Run, i); err != nil {
				return o, err
			}
			fields[i] = column.Field{Name: fields[i].Name, Type: s.changes[i].Type}
		}
		seen[i] = true
	}
	s.layout.Fields = fields
	o.Source = s
	return o, nil
}

// check converts all of a column, unless every value must fit. It fixes the scale of a decimal.
func (s *declaredSource) check(run *work.Run, field int) error {
	if s.changes[field].Type == column.String {
		return nil
	}
	var noticed atomic.Bool
	extents := make([]infer.Extent, len(s.starts))
	err := run.Tasks(len(s.starts), func(_ *work.Worker, i int) error {
		pages, err := s.file.Decode(run.Ctx, i, []int{field})
		if err != nil {
			return err
		}
		page, notices, err := s.convert(run.Ctx, i, field, pages[0])
		if err == nil && s.changes[field].AnyScale {
			extents[i] = infer.ExtentOf(page.(*column.Vector))
		}
		if len(notices) > 0 {
			noticed.Store(true)
		}
		return err
	})
	if noticed.Load() && run.Ctx.Err() == nil {
		return ErrLoadWhole
	}
	if err != nil || !s.changes[field].AnyScale {
		return err
	}
	var all infer.Extent
	for _, e := range extents {
		all.Join(e)
	}
	d := s.changes[field]
	s.changes[field] = infer.Declaration{Name: d.Name, Type: all.Type()}
	return all.Check(d.Name)
}

func (s *declaredSource) convert(ctx context.Context, index, field int, page column.Column) (_ column.Column, notices []string, _ error) {
	cells, err := segment.Cells(page, s.layout.Segments[index].Rows)
	if err != nil {
		return nil, nil, err
	}
	job := Job{Run: segment.RunFor(ctx, s.chunkRows), Typing: s.typing}
	f := s.file.Layout().Fields[field]
	f.Data = &cells
	f, notices, err = job.convert(f, s.changes[field], s.starts[index])
	return f.Data, notices, err
}

func (s *declaredSource) Layout() *segment.Layout { return &s.layout }

func (s *declaredSource) Decode(ctx context.Context, index int, columns []int) ([]column.Column, error) {
	present, _ := slices.BinarySearch(columns, len(s.file.Layout().Fields))
	pages, err := s.file.Decode(ctx, index, columns[:present])
	if err != nil {
		return nil, err
	}
	for i, field := range columns[:present] {
		if _, changes := s.changes[field]; !changes {
			continue
		}
		pages[i], _, err = s.convert(ctx, index, field, pages[i])
		if err != nil {
			return nil, err
		}
	}
	for _, field := range columns[present:] {
		nulls := (*column.Scratch)(nil).AllNull(s.layout.Fields[field].Type, s.layout.Segments[index].Rows)
		pages = append(pages, &nulls)
	}
	return pages, nil
}

func (s *declaredSource) Bounds(index, field int) column.Bounds {
	if field >= len(s.file.Layout().Fields) {
		return column.Bounds{AllNull: true, NoNaN: true}
	}
	if _, changes := s.changes[field]; changes {
		return column.Bounds{}
	}
	return s.file.Bounds(index, field)
}
