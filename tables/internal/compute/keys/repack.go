package keys

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// visit calls f with the keys of every group, a chunk at a time.
func (g *Grouper) visit(f func(s *column.Scratch, groups column.Rows, keys []cells)) {
	held := g.held()
	keys := make([]cells, len(g.types))
	s := new(column.Scratch)
	for lo := 0; lo < held.N; lo += work.DefaultChunkRows {
		s.Reset()
		groups := held.Slice(lo, min(lo+work.DefaultChunkRows, held.N))
		packed := g.layout.gather(s, g.words, groups)
		for k := range keys {
			keys[k] = g.layout.unpack(s, packed, k)
		}
		f(s, groups, keys)
	}
}

// spans gives the range of each key over the groups.
func (g *Grouper) spans() []span {
	spans := make([]span, len(g.types))
	g.visit(func(_ *column.Scratch, _ column.Rows, keys []cells) {
		for k, c := range keys {
			spans[k].include(c)
		}
	})
	return spans
}

// repack moves to a layout that also holds these rows. A field that overflows
// gains at least a bit, except when it first has a null, which bounds how often this happens.
func (g *Grouper) repack(rows []cells) {
	fields := slices.Clone(g.layout.fields)
	for k, r := range g.spans() {
		f := &fields[k]
		wasEmpty := !r.some
		r.include(rows[k])
		r.nulls = r.nulls || f.nullable
		var coming span
		coming.include(rows[k])
		if f.holdsSpan(coming) {
			continue
		}
		minBits := min(f.bits+1, 64)
		hasFirstNull := r.nulls && !f.nullable
		if wasEmpty || hasFirstNull {
			minBits = 0
		}
		f.cover(r, minBits, g.types[k])
	}
	g.moveTo(newLayout(fields), func(int, cells) {})
}

// holdsSpan reports whether f holds all of r.
func (f *field) holdsSpan(r span) bool {
	if r.nulls && !f.nullable {
		return false
	}
	if !r.some || f.bits == 64 {
		return true
	}
	wraps := uint64(r.hi-r.lo) > f.greatest()
	return f.holds(r.lo) && f.holds(r.hi) && !wraps
}

// cover makes f hold r, in minBits or more, with spare room on the sides
// where later values may fall.
func (f *field) cover(r span, minBits uint, t column.Type) {
	*f = r.field()
	f.bits = max(f.bits, minBits)
	if t == column.Float && f.bits > 0 {
		f.bits = 64 // floats are too far apart for ranges to pay
	}
	if t != column.String { // codes only rise
		f.base -= int64((f.greatest() - uint64(r.hi-r.lo)) / 2)
	}
}

// rebuild drops the strings of removed groups and narrows the fields to what is left.
func (g *Grouper) rebuild() {
	old := slices.Clone(g.dicts)
	fields := make([]field, len(g.types))
	spans := make([]span, len(g.types))
	for k, dict := range old {
		if dict != nil {
			g.dicts[k] = column.NewExactDictBuilder()
		}
	}
	reintern := func(k int, c cells) {
		for i, n := range c.ordinals {
			switch {
			case old[k] == nil || c.isNull(i):
			case !g.types[k].IsDecimal():
				c.ordinals[i] = int64(g.dicts[k].Code(old[k].At(uint32(n))))
			case isWide(n):
				c.ordinals[i] = wideBase + int64(g.dicts[k].Code(old[k].At(uint32(n-wideBase))))
			}
		}
	}
	g.visit(func(_ *column.Scratch, _ column.Rows, keys []cells) {
		for k, c := range keys {
			reintern(k, c)
			spans[k].include(c)
		}
	})
	for k, r := range spans {
		fields[k].cover(r, 0, g.types[k])
	}
	g.moveTo(newLayout(fields), reintern)
	g.removals = 0
	g.reader = newReader(len(g.types))
}

// moveTo packs the groups in another layout, after edit has seen each key.
func (g *Grouper) moveTo(to layout, edit func(k int, c cells)) {
	words := make([]int64, g.limit*to.width)
	g.visit(func(s *column.Scratch, groups column.Rows, keys []cells) {
		for k, c := range keys {
			edit(k, c)
		}
		packed := s.Ints(groups.N * to.width)
		to.pack(s, packed, keys)
		for i := range groups.N {
			copy(words[groups.At(i)*to.width:], packed[i*to.width:(i+1)*to.width])
		}
	})
	g.layout = to
	g.words = words
	g.reindex()
}
