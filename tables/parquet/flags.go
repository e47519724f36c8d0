package parquet

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Levels of one bit, which say only what is null, are taken eight at a time.

const eachByte = 0x0101010101010101

// appendFlags appends levels of 0 and 1 as one run: a repeat if it can.
func appendFlags(runs, levels []uint8) []byte {
	if bytes.IndexByte(levels, levels[0]^1) < 0 {
		return append(binary.AppendUvarint(runs, uint64(len(levels))<<1), levels[0])
	}
	runs = binary.AppendUvarint(runs, uint64(len(levels)+7)/8<<1|1)
	pack := func(eight []uint8) byte { return byte(binary.LittleEndian.Uint64(eight) * 0x0102040810204080 >> 56) }
	for ; len(levels) >= 8; levels = levels[8:] {
		runs = append(runs, pack(levels))
	}
	if len(levels) > 0 {
		var last [8]uint8
		copy(last[:], levels)
		runs = append(runs, pack(last[:]))
	}
	return runs
}

// readNulls is readRuns for levels of one bit, and gives 1 for each that is 0.
// It overwrites up to eight bytes past the end of nulls.
func readNulls(nulls []uint8, src []byte) error {
	for len(nulls) > 0 {
		head, at := binary.Uvarint(src)
		if at <= 0 || head>>33 != 0 {
			return errShortPage
		}
		src = src[at:]
		packed := head&1 != 0
		n := min(int(head>>1), len(nulls))
		size := 1
		if packed {
			n = min(8*n, len(nulls))
			size = (n + 7) / 8
		}
		switch out := nulls[:n+8]; {
		case size > len(src):
			return errShortPage
		case packed:
			for i, eight := range src[:size] {
				binary.LittleEndian.PutUint64(out[8*i:], bits.ReverseBytes64(uint64(^eight)*0x8040201008040201>>7&eachByte))
			}
		case src[0] > 1:
			return errTooDeep
		default:
			for i := 0; i < n; i += 8 {
				binary.LittleEndian.PutUint64(out[i:], uint64(src[0]^1)*eachByte)
			}
		}
		nulls = nulls[n:]
		src = src[size:]
	}
	return nil
}
