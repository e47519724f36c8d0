package keys

import (
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// cells is one key of some rows.
type cells struct {
	ordinals []int64
	nulls    []bool // nil if there are none
}

func (c *cells) isNull(i int) bool { return c.nulls != nil && c.nulls[i] }

// A span is the range of the values of a key.
type span struct {
	lo, hi      int64
	some, nulls bool
}

func (r *span) include(c cells) {
	for i, n := range c.ordinals {
		switch {
		case c.isNull(i):
			r.nulls = true
		case r.some:
			r.lo = min(r.lo, n)
			r.hi = max(r.hi, n)
		default:
			r.lo = n
			r.hi = n
			r.some = true
		}
	}
}

// field gives the narrowest field that holds the span.
func (r span) field() field {
	return field{base: r.lo, bits: uint(bits.Len64(uint64(r.hi - r.lo))), nullable: r.nulls}
}

// A field says how a key is packed: as its ordinal less base, with wrapping,
// and a bit for null if it is nullable. The value of a null is zero.
type field struct {
	base        int64
	bits        uint
	nullable    bool
	value, null place
}

type place struct {
	word  int
	shift uint
}

func (f *field) mask() uint64 { return 1<<f.bits - 1 }

func (f *field) holds(ordinal int64) bool { return uint64(ordinal-f.base) <= f.mask() }

// A layout packs a row of keys into width words. If no field wraps, rows
// compare as their words do, unsigned.
type layout struct {
	fields []field
	width  int
	bits   uint // used of the first word, from the lowest
}

// newLayout gives each of fields its place.
func newLayout(fields []field) layout {
	l := layout{fields: fields, width: 1}
	take := func(n uint) place {
		if l.bits+n > 64 {
			l.width = l.width + 1
			l.bits = 0
		}
		l.bits += n
		return place{word: -l.width, shift: (l.bits - n) % 64}
	}
	for k := len(fields) - 1; k >= 0; k-- {
		f := &fields[k]
		f.value = take(f.bits)
		if f.nullable {
			f.null = take(1)
		}
	}
	for k := range fields {
		fields[k].value.word += l.width
		fields[k].null.word += l.width
	}
	return l
}

// pack fills packed with the words of each row, and reports whether all fit.
// The words of a row that does not fit are arbitrary.
func (l *layout) pack(s *column.Scratch, packed []int64, keys []cells) bool {
	clear(packed)
	fit := true
	for k, c := range keys {
		f := &l.fields[k]
		if c.nulls == nil {
			fit = packValues(packed[f.value.word:], l.width, c.ordinals, f.base, f.value.shift) <= f.mask() && fit
		} else {
			fit = f.packNullable(s, packed, l.width, c) && fit
		}
	}
	return fit
}

// packValues gives all the offsets from base, or-ed together. Inlined, its
// variables would not stay in registers.
//
//go:noinline
func packValues(packed []int64, width int, ordinals []int64, base int64, shift uint) uint64 {
	all := int64(0)
	scale := int64(1) << shift
	if width == 1 {
		packed = packed[:len(ordinals)]
		for i, n := range ordinals {
			all |= n - base
			packed[i] |= (n - base) * scale
		}
		return uint64(all)
	}
	for i, n := range ordinals {
		all |= n - base
		packed[i*width] |= (n - base) * scale
	}
	return uint64(all)
}

func (f *field) packNullable(s *column.Scratch, packed []int64, width int, c cells) bool {
	nulls := kernel.Few(s.Slots(len(c.ordinals)), c.nulls[:len(c.ordinals)])
	ordinals := append(s.Ints(len(c.ordinals))[:0], c.ordinals...)
	for _, i := range nulls {
		ordinals[i] = f.base
		if f.nullable {
			packed[int(i)*width+f.null.word] |= 1 << (f.null.shift % 64)
		}
	}
	return packValues(packed[f.value.word:], width, ordinals, f.base, f.value.shift) <= f.mask() && (f.nullable || len(nulls) == 0)
}

// unpack gives key k of each row in packed.
func (l *layout) unpack(s *column.Scratch, packed []int64, k int) cells {
	f := l.fields[k]
	width := l.width
	c := cells{ordinals: s.Ints(len(packed) / width)}
	mask := int64(f.mask())
	for i := range c.ordinals {
		c.ordinals[i] = packed[i*width+f.value.word]>>(f.value.shift%64)&mask + f.base
	}
	if f.nullable {
		c.nulls = s.Bools(len(c.ordinals))
		for i := range c.nulls {
			c.nulls[i] = packed[i*width+f.null.word]>>(f.null.shift%64)&1 != 0
		}
	}
	return c
}

// gather gives the words of these rows: shared for a range, copied for a list.
func (l *layout) gather(s *column.Scratch, words []int64, rows column.Rows) []int64 {
	width := l.width
	if rows.List == nil {
		return words[rows.Start*width : (rows.Start+rows.N)*width]
	}
	packed := s.Ints(rows.N * width)
	for w := range width {
		for i, row := range rows.List {
			packed[i*width+w] = words[int(row)*width+w]
		}
	}
	return packed
}
