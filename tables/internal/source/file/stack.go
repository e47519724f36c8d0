package file

import (
	"context"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
)

// A stack is the Source of several others, end to end, with the columns that survey chose.
type stack struct {
	layout segment.Layout
	layers []layer // by file
	zone   *time.Location
}

// A layer is one file's share of a stack.
type layer struct {
	source segment.Source
	first  int // its first segment, among those of the stack
	// fields has the place of each of the stack's columns among the source's own.
	fields map[int]int
}

// newStack stacks the parts' sources. It also gives those of their pages that need no
// conversion, numbered as the stack's own.
func newStack(parts []*part, fields []column.Field, zone *time.Location) (*stack, []segment.Page) {
	s := &stack{layout: segment.Layout{Fields: fields, GroupName: parts[0].source.Layout().GroupName}, zone: zone}
	places := make(map[string]int, len(fields))
	for i, f := range fields {
		places[f.Name] = i
	}
	var pages []segment.Page
	groups := 0
	for file, p := range parts {
		own := p.source.Layout()
		l := layer{source: p.source, first: len(s.layout.Segments), fields: make(map[int]int, len(own.Fields))}
		ownFields := p.fields()
		for i, f := range ownFields {
			l.fields[places[f.Name]] = i
		}
		s.layers = append(s.layers, l)
		firstGroup := groups
		for _, each := range own.Segments {
			s.layout.Segments = append(s.layout.Segments, segment.Segment{Rows: each.Rows, File: file, Group: firstGroup + each.Group})
			groups = firstGroup + each.Group + 1
		}
		s.layout.ByRow = s.layout.ByRow || own.ByRow
		if own.GroupName != s.layout.GroupName {
			s.layout.GroupName = ""
		}
		for _, page := range p.pages {
			field := places[ownFields[page.Field].Name]
			if own.Fields[page.Field].Type == fields[field].Type {
				pages = append(pages, segment.Page{Segment: l.first + page.Segment, Field: field, Cells: page.Cells})
			}
		}
	}
	return s, pages
}

func (s *stack) Layout() *segment.Layout { return &s.layout }

func (s *stack) Decode(ctx context.Context, index int, columns []int) (_ []column.Column, err error) {
	l := s.layers[s.layout.Segments[index].File]
	var wanted []int
	for _, c := range columns {
		if field, found := l.fields[c]; found {
			wanted = append(wanted, field)
		}
	}
	slices.Sort(wanted)
	var decoded []column.Column
	if len(wanted) > 0 {
		decoded, err = l.source.Decode(ctx, index-l.first, wanted)
		if err != nil {
			return nil, err
		}
	}
	rows := s.layout.Segments[index].Rows
	pages := make([]column.Column, len(columns))
	for i, c := range columns {
		to := s.layout.Fields[c].Type
		field, found := l.fields[c]
		if !found {
			pages[i] = new(converted(nil, nil, to, rows, s.zone))
			continue
		}
		at, _ := slices.BinarySearch(wanted, field)
		pages[i] = decoded[at]
		if l.source.Layout().Fields[field].Type == to {
			continue
		}
		cells, err := segment.Cells(pages[i], rows)
		if err != nil {
			return nil, err
		}
		pages[i] = new(converted(nil, &cells, to, rows, s.zone))
	}
	return pages, nil
}

func (s *stack) Bounds(index, field int) column.Bounds {
	l := s.layers[s.layout.Segments[index].File]
	own, found := l.fields[field]
	if !found {
		return column.Bounds{AllNull: true, NoNaN: true}
	}
	bounds := l.source.Bounds(index-l.first, own)
	from := l.source.Layout().Fields[own].Type
	to := s.layout.Fields[field].Type
	keepsOrder := from != column.Float && to != column.String
	switch {
	case from == to:
	case keepsOrder && bounds.Range.N > 0 && rangeFits(&bounds.Range, to, s.zone):
		bounds.Range = converted(nil, &bounds.Range, to, bounds.Range.N, s.zone)
		bounds.NoNaN = true
	default:
		bounds = column.Bounds{NoNulls: bounds.NoNulls, AllNull: bounds.AllNull}
	}
	return bounds
}

// converted gives v, or n nulls if it is nil, as the type that survey chose.
func converted(s *column.Scratch, v *column.Vector, to column.Type, n int, zone *time.Location) column.Vector {
	switch {
	case v != nil && v.Type == to:
		return *v
	case v == nil || isAllNull(v):
		return s.AllNull(to, n)
	}
	out := s.Vector(to, n)
	out.Nulls = v.Nulls
	for i := range n {
		switch {
		case to == column.Float && v.Type == column.Int:
			out.Floats[i] = float64(v.Ints[i])
		case to == column.Float:
			out.Floats[i] = v.Decimals[i].Float(v.Type.Scale())
		case to.IsDecimal(): // keepExact has checked that the values fit
			out.Decimals[i], _ = decimalAt(v, i, to.Scale())
		case to == column.Time:
			out.Ints[i], _ = column.DayNanos(v.Ints[i], zone)
		case v.IsNull(i):
			out.Strs[i] = ""
		default:
			out.Strs[i] = string(v.AppendText(nil, i, zone))
		}
	}
	return out
}
