package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"
)

// readRuns fills dst from the hybrid of repeats and bit-packed groups that
// holds levels, dictionary indexes and booleans. Unlike the library's decoder,
// it stops at the end of dst however long a run claims to be.
func readRuns(dst []int32, src []byte, width int) error {
	if width > 32 {
		return damaged("a page claims values of %d bits", width)
	}
	if width == 0 {
		clear(dst)
		return nil
	}
	for len(dst) > 0 {
		r, rest, err := cutRun(src, width, len(dst))
		if err != nil {
			return err
		}
		if r.packed {
			bitpack.Unpack(dst[:r.count], padded(r.bytes), uint(width))
		} else {
			fill(dst[:r.count], int32(r.value()))
		}
		dst = dst[r.count:]
		src = rest
	}
	return nil
}

// padded gives src with the bytes after it that an unpacker may read.
func padded(src []byte) []byte {
	if n := len(src) + bitpack.PaddingInt32; n <= cap(src) {
		return src[:n]
	}
	return append(src[:len(src):len(src)], make([]byte, bitpack.PaddingInt32)...)
}

func fill[T any](s []T, value T) {
	const few = 32
	for i := range s[:min(len(s), few)] {
		s[i] = value
	}
	for done := few; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}

// isOneRun reports whether levels start with n repeats of level.
func isOneRun(levels []byte, n int, level uint8) bool {
	head, at := binary.Uvarint(levels)
	if at <= 0 || at >= len(levels) {
		return false
	}
	isRepeat := head&1 == 0
	return isRepeat && head>>1 >= uint64(n) && levels[at] == level
}

// readOldLevels fills dst from the deprecated packing, high bit first, and
// gives what follows it.
func readOldLevels(dst []int32, src []byte, width int) ([]byte, error) {
	size := (len(dst)*width + 7) / 8
	if size > len(src) {
		return nil, errShortPage
	}
	clear(dst)
	for bit := range len(dst) * width {
		dst[bit/width] = dst[bit/width]<<1 | int32(src[bit/8]>>(7-bit%8)&1)
	}
	return src[size:], nil
}

// cutSized cuts off the bytes that follow a length of four bytes.
func cutSized(src []byte) (first, rest []byte, err error) {
	if len(src) < 4 || int(binary.LittleEndian.Uint32(src)) > len(src)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(src))
	return src[4:end], src[end:], nil
}

// cutDeltas cuts off n delta-packed ints of up to this many bits, having checked
// the sizes that the library's decoder takes on trust.
func cutDeltas(src []byte, n int, bits byte) (deltas, rest []byte, err error) {
	rest = src
	next := func() uint64 {
		value, at := binary.Uvarint(rest)
		if at <= 0 {
			err = errShortPage
			return 0
		}
		rest = rest[at:]
		return value
	}
	const largestBlock = 1 << 16
	block := next()
	parts := next()
	total := next()
	next() // the first value
	isPossible := block <= largestBlock && parts > 0 && parts <= block
	if err != nil || total != uint64(n) || !isPossible {
		return nil, nil, damaged("a page of deltas claims an impossible size")
	}
	each := int(block / parts)
	for left := n - 1; left > 0; {
		next() // the least delta
		if err != nil || int(parts) > len(rest) {
			return nil, nil, errShortPage
		}
		widths := rest[:parts]
		rest = rest[parts:]
		for ; len(widths) > 0 && left > 0; widths, left = widths[1:], left-each {
			if widths[0] > bits || (min(each, left)*int(widths[0])+7)/8 > len(rest) {
				return nil, nil, errShortPage
			}
			rest = rest[min(each*int(widths[0])/8, len(rest)):]
		}
	}
	return src[:len(src)-len(rest)], rest, nil
}
