package keys

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// A ranking is the strings that the parts have for one key, in a dictionary
// whose codes rise with them.
type ranking struct {
	dict   *column.Dict
	codes  []uint32 // of the strings of all parts, end to end
	firsts []int    // in codes, of each part
}

// translate replaces a part's own codes with the ranking's.
func (r *ranking) translate(part int, c cells) {
	codes := r.codes[r.firsts[part]:]
	for i, code := range c.ordinals {
		if !c.isNull(i) {
			c.ordinals[i] = int64(codes[code])
		}
	}
}

// A ranker is a ranking in progress. It numbers the strings of all parts end to end.
type ranker struct {
	*union
	ranking
	strings []*column.DictBuilder // by part
}

func (u *union) rank(k int) (ranking, error) {
	r := &ranker{union: u}
	total := 0
	for _, part := range u.parts {
		r.strings = append(r.strings, part.dicts[k])
		r.firsts = append(r.firsts, total)
		total += part.dicts[k].Len()
	}
	originals, err := r.findDuplicates(total)
	if err != nil {
		return ranking{}, err
	}
	ids := make([]uint32, 0, r.strings[0].Len())
	for id, original := range originals {
		if original == column.NoCode {
			ids = append(ids, uint32(id))
		}
	}
	r.codes = make([]uint32, total)
	if err := r.codeInOrder(ids); err != nil {
		return ranking{}, err
	}
	for id, original := range originals {
		if original != column.NoCode {
			r.codes[id] = r.codes[original]
		}
	}
	return r.ranking, nil
}

func (r *ranker) text(id uint32) string {
	part := len(r.firsts) - 1
	for int(id) < r.firsts[part] {
		part--
	}
	return r.strings[part].At(id - uint32(r.firsts[part]))
}

// findDuplicates gives the number of an equal string in the first part for each string that
// need not be sorted, and NoCode for the others. An empty string is never sorted.
func (r *ranker) findDuplicates(total int) ([]uint32, error) {
	originals := slices.Repeat([]uint32{column.NoCode}, total)
	for _, first := range r.firsts {
		originals[first] = 0
	}
	if !r.strings[0].Shares() {
		return originals, nil
	}
	later := r.strings[0].Len()
	return originals, r.chunks(total-later, func(s *column.Scratch, lo, hi int) {
		strs := s.Strs(hi - lo)
		for i := range strs {
			strs[i] = r.text(uint32(later + lo + i))
		}
		r.strings[0].Find(strs, originals[later+lo:later+hi])
	})
}

// codeInOrder makes the dictionary of the strings with these numbers, and sets their codes.
func (r *ranker) codeInOrder(ids []uint32) error {
	skipped := r.commonPrefix(ids)
	order, repeats, err := radix.SortTexts(r.run, len(ids), func(i int) string { return r.text(ids[i])[skipped:] })
	if err != nil {
		return err
	}
	ends := make([]int64, 2, len(ids)+2)
	isFirst := make([]bool, len(ids)) // among equal strings
	size := 0
	for k, i := range order {
		if !repeats[k] {
			isFirst[i] = true
			size += len(r.text(ids[i]))
			ends = append(ends, int64(size))
		}
		r.codes[ids[i]] = uint32(len(ends) - 2)
	}
	bytes := pages.Dirty[byte](size)
	r.dict = column.DictOf(bytes, ends)
	return r.chunks(len(ids), func(_ *column.Scratch, lo, hi int) {
		for i := lo; i < hi; i++ {
			if isFirst[i] {
				copy(bytes[ends[r.codes[ids[i]]]:], r.text(ids[i]))
			}
		}
	})
}

// commonPrefix gives the number of bytes that all the strings start with.
func (r *ranker) commonPrefix(ids []uint32) int {
	if len(ids) == 0 {
		return 0
	}
	prefix := r.text(ids[0])
	for i := 1; i < len(ids) && prefix != ""; i++ {
		text := r.text(ids[i])
		if strings.HasPrefix(text, prefix) {
			continue
		}
		n := 0
		for n < len(text) && text[n] == prefix[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}
