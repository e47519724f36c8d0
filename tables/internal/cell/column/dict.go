package column

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

// A Dict gives the strings that codes stand for. It never changes, and holds
// no pointer for each string, so the collector does not scan it. Two codes may
// stand for equal strings: equal codes mean equal strings, and no more.
type Dict struct {
	ends    []int64 // string c is bytes[ends[c]:ends[c+1]]
	bytes   []byte
	lineage *lineage
}

// A lineage is shared by the successive dictionaries of one builder. It has a
// size so that each has its own address.
type lineage struct{ _ byte }

// DictOf gives the dictionary in which code c stands for text[ends[c]:ends[c+1]].
// Ends must start with two zeros. Nobody may write either slice afterwards.
func DictOf(text []byte, ends []int64) *Dict {
	return &Dict{ends: ends, bytes: text, lineage: new(lineage)}
}

// Len gives the number of codes.
func (d *Dict) Len() int { return len(d.ends) - 1 }

// At gives the string for a code. It shares the dictionary's memory, so clone
// one that will outlive its column.
func (d *Dict) At(code uint32) string {
	b := d.bytes[d.ends[code]:d.ends[code+1]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Size gives the number of bytes in all the strings.
func (d *Dict) Size() int { return len(d.bytes) }

// IsASCII reports whether all the strings are.
func (d *Dict) IsASCII() bool { return IsASCII(d.bytes) }

// IsUTF8 reports whether the strings of the codes [lo, hi) all are.
func (d *Dict) IsUTF8(lo, hi int) bool {
	if IsASCII(d.bytes[d.ends[lo]:d.ends[hi]]) {
		return true
	}
	for code := lo; code < hi; code++ {
		if !utf8.ValidString(d.At(uint32(code))) {
			return false
		}
	}
	return true
}

// IsASCII reports whether all of text is.
func IsASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 32; text = text[32:] {
		all |= binary.LittleEndian.Uint64(text) | binary.LittleEndian.Uint64(text[8:]) |
			binary.LittleEndian.Uint64(text[16:]) | binary.LittleEndian.Uint64(text[24:])
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&0x8080808080808080 == 0
}

// Agrees reports whether each code that d and other both have means the same
// string in both, so that what was worked out for a code of one holds for the other.
func (d *Dict) Agrees(other *Dict) bool { return other != nil && d.lineage == other.lineage }
