package keys

import "github.com/weir/weir/tables/internal/cell/column"

// These are the loops that every row goes through. Where one has a form in assembly,
// that takes the leading rows and the Go form takes the rest.
//
// An entry is what an index has for a key: one more than its group, 0 if the index does
// not know the key, or absent.

// absent is the entry of a key that is known not to be there.
const absent = -1

// gatherByCode writes the entry of each code.
func gatherByCode(entries []int32, codes []uint32, index []int32) {
	entries = entries[:len(codes)]
	for i := gatherCodesLeading(entries, codes, index); i < len(codes); i++ {
		entries[i] = index[codes[i]]
	}
}

// gatherByWord writes the entry of each packed key.
func gatherByWord(entries []int32, words []int64, index []int32) {
	entries = entries[:len(words)]
	for i := gatherWordsLeading(entries, words, index); i < len(words); i++ {
		entries[i] = index[words[i]]
	}
}

// gatherOffsets is gatherByWord for the ordinals of a layout's only field, which may not hold them.
func gatherOffsets(entries []int32, ints []int64, f *field, index []int32) {
	entries = entries[:len(ints)]
	index = index[:f.greatest()+1]
	for i := gatherOffsetsLeading(entries, ints, f.base, index); i < len(ints); i++ {
		entries[i] = 0
		if offset := uint64(ints[i] - f.base); offset < uint64(len(index)) {
			entries[i] = index[offset]
		}
	}
}

func widen(wide []int64, narrow []int32) {
	wide = wide[:len(narrow)]
	for i := widenLeading(wide, narrow); i < len(narrow); i++ {
		wide[i] = int64(narrow[i])
	}
}

func floatOrdinals(ordinals []int64, floats []float64) {
	ordinals = ordinals[:len(floats)]
	for i := floatOrdinalsLeading(ordinals, floats); i < len(floats); i++ {
		ordinals[i] = int64(FloatBits(floats[i]) ^ 1<<63)
	}
}

// unpackField writes the ordinals of a field, and an arbitrary one for a null.
//
//go:noinline
func unpackField(ordinals, packed []int64, width int, f *field) {
	base := f.base
	mask := int64(f.mask())
	shift := f.value.shift % 64
	at := f.value.word
	for i := range ordinals {
		ordinals[i] = packed[at]>>shift&mask + base
		at += width
	}
}

// resolve turns entries into groups or Missing, in place, with nullEntry for that of each
// null. It gives the rows whose key the index did not know. Nulls may be nil.
func resolve(s *column.Scratch, entries []int32, nulls []bool, nullEntry int32) (missed []int32) {
	missed = s.Slots(len(entries))
	done, n := resolveLeading(entries, nulls, nullEntry, missed)
	for i := done; i < len(entries); i++ {
		entry := entries[i]
		if nulls != nil && nulls[i] {
			entry = nullEntry
		}
		missed[n] = int32(i)
		if entry == 0 {
			n++
		}
		entries[i] = max(entry-1, column.Missing)
	}
	return missed[:n]
}

// packField sets the bits of a field in words, and reports whether it holds every cell that is not null.
func packField(words []int64, c cells, f *field) bool {
	p := packing{base: f.base, mask: f.mask(), shift: uint64(f.value.shift), spare: f.mask() - f.greatest()}
	done, all := packLeading(words, c, &p)
	for i := done; i < len(words); i++ {
		offset := uint64(c.ordinals[i] - p.base)
		var null uint64 // every bit or none
		if c.isNull(i) {
			null = ^null
		}
		all |= (offset | (offset + p.spare)) &^ null
		words[i] |= int64((offset | null) & p.mask << (p.shift % 64))
	}
	return all <= p.mask
}

// A packing is a field as packField needs it. The assembly knows its layout.
type packing struct {
	base        int64
	mask, shift uint64
	spare       uint64 // 1 if the greatest offset is kept for null
}
