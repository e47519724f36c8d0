package order

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
	"github.com/weir/weir/tables/internal/work"
)

// ranksOf is ordinalsOf for strings. It sorts the dictionary instead of the
// cells when that is the smaller.
func ranksOf(run *work.Run, cells *column.Vector) (read func(s *column.Scratch, lo, hi int) []int64, low, high int64, err error) {
	if cells.Dict == nil || cells.Dict.Len() > cells.N {
		ranks := make([]int64, cells.N)
		read = func(_ *column.Scratch, lo, hi int) []int64 { return ranks[lo:hi] }
		return read, 0, int64(max(cells.N-1, 0)), rank(run, ranks, cells.Str)
	}
	byCode := make([]int32, cells.Dict.Len())
	read = func(s *column.Scratch, lo, hi int) []int64 {
		ranks := s.Ints(hi - lo)
		for i, code := range cells.Codes[lo:hi] {
			ranks[i] = int64(byCode[code])
		}
		return ranks
	}
	return read, 0, int64(len(byCode) - 1), rank(run, byCode, func(code int) string { return cells.Dict.At(uint32(code)) })
}

// rank gives each string the place, once they are sorted, of the first that equals it.
func rank[T int32 | int64](run *work.Run, ranks []T, at func(i int) string) error {
	ids, repeats, err := radix.SortTexts(run, len(ranks), at)
	if err != nil {
		return err
	}
	first := 0
	for place, id := range ids {
		if !repeats[place] {
			first = place
		}
		ranks[id] = T(first)
	}
	return nil
}
