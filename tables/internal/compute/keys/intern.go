package keys

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// An interner gives each distinct string an id, which is one more than its code.
type interner struct{ strings *column.DictBuilder }

func newInterner() *interner { return &interner{column.NewExactDictBuilder()} }

// len gives the highest id.
func (in *interner) len() int { return in.strings.Len() }

func (in *interner) at(id int64) string { return in.strings.At(uint32(id - 1)) }

// intern gives the id of s, copying s if it is new.
func (in *interner) intern(s string) int64 { return int64(in.strings.Code(s)) + 1 }

// absent is negative, and changes when a string is added, so that a memo can
// tell whether a string that was absent still is.
func (in *interner) absent() int64 { return int64(-1 - in.len()) }

// ids gives the id of each of strs. One that is new is interned if add is set, and is absent if not.
func (in *interner) ids(s *column.Scratch, strs []string, add bool) []int64 {
	codes := s.Codes(len(strs))
	if add {
		in.strings.Codes(strs, codes)
	} else {
		in.strings.Find(strs, codes)
	}
	ids := s.Ints(len(strs))
	absent := in.absent()
	for i, code := range codes {
		id := int64(code) + 1
		if code == column.NoCode {
			id = absent
		}
		ids[i] = id
	}
	return ids
}

// A memo remembers what an interner said of the codes of one dictionary.
type memo struct {
	interner *interner
	dict     *column.Dict
	ids      []int32 // by code; 0 if not asked yet
	read     int     // cells since ids last grew
}

// covers reports whether the memo speaks of these.
func (m *memo) covers(in *interner, dict *column.Dict) bool {
	return m.interner == in && dict != nil && dict.Agrees(m.dict)
}

// prepare gets ready for the codes of v. The memo grows to the size of the
// dictionary only once enough cells have been read to pay for that.
func (m *memo) prepare(in *interner, v *column.Vector) {
	if !m.covers(in, v.Dict) {
		*m = memo{interner: in}
	}
	m.dict = v.Dict
	m.read += v.N
	if more := v.Dict.Len() - len(m.ids); more > 0 && more <= 16*m.read {
		m.ids = reserve(m.ids, more)[:v.Dict.Len()]
		m.read = 0
	}
	// The empty string is the usual one under a null, where it would fail every recall.
	if len(m.ids) > 0 && v.Dict.At(0) == "" {
		m.ids[0] = 1
	}
}

// ordinals is interner.ids for the cells of v. The id under a null is arbitrary.
func (m *memo) ordinals(s *column.Scratch, in *interner, v *column.Vector, add bool) []int64 {
	if v.Dict == nil {
		return in.ids(s, emptyUnderNulls(s, v), add)
	}
	ordinals := s.Ints(v.N)
	m.prepare(in, v)
	if recall(ordinals, v.Codes, m.ids) {
		return ordinals
	}
	rows := s.Slots(v.N)[:0]
	absent := in.absent()
	for i, id := range ordinals {
		if id > 0 || v.IsNull(i) {
			continue
		}
		if add || id != absent {
			rows = append(rows, int32(i))
		}
	}
	strs := s.Strs(len(rows))
	for k, i := range rows {
		strs[k] = v.Dict.At(v.Codes[i])
	}
	for k, id := range in.ids(s, strs, add) {
		ordinals[rows[k]] = id
		if code := v.Codes[rows[k]]; int(code) < len(m.ids) {
			m.ids[code] = int32(id)
		}
	}
	return ordinals
}

// emptyUnderNulls gives the plain strings of v, with none under a null that is worth interning.
func emptyUnderNulls(s *column.Scratch, v *column.Vector) []string {
	if v.Nulls == nil {
		return v.Strs
	}
	strs := s.Strs(v.N)
	copy(strs, v.Strs)
	for _, i := range kernel.Few(s.Slots(v.N), v.Nulls) {
		strs[i] = ""
	}
	return strs
}

// recall writes what ids has for each code, and reports whether all are ids.
//
//go:noinline
func recall(ordinals []int64, codes []uint32, ids []int32) bool {
	ordinals = ordinals[:len(codes)]
	all := int64(0)
	for i, code := range codes {
		var id int64
		if int(code) < len(ids) {
			id = int64(ids[code])
		}
		ordinals[i] = id
		all |= id - 1
	}
	return all >= 0
}
