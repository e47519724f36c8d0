package keys

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
)

// A ranking is the strings that the parts have for one key, in a dictionary
// whose codes rise with them.
type ranking struct {
	dict   *column.Dict
	codes  []uint32 // of the strings of all parts, end to end
	starts []int    // in codes, of each part
}

func (r *ranking) translate(part int, c cells) {
	codes := r.codes[r.starts[part]:]
	for i, id := range c.ordinals {
		if !c.isNull(i) {
			c.ordinals[i] = int64(codes[id-1])
		}
	}
}

func (u *union) rank(k int) (ranking, error) {
	r := ranking{}
	total := 0
	for _, part := range u.parts {
		r.starts, total = append(r.starts, total), total+part.interners[k].len()
	}
	text := func(id int) string {
		next, _ := slices.BinarySearch(r.starts, id+1)
		return u.parts[next-1].interners[k].at(int64(id - r.starts[next-1] + 1))
	}
	ids, repeats, err := radix.SortTexts(u.run, total, text)
	if err != nil {
		return r, err
	}
	builder := column.NewDictBuilder()
	code := uint32(0)
	r.codes = make([]uint32, total)
	for i, id := range ids {
		if !repeats[i] {
			code = builder.Code(text(int(id)))
		}
		r.codes[id] = code
	}
	r.dict = builder.Dict()
	return r, nil
}
