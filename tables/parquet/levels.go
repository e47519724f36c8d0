package parquet

import (
	"bytes"
	"math/bits"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/compute/tuning"
)

// readLevels notes the nulls and nesting of a part whose first entry is at. It
// gives the page's values, and how many of them the part has.
func (r *chunkReader) readLevels(p *part, b body, at int) (s stored, present int, err error) {
	isOnlyOptional := !r.assembled() && r.def == 1
	if tuning.Fast && isOnlyOptional && p.defEncoding != format.BitPacked {
		return r.readFlags(p, b, at)
	}
	n := p.to - p.from
	reps, rest, err := r.levelsOf(p.page, p.repEncoding, b.reps, b.values, r.rep)
	if err != nil {
		return s, 0, err
	}
	if r.rep > 0 {
		keepLevels(r.reps[at:at+n], reps, p.from, r.rep)
	}
	defs, rest, err := r.levelsOf(p.page, p.defEncoding, b.defs, rest, r.def)
	if err != nil {
		return s, 0, err
	}
	if r.assembled() {
		keepLevels(r.defs[at:at+n], defs, p.from, r.def)
	}
	if defs == nil {
		return stored{p.encoding, rest, p.from, p.count}, n, nil
	}
	top := int32(r.def)
	var counts [3]int // of the values before the part, in it and after it
	for i, some := range [][]int32{defs[:p.from], defs[p.from:p.to], defs[p.to:]} {
		count := 0
		for _, def := range some {
			if def > top {
				return s, 0, errTooDeep
			}
			count += flag(def == top)
		}
		counts[i] = count
	}
	present = counts[1]
	if present < n {
		nulls := r.nulls()[at : at+n]
		for i, def := range defs[p.from:p.to] {
			nulls[i] = def != top
		}
	}
	return stored{p.encoding, rest, counts[0], counts[0] + present + counts[2]}, present, nil
}

// readFlags is readLevels for a column that is optional, and no more.
func (r *chunkReader) readFlags(p *part, b body, at int) (s stored, present int, err error) {
	runs := b.defs
	rest := b.values
	if p.kind != format.DataPageV2 {
		runs, rest, err = cutSized(rest)
	}
	if err != nil || isOneRun(runs, p.count, 1) {
		return stored{p.encoding, rest, p.from, p.count}, p.to - p.from, err
	}
	nulls := sized(&r.flags, p.count)
	if err := readNulls(nulls, runs); err != nil {
		return s, 0, err
	}
	values := func(nulls []uint8) int { return bytes.Count(nulls, []byte{0}) }
	before := values(nulls[:p.from])
	present = values(nulls[p.from:p.to])
	if present < p.to-p.from {
		copy(r.nulls()[at:], unsafecast.Slice[bool](nulls[p.from:p.to]))
	}
	return stored{p.encoding, rest, before, before + present + values(nulls[p.to:])}, present, nil
}

// levelsOf decodes one kind of a page's levels, which are in runs in version 2
// and at the start of values in version 1. It gives nil if all of them are top.
func (d *decoder) levelsOf(p *page, e format.Encoding, runs, values []byte, top uint8) (levels []int32, rest []byte, err error) {
	width := bits.Len8(top)
	switch {
	case top == 0:
		return nil, values, nil
	case p.kind == format.DataPageV2:
	case e == format.BitPacked:
		levels = sized(&d.levels, p.count)
		rest, err = readOldLevels(levels, values, width)
		return levels, rest, err
	default:
		runs, values, err = cutSized(values)
	}
	if err != nil || isOneRun(runs, p.count, top) {
		return nil, values, err
	}
	levels = sized(&d.levels, p.count)
	return levels, values, readRuns(levels, runs, width)
}

// keepLevels fills dst from levels[from:], or with top if levels is nil.
func keepLevels(dst []uint8, levels []int32, from int, top uint8) {
	if levels == nil {
		fill(dst, top)
		return
	}
	for i, level := range levels[from:][:len(dst)] {
		dst[i] = uint8(level)
	}
}
