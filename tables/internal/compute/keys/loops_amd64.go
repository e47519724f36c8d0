package keys

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/compute/tuning"
)

var vectors = tuning.Fast && cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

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
	done = len(entries) &^ 7
	if !vectors || done == 0 {
		return 0, 0
	}
	return done, resolveBlocks(entries[:done], firstNull(nulls, done), int64(nullEntry), &missed[:done][0], &setBits)
}

// packLeading is packField for the first done rows. All is their offsets, or-ed together.
func packLeading(words []int64, c cells, p *packing) (done int, all uint64) {
	done = len(words) &^ 3
	if !vectors || done == 0 {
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
	const (
		lookahead = 32      // rows that probeAhead reads beyond the last that it writes
		cached    = 1 << 13 // buckets
	)
	if !vectors || len(ints) <= lookahead {
		return 0
	}
	done = (len(ints) - lookahead) &^ 1
	switch {
	case done == 0:
	case len(b.pairs) > cached:
		probeAhead(entries[:done], &ints[0], &b.pairs[0], b.multiplier, uint64(b.bits))
	default:
		probeCached(entries[:done], &ints[0], &b.pairs[0], b.multiplier, uint64(b.bits))
	}
	return done
}

//go:noescape
func resolveBlocks(entries []int32, nulls *bool, nullEntry int64, missed *int32, setBits *[256][8]uint8) (n int)

//go:noescape
func packBlocks(words []int64, ordinals *int64, nulls *bool, p *packing) (all uint64)

//go:noescape
func probeAhead(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)

//go:noescape
func probeCached(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)
