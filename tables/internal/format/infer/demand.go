package infer

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

// A query for one id wants few segments, and a column that is too large to keep. So a
// Survey looks for each text that is demanded of a column, and notes the segments that
// lack it. It keeps no pages of those, and after one it makes none for the next.

// demandsOf gives the texts to look for in a column.
func (s *Survey) demandsOf(c *Column) (texts []string) {
	for _, d := range s.keep.Demands {
		if d.Name == c.name && c.reading == nil {
			texts = append(texts, d.Text)
		}
	}
	return texts
}

// seek drops from sought the texts that a cell of the batch has.
func (c *builder) seek(b *cells.Batch) {
	if len(c.sought) > 0 {
		c.sought = slices.DeleteFunc(c.sought, func(text string) bool { return c.hasCell(b, text) })
	}
}

func (c *builder) hasCell(b *cells.Batch, text string) bool {
	for i := c.index; i < len(b.Spans); i += b.Width {
		cell := b.At(b.Spans[i])
		if !c.options.verbatim {
			cell = composed(cell)
		}
		if cell == text {
			return true
		}
	}
	return false
}

// noteDemands is given the trials that have read a whole segment. It needs the lock.
func (s *Survey) noteDemands(segment int, trials []*trial) {
	for _, t := range trials {
		if len(t.sought) > 0 && t.of.generation == t.generation {
			t.of.lacks[segment] = t.sought
			s.segments[segment].unwanted = true
		}
	}
	s.lastUnwanted = s.segments[segment].unwanted
}

func (d *decoder) Bounds(segment, field int) column.Bounds {
	c := d.columns[field]
	at := d.windows[segment]
	return column.Bounds{AllNull: c.progress[at] == lacking, Lacks: c.lacks[at]}
}
