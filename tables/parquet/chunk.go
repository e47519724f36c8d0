package parquet

import (
	"context"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A chunkReader is one worker's reading of one chunk of a piece.
type chunkReader struct {
	*decoder
	*piece
	ctx   context.Context
	file  *window
	chunk *chunk
}

// A stored is count encoded values, of which the first skip are not wanted.
type stored struct {
	encoding    format.Encoding
	bytes       []byte
	skip, count int
}

// A cell is what an entry is decoded to: a bool, an index, a code or a word.
type cell interface{ bool | int32 | uint32 | int64 }

// A decodeFunc fills dst with the first values that are wanted.
type decodeFunc[T any] func(s stored, dst []T) error

// readChunk decodes the chunk's parts into its share of entries.
func readChunk[T cell](r *chunkReader, entries []T, decode decodeFunc[T], readDictionary func(*part) ([]T, error)) (err error) {
	var dictionary []T
	coded := func(s stored, dst []T) error { return lookUp(dst, dictionary, s, sized(&r.ints, indexBlock)) }
	at := r.chunk.start
	for i := range r.chunk.parts {
		p := &r.chunk.parts[i]
		switch {
		case p.kind == format.DictionaryPage:
			dictionary, err = readDictionary(p)
		case p.isCoded():
			err = readPart(r, p, entries, at, coded)
		default:
			err = readPart(r, p, entries, at, decode)
		}
		if err != nil {
			return err
		}
		at += p.to - p.from
	}
	return nil
}

// readPart decodes a part of a data page into the entries from at.
func readPart[T cell](r *chunkReader, p *part, entries []T, at int, decode decodeFunc[T]) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	b, err := r.bodyOf(r.file, p)
	if err != nil {
		return err
	}
	s, present, err := r.readLevels(p, b, at)
	if err != nil {
		return err
	}
	canSkip := p.encoding == format.Plain && r.Type.V != format.Boolean
	if present > 0 && canSkip {
		s, err = narrowPlain(s, r.width, present)
		if err != nil {
			return err
		}
	}
	dst := entries[at : at+p.to-p.from]
	if present > 0 {
		if err := decode(s, dst[:present]); err != nil {
			return err
		}
	}
	if present < len(dst) {
		spread(dst, present, r.nulls()[at:])
	}
	return nil
}

// decodeDictionary fills dictionary, which has room for the page's entries, and gives it.
func decodeDictionary[T cell](r *chunkReader, p *part, decode decodeFunc[T], dictionary []T) ([]T, error) {
	file := r.file
	if p.shared != nil && !file.holds(p.at, p.length) { // it may lie far before the segment's pages
		file = &window{file: file.file, size: file.size}
	}
	b, err := r.unpack(file, p.page)
	if err != nil {
		return nil, err
	}
	return dictionary, decode(stored{encoding: format.Plain, bytes: b.values, count: p.count}, dictionary)
}

// temporaryDictionary gives a reader of dictionaries that are each valid until the next is read.
func temporaryDictionary[T cell](r *chunkReader, decode decodeFunc[T]) func(*part) ([]T, error) {
	return func(p *part) ([]T, error) {
		room := unsafecast.Slice[T](sized(&r.dictionary, p.count))
		return decodeDictionary(r, p, decode, room[:p.count])
	}
}

// readNumbers decodes a chunk of anything but byte strings.
func (r *chunkReader) readNumbers() error {
	v := &r.values
	if v.Type == column.Bool {
		decode := skipping(func(s stored, dst []bool) error { return r.bools(r.leaf, s.encoding, s.bytes, dst) })
		return readChunk(r, v.Bools, decode, temporaryDictionary(r, decode))
	}
	if v.Type == column.Float {
		return r.readWords(unsafecast.Slice[int64](v.Floats), nil)
	}
	return r.readWords(v.Ints, nil)
}

// readWords decodes a chunk of values that fit 64 bits. If scale is set, it is
// applied once to the dictionary, and to the values outside it.
func (r *chunkReader) readWords(words []int64, scale scaler) error {
	decode := r.wordsBy(scale)
	return readChunk(r, words, decode, func(p *part) ([]int64, error) {
		if p.shared == nil {
			return temporaryDictionary(r, decode)(p)
		}
		return r.wordDictionary(p, scale)
	})
}

// wordsBy gives the function that decodes words and then applies scale, if that is set.
func (r *chunkReader) wordsBy(scale scaler) decodeFunc[int64] {
	decode := skipping(func(s stored, dst []int64) error { return r.words(r.leaf, s.encoding, s.bytes, dst) })
	if scale == nil {
		return decode
	}
	return func(s stored, dst []int64) error {
		if err := decode(s, dst); err != nil {
			return err
		}
		return scale(dst)
	}
}

// wordDictionary gives a dictionary in memory of its own, which segments may share.
func (r *chunkReader) wordDictionary(p *part, scale scaler) ([]int64, error) {
	slot := asStoredSlot
	if scale != nil {
		slot = scaledSlot
	}
	return once(p.shared.slot(slot), func() ([]int64, error) {
		return decodeDictionary(r, p, r.wordsBy(scale), make([]int64, p.count))
	})
}

// skipping adapts a function that can only decode all the values.
func skipping[T any](decodeAll decodeFunc[T]) decodeFunc[T] {
	return func(s stored, dst []T) error {
		if len(dst) == s.count {
			return decodeAll(s, dst)
		}
		all := make([]T, s.count)
		err := decodeAll(s, all)
		copy(dst, all[s.skip:])
		return err
	}
}

// narrowPlain gives just the n plain values that are wanted. Width is 0 if it varies.
func narrowPlain(s stored, width, n int) (_ stored, err error) {
	if s.skip*width > len(s.bytes) {
		return s, errShortPage
	}
	rest := s.bytes[s.skip*width:]
	for i := 0; width == 0 && i < s.skip && err == nil; i++ {
		_, rest, err = cutSized(rest)
	}
	return stored{encoding: format.Plain, bytes: rest, count: n}, err
}
