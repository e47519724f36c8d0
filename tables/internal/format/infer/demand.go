package infer

import (
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
)

// A query for one id needs few segments, of a column that may be too large to keep. So a
// Survey looks for each text that is demanded of a column, and notes the segments that
// lack it. It keeps no pages of those. After one, it expects the next segment to lack the
// text too, and makes no pages of that either.

// demandsOf gives the texts to look for in a column.
func (s *Survey) demandsOf(c *Column) (texts []string) {
	for _, d := range s.keep.Demands {
		if d.Name == c.name && c.reading == nil {
			texts = append(texts, d.Text)
		}
	}
	return texts
}

// dropMetDemands drops from unmetDemands the texts that a cell of the batch has.
func (c *builder) dropMetDemands(b *cells.Batch) {
	if len(c.unmetDemands) > 0 {
		c.unmetDemands = slices.DeleteFunc(c.unmetDemands, func(text string) bool { return c.hasCell(b, text) })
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
		if len(t.unmetDemands) > 0 && t.owner.generation == t.generation {
			t.owner.lacks[segment] = t.unmetDemands
			s.segments[segment].unwanted = true
		}
	}
	s.lastUnwanted = s.segments[segment].unwanted
}
