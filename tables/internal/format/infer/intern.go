package infer

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/work"
)

// An Interner gives dictionary codes to strings as they stand, for a format
// whose columns have their types already. It is for one goroutine.
type Interner struct{ coder *coder }

// NewInterner gives an interner that holds only the empty string, as code 0.
func NewInterner() *Interner { return &Interner{newCoder()} }

// Code gives a code to each span of text.
func (t *Interner) Code(text []byte, spans []cells.Span, codes []uint32) {
	t.coder.code(&cells.Batch{Text: text, Width: 1, Spans: spans}, 0, codes[:len(spans)])
}

// Pile gives where strings go once they have proved mostly unique, and nil until then.
// The caller may add to it in place of calling Code.
func (t *Interner) Pile() *column.Pile { return t.coder.pile }

// Expect tells the first interner of a column the most cells and bytes that it can have.
func (t *Interner) Expect(cells, bytes int) { t.coder.whole = extent{cells, bytes} }

// Own notes that the rows [start, end) of a column have t's codes.
func (t *Interner) Own(start, end int) { t.coder.own(start, end) }

// Merge gives one dictionary for a column, and rewrites its codes to match. It
// uses up the interners, of which any may be nil.
func Merge(run *work.Run, interners []*Interner, codes []uint32) (*column.Dict, error) {
	var coders []*coder
	for _, t := range interners {
		if t != nil {
			coders = append(coders, t.coder)
		}
	}
	return merge(run, coders, codes, false)
}
