package arrowcols

import (
	"math"
	"sync"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

const (
	slotBytes = 16
	// Packing pays once a dictionary has served this many rows for each of its strings.
	rowsToPack = 2
	mostPacked = 1 << 18 // strings
)

// A slot has a short string at its start, and that string's length in its last byte.
type slot [slotBytes]byte

// A packedDict is a dictionary of short strings, all valid UTF-8, with a slot for each code.
// Copying a row's string then takes one trip to memory, and no branch.
type packedDict []slot

// packDict gives nil if some string is too long or is not UTF-8.
func packDict(d *column.Dict) packedDict {
	slots := make(packedDict, d.Len())
	for code := range slots {
		text := d.At(uint32(code))
		if len(text) >= slotBytes || !utf8.ValidString(text) {
			return nil
		}
		copy(slots[code][:], text)
		slots[code][slotBytes-1] = byte(len(text))
	}
	return slots
}

// encode is encodeStrings for a vector that has this dictionary.
func (p packedDict) encode(s *column.Scratch, t arrow.DataType, v *column.Vector) arrow.ArrayData {
	codes := v.Codes[:v.N]
	if v.Nulls != nil {
		codes = s.Codes(v.N)
		for i, code := range v.Codes[:v.N] {
			if v.Nulls[i] {
				code = 0 // the empty string
			}
			codes[i] = code
		}
	}
	values := scratchBytes(s, slotBytes*v.N)
	offsets := s.Slots(v.N + 1)
	offsets[0] = 0
	size := p.copyAll(values, codes, offsets[1:])
	return newData(s, t, v, nil, arrow.GetBytes(offsets), values[:size])
}

// copyAll moves whole slots: each overwrites the excess of the one before. It gives the size.
//
//go:noinline
func (p packedDict) copyAll(to []byte, codes []uint32, ends []int32) (size int) {
	ends = ends[:len(codes)]
	for i, code := range codes {
		from := &p[code]
		*(*slot)(to[size : size+slotBytes : size+slotBytes]) = *from
		size += int(from[slotBytes-1])
		ends[i] = int32(size)
	}
	return size
}

// A packer packs the dictionary of one column, once that pays. Its lock guards all its fields.
type packer struct {
	mu     sync.Mutex
	dict   *column.Dict // that of the last vector
	rows   int          // how many have been encoded with dict, until tried is set
	tried  bool         // packDict has been given dict
	packed packedDict   // nil until then, or if dict cannot be packed
}

// packedFor gives the dictionary of v packed, or nil.
func (p *packer) packedFor(v *column.Vector) packedDict {
	hasSmallDict := v.Dict != nil && v.Dict.Len() <= mostPacked
	offsetsFit := v.N <= math.MaxInt32/slotBytes
	if !tuning.Fast || !hasSmallDict || !offsetsFit {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	isSame := v.Dict.Agrees(p.dict) && v.Dict.Len() == p.dict.Len()
	if !isSame {
		p.dict = v.Dict
		p.rows = 0
		p.tried = false
		p.packed = nil
	}
	if !p.tried {
		p.rows += v.N
		p.tried = p.rows >= rowsToPack*v.Dict.Len()
		if p.tried {
			p.packed = packDict(v.Dict)
		}
	}
	return p.packed
}
