package jsontext

import (
	"context"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// A listSource finishes the lists of a source in which they are JSON text.
type listSource struct {
	texts    segment.Source
	layout   segment.Layout
	elements map[int]column.Type // by field, for those that are lists
}

func newListSource(texts segment.Source, columns []loadedColumn) *listSource {
	s := &listSource{texts: texts, layout: *texts.Layout(), elements: map[int]column.Type{}}
	s.layout.Fields = slices.Clone(s.layout.Fields)
	for i := range columns {
		if c := &columns[i]; c.isList() {
			s.elements[i] = elementType(c.kinds, false)
			s.layout.Fields[i] = listField(c.Name, s.elements[i])
		}
	}
	return s
}

func (s *listSource) isList(field int) bool {
	_, isList := s.elements[field]
	return isList
}

func (s *listSource) Layout() *segment.Layout { return &s.layout }

func (s *listSource) Bounds(segment, field int) column.Bounds {
	if s.isList(field) {
		return column.Bounds{}
	}
	return s.texts.Bounds(segment, field)
}

func (s *listSource) Decode(ctx context.Context, index int, fields []int) ([]column.Column, error) {
	pages, err := s.texts.Decode(ctx, index, fields)
	if err != nil {
		return nil, err
	}
	run := (&work.Run{Ctx: ctx, ChunkRows: work.DefaultChunkRows}).Alone(nil)
	for i, field := range fields {
		if !s.isList(field) {
			continue
		}
		finished, err := decodeLists(run, column.Field{Data: pages[i]}, s.elements[field])
		if err != nil {
			return nil, err
		}
		pages[i] = finished.Data
	}
	return pages, nil
}
