package parquet

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/weir/weir/tables/internal/compute/tuning"
)

// Levels of one bit, which say only what is null, are taken eight at a time.

const eachByte = 0x0101010101010101

// nullsOf has, for eight packed levels, a byte of 1 for each that is 0.
var nullsOf = func() (table [256]uint64) {
	for levels := range table {
		table[levels] = bits.ReverseBytes64(uint64(^byte(levels)) * 0x8040201008040201 >> 7 & eachByte)
	}
	return table
}()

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
		nulls, src = readShortRuns(nulls, src)
		if len(nulls) == 0 {
			break
		}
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
				binary.LittleEndian.PutUint64(out[8*i:], nullsOf[eight])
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

// readShortRuns is readNulls for as long as runs are short, and gives what is left. Scattered
// nulls make many such runs. It writes as much for each, so no branch waits on a length.
func readShortRuns(nulls []uint8, src []byte) (restNulls []uint8, rest []byte) {
	const mostLevels, mostGroups = 64, 4
	at := 0   // in nulls
	from := 0 // in src
	for tuning.Fast && at+mostLevels <= len(nulls) && from+8 <= len(src) {
		out := (*[mostLevels]byte)(nulls[at : at+mostLevels])
		run := binary.LittleEndian.Uint64(src[from : from+8])
		count := int(byte(run) >> 1)
		isPacked := run&1 != 0
		level := byte(run >> 8)
		switch {
		case isPacked && count <= mostGroups:
			binary.LittleEndian.PutUint64(out[0:], nullsOf[byte(run>>8)])
			binary.LittleEndian.PutUint64(out[8:], nullsOf[byte(run>>16)])
			binary.LittleEndian.PutUint64(out[16:], nullsOf[byte(run>>24)])
			binary.LittleEndian.PutUint64(out[24:], nullsOf[byte(run>>32)])
			at += 8 * count
			from += 1 + count
		case !isPacked && count < mostLevels && level == 1:
			*out = [mostLevels]byte{}
			at += count
			from += 2
		default:
			return nulls[at:], src[from:]
		}
	}
	return nulls[at:], src[from:]
}
