package origin

import (
	"context"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
)

// A Place is where the rows of one segment are in a text. The zero value is for a binary file.
type Place struct {
	Records window.Records
	Segment int // as Records numbers it
}

// Places gives the places of all the segments of a source. If that is binary, records is nil.
func Places(source segment.Source, records window.Records) []Place {
	places := make([]Place, len(source.Layout().Segments))
	for i := range places {
		places[i] = Place{records, i}
	}
	return places
}

// Attach adds fields, which Lacking gave, to a source. It is given the names of the
// source's files, and the places of its segments.
func Attach(source segment.Source, fields []column.Field, files []string, places []Place) segment.Source {
	a := &attached{source: source, layout: *source.Layout(), names: dictOf(files), places: places}
	a.own = len(a.layout.Fields)
	a.layout.Fields = slices.Concat(a.layout.Fields, fields)
	rows := make([]int, len(files))
	for _, s := range a.layout.Segments {
		a.rowsBefore = append(a.rowsBefore, rows[s.File])
		rows[s.File] += s.Rows
	}
	return a
}

type attached struct {
	source segment.Source
	own    int // the number of its columns
	layout segment.Layout
	names  *column.Dict

	// These are by segment.
	places     []Place
	rowsBefore []int // in its file
}

func (a *attached) Layout() *segment.Layout { return &a.layout }

// lines is Records.Lines for a segment of any file.
func (a *attached) lines(index int) (first, last int, areRows bool) {
	if p := a.places[index]; p.Records != nil {
		return p.Records.Lines(p.Segment)
	}
	before := a.rowsBefore[index]
	return before + 1, before + a.layout.Segments[index].Rows, true
}

func (a *attached) Decode(ctx context.Context, index int, columns []int) ([]column.Column, error) {
	pages := make([]column.Column, len(columns))
	own, _ := slices.BinarySearch(columns, a.own)
	if own > 0 {
		decoded, err := a.source.Decode(ctx, index, columns[:own])
		if err != nil {
			return nil, err
		}
		copy(pages, decoded)
	}
	var needText []int
	for i := own; i < len(columns); i++ {
		pages[i] = a.withoutText(index, a.layout.Fields[columns[i]].Name)
		if pages[i] == nil {
			needText = append(needText, i)
		}
	}
	if len(needText) == 0 {
		return pages, nil
	}
	p := a.places[index]
	return pages, p.Records.WithRecords(ctx, p.Segment, func(w *window.Window, records *cells.Extents) {
		for _, i := range needText {
			if a.layout.Fields[columns[i]].Name == Line {
				pages[i] = new(linesOf(w.Text, records))
			} else {
				pages[i] = new(numbersOf(w.Text, w.Line, records))
			}
		}
	})
}

// withoutText gives a segment's cells of a column, or nil if its text must be read again for those.
func (a *attached) withoutText(index int, name string) column.Column {
	s := a.layout.Segments[index]
	first, _, linesAreRows := a.lines(index)
	switch {
	case name == File:
		return new(repeated(a.names, s.File, s.Rows))
	case name == Line && a.places[index].Records == nil:
		return new((*column.Scratch)(nil).AllNull(column.String, s.Rows))
	case name == LineNumber && linesAreRows:
		var m numbering
		m.count(first, s.Rows)
		return new(m.read(nil, column.Range(0, s.Rows)))
	}
	return nil
}

func (a *attached) Bounds(index, field int) column.Bounds {
	if field < a.own {
		return a.source.Bounds(index, field)
	}
	bounds := column.Bounds{NoNulls: true, NoNaN: true}
	switch a.layout.Fields[field].Name {
	case File:
		bounds.Range = repeated(a.names, a.layout.Segments[index].File, 2)
	case LineNumber:
		first, last, _ := a.lines(index)
		bounds.Range = column.Vector{Type: column.Int, N: 2, Ints: []int64{int64(first), int64(last)}}
	default:
		bounds.AllNull = a.places[index].Records == nil
		bounds.NoNulls = !bounds.AllNull
	}
	return bounds
}
