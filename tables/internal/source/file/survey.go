package file

import (
	"context"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
)

// A stacked column is one name in the sources of several parts.
type stacked struct {
	column.Field
	filled bool // some part has a value
	shown  bool // some part does not hide it
	differ bool // the parts have it with several types
}

// survey gives the parts' columns in order of first appearance, each with the type
// that holds all its values. Where types cannot agree the column is text, and a part
// that is text is given to decodeAgain, so that the column is as the part wrote it.
func (r *reading) survey(decodeAgain func(i int, p *part, types []infer.Declaration) error) ([]column.Field, error) {
	if err := r.fitToLogs(); err != nil {
		return nil, err
	}
	columns, byName := r.listColumns()
	// A column such as NA, NA has no value by itself, but is text beside another file's text.
	spellsNulls := slices.ContainsFunc(r.parts, func(p *part) bool { return format.Opener(p.format, r.job.Options) != nil })
	empty := make([][]bool, len(r.parts))
	err := r.each(r.env.Compute, func(i int, p *part) (err error) {
		fields := p.fields()
		empty[i], err = allNull(r.env.Compute.Ctx, p.source, func(field int) bool {
			f := fields[field]
			return byName[f.Name].differ || f.Type == column.String && spellsNulls
		})
		return p.explain(err)
	})
	if err != nil {
		return nil, err
	}
	for i, p := range r.parts {
		for j, f := range p.fields() {
			if !empty[i][j] {
				byName[f.Name].add(f)
			}
		}
	}
	if err := r.keepExact(byName); err != nil {
		return nil, err
	}
	err = r.each(r.env.Compute, func(i int, p *part) error {
		given := r.jobFor(p).Typing.Types
		types := slices.Clip(given)
		undeclarable := p.undeclarable()
		for j, f := range p.fields() {
			c := byName[f.Name]
			isRespelled := c.Type == column.String && c.filled && (f.Type != column.String || empty[i][j])
			if isRespelled && !r.job.Typing.Declares(f.Name) && !slices.Contains(undeclarable, f.Name) {
				types = append(types, infer.Declaration{Name: f.Name, Type: column.String})
			}
		}
		if p.isBinary() || len(types) == len(given) {
			return nil
		}
		return decodeAgain(i, p, types)
	})
	if err != nil {
		return nil, err
	}
	fields := shownFirst(columns)
	return fields, named(r.path, r.checkSize(len(fields)))
}

// shownFirst gives the columns' fields, with those that every part hides at the end.
func shownFirst(columns []*stacked) []column.Field {
	var fields, hidden []column.Field
	for _, c := range columns {
		c.Hidden = !c.shown
		if c.shown {
			fields = append(fields, c.Field)
		} else {
			hidden = append(hidden, c.Field)
		}
	}
	return append(fields, hidden...)
}

func (r *reading) listColumns() (columns []*stacked, byName map[string]*stacked) {
	byName = map[string]*stacked{}
	for _, p := range r.parts {
		for _, f := range p.fields() {
			c := byName[f.Name]
			if c == nil {
				c = &stacked{Field: f}
				byName[f.Name] = c
				columns = append(columns, c)
			}
			c.shown = c.shown || !f.Hidden
			c.differ = c.differ || c.Type != f.Type || c.GoType != f.GoType || c.Elem != f.Elem
		}
	}
	return columns, byName
}

// add takes in the field of a part that has a value in it.
func (c *stacked) add(f column.Field) {
	common, agree := column.Common(c.Type, f.Type)
	switch {
	case !c.filled:
		c.Field = f
		c.filled = true
	case c.Type == f.Type:
		if c.GoType != f.GoType || c.Elem != f.Elem {
			c.Elem = nil
		}
		if c.ElemType != f.ElemType {
			c.ElemType = 0
		}
		if c.GoType != f.GoType {
			c.GoType = nil
		}
	case agree:
		c.Type = common
	default:
		c.Field = column.Field{Name: c.Name, Type: column.String}
	}
}

// allNull reports, for each field that matters, whether it has no value.
func allNull(ctx context.Context, source segment.Source, matters func(field int) bool) ([]bool, error) {
	layout := source.Layout()
	empty := make([]bool, len(layout.Fields))
	for i := range empty {
		empty[i] = matters(i)
	}
	for index, s := range layout.Segments {
		var unknown []int
		for i := range empty {
			if !empty[i] || s.Rows == 0 {
				continue
			}
			bounds := source.Bounds(index, i)
			empty[i] = !bounds.NoNulls
			if empty[i] && !bounds.AllNull {
				unknown = append(unknown, i)
			}
		}
		if len(unknown) == 0 {
			continue
		}
		vectors, err := cellsOf(ctx, source, index, unknown)
		if err != nil {
			return nil, err
		}
		for i := range vectors {
			empty[unknown[i]] = isAllNull(&vectors[i])
		}
	}
	return empty, nil
}

func cellsOf(ctx context.Context, source segment.Source, index int, columns []int) ([]column.Vector, error) {
	pages, err := source.Decode(ctx, index, columns)
	if err != nil {
		return nil, err
	}
	vectors := make([]column.Vector, len(pages))
	for i, page := range pages {
		vectors[i], err = segment.Cells(page, source.Layout().Segments[index].Rows)
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func isAllNull(v *column.Vector) bool {
	return v.N == 0 || v.Nulls != nil && !slices.Contains(v.Nulls, false)
}

// checkSize refuses, among others, files so unlike that nulls would fill the memory.
func (r *reading) checkSize(width int) error {
	const fewCells, mostGrowth = 1 << 26, 16
	var rows, cellsRead int
	for _, p := range r.parts {
		layout := p.source.Layout()
		for _, s := range layout.Segments {
			rows += s.Rows
			cellsRead += s.Rows * len(layout.Fields)
		}
	}
	switch {
	case rows > column.MaxRows:
		return fmt.Errorf("there are more rows than the limit of %d", column.MaxRows)
	case width > cells.MaxColumns:
		return cells.ErrManyColumns
	case rows*width > max(fewCells, mostGrowth*cellsRead):
		return fmt.Errorf("the files share so few of their %d columns that together they pass the limit of %d cells for each one read", width, mostGrowth)
	}
	return nil
}
