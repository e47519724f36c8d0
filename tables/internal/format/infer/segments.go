package infer

import (
	"context"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/work"
)

// A Splitter gives the rows of a window and the column of each cell, as Take has them.
// It may leave out the columns that are not wanted. The Run is for this goroutine alone.
type Splitter func(run *work.Run, w *window.Window, wanted []*Column) (Source, []*Column, error)

// Segments are the rows of a finished Survey.
type Segments interface {
	segment.Source
	window.Records
}

// Source gives, after Run, the rows of these columns and the pages that were kept of
// them. It uses up the Survey.
func (s *Survey) Source(columns []*Column, split Splitter) (Segments, []segment.Page) {
	d := &decoder{text: s.text, options: &s.options, columns: columns, split: split}
	d.layout.ByRow = true
	for _, c := range columns {
		d.layout.Fields = append(d.layout.Fields, column.Field{Name: c.name, Type: c.typ()})
	}
	var pages []segment.Page
	for i, surveyed := range s.segments {
		if surveyed.rows == 0 {
			continue
		}
		for field, c := range columns {
			if v := c.pages[i]; v != nil {
				c.correct(v, i)
				pages = append(pages, segment.Page{Segment: len(d.windows), Field: field, Cells: *v})
			}
		}
		d.windows = append(d.windows, i)
		d.layout.Segments = append(d.layout.Segments, segment.Segment{Rows: surveyed.rows, File: s.text.File(i)})
	}
	s.segments = nil
	s.leftOut = nil
	s.keep = segment.Keep{}
	for _, c := range s.columns {
		c.pages = nil
		c.misfits = nil
		c.excerpts = nil
	}
	return d, pages
}

// correct gives a segment's decimals the scale, and its repeated times the order, of the whole column.
func (c *Column) correct(v *column.Vector, segment int) {
	if v.Type.IsDecimal() {
		rescale(v, c.typ())
	}
	if c.corrections == nil {
		return
	}
	for _, correction := range c.corrections[segment] {
		v.Ints[correction.Row] = correction.Time
	}
}

// A decoder is the segment.Source of a finished Survey.
type decoder struct {
	text    *window.Text
	options *Options
	columns []*Column
	split   Splitter
	layout  segment.Layout
	windows []int // by segment: those of the text that have rows
}

func (d *decoder) Layout() *segment.Layout { return &d.layout }

func (d *decoder) Decode(ctx context.Context, index int, fields []int) ([]column.Column, error) {
	at := d.windows[index]
	vectors := make([]column.Vector, len(fields))
	targets := map[*Column]*column.Vector{}
	var wanted []*Column
	for i, field := range fields {
		c := d.columns[field]
		if c.progress[at] == lacking {
			vectors[i] = (*column.Scratch)(nil).AllNull(c.typ(), d.layout.Segments[index].Rows)
			continue
		}
		targets[c] = &vectors[i]
		wanted = append(wanted, c)
	}
	if len(wanted) == 0 {
		return segment.Pages(vectors), nil
	}
	run := segment.RunFor(ctx, work.DefaultChunkRows)
	return segment.Pages(vectors), d.text.With(at, func(w *window.Window) error {
		source, columns, err := d.split(run, w, slices.Clone(wanted))
		if err != nil {
			return err
		}
		l := newLoader(run, source, d.options)
		l.measureRoom()
		for i, c := range columns {
			if targets[c] != nil {
				l.columns = append(l.columns, c.copyFor(l, i))
			}
		}
		if _, err := l.parseInOrder(); err != nil {
			return err
		}
		for _, b := range l.columns {
			c := columns[b.index]
			*targets[c], err = b.vector()
			if err != nil {
				return err
			}
			c.correct(targets[c], at)
		}
		return nil
	})
}

func (d *decoder) Lines(index int) (first, last int, areRows bool) {
	return d.text.Lines(d.windows[index], d.layout.Segments[index].Rows)
}

func (d *decoder) WithRecords(ctx context.Context, index int, f func(*window.Window, *cells.Extents)) error {
	run := segment.RunFor(ctx, work.DefaultChunkRows)
	return d.text.With(d.windows[index], func(w *window.Window) error {
		source, _, err := d.split(run, w, nil)
		if err != nil {
			return err
		}
		var records cells.Extents
		var b cells.Batch
		for piece := range source.Room() {
			err := source.Scan(piece, &b, func() bool {
				records.Add(b.Records...)
				return true
			})
			if err != nil {
				return err
			}
		}
		f(w, &records)
		return nil
	})
}

func (d *decoder) Bounds(segment, field int) column.Bounds {
	c := d.columns[field]
	at := d.windows[segment]
	return column.Bounds{AllNull: c.progress[at] == lacking, Lacks: c.lacks[at]}
}
