package infer

import (
	"cmp"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A recoding turns one coder's codes into those of a merged dictionary.
type recoding struct {
	table []uint32
	shift uint32 // if there is no table, what is added to each code but 0
}

func (r recoding) apply(codes []uint32) {
	switch {
	case r.table != nil:
		for i, code := range codes {
			codes[i] = r.table[code]
		}
	case r.shift != 0:
		for i, code := range codes {
			codes[i] = code + r.shift*min(code, 1)
		}
	}
}

// merge gives one dictionary for all the coders, and rewrites their runs of
// codes to match. If compose is set it composes accents, once for each code.
func merge(run *work.Run, coders []*coder, codes []uint32, compose bool) (dict *column.Dict, err error) {
	recodings := make([]recoding, len(coders))
	decomposed := func(t *coder) bool {
		return compose && slices.ContainsFunc(t.blocks(), func(d *column.Dict) bool { return !allComposed(d) })
	}
	if slices.ContainsFunc(coders, (*coder).mostlyUnique) && !slices.ContainsFunc(coders, decomposed) {
		dict, err = pileUp(run, coders, recodings)
		if err != nil {
			return nil, err
		}
	} else {
		merged := column.NewDictBuilder()
		first := 0
		if len(coders) > 0 && coders[0].pile == nil && !decomposed(coders[0]) {
			merged = coders[0].dict
			first = 1
		}
		for i := first; i < len(coders); i++ {
			recodings[i].table = absorb(merged, coders[i].blocks(), compose)
		}
		dict = merged.Dict()
	}
	const worthSharing = 1 << 16
	for i, t := range coders {
		if r := recodings[i]; len(codes) < worthSharing {
			for _, rows := range t.runs {
				r.apply(codes[rows.start:rows.end])
			}
		} else if err == nil && (r.table != nil || r.shift != 0) {
			err = run.Tasks(len(t.runs), func(_ *work.Worker, k int) error {
				r.apply(codes[t.runs[k].start:t.runs[k].end])
				return nil
			})
		}
	}
	return dict, err
}

// pileUp lays the coders' strings end to end.
func pileUp(run *work.Run, coders []*coder, recodings []recoding) (*column.Dict, error) {
	pile := cmp.Or(coders[0].pile, new(column.Pile))
	for i, t := range coders {
		if t.pile == pile {
			continue
		}
		recodings[i].shift = uint32(pile.Len())
		for _, block := range t.blocks() {
			pile.AddDict(block)
		}
	}
	return pile.Dict(func(count int, f func(int)) error {
		return run.Tasks(count, func(_ *work.Worker, i int) error {
			f(i)
			return nil
		})
	})
}

// absorb gives the code in merged for each code of a pile of blocks.
func absorb(merged *column.DictBuilder, blocks []*column.Dict, compose bool) []uint32 {
	table := []uint32{0}
	var strs [stride]string
	for _, block := range blocks {
		compose := compose && !block.IsASCII()
		table = slices.Grow(table, block.Len())
		for code := 1; code < block.Len(); code += stride {
			n := min(stride, block.Len()-code)
			for i := range n {
				strs[i] = block.At(uint32(code + i))
				if compose {
					strs[i] = composed(strs[i])
				}
			}
			table = table[:len(table)+n]
			merged.Codes(strs[:n], table[len(table)-n:])
		}
	}
	return table
}
