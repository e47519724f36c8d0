package column

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// A DictBuilder gives codes to strings, rising from 1 as they first appear. Code 0 is
// always the empty string.
//
// Equal strings share a code until the strings have proved mostly unique, when looking
// each one up saves no memory. Len, At and Find may be called concurrently.
type DictBuilder struct {
	dict  Dict
	table stringTable // has no entries once codes are not shared
	asked int         // strings that have been looked up
	exact bool        // codes are shared however seldom strings repeat
}

// NoCode is what Find gives for a string that has no code.
const NoCode = math.MaxUint32

// NewDictBuilder gives a builder that holds only the empty string.
func NewDictBuilder() *DictBuilder {
	return extendDict(&Dict{ends: []int64{0, 0}})
}

// NewExactDictBuilder gives a builder that shares codes until StopSharing is called.
func NewExactDictBuilder() *DictBuilder {
	b := NewDictBuilder()
	b.exact = true
	return b
}

// extendDict gives a builder in which the codes of base keep their meaning.
func extendDict(base *Dict) *DictBuilder {
	return &DictBuilder{
		dict:  Dict{ends: slices.Clip(base.ends), bytes: slices.Clip(base.bytes), lineage: new(lineage)},
		table: newStringTable(),
	}
}

// Dict gives the dictionary as it stands. Later calls of Code do not affect it.
func (b *DictBuilder) Dict() *Dict {
	d := b.dict
	return &d
}

// Len gives the number of codes.
func (b *DictBuilder) Len() int { return b.dict.Len() }

// At is Dict.At. The string stays valid as others are added.
func (b *DictBuilder) At(code uint32) string { return b.dict.At(code) }

// Shares reports whether equal strings still get one code.
func (b *DictBuilder) Shares() bool { return b.table.entries != nil }

// StopSharing gives each later string a code of its own.
func (b *DictBuilder) StopSharing() { b.table = stringTable{} }

// expectUnique is StopSharing for a new builder, with room for n strings of about size bytes in all.
func (b *DictBuilder) expectUnique(n, size int) {
	b.StopSharing()
	b.dict.ends = slices.Grow(b.dict.ends, n)
	b.dict.bytes = pages.Dirty[byte](size + size/16)[:0]
}

// Code gives a code for s, copying s if it is new.
func (b *DictBuilder) Code(s string) uint32 {
	if s == "" {
		return 0
	}
	if !b.Shares() {
		return b.add(s)
	}
	b.asked++
	var key StringKey
	b.table.setKey(&key, s)
	found := b.table.find(&key, s, &b.dict)
	if found.code != 0 {
		return found.code
	}
	return b.addAt(found, &key, s)
}

// Codes is Code for each of strs. Their cache misses overlap.
func (b *DictBuilder) Codes(strs []string, codes []uint32) {
	var keys [DictBatch]StringKey
	for len(strs) > 0 && b.Shares() {
		batch := strs[:min(DictBatch, len(strs))]
		b.table.spread()
		b.table.prepare(keys[:len(batch)], batch, &b.dict, codes)
		for i, s := range batch {
			if s == "" || !b.Shares() {
				codes[i] = b.Code(s)
				continue
			}
			b.asked++
			found := b.table.find(&keys[i], s, &b.dict)
			codes[i] = found.code
			if found.code == 0 {
				codes[i] = b.addAt(found, &keys[i], s)
			}
		}
		strs = strs[len(batch):]
		codes = codes[len(batch):]
	}
	for i, s := range strs {
		codes[i] = b.Code(s)
	}
}

// Find writes the code of each of strs, or NoCode. The builder must still share codes.
func (b *DictBuilder) Find(strs []string, codes []uint32) {
	var keys [DictBatch]StringKey
	for len(strs) > 0 {
		batch := strs[:min(DictBatch, len(strs))]
		b.table.prepare(keys[:len(batch)], batch, &b.dict, codes)
		for i, s := range batch {
			codes[i] = b.table.find(&keys[i], s, &b.dict).code
			if codes[i] == 0 && s != "" {
				codes[i] = NoCode
			}
		}
		strs = strs[len(batch):]
		codes = codes[len(batch):]
	}
}

// CodeShort is the quick part of Codes for up to DictBatch keys that SetShort made, or
// that are zero. It writes the codes that exist. The others get 0 and a bit in missing,
// and are left for Code. The builder must still share codes.
func (b *DictBuilder) CodeShort(keys []StringKey, codes []uint32) (missing uint64) {
	b.table.spread()
	missing = b.table.findShort(keys, codes)
	b.asked += len(keys) - bits.OnesCount64(missing)
	return missing
}

// addAt adds a new string, whose key belongs in a vacant entry.
func (b *DictBuilder) addAt(vacant, key *StringKey, s string) uint32 {
	const proof = 1 << 19 // strings
	code := b.add(s)
	b.table.fill(vacant, key, code, b.dict.ends[code])
	if !b.table.isFull() {
		return code
	}
	mostlyUnique := b.table.held > proof && b.table.held > b.asked/10*9
	if mostlyUnique && !b.exact {
		b.StopSharing()
	} else {
		b.table.grow()
	}
	return code
}

func (b *DictBuilder) add(s string) uint32 {
	d := &b.dict
	start := len(d.bytes)
	d.bytes = pages.Resize(d.bytes, start+len(s))
	copy(d.bytes[start:], s)
	d.ends = pages.Resize(d.ends, len(d.ends)+1)
	d.ends[len(d.ends)-1] = int64(len(d.bytes))
	return uint32(d.Len() - 1)
}

// mayOutgrow reports whether adding so many bytes would move many bytes to a larger array.
func (b *DictBuilder) mayOutgrow(added int) bool {
	size := len(b.dict.bytes) + added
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
	if !b.Shares() {
		return false
	}
	var key StringKey
	b.table.setKey(&key, s)
	return b.table.find(&key, s, &b.dict).code != 0
}
