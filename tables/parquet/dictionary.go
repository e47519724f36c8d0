package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
)

// The limits of a chunk's dictionary.
const mostEntries, mostBytes = 1 << 19, 64 << 20

var errNotUTF8 = errors.New("a string is not valid UTF-8, as Parquet requires")

// encodeInts uses a dictionary if the values are few.
func (e *encoder) encodeInts() error {
	if len(e.ints) == 0 {
		return e.dataPages(format.Plain, nil, e.appendInts(e.ints))
	}
	least := e.ints[0]
	most := e.ints[0]
	for _, n := range e.ints {
		least = min(least, n)
		most = max(most, n)
	}
	e.meta.Statistics.MinValue = e.appendPlain(nil, least)
	e.meta.Statistics.MaxValue = e.appendPlain(nil, most)
	e.codes = sized(&e.codes, len(e.ints))
	isNarrow := uint64(most-least) < uint64(len(e.ints)/4)
	isCoded := true
	if isNarrow {
		e.codeNarrow(least, most)
	} else {
		isCoded = e.codeSparse(len(e.ints) / 8)
	}
	if !isCoded {
		return e.dataPages(format.Plain, nil, e.appendInts(e.ints))
	}
	e.page = e.appendPlain(e.page[:0], e.distinct...)
	return e.codedPages(e.page, len(e.distinct))
}

// codeNarrow codes ints whose range is small enough to be an array's indexes.
func (e *encoder) codeNarrow(least, most int64) {
	slots := sized(&e.slots, int(most-least)+1)
	codes := e.codes
	distinct := e.distinct[:0]
	clear(slots)
	for i, n := range e.ints {
		slot := &slots[n-least]
		if *slot == 0 {
			distinct = append(distinct, n)
			*slot = uint32(len(distinct))
		}
		codes[i] = *slot - 1
	}
	e.distinct = distinct
}

// codeSparse codes ints by hashing, and gives up if more than limit are distinct.
func (e *encoder) codeSparse(limit int) bool {
	slots := sized(&e.slots, 2<<bits.Len(uint(limit)))
	codes := e.codes
	distinct := e.distinct[:0]
	clear(slots)
	seed := rand.Uint64()
	mask := uint64(len(slots) - 1)
	for i, n := range e.ints {
		high, low := bits.Mul64(uint64(n)^seed, 0x9e3779b97f4a7c15)
		at := (high ^ low) & mask
		for slots[at] != 0 && distinct[slots[at]-1] != n {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			if len(distinct) == limit {
				e.distinct = distinct
				return false
			}
			distinct = append(distinct, n)
			slots[at] = uint32(len(distinct))
		}
		codes[i] = slots[at] - 1
	}
	e.distinct = distinct
	return true
}

func (e *encoder) encodeStrings() error {
	if e.borrowed != nil {
		return e.encodeBorrowed()
	}
	dict := e.strings.Dict()
	if !e.isBinary() && !dict.IsUTF8(0, dict.Len()) {
		return errNotUTF8
	}
	least := ""
	most := ""
	for code := 1; code < dict.Len(); code++ {
		s := dict.At(uint32(code))
		if code == 1 && !e.hasEmpty {
			least = s
		}
		least = min(least, s)
		most = max(most, s)
	}
	e.boundStrings(least, most)
	tooMany := dict.Len() > min(len(e.codes)/2, mostEntries)
	tooLarge := dict.Size()+lengthBytes*dict.Len() > mostBytes
	if tooMany || tooLarge {
		return e.plainStrings(dict)
	}
	e.page = e.page[:0]
	for code := range uint32(dict.Len()) {
		e.page = appendString(e.page, dict.At(code))
	}
	return e.codedPages(e.page, dict.Len())
}

// encodeBorrowed writes plain strings straight from the column's own dictionary.
func (e *encoder) encodeBorrowed() error {
	if !areUTF8(e.borrowed, e.codes) {
		return errNotUTF8
	}
	least := e.borrowed.At(e.codes[0])
	most := least
	for _, code := range e.codes {
		s := e.borrowed.At(code)
		if s < least {
			least = s
		} else if s > most {
			most = s
		}
	}
	e.boundStrings(least, most)
	return e.plainStrings(e.borrowed)
}

// areUTF8 checks the strings of some codes, all at once if they lie close together.
func areUTF8(dict *column.Dict, codes []uint32) bool {
	lo := int(slices.Min(codes))
	hi := int(slices.Max(codes)) + 1
	if hi-lo <= 2*len(codes) && dict.IsUTF8(lo, hi) {
		return true
	}
	return !slices.ContainsFunc(codes, func(code uint32) bool { return !utf8.ValidString(dict.At(code)) })
}

// boundStrings copies the bounds, which are kept until the footer is written.
func (e *encoder) boundStrings(least, most string) {
	const longest = 256
	if most != "" && max(len(least), len(most)) <= longest {
		e.meta.Statistics.MinValue = []byte(least)
		e.meta.Statistics.MaxValue = []byte(most)
	}
}

func (e *encoder) plainStrings(dict *column.Dict) error {
	length := func(i int) int { return len(dict.At(e.codes[i])) }
	return e.dataPages(format.Plain, length, func(page []byte, lo, hi int) ([]byte, error) {
		for _, code := range e.codes[lo:hi] {
			page = appendString(page, dict.At(code))
		}
		return page, nil
	})
}

func appendString(page []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint32(page, uint32(len(s))), s...)
}
