package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// codesBy gives a function that decodes byte strings, and calls code for their codes.
func (r *chunkReader) codesBy(code func(text []byte, spans []cells.Span, codes []uint32)) decodeFunc[uint32] {
	return func(s stored, dst []uint32) error {
		text, spans, err := r.strings(r.leaf, s.encoding, s.bytes, s.count)
		if err == nil {
			code(text, spans[s.skip:][:len(dst)], dst)
		}
		return err
	}
}

// intern decodes byte strings so that equal ones get one code from the worker with this turn.
func (r *chunkReader) intern(turn int) error {
	if r.interners[turn] == nil {
		r.interners[turn] = infer.NewInterner()
		if turn == 0 {
			r.interners[0].Expect(r.entries, r.unpackedSize())
		}
	}
	interner := r.interners[turn]
	interner.Own(r.chunk.start, r.chunk.end)
	byInterner := r.codesBy(interner.Code)
	decode := func(s stored, codes []uint32) error {
		pile := interner.Pile()
		if tuning.Fast && pile != nil && s.encoding == format.Plain && r.width == 0 {
			return pileUp(pile, s.bytes, codes)
		}
		return byInterner(s, codes)
	}
	return readChunk(r, r.values.Codes, decode, temporaryDictionary(r, decode))
}

// pileUp adds a plain string from src to the pile for each of codes.
func pileUp(pile *column.Pile, src []byte, codes []uint32) error {
	size := len(src) - lengthBytes*len(codes)
	if size < 0 {
		return errShortPage
	}
	return pile.Extend(codes, size, func(text []byte, at int, ends []int64) error {
		return copyPlain(text, at, ends, src)
	})
}

// copyPlain copies a string from src to text[at:] for each of ends, and sets that to its end.
func copyPlain(text []byte, at int, ends []int64, src []byte) error {
	const short = 32 // bytes, which are moved with no call whatever the string's length
	from := 0
	for i := range ends {
		start := from + lengthBytes
		if start > len(src) {
			return errShortPage
		}
		n := int(binary.LittleEndian.Uint32(src[from:start]))
		from = start + n
		switch {
		case n <= short && start+short <= len(src) && at+short <= len(text):
			source := (*[short]byte)(src[start : start+short])
			target := (*[short]byte)(text[at : at+short])
			*(*[16]byte)(target[:16]) = [16]byte(source[:16])
			*(*[16]byte)(target[16:]) = [16]byte(source[16:])
		case from > len(src) || at+n > len(text):
			return errShortPage
		default:
			copy(text[at:], src[start:from])
		}
		at += n
		ends[i] = int64(at)
	}
	return nil
}

func (p *piece) unpackedSize() (size int) {
	for _, c := range p.chunks {
		for _, part := range c.parts {
			size += part.size
		}
	}
	return size
}

// readStrings decodes the byte strings of a piece of one chunk, and hashes none.
func (r *chunkReader) readStrings() error {
	var h heap
	decode := r.codesBy(func(text []byte, spans []cells.Span, codes []uint32) {
		if h.dict != nil || h.ends == nil {
			h.reserve(r.plainSize())
		}
		h.add(text, spans, codes)
	})
	dictionary := func(p *part) ([]uint32, error) {
		if h.ends != nil {
			return temporaryDictionary(r, decode)(p)
		}
		first, err := r.stringDictionary(p)
		h = first.heap
		return first.codes, err
	}
	err := readChunk(r, r.values.Codes, decode, dictionary)
	if h.ends == nil {
		h.reserve(0, 0)
	}
	if h.dict == nil {
		h.dict = column.DictOf(h.text, h.ends)
	}
	r.values.Dict = h.dict
	return err
}

func (r *chunkReader) stringDictionary(p *part) (dictionaryHeap, error) {
	return once(p.shared.slot(asStoredSlot), func() (h dictionaryHeap, err error) {
		h.reserve(p.count, p.size)
		h.codes, err = decodeDictionary(r, p, r.codesBy(h.add), make([]uint32, p.count))
		h.dict = column.DictOf(h.text, h.ends)
		return h, err
	})
}

// plainSize gives about how many strings and bytes the chunk has outside its dictionary.
func (r *chunkReader) plainSize() (count, size int) {
	for _, p := range r.chunk.parts {
		if p.kind == format.DictionaryPage || p.isCoded() || p.count == 0 {
			continue
		}
		bytes := p.size
		if p.encoding == format.Plain && r.width == 0 && r.values.Nulls == nil {
			bytes = max(bytes-lengthBytes*p.count, 0) // their lengths
		}
		count += p.to - p.from
		size += bytes * (p.to - p.from) / p.count
	}
	return count, size + size/64
}

// A heap gives each string a code of its own. Code 0 is the empty string.
type heap struct {
	text []byte
	ends []int64
	// dict, if set, has the same memory, which must then not be written.
	dict *column.Dict
}

// A dictionaryHeap is a dictionary page's strings, and the code of each.
type dictionaryHeap struct {
	heap
	codes []uint32
}

// stride is how many bytes are copied for a short string, whatever its length.
const stride = 64

// reserve moves the heap to memory of its own, with room for so much more.
func (h *heap) reserve(count, size int) {
	if h.ends == nil {
		h.ends = []int64{0, 0}
	}
	h.text = append(pages.Dirty[byte](len(h.text) + size + stride)[:0], h.text...)
	h.ends = append(pages.Dirty[int64](len(h.ends) + count)[:0], h.ends...)
	h.dict = nil
}

func (h *heap) add(src []byte, spans []cells.Span, codes []uint32) {
	first := len(h.ends)
	h.ends = slices.Grow(h.ends, len(spans))[:first+len(spans)]
	ends := h.ends[first:][:len(spans)]
	codes = codes[:len(spans)]
	at := len(h.text)
	text := h.text[:cap(h.text)]
	for i, span := range spans {
		start := int(span.Start)
		n := int(span.End) - start
		if n <= stride && start+stride <= len(src) && at+stride <= len(text) {
			from := (*[stride]byte)(src[start:])
			to := (*[stride]byte)(text[at:])
			*(*[16]byte)(to[:]) = [16]byte(from[:])
			*(*[16]byte)(to[16:]) = [16]byte(from[16:])
			*(*[16]byte)(to[32:]) = [16]byte(from[32:])
			*(*[16]byte)(to[48:]) = [16]byte(from[48:])
		} else {
			text = append(text[:at], src[start:start+n]...)
			text = text[:cap(text)]
		}
		at += n
		ends[i] = int64(at)
		codes[i] = uint32(first - 1 + i)
	}
	h.text = text[:at]
}
