package keys

import (
	"hash/maphash"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
)

// An interner gives each distinct string an id, from 1. Unlike a
// column.DictBuilder it can look without adding. It never overwrites its bytes.
type interner struct {
	ends  []int // string id is bytes[ends[id-1]:ends[id]]
	bytes []byte
	seed  maphash.Seed
	table table
}

func newInterner() *interner {
	return &interner{ends: []int{0}, seed: maphash.MakeSeed(), table: newTable(0)}
}

func (in *interner) len() int { return len(in.ends) - 1 }

func (in *interner) at(id int64) string {
	b := in.bytes[in.ends[id-1]:in.ends[id]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// stopLooking makes intern give a new id every time.
func (in *interner) stopLooking() { in.table = table{} }

// intern gives the id of s, copying s if it is new.
func (in *interner) intern(s string) int64 {
	if in.table.entries != nil {
		hash := maphash.String(in.seed, s)
		if id := in.probe(s, hash); id > 0 {
			return id
		}
		in.table.add(hash, uint32(len(in.ends)))
	}
	in.bytes = append(reserve(in.bytes, len(s)), s...)
	in.ends = append(reserve(in.ends, 1), len(in.bytes))
	return int64(in.len())
}

// find gives the id of s, or absent.
func (in *interner) find(s string) int64 { return in.probe(s, maphash.String(in.seed, s)) }

// absent is negative, and changes when a string is added, so that a memo can
// tell whether a string that was absent still is.
func (in *interner) absent() int64 { return int64(-1 - in.len()) }

func (in *interner) probe(s string, hash uint64) int64 {
	t := &in.table
	for at := t.home(hash); t.entries[at] != 0; at = t.next(at) {
		if entry := t.entries[at]; sameTag(entry, hash) && in.at(int64(entry&idMask)) == s {
			return int64(entry & idMask)
		}
	}
	return in.absent()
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
	m.read = m.read + v.N
	if more := v.Dict.Len() - len(m.ids); more > 0 && more <= 16*m.read {
		m.ids = reserve(m.ids, more)[:v.Dict.Len()]
		m.read = 0
	}
}

// ordinals gives the id of each string of v. One that is new is interned if add
// is set, and is given a negative number if not.
func (m *memo) ordinals(s *column.Scratch, in *interner, v *column.Vector, add bool) []int64 {
	ordinals, ask := s.Ints(v.N), in.find
	if add {
		ask = in.intern
	}
	if v.Dict == nil {
		for i, str := range v.Strs {
			if !v.IsNull(i) {
				ordinals[i] = ask(str)
			}
		}
		return ordinals
	}
	m.prepare(in, v)
	if recall(ordinals, v.Codes, m.ids) {
		return ordinals
	}
	if len(m.ids) > 0 && m.ids[0] <= 0 && add && v.Nulls != nil {
		m.ids[0] = int32(ask(v.Dict.At(0))) // the usual code under a null, which would fail every recall
	}
	for i, code := range v.Codes {
		switch {
		case ordinals[i] > 0 || v.IsNull(i):
		case int(code) >= len(m.ids):
			ordinals[i] = ask(v.Dict.At(code))
		default:
			if id := int64(m.ids[code]); id <= 0 && id != in.absent() {
				m.ids[code] = int32(ask(v.Dict.At(code)))
			}
			ordinals[i] = int64(m.ids[code])
		}
	}
	return ordinals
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
		all = all | (id - 1)
	}
	return all >= 0
}
