package parquet

import (
	"errors"
	"slices"
	"time"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// readPacked decodes a flat column into borrowed memory. It gives nil if the
// values need the converter.
func (r *chunkReader) readPacked(zone *time.Location) (page segment.Packed, err error) {
	scale, typ := scalerFor(r.leaf, r.form, zone)
	if scale == nil {
		typ = r.storedType()
	}
	hasUsualForm := r.form == form{}
	needsConverter := scale == nil && r.kind != asStored
	switch {
	case r.assembled() || !hasUsualForm || needsConverter || typ == column.Bool:
		return nil, nil
	case typ == column.String && r.chunk.isCoded():
		page, err = r.readCodedStrings()
	case typ == column.String && r.isPlainText():
		page, err = r.readText()
	case typ == column.String:
		return nil, nil
	case r.chunk.isCoded():
		page, err = r.readCodedWords(scale, typ)
	default:
		words := pages.Borrow[int64](r.entries)
		err = r.readWords(words, scale)
		page = &wordsPage{typ: typ, words: words, nulls: r.values.Nulls}
	}
	if errors.Is(err, errUnusual) {
		return nil, nil
	}
	return page, err
}

// isCoded reports whether the chunk is one dictionary, and pages of indexes into it.
func (c *chunk) isCoded() bool {
	hasDictionary := len(c.parts) > 0 && c.parts[0].kind == format.DictionaryPage && c.parts[0].count > 0
	return hasDictionary && !slices.ContainsFunc(c.parts[1:], func(p part) bool { return !p.isCoded() })
}

func (r *chunkReader) readCodedWords(scale scaler, typ column.Type) (segment.Packed, error) {
	entries, err := r.wordDictionary(&r.chunk.parts[0], scale)
	if err != nil {
		return nil, err
	}
	indexes, err := r.readIndexes()
	return &codedWords{indexes: indexes, typ: typ, entries: entries}, err
}

func (r *chunkReader) readCodedStrings() (segment.Packed, error) {
	entries, err := r.stringDictionary(&r.chunk.parts[0])
	if err != nil {
		return nil, err
	}
	if !entries.dict.IsUTF8(0, entries.dict.Len()) {
		return nil, errUnusual
	}
	indexes, err := r.readIndexes()
	return &codedStrings{indexes: indexes, dict: entries.dict}, err
}

// readIndexes gives the indexes of a coded chunk, which are not yet checked.
func (r *chunkReader) readIndexes() (indexes, error) {
	values := pages.Borrow[int32](r.entries)
	at := 0
	for i := range r.chunk.parts[1:] {
		p := &r.chunk.parts[1+i]
		err := readPart(r, p, values, at, unpackIndexes)
		if err != nil {
			return indexes{}, err
		}
		at += p.to - p.from
	}
	return indexes{column: r.column, values: values, nulls: r.values.Nulls}, nil
}

const outsidePage = "parquet: a row is outside its page"

// cellsIn gives room for n cells of a type that is stored in 64 bits. Words is the
// same memory, or nil if they are decimals.
func cellsIn(s *column.Scratch, typ column.Type, n int) (v column.Vector, words []int64) {
	v = s.Vector(typ, n)
	if typ == column.Float {
		return v, unsafecast.Slice[int64](v.Floats)
	}
	return v, v.Ints
}

// A wordsPage is a vector in borrowed memory, which reads therefore copy.
type wordsPage struct {
	typ   column.Type
	words []int64
	nulls []bool
}

func (p *wordsPage) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v, words := cellsIn(s, p.typ, rows.N)
	v.Nulls = takeNulls(s, p.nulls, rows)
	found := true
	switch isDecimal := p.typ.IsDecimal(); {
	case rows.List != nil && isDecimal:
		found = pickDecimals(v.Decimals, p.words, rows.List)
	case rows.List != nil:
		found = pick(words, p.words, rows.List)
	case isDecimal:
		widen(v.Decimals, p.words[rows.Start:][:rows.N])
	default:
		copy(words, p.words[rows.Start:][:rows.N])
	}
	if !found {
		panic(outsidePage)
	}
	return v, nil
}

func (p *wordsPage) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(p, rows)
}

func (p *wordsPage) Recycle() {
	pages.GiveBack(p.words)
	*p = wordsPage{}
}

// Indexes are a place in a dictionary for each row, or 0 under a null.
type indexes struct {
	column string
	values []int32 // borrowed
	nulls  []bool
}

func takeNulls(s *column.Scratch, nulls []bool, rows column.Rows) []bool {
	if nulls == nil {
		return nil
	}
	flags := column.Vector{Type: column.Bool, Bools: nulls}
	return flags.Take(s, rows).Bools
}

func (x *indexes) Recycle() {
	pages.GiveBack(x.values)
	x.values = nil
}

// A codedWords is a page of numbers or times that looks up only the cells that are read.
type codedWords struct {
	indexes
	typ     column.Type
	entries []int64
}

func (p *codedWords) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	v, words := cellsIn(s, p.typ, rows.N)
	v.Nulls = takeNulls(s, p.nulls, rows)
	var found bool
	switch isDecimal := p.typ.IsDecimal(); {
	case rows.List != nil && isDecimal:
		found = pickListedDecimals(v.Decimals, p.entries, p.values, rows.List)
	case rows.List != nil:
		found = pickListed(words, p.entries, p.values, rows.List)
	case isDecimal:
		found = pickDecimals(v.Decimals, p.entries, p.values[rows.Start:][:rows.N])
	default:
		found = pick(words, p.entries, p.values[rows.Start:][:rows.N])
	}
	if !found {
		return column.Vector{}, inColumn(p.column, errNotInDictionary)
	}
	return v, nil
}

func (p *codedWords) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(p, rows)
}

// A codedStrings is a page of strings whose codes are one more than their indexes.
type codedStrings struct {
	indexes
	dict *column.Dict
}

func (p *codedStrings) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	codes := s.Codes(rows.N)
	values := unsafecast.Slice[int32](codes)
	if rows.List == nil {
		values = p.values[rows.Start:][:rows.N]
	} else if !pick(values, p.values, rows.List) {
		panic(outsidePage)
	}
	if !codeIndexes(codes, values, p.dict.Len()-1) {
		return column.Vector{}, inColumn(p.column, errNotInDictionary)
	}
	return column.Vector{Type: column.String, N: rows.N, Codes: codes, Dict: p.dict, Nulls: takeNulls(s, p.nulls, rows)}, nil
}

func (p *codedStrings) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	return column.At(p, rows)
}
