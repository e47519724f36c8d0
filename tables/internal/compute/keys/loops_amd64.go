package keys

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/compute/tuning"
)

var vectors = tuning.Fast && cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// lookahead is how many rows ahead a loop prefetches from a large table. It reads their keys.
const lookahead = 32

// blocks gives how many of n rows the assembly takes, if it takes size at a time.
func blocks(n, size int) int {
	if !vectors || n < 0 {
		return 0
	}
	return n &^ (size - 1)
}

// setBits lists, for each byte, the bits that are set in it.
var setBits = func() (lists [256][8]uint8) {
	for value := range lists {
		list := lists[value][:0]
		for bit := range uint8(8) {
			if value>>bit&1 != 0 {
				list = append(list, bit)
			}
		}
	}
	return lists
}()

// resolveLeading is resolve for the first done rows, of which n were missed.
func resolveLeading(entries []int32, nulls []bool, nullEntry int32, missed []int32) (done, n int) {
	done = blocks(len(entries), 8)
	if done == 0 {
		return 0, 0
	}
	return done, resolveBlocks(entries[:done], firstNull(nulls, done), int64(nullEntry), &missed[:done][0], &setBits)
}

// packLeading is packField for the first done rows. All is their offsets, or-ed together.
func packLeading(words []int64, c cells, p *packing) (done int, all uint64) {
	done = blocks(len(words), 4)
	if done == 0 {
		return 0, 0
	}
	return done, packBlocks(words[:done], &c.ordinals[:done][0], firstNull(c.nulls, done), p)
}

// firstNull gives the address of n null marks, or nil if there are none.
func firstNull(nulls []bool, n int) *bool {
	if nulls == nil {
		return nil
	}
	return unsafe.SliceData(nulls[:n])
}

// probeLeading is buckets.probe for the first done rows.
func probeLeading(entries []int32, ints []int64, b *buckets) (done int) {
	const cached = 1 << 13 // buckets
	done = blocks(len(ints)-lookahead, 2)
	switch {
	case done == 0:
	case len(b.pairs) > cached:
		probeAhead(entries[:done], &ints[0], &b.pairs[0], b.multiplier, uint64(b.bits))
	default:
		probeCached(entries[:done], &ints[0], &b.pairs[0], b.multiplier, uint64(b.bits))
	}
	return done
}

func gatherCodesLeading(entries []int32, codes []uint32, index []int32) (done int) {
	return gatherCodes(entries, codes[:blocks(len(codes), 4)], index)
}

func gatherWordsLeading(entries []int32, words []int64, index []int32) (done int) {
	const cached = 1 << 17 // entries
	if len(index) > cached {
		return gatherWordsAhead(entries, words[:blocks(len(words)-lookahead, 4)], index)
	}
	return gatherWords(entries, words[:blocks(len(words), 4)], index)
}

func gatherOffsetsLeading(entries []int32, ints []int64, base int64, index []int32) (done int) {
	done = blocks(len(ints), 4)
	gatherOffsetBlocks(entries, ints[:done], base, index)
	return done
}

func widenLeading(wide []int64, narrow []int32) (done int) {
	done = blocks(len(narrow), 8)
	if done > 0 {
		widenBlocks(wide, narrow[:done])
	}
	return done
}

func floatOrdinalsLeading(ordinals []int64, floats []float64) (done int) {
	done = blocks(len(floats), 4)
	if done > 0 {
		floatOrdinalBlocks(ordinals, floats[:done])
	}
	return done
}

// These three stop at a block with a position outside the index.

//go:noescape
func gatherCodes(entries []int32, positions []uint32, index []int32) (done int)

//go:noescape
func gatherWords(entries []int32, positions []int64, index []int32) (done int)

//go:noescape
func gatherWordsAhead(entries []int32, positions []int64, index []int32) (done int)

//go:noescape
func gatherOffsetBlocks(entries []int32, ints []int64, base int64, index []int32)

//go:noescape
func widenBlocks(wide []int64, narrow []int32)

//go:noescape
func floatOrdinalBlocks(ordinals []int64, floats []float64)

//go:noescape
func resolveBlocks(entries []int32, nulls *bool, nullEntry int64, missed *int32, setBits *[256][8]uint8) (n int)

//go:noescape
func packBlocks(words []int64, ordinals *int64, nulls *bool, p *packing) (all uint64)

//go:noescape
func probeAhead(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)

//go:noescape
func probeCached(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)
