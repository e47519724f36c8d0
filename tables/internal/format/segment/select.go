package segment

import (
	"context"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Select gives a Source with these fields, each of which has the cells of one of all's.
// Origins has, for each field, the index of that one. An index may come several times.
func Select(all Source, fields []column.Field, origins []int) Source {
	s := &selection{all: all, layout: *all.Layout(), origins: origins}
	s.layout.Fields = fields
	return s
}

type selection struct {
	all     Source
	layout  Layout
	origins []int
}

func (s *selection) Layout() *Layout { return &s.layout }

func (s *selection) Bounds(segment, field int) column.Bounds {
	return s.all.Bounds(segment, s.origins[field])
}

func (s *selection) Decode(ctx context.Context, segment int, fields []int) ([]column.Column, error) {
	wanted := make([]int, len(fields))
	for i, field := range fields {
		wanted[i] = s.origins[field]
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	decoded, err := s.all.Decode(ctx, segment, wanted)
	if err != nil {
		return nil, err
	}
	pages := make([]column.Column, len(fields))
	for i, field := range fields {
		at, _ := slices.BinarySearch(wanted, s.origins[field])
		pages[i] = decoded[at]
	}
	return pages, nil
}
