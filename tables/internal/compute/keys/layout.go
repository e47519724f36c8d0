package keys

import (
	"math"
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
	lo, hi int64
	some   bool // there is a value, so lo and hi are set
	nulls  bool // there is a null
}

func (r *span) include(c cells) {
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	if r.some {
		lo, hi = r.lo, r.hi
	}
	for i, n := range c.ordinals {
		if c.isNull(i) {
			r.nulls = true
			continue
		}
		lo = min(lo, n)
		hi = max(hi, n)
	}
	if lo <= hi {
		r.lo, r.hi = lo, hi
		r.some = true
	}
}

// field gives the narrowest field that holds the span.
func (r span) field() field {
	greatest := uint64(r.hi - r.lo)
	if r.nulls && greatest < math.MaxUint64 {
		greatest++
	}
	return field{base: r.lo, bits: uint(bits.Len64(greatest)), nullable: r.nulls}
}

// A field says how a key is packed: as its offset, which is its ordinal less base, with
// wrapping. A null has every bit set. In a field of 64 bits that may also be an offset, so
// there a null has a flag as well.
type field struct {
	base        int64
	bits        uint // at least 1 if nullable
	nullable    bool
	value, flag place
}

// A place is where some bits start among a row's words.
type place struct {
	word  int
	shift uint
}

func (f *field) mask() uint64 { return 1<<f.bits - 1 }

func (f *field) hasFlag() bool { return f.nullable && f.bits == 64 }

// greatest gives the greatest offset that is not a null.
func (f *field) greatest() uint64 {
	if f.nullable && !f.hasFlag() {
		return f.mask() - 1
	}
	return f.mask()
}

func (f *field) holds(ordinal int64) bool { return uint64(ordinal-f.base) <= f.greatest() }

// A layout packs a row of keys into width words. If no field wraps, rows
// compare as their words do, unsigned.
type layout struct {
	fields []field
	width  int
	bits   uint // used of the first word, from the lowest
}

// newLayout gives each of fields its place. It fills the words from the last, so a
// word's number is negative until the width is known.
func newLayout(fields []field) layout {
	l := layout{fields: fields, width: 1}
	take := func(n uint) place {
		if l.bits+n > 64 {
			l.width++
			l.bits = 0
		}
		l.bits += n
		return place{word: -l.width, shift: (l.bits - n) % 64}
	}
	for k := len(fields) - 1; k >= 0; k-- {
		f := &fields[k]
		f.value = take(f.bits)
		if f.hasFlag() {
			f.flag = take(1)
		}
	}
	for k := range fields {
		fields[k].value.word += l.width
		fields[k].flag.word += l.width
	}
	return l
}

// pack fills packed with the words of each row, and reports whether all fit.
// A row that does not fit gets arbitrary bits in the layout's fields.
func (l *layout) pack(s *column.Scratch, packed []int64, keys []cells) bool {
	if l.width == 1 {
		return l.packByWord(s, packed, keys)
	}
	byWord := s.Ints(len(packed))
	fit := l.packByWord(s, byWord, keys)
	width := l.width
	n := len(packed) / width
	for w := range width {
		for i, word := range byWord[w*n:][:n] {
			packed[i*width+w] = word
		}
	}
	return fit
}

// packByWord is pack that writes the first word of every row, then the second, and so on.
func (l *layout) packByWord(s *column.Scratch, packed []int64, keys []cells) bool {
	clear(packed)
	n := len(packed) / l.width
	fit := true
	for k, c := range keys {
		f := &l.fields[k]
		fieldFits := packField(packed[f.value.word*n:][:n], c, f)
		fit = fit && fieldFits
		packsNulls := f.nullable && !f.hasFlag()
		if c.nulls == nil || packsNulls {
			continue
		}
		if !f.nullable {
			fit = fit && !kernel.Any(c.nulls[:n])
			continue
		}
		for _, i := range kernel.Positions(s.Slots(n), c.nulls[:n]) {
			packed[f.flag.word*n+int(i)] |= 1 << (f.flag.shift % 64)
		}
	}
	return fit
}

// unpack gives key k of each row in packed. The ordinal under a null is the field's base.
func (l *layout) unpack(s *column.Scratch, packed []int64, k int) cells {
	f := l.fields[k]
	width := l.width
	ordinals := s.Ints(len(packed) / width)
	unpackField(ordinals, packed, width, &f)
	if !f.nullable || len(ordinals) == 0 {
		return cells{ordinals: ordinals}
	}
	nulls := s.Bools(len(ordinals))
	if f.hasFlag() {
		for i := range nulls {
			nulls[i] = packed[i*width+f.flag.word]>>(f.flag.shift%64)&1 != 0
		}
	} else {
		kernel.Compare(kernel.Eq, nulls, ordinals, []int64{f.base + int64(f.mask())})
	}
	for _, i := range kernel.Positions(s.Slots(len(nulls)), nulls) {
		ordinals[i] = f.base
	}
	return cells{ordinals, nulls}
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
