package infer

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A coder is one worker's dictionary for a column. In front of it is a hash
// table that holds short strings whole, so that finding one takes one trip to
// memory and not three, and a batch's trips can overlap.
type coder struct {
	dict *column.DictBuilder
	pile *column.Pile // takes over from dict once strings have proved mostly unique
	// whole is set for the coder that is to hold all the column's strings, if they are unique.
	whole extent
	runs  []rowRun // the rows that have its codes

	table       []entry // open addressing; nil once strings have proved mostly unique
	seed        [2]uint64
	held, asked int
	long        bool // the last stride began with a long string
}

// An extent is the most cells, and bytes of text, that a column can have.
type extent struct{ cells, bytes int }

type rowRun struct{ start, end int }

// An entry is a string of 1 to shortBytes bytes, padded with zeros, and its code.
type entry struct {
	low, high    uint64
	length, code uint32 // code is 0 in a vacant entry
}

const shortBytes = 16

func newCoder() *coder {
	return &coder{dict: column.NewDictBuilder(), table: make([]entry, 8), seed: [2]uint64{rand.Uint64(), rand.Uint64()}}
}

// own notes that the rows [start, end) have t's codes.
func (t *coder) own(start, end int) {
	if n := len(t.runs); n > 0 && t.runs[n-1].end == start {
		t.runs[n-1].end = end
	} else {
		t.runs = append(t.runs, rowRun{start, end})
	}
}

func (t *coder) home(e *entry) uint32 {
	high, low := bits.Mul64(e.low^t.seed[0], e.high^t.seed[1])
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}

// stride is the number of strings whose trips to memory may overlap.
const stride = 64

// code gives codes to a column's cells, from span at on. Null is 0, as is "".
func (t *coder) code(b *cells.Batch, at int, codes []uint32) {
	var strs [stride]string
	for len(codes) > 0 {
		n := min(stride, len(codes))
		if t.table == nil || t.long || !t.codeShort(b, at, codes[:n]) {
			for i := range n {
				strs[i] = b.At(b.Spans[at+i*b.Width])
			}
			t.codeAll(strs[:n], codes)
		}
		codes = codes[n:]
		at = at + n*b.Width
		t.asked = t.asked + n
	}
}

// codeShort codes up to a stride of cells, unless many of them are long.
func (t *coder) codeShort(b *cells.Batch, at int, codes []uint32) bool {
	var keys [stride]entry
	if long := t.fetch(b, at, keys[:len(codes)], codes); long > stride/4 {
		return false
	}
	for i := range codes {
		if key := &keys[i]; key.length == 0 || t.table == nil {
			codes[i] = t.dict.Code(b.At(b.Spans[at+i*b.Width]))
		} else if e := t.find(key); e.code != 0 {
			codes[i] = e.code
		} else {
			codes[i] = t.dict.Code(b.At(b.Spans[at+i*b.Width]))
			t.hold(e, *key, codes[i])
		}
	}
	return true
}

// codeAll codes up to a stride of strings of any length.
func (t *coder) codeAll(strs []string, codes []uint32) {
	if t.pile != nil {
		t.pile.Codes(strs, codes)
		return
	}
	t.dict.Codes(strs, codes)
	t.long = len(strs[0]) > shortBytes
	if !t.dict.Shares() {
		dict := t.dict.Dict()
		likely := (dict.Size()/(t.asked/16+1) + 1) * t.whole.cells / 15 // a little over
		t.table, t.pile = nil, column.NewPile(dict, t.whole.cells, min(likely, t.whole.bytes))
	}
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
	return t.pile != nil || t.dict.Dict().Len() > max(proof, t.asked/10*9)
}

// fetch makes a key of each short cell, with its hash in place of a code, and
// gives the others length 0. It then loads each key's home into the cache by
// copying from it to sink, in a loop with no branch to wait on. It counts the
// cells that have text but no key.
func (t *coder) fetch(b *cells.Batch, at int, keys []entry, sink []uint32) (long int) {
	text := b.Text
	spans := b.Spans
	width := b.Width
	for i := range keys {
		key := &keys[i]
		span := spans[at+i*width]
		n := span.End - span.Start
		if n-1 >= shortBytes || int(span.Start)+shortBytes > len(text) {
			key.length = 0
			long = long + int(min(n, 1))
			continue
		}
		window := (*[shortBytes]byte)(text[span.Start:])
		key.low = binary.LittleEndian.Uint64(window[:8]) & (1<<(8*n) - 1)
		key.high = binary.LittleEndian.Uint64(window[8:]) & (^uint64(0) >> (128 - 8*n))
		key.length, key.code = n, t.home(key)
	}
	const staysCached = 1 << 10
	if table := t.table; len(table) > staysCached {
		for i := range keys {
			e := &table[keys[i].code&uint32(len(table)-1)]
			sink[i] = e.code ^ uint32(e.low)
		}
	}
	return long
}

// find gives the entry for a key, or the vacant one where it belongs.
func (t *coder) find(key *entry) *entry {
	for at := key.code; ; at++ {
		e := &t.table[at&uint32(len(t.table)-1)]
		if e.low == key.low && e.high == key.high && e.length == key.length || e.code == 0 {
			return e
		}
	}
}

// hold fills a vacant entry.
func (t *coder) hold(vacant *entry, key entry, code uint32) {
	key.code = code
	*vacant = key
	t.held++
	const proof = 1 << 18
	load := 4 // a sparse table is worth its memory while it is small
	if len(t.table) >= proof {
		load = 2
	}
	switch {
	case t.held >= proof && t.held > t.asked/10*9:
		t.table = nil
	case load*t.held > len(t.table):
		t.grow()
	}
}

func (t *coder) grow() {
	old := t.table
	t.table = pages.Make[entry](2 * len(old))
	for _, e := range old {
		if key := e; e.code != 0 {
			key.code = t.home(&key)
			*t.find(&key) = e
		}
	}
}
