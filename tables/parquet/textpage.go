package parquet

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// lengthBytes is the size of the length that comes before a plain string.
const lengthBytes = 4

// A textPage is plain strings as the file has them. It copies and checks only those that are read.
type textPage struct {
	leaf   *leaf
	text   []byte   // borrowed
	starts []uint32 // borrowed: where each row's length is, unless it is null
	nulls  []bool
}

// isPlainText reports whether a piece of one chunk is strings that each follow their length.
func (p *piece) isPlainText() bool {
	isOther := func(p part) bool { return p.kind == format.DictionaryPage || p.encoding != format.Plain }
	return p.width == 0 && !slices.ContainsFunc(p.chunks[0].parts, isOther) && p.unpackedSize() < math.MaxUint32
}

func (r *chunkReader) readText() (segment.Packed, error) {
	page := &textPage{leaf: r.leaf, starts: pages.Borrow[uint32](r.entries)}
	parts := r.chunk.parts
	expected := r.shareOfSize()
	decode := func(s stored, starts []uint32) error {
		fillsBuffer := endsWith(r.buffer, s.bytes) && cap(r.buffer) <= 2*len(s.bytes)
		if len(parts) == 1 && parts[0].shared == nil && fillsBuffer {
			page.text = r.buffer
			r.buffer = nil
			_, err := findStarts(starts, s.bytes, len(page.text)-len(s.bytes))
			return err
		}
		size, err := findStarts(starts, s.bytes, len(page.text))
		page.add(s.bytes[:size], expected)
		return err
	}
	err := readChunk(r, page.starts, decode, nil)
	page.nulls = r.values.Nulls
	return page, err
}

// endsWith reports whether end is the last bytes of all, in the same memory.
func endsWith(all, end []byte) bool {
	return len(end) > 0 && len(all) > 0 && &all[len(all)-1] == &end[len(end)-1]
}

// shareOfSize gives about how many unpacked bytes the chunk's parts take.
func (r *chunkReader) shareOfSize() (size int) {
	for _, p := range r.chunk.parts {
		size += p.size * (p.to - p.from) / max(p.count, 1)
	}
	return size
}

// add appends to the text, which is expected to come to so many bytes.
func (p *textPage) add(more []byte, expected int) {
	if size := len(p.text) + len(more); size > cap(p.text) {
		larger := append(pages.Borrow[byte](max(size, expected, 2*len(p.text)))[:0], p.text...)
		pages.GiveBack(p.text)
		p.text = larger
	}
	p.text = append(p.text, more...)
}

// findStarts fills starts with base plus the offset of each string in src, and gives where they end.
func findStarts(starts []uint32, src []byte, base int) (end int, err error) {
	for i := range starts {
		if end+lengthBytes > len(src) {
			return 0, errShortPage
		}
		starts[i] = uint32(base + end)
		end += lengthBytes + int(binary.LittleEndian.Uint32(src[end:]))
	}
	if end > len(src) {
		return 0, errShortPage
	}
	return end, nil
}

// bounds gives where the string of a row that is not null lies in the text.
func (p *textPage) bounds(row int) (start, end int) {
	at := int(p.starts[row])
	return at + lengthBytes, at + lengthBytes + int(binary.LittleEndian.Uint32(p.text[at:]))
}

func (p *textPage) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v := column.Vector{Type: column.String, N: rows.N, Strs: s.Strs(rows.N), Nulls: takeNulls(s, p.nulls, rows)}
	var text string
	if rows.List == nil && v.Nulls == nil && rows.N > 0 {
		text = p.copyAdjacent(v.Strs, rows.Start)
	} else {
		text = p.copyEach(&v, rows)
	}
	isASCII := column.IsASCII(unsafe.Slice(unsafe.StringData(text), len(text)))
	isInvalid := func(s string) bool { return !utf8.ValidString(s) }
	if !isASCII && slices.ContainsFunc(v.Strs, isInvalid) {
		return column.Vector{}, inColumn(p.leaf.column, p.leaf.notUTF8())
	}
	return v, nil
}

// copyAdjacent fills strs from the rows that start at first, with one copy. It gives
// that copy, which has the lengths between the strings.
func (p *textPage) copyAdjacent(strs []string, first int) string {
	starts := p.starts[first:][:len(strs)]
	from, _ := p.bounds(first)
	last, to := p.bounds(first + len(strs) - 1)
	text := string(p.text[from:to])
	at := 0
	for i, next := range starts[1:] {
		end := int(next) - from
		strs[i] = text[at:end]
		at = end + lengthBytes
	}
	strs[len(strs)-1] = text[last-from:]
	return text
}

// copyEach fills v.Strs from any rows, and gives the strings joined.
func (p *textPage) copyEach(v *column.Vector, rows column.Rows) string {
	size := 0
	for i := range v.Strs {
		if !v.IsNull(i) {
			start, end := p.bounds(rows.At(i))
			size += end - start
		}
	}
	var text strings.Builder
	text.Grow(size)
	for i := range v.Strs {
		at := text.Len()
		if !v.IsNull(i) {
			start, end := p.bounds(rows.At(i))
			text.Write(p.text[start:end])
		}
		v.Strs[i] = text.String()[at:]
	}
	return text.String()
}

func (p *textPage) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(p, rows)
}

func (p *textPage) Recycle() {
	pages.GiveBack(p.text)
	pages.GiveBack(p.starts)
	*p = textPage{}
}
