package xlsx

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// A grid is the body of a table as an infer.Source. A Record starts at the
// index of its row.
type grid struct {
	*sheet
	layout
	options   infer.Options
	pieceRows int
	declared  []infer.Declaration // by column, as Types gives them
}

func (g *grid) Size() int { return len(g.body) * len(g.header) }

func (g *grid) Room() (room []int) {
	for piece := range slices.Chunk(g.body, g.pieceRows) {
		room = append(room, len(piece))
	}
	return room
}

func (g *grid) Scan(piece int, b *cells.Batch, yield func() bool) error {
	width := len(g.header)
	i := piece * g.pieceRows
	end := min(i+g.pieceRows, len(g.body))
	for i < end {
		room := b.Reset(g.text, width)
		for stop := min(i+room, end); i < stop; i++ {
			b.Records = append(b.Records, cells.Record{Start: i, End: i + 1})
			b.Spans = b.Spans[:len(b.Spans)+width]
			spans := b.Spans[len(b.Spans)-width:]
			clear(spans)
			for _, c := range g.cellsOf(g.body[i]) {
				spans[int(c.column)-g.left] = g.spanOf(c, b)
			}
		}
		if !yield() {
			break
		}
	}
	return nil
}

func (g *grid) spanOf(c cell, b *cells.Batch) cells.Span {
	switch d := &g.declared[int(c.column)-g.left]; {
	case c.kind == fault:
		return cells.Span{}
	case c.span.Start == c.span.End:
		return b.Add(nil)
	case c.kind&(day|moment) != 0 && d.Layout != "": // the layout is meant for text
		t, err := parseMoment(g.at(c.span))
		_, rangeErr := when.Nanos(t)
		isInRange := rangeErr == nil || d.Type == column.Date
		if err == nil && isInRange {
			return b.Add(append([]byte(infer.StoredTime), g.at(c.span)...))
		}
	}
	return c.span
}

// columns types the cells. Only where a column has text is there anything to guess.
func (g *grid) columns(run *work.Run) (infer.Table, error) {
	names := header.Names(g.header)
	kinds := g.columnKinds()
	g.declared = make([]infer.Declaration, len(names))
	options := g.options
	options.Types = slices.Clone(options.Types)
	for i, name := range names {
		if typ, certain := typeOf(kinds[i]); certain && !g.options.Declares(name) {
			options.Types = append(options.Types, infer.Declaration{Name: name, Type: typ, AnyScale: typ.IsDecimal()})
		}
		for _, d := range g.options.Types {
			isInOtherCase := strings.EqualFold(d.Name, name) && !slices.Contains(names, d.Name)
			if d.Name == name || isInOtherCase {
				g.declared[i] = d
			}
		}
	}
	// A column that becomes text takes away its hints about the others' decimal mark.
	var notices []string
	for {
		t, err := infer.Columns(run, g, names, options)
		if err != nil {
			return t, err
		}
		respelled := g.respelled(t.Fields, kinds)
		midnights := g.declareMidnights(t.Fields, kinds)
		options.Types = append(options.Types, midnights...)
		if len(respelled) == 0 && len(midnights) == 0 {
			t.Notices = append(infer.FewNotices(notices), t.Notices...)
			return t, nil
		}
		for _, r := range respelled {
			options.Types = append(options.Types, infer.Declaration{Name: r.column, Type: column.String})
			notices = append(notices, r.notice())
		}
	}
}

// columnKinds gives, for each column, the kinds of its cells that are not null.
func (g *grid) columnKinds() []kind {
	kinds := make([]kind, len(g.header))
	for _, r := range g.body {
		for _, c := range g.cellsOf(r) {
			if c.kind != fault && !g.isNamedNull(c) {
				kinds[int(c.column)-g.left] |= c.kind
			}
		}
	}
	return kinds
}

// declareMidnights declares as times the columns that were guessed to be dates, though a cell's format
// shows a time of day. One with a day that no time can hold stays dates.
func (g *grid) declareMidnights(fields []column.Field, kinds []kind) (found []infer.Declaration) {
	isDistant := func(days int64) bool {
		year := column.Midnight(days).Year()
		return year < 1678 || year > 2261
	}
	for i, k := range kinds {
		f := fields[i]
		isGuessed := f.Type == column.Date && !g.options.Declares(f.Name)
		if isGuessed && k&moment != 0 && !slices.ContainsFunc(f.Data.(*column.Vector).Ints, isDistant) {
			found = append(found, infer.Declaration{Name: f.Name, Type: column.Time})
		}
	}
	return found
}

func (g *grid) isNamedNull(c cell) bool {
	return slices.ContainsFunc(g.options.Nulls, func(null string) bool { return null == string(g.at(c.span)) })
}

// typeOf gives the type of a column with cells of these kinds, where a guess
// from their spelling could go wrong.
func typeOf(kinds kind) (typ column.Type, certain bool) {
	switch kinds {
	case fixedText:
		return column.String, true
	case fraction, whole | fraction:
		return column.Float, true
	case exact, exact | whole:
		return column.DecimalOf(0), true
	case duration:
		return column.Duration, true
	}
	return 0, false
}
