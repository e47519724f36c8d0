package column

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/weir/weir/tables/internal/memory/pages"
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

// A DictBuilder gives codes to strings. Code 0 is always the empty string.
type DictBuilder struct {
	dict  Dict
	seed  maphash.Seed
	table []uint64 // open addressing: the hash's high half, then the code; 0 is vacant
	held  int      // entries in table
	asked int      // calls of Code
}

// NewDictBuilder gives a builder that holds only the empty string.
func NewDictBuilder() *DictBuilder {
	return extendDict(&Dict{ends: []int64{0, 0}})
}

// extendDict gives a builder in which the codes of base keep their meaning.
func extendDict(base *Dict) *DictBuilder {
	return &DictBuilder{
		dict:  Dict{ends: slices.Clip(base.ends), bytes: slices.Clip(base.bytes), lineage: new(lineage)},
		seed:  maphash.MakeSeed(),
		table: make([]uint64, 16),
	}
}

// Dict gives the dictionary as it stands. Later calls of Code do not affect it.
func (b *DictBuilder) Dict() *Dict {
	d := b.dict
	return &d
}

// Code gives a code for s, copying s if it is new.
func (b *DictBuilder) Code(s string) uint32 {
	if s == "" {
		return 0
	}
	if b.table == nil {
		return b.add(s)
	}
	return b.find(s, b.tag(s))
}

func (b *DictBuilder) tag(s string) uint64 { return maphash.String(b.seed, s) >> 32 }

// Codes is Code for each of strs. Their trips to memory overlap.
func (b *DictBuilder) Codes(strs []string, codes []uint32) {
	const stride, staysCached = 64, 1 << 11
	var tags [stride]uint64
	for ; len(strs) > 0 && b.table != nil; strs, codes = strs[min(stride, len(strs)):], codes[min(stride, len(strs)):] {
		some := strs[:min(stride, len(strs))]
		for i, s := range some {
			tags[i] = b.tag(s)
		}
		if len(b.table) > staysCached {
			b.warm(tags[:len(some)], codes)
		}
		for i, s := range some {
			if s == "" || b.table == nil {
				codes[i] = b.Code(s)
			} else {
				codes[i] = b.find(s, tags[i])
			}
		}
	}
	for i, s := range strs {
		codes[i] = b.Code(s)
	}
}

// warm loads into the cache what find will read for each tag, by copying from
// it to sink, in loops with no branch to wait on.
func (b *DictBuilder) warm(tags []uint64, sink []uint32) {
	table := b.table
	ends := b.dict.ends
	text := b.dict.bytes
	sink = sink[:len(tags)]
	for i, tag := range tags {
		entry := table[tag&uint64(len(table)-1)]
		sink[i] = uint32(entry) & uint32((entry>>32^tag-1)>>32) // 0 under another tag
	}
	for i, code := range sink {
		sink[i] = code | uint32(ends[code]>>63)
	}
	for i, code := range sink {
		sink[i] = uint32(text[ends[code]]) + uint32(text[max(ends[code+1]-1, 0)])
	}
}

// Shares reports whether equal strings still get one code.
func (b *DictBuilder) Shares() bool { return b.table != nil }

// stopSharing makes a new builder give each string a code of its own, with room
// for n strings of about size bytes in all.
func (b *DictBuilder) stopSharing(n, size int) {
	b.table = nil
	b.dict.ends = slices.Grow(b.dict.ends, n)
	b.dict.bytes = pages.Dirty[byte](size + size/16)[:0]
}

func (b *DictBuilder) find(s string, tag uint64) uint32 {
	b.asked++
	mask := uint64(len(b.table) - 1)
	at := tag & mask
	for ; b.table[at] != 0; at = (at + 1) & mask {
		if entry := b.table[at]; entry>>32 == tag && b.dict.At(uint32(entry)) == s {
			return uint32(entry)
		}
	}
	code := b.add(s)
	b.table[at] = tag<<32 | uint64(code)
	b.held++
	if 2*b.held > len(b.table) {
		b.grow()
	}
	return code
}

// mayOutgrow reports whether adding text would move many bytes to a larger array.
func (b *DictBuilder) mayOutgrow(text string) bool {
	size := len(b.dict.bytes) + len(text)
	return size > cap(b.dict.bytes) && size > checkEvery
}

// makeRoom grows the dictionary's array for text, if that is new. Near the memory
// limit it settles for a quarter more in place of twice as much.
func (b *DictBuilder) makeRoom(s *Scratch, text string) error {
	if s == nil || b.has(text) {
		return nil
	}
	old := b.dict.bytes
	grow := func(size int) error {
		size = max(size, len(old)+len(text))
		return s.Allocate(s.Meter.Growth(int64(cap(old)), int64(size)), func() {
			b.dict.bytes = append(pages.Make[byte](size)[:0], old...)
		})
	}
	if grow(2*len(old)) == nil {
		return nil
	}
	return grow(len(old) + len(old)/4)
}

func (b *DictBuilder) has(s string) bool {
	if b.table == nil {
		return false
	}
	tag := b.tag(s)
	mask := uint64(len(b.table) - 1)
	for at := tag & mask; b.table[at] != 0; at = (at + 1) & mask {
		if entry := b.table[at]; entry>>32 == tag && b.dict.At(uint32(entry)) == s {
			return true
		}
	}
	return false
}

func (b *DictBuilder) add(s string) uint32 {
	d := &b.dict
	start := len(d.bytes)
	d.bytes = resize(d.bytes, start+len(s))
	copy(d.bytes[start:], s)
	d.ends = resize(d.ends, len(d.ends)+1)
	d.ends[len(d.ends)-1] = int64(len(d.bytes))
	return uint32(d.Len() - 1)
}

// grow doubles the hash table, or drops it once strings have proved to be
// mostly unique, when looking each one up saves no memory.
func (b *DictBuilder) grow() {
	const proof = 1 << 19
	old := b.table
	if b.held > proof && b.held > b.asked/10*9 {
		b.table = nil
		return
	}
	b.table = pages.Make[uint64](2 * len(old))
	mask := uint64(len(b.table) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		at := entry >> 32 & mask
		for b.table[at] != 0 {
			at = (at + 1) & mask
		}
		b.table[at] = entry
	}
}
