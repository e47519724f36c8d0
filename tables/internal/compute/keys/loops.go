package keys

import "github.com/weir/weir/tables/internal/cell/column"

// These are the loops that every row goes through. Where one has a form in assembly,
// that takes the leading rows and the Go form takes the rest.
//
// An entry is what an index has for a key: one more than its group, 0 if the index does
// not know the key, or noGroup.

// noGroup is the entry of a key that is known to have no group.
const noGroup = -1

// gatherEntries writes the entry at each of some positions in an index.
//
//go:noinline
func gatherEntries[T uint32 | int64](entries []int32, positions []T, index []int32) {
	entries = entries[:len(positions)]
	i := 0
	for ; i < len(positions)-3; i += 4 {
		at := (*[4]T)(positions[i : i+4])
		out := (*[4]int32)(entries[i : i+4])
		out[0] = index[at[0]]
		out[1] = index[at[1]]
		out[2] = index[at[2]]
		out[3] = index[at[3]]
	}
	for ; i < len(positions); i++ {
		entries[i] = index[positions[i]]
	}
}

// gatherOffsets is gatherEntries for ints that may lie outside the field by which index is laid out.
//
//go:noinline
func gatherOffsets(entries []int32, ints []int64, f *field, index []int32) {
	entries = entries[:len(ints)]
	base := f.base
	greatest := f.greatest()
	index = index[:greatest+1]
	for i, n := range ints {
		offset := uint64(n - base)
		var inside int32 // set with no branch
		if offset <= greatest {
			inside = 1
		}
		entries[i] = index[offset&-uint64(inside)] & -inside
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
