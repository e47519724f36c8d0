package infer

import (
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
)

// A coder is one worker's dictionary for a column.
type coder struct {
	dict *column.DictBuilder
	pile *column.Pile // takes over from dict once strings have proved mostly unique
	// whole is set for the coder that is to hold all the column's strings, if they are unique.
	whole extent
	runs  []rowRun // the rows that have its codes

	asked int  // cells
	long  bool // the last stride began with a long string
}

// An extent is the most cells, and bytes of text, that a column can have.
type extent struct{ cells, bytes int }

type rowRun struct{ start, end int }

func newCoder() *coder { return &coder{dict: column.NewDictBuilder()} }

// own notes that the rows [start, end) have t's codes.
func (t *coder) own(start, end int) {
	if n := len(t.runs); n > 0 && t.runs[n-1].end == start {
		t.runs[n-1].end = end
	} else {
		t.runs = append(t.runs, rowRun{start, end})
	}
}

// stride is the number of strings whose cache misses may overlap.
const stride = column.DictBatch

// code gives codes to a column's cells, from span at on. Null is 0, as is "".
func (t *coder) code(b *cells.Batch, at int, codes []uint32) {
	var keys [stride]column.StringKey
	var strs [stride]string
	for len(codes) > 0 {
		n := min(stride, len(codes))
		mayBeShort := t.pile == nil && !t.long
		if mayBeShort && shortKeys(b, at, keys[:n]) <= stride/4 {
			t.codeShort(b, at, keys[:n], codes)
		} else {
			for i := range n {
				strs[i] = b.At(b.Spans[at+i*b.Width])
			}
			t.codeAll(strs[:n], codes)
		}
		codes = codes[n:]
		at += n * b.Width
		t.asked += n
		if t.pile == nil && !t.dict.Shares() {
			t.startPile()
		}
	}
}

// shortKeys makes a key of each short cell, and gives the others the zero key. It counts
// the cells that have text but no key.
func shortKeys(b *cells.Batch, at int, keys []column.StringKey) (long int) {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range keys {
		span := spans[at+i*width]
		n := span.End - span.Start
		if n > column.ShortBytes || int(span.Start)+column.ShortBytes > len(text) {
			keys[i] = column.StringKey{}
			long += int(min(n, 1))
			continue
		}
		keys[i].SetShort((*[column.ShortBytes]byte)(text[span.Start:]), n)
	}
	return long
}

// codeShort codes the cells that shortKeys made these keys of.
func (t *coder) codeShort(b *cells.Batch, at int, keys []column.StringKey, codes []uint32) {
	for missing := t.dict.CodeShort(keys, codes); missing != 0; missing &= missing - 1 {
		i := bits.TrailingZeros64(missing)
		codes[i] = t.dict.Code(b.At(b.Spans[at+i*b.Width]))
	}
}

// codeAll codes up to a stride of strings of any length.
func (t *coder) codeAll(strs []string, codes []uint32) {
	if t.pile != nil {
		t.pile.Codes(strs, codes)
		return
	}
	t.dict.Codes(strs, codes)
	t.long = len(strs[0]) > column.ShortBytes
}

func (t *coder) startPile() {
	dict := t.dict.Dict()
	likely := (dict.Size()/(t.asked/16+1) + 1) * t.whole.cells / 15 // a little over
	t.pile = column.NewPile(dict, t.whole.cells, min(likely, t.whole.bytes))
}

// blocks gives the strings, as a column.Pile does.
func (t *coder) blocks() []*column.Dict {
	if t.pile != nil {
		return t.pile.Blocks()
	}
	return []*column.Dict{t.dict.Dict()}
}

// mostlyUnique reports whether looking for these strings among others would save little.
func (t *coder) mostlyUnique() bool {
	const proof = 1 << 17
	if t.asked < proof { // as in a block of a followed log, where the few repeats cost little to keep
		return t.dict.Len() > max(proof/8, t.asked/4*3)
	}
	return t.pile != nil || t.dict.Len() > max(proof, t.asked/10*9)
}
