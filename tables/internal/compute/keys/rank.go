package keys

import (
	"encoding/binary"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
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
	text := func(it item) string {
		next, _ := slices.BinarySearch(r.starts, int(it.id)+1)
		return u.parts[next-1].interners[k].at(int64(int(it.id) - r.starts[next-1] + 1))
	}
	items := make([]item, total)
	err := u.chunks(total, func(_ *column.Scratch, lo, hi int) {
		for id := lo; id < hi; id++ {
			items[id].id = uint32(id)
			items[id].word = textWord(text(items[id]))
		}
	})
	if err != nil {
		return r, err
	}
	err = sortItems(u.run, items, func(items []item, depth int) bool {
		if byte(items[0].word) <= wordBytes {
			return false
		}
		for i, it := range items {
			items[i].word = textWord(text(it)[depth*wordBytes:])
		}
		return true
	})
	if err != nil {
		return r, err
	}
	builder := column.NewDictBuilder()
	code := uint32(0)
	r.codes = make([]uint32, total)
	for _, it := range items {
		if !it.tie {
			code = builder.Code(text(it))
		}
		r.codes[it.id] = code
	}
	r.dict = builder.Dict()
	return r, nil
}

const wordBytes = 7

// textWord gives the first wordBytes bytes of s and then how many it has, up to
// one more than that.
func textWord(s string) uint64 {
	var b [wordBytes + 1]byte
	copy(b[:], s)
	b[wordBytes] = byte(min(len(s), wordBytes+1))
	return binary.BigEndian.Uint64(b[:])
}
