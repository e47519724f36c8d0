package order

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A digits is one key, or its nulls, as numbers of a few bits that sort as it does.
type digits struct {
	width int
	// read writes the numbers of the rows from lo on.
	read func(s *column.Scratch, dst []uint64, lo int)
}

// wordsOf gives a few numbers for each row, the first the most significant, that
// sort as the keys do.
func wordsOf(run *work.Run, by []Key, slots column.Rows) (words [][]uint64, err error) {
	each := make([][]digits, len(by))
	cells := make([]column.Vector, len(by))
	total := 0
	for k, key := range by {
		cells[k], err = run.Collect(key.Field, slots)
		if err != nil {
			return nil, err
		}
		if key.Type.IsDecimal() {
			cells[k] = standIn(&cells[k])
		}
		each[k], err = digitsOf(run, &cells[k], key.Descending)
		if err != nil {
			return nil, err
		}
		for _, d := range each[k] {
			total += d.width
		}
	}
	mayNarrow := total > 64 && len(by) > 1 && tuning.Fast
	for k := 0; mayNarrow && k < len(by); k++ {
		each[k], err = narrowed(run, each[k], &cells[k], by[k].Descending)
		if err != nil {
			return nil, err
		}
	}
	for rest := slices.Concat(each...); len(rest) > 0; {
		n := countFitting(rest)
		word := pages.Dirty[uint64](slots.N)
		if err := pack(run, word, rest[:n]); err != nil {
			return nil, err
		}
		words = append(words, word)
		rest = rest[n:]
	}
	return words, nil
}

// countFitting gives how many of the first parts fit in one word.
func countFitting(parts []digits) int {
	width := 0
	for n, part := range parts {
		width += part.width
		if width > 64 {
			return n
		}
	}
	return len(parts)
}

// standIn gives ints, or else strings, that sort as these decimals do.
func standIn(decimals *column.Vector) column.Vector {
	if ints, fit := decimals.Unscaled(nil); fit {
		return column.Vector{Type: column.Int, N: decimals.N, Ints: ints, Nulls: decimals.Nulls}
	}
	return column.Vector{Type: column.String, N: decimals.N, Strs: keys.DecimalTexts(nil, decimals), Nulls: decimals.Nulls}
}

func pack(run *work.Run, word []uint64, parts []digits) error {
	return run.Tasks(run.ChunkCount(len(word)), func(w *work.Worker, chunk int) error {
		lo, hi := run.Bounds(chunk, len(word))
		dst := word[lo:hi]
		next := unsigned(w.Ints(hi - lo))
		parts[0].read(w.Scratch, dst, lo)
		for _, d := range parts[1:] {
			d.read(w.Scratch, next, lo)
			shiftIn(dst, next, d.width)
		}
		return nil
	})
}

func shiftIn(dst, next []uint64, width int) {
	next = next[:len(dst)]
	scale := uint64(1) << width
	for i := range dst {
		dst[i] = dst[i]*scale | next[i]
	}
}

// digitsOf numbers a key's values from 0, and puts null after them: in a bit of
// its own if they take all 64.
func digitsOf(run *work.Run, cells *column.Vector, descending bool) ([]digits, error) {
	ordinals, low, high, err := ordinalsOf(run, cells)
	span := uint64(high - low)
	values := digits{width: bits.Len64(span), read: func(s *column.Scratch, dst []uint64, lo int) {
		from := ordinals(s, lo, lo+len(dst))[:len(dst)]
		if descending {
			for i, n := range from {
				dst[i] = uint64(high - n)
			}
		} else {
			for i, n := range from {
				dst[i] = uint64(n - low)
			}
		}
		fillNulls(s, dst, cells, lo, span+1)
	}}
	switch {
	case cells.Nulls == nil:
	case span < math.MaxUint64:
		values.width = bits.Len64(span + 1)
	default:
		nullBit := digits{width: 1, read: func(s *column.Scratch, dst []uint64, lo int) {
			clear(dst)
			fillNulls(s, dst, cells, lo, 1)
		}}
		return []digits{nullBit, values}, err
	}
	return []digits{values}, err
}

func fillNulls(s *column.Scratch, dst []uint64, cells *column.Vector, lo int, with uint64) {
	if cells.Nulls != nil {
		for _, i := range kernel.Positions(s.Slots(len(dst)), cells.Nulls[lo:lo+len(dst)]) {
			dst[i] = with
		}
	}
}

// ordinalsOf gives a reader of ints that compare as the cells do, and bounds on them.
func ordinalsOf(run *work.Run, cells *column.Vector) (read func(s *column.Scratch, lo, hi int) []int64, low, high int64, err error) {
	if cells.Type.Storage() == column.InStrings {
		return ranksOf(run, cells)
	}
	read = func(s *column.Scratch, lo, hi int) []int64 {
		chunk := cells.Slice(lo, hi)
		return keys.Ordinals(s, &chunk)
	}
	lows := slices.Repeat([]int64{math.MaxInt64}, run.Workers)
	highs := slices.Repeat([]int64{math.MinInt64}, run.Workers)
	err = run.Tasks(run.ChunkCount(cells.N), func(w *work.Worker, chunk int) error {
		lo, hi := run.Bounds(chunk, cells.N)
		low := lows[w.ID]
		high := highs[w.ID]
		for i, n := range read(w.Scratch, lo, hi) {
			if (n < low || n > high) && !cells.IsNull(lo+i) {
				low = min(low, n)
				high = max(high, n)
			}
		}
		lows[w.ID] = low
		highs[w.ID] = high
		return nil
	})
	low = slices.Min(lows)
	return read, low, max(low, slices.Max(highs)), err
}

// narrowed numbers the distinct values of a wide key that has few of them, so
// that more keys fit in a word. Otherwise it gives wide back.
func narrowed(run *work.Run, wide []digits, cells *column.Vector, descending bool) ([]digits, error) {
	if wide[len(wide)-1].width <= bits.Len(uint(cells.N)) {
		return wide, nil
	}
	parts := make([]*keys.Grouper, run.Parts(cells.N))
	groups := pages.Dirty[int32](cells.N)
	for p := range parts {
		parts[p] = keys.NewGrouper([]column.Type{cells.Type})
	}
	many := func(g *keys.Grouper) bool { return g.Len() > 16+cells.N/32 }
	err := run.PartChunks(cells.N, func(w *work.Worker, p, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts each input row once
		if !many(parts[p]) {
			parts[p].Assign(w.Scratch, []column.Vector{cells.Slice(lo, hi)}, groups[lo:hi])
		}
		return nil
	})
	if err != nil || slices.ContainsFunc(parts, many) {
		return wide, err
	}
	sorted, err := keys.Sort(run, parts...)
	if err != nil {
		return nil, err
	}
	err = run.PartChunks(cells.N, func(w *work.Worker, p, lo, hi int) error {
		w.Rows -= hi - lo
		for i, group := range groups[lo:hi] {
			groups[lo+i] = sorted.Positions[p][group]
		}
		return nil
	})
	return []digits{{bits.Len(uint(sorted.Len)), func(s *column.Scratch, dst []uint64, lo int) {
		for i, rank := range groups[lo : lo+len(dst)] {
			dst[i] = uint64(rank)
			if descending {
				dst[i] = uint64(sorted.Len-1) - dst[i]
			}
		}
		fillNulls(s, dst, cells, lo, uint64(sorted.Len))
	}}}, err
}

func unsigned(ints []int64) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(ints))), len(ints))
}
