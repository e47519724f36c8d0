package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"
)

// indexBlock is how many indexes are unpacked at a time, so that they stay in the nearest cache.
const indexBlock = 1024

var errNotInDictionary = damaged("a value is not in its dictionary")

// lookUp fills dst with the dictionary's entries at the indexes in s. Indexes has room for indexBlock.
func lookUp[T cell](dst, dictionary []T, s stored, indexes []int32) error {
	return eachRun(s, dst, func(out []T, r run, width, skip int) error {
		if r.packed {
			return unpackEntries(out, dictionary, r.bytes, width, skip, indexes)
		}
		return repeat(out, dictionary, r.value())
	})
}

// unpackIndexes fills dst with the indexes in s.
func unpackIndexes(s stored, dst []int32) error {
	return eachRun(s, dst, func(out []int32, r run, width, skip int) error {
		if !r.packed {
			fill(out, int32(r.value()))
			return nil
		}
		src := padded(r.bytes)[skip/8*width:]
		skip %= 8
		if skip > 0 { // only a group of eight starts at a byte
			var group [8]int32
			first := group[:min(skip+len(out), len(group))]
			bitpack.Unpack(first, src, uint(width))
			out = out[copy(out, first[skip:]):]
			src = src[min(width, len(src)):]
		}
		if len(out) > 0 {
			bitpack.Unpack(out, src, uint(width))
		}
		return nil
	})
}

// eachRun cuts dst where the runs of indexes in s end, which are in the form that
// readRuns reads. Out is for the values of r that come after the first skip.
func eachRun[T any](s stored, dst []T, visit func(out []T, r run, width, skip int) error) error {
	if len(s.bytes) == 0 {
		return errShortPage
	}
	width := int(s.bytes[0])
	src := s.bytes[1:]
	switch {
	case width > 32:
		return damaged("a page claims values of %d bits", width)
	case width == 0:
		return visit(dst, run{}, 0, 0)
	}
	for skip := s.skip; len(dst) > 0; {
		r, rest, err := cutRun(src, width, skip+len(dst))
		if err != nil {
			return err
		}
		src = rest
		if skip >= r.count {
			skip -= r.count
			continue
		}
		out := dst[:r.count-skip]
		dst = dst[len(out):]
		if err := visit(out, r, width, skip); err != nil {
			return err
		}
		skip = 0
	}
	return nil
}

func repeat[T any](dst, dictionary []T, index uint32) error {
	if int(index) >= len(dictionary) {
		return errNotInDictionary
	}
	fill(dst, dictionary[index])
	return nil
}

// unpackEntries is lookUp for one run of packed indexes.
func unpackEntries[T cell](dst, dictionary []T, src []byte, width, skip int, indexes []int32) error {
	src = padded(src)[skip/8*width:]
	skip %= 8
	for ; ; skip = 0 {
		some := indexes[:min(skip+len(dst), indexBlock)]
		bitpack.Unpack(some, src, uint(width))
		some = some[skip:]
		if !pick(dst, dictionary, some) {
			return errNotInDictionary
		}
		dst = dst[len(some):]
		if len(dst) == 0 {
			return nil
		}
		src = src[indexBlock/8*width:]
	}
}

// A run is count values: packed bits, or one value that repeats.
type run struct {
	packed bool
	count  int
	bytes  []byte
}

// cutRun cuts off a run, or its first most values.
func cutRun(src []byte, width, most int) (r run, rest []byte, err error) {
	head, at := binary.Uvarint(src)
	if at <= 0 || head>>33 != 0 {
		return r, nil, errShortPage
	}
	src = src[at:]
	r = run{packed: head&1 != 0, count: min(int(head>>1), most)}
	size := (width + 7) / 8
	if r.packed {
		r.count = min(8*r.count, most)
		size = (r.count*width + 7) / 8
	}
	if size > len(src) {
		return r, nil, errShortPage
	}
	r.bytes = src[:size]
	return r, src[size:], nil
}

func (r run) value() uint32 {
	var word [4]byte
	copy(word[:], r.bytes)
	return binary.LittleEndian.Uint32(word[:])
}
