package keys

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/memory/pages"
)

// intern gives the code in own of each of strs. A string that is new is added if add is
// set, and is Missing if not.
func intern(s *column.Scratch, own *column.DictBuilder, strs []string, add bool) []int64 {
	codes := s.Codes(len(strs))
	if add {
		own.Codes(strs, codes)
	} else {
		own.Find(strs, codes)
	}
	ordinals := s.Ints(len(strs))
	for i, code := range codes {
		ordinal := int64(code)
		if code == column.NoCode {
			ordinal = column.Missing
		}
		ordinals[i] = ordinal
	}
	return ordinals
}

// entriesPerRow is how many entries a cache by dictionary code may gain for each row read.
const entriesPerRow = 16

// A memo remembers the codes in a Grouper's own dictionary for the codes of another.
type memo struct {
	own     *column.DictBuilder
	other   *column.Dict
	entries []int32 // by the other's code: one more than the own code, 0 if not asked yet, or absent
	read    int     // cells since entries last grew

	absentCodes []uint32 // whose entries hold only while own has ownLen codes
	ownLen      int
}

// prepare gets ready for the codes of v. The memo grows to the size of the
// dictionary only once enough cells have been read to pay for that.
func (m *memo) prepare(own *column.DictBuilder, v *column.Vector) {
	if m.own != own || !v.Dict.Agrees(m.other) {
		*m = memo{own: own}
	}
	m.other = v.Dict
	m.read += v.N
	more := v.Dict.Len() - len(m.entries)
	if more > 0 && more <= entriesPerRow*m.read {
		m.entries = pages.Reserve(m.entries, more)[:v.Dict.Len()]
		m.read = 0
	}
	if m.ownLen != own.Len() {
		for _, code := range m.absentCodes {
			m.entries[code] = 0
		}
		m.absentCodes = m.absentCodes[:0]
		m.ownLen = own.Len()
	}
}

// ordinals is intern for the cells of v. A null gets the code of the empty string.
func (m *memo) ordinals(s *column.Scratch, own *column.DictBuilder, v *column.Vector, add bool) []int64 {
	if v.Dict == nil {
		return intern(s, own, emptyUnderNulls(s, v), add)
	}
	m.prepare(own, v)
	codes := s.Slots(v.N)
	m.recall(codes, v)
	const emptyString = 1 // its entry
	missed := resolve(s, codes, v.Nulls, emptyString)
	ordinals := s.Ints(v.N)
	widen(ordinals, codes)
	if len(missed) == 0 {
		return ordinals
	}
	for k, ordinal := range intern(s, own, loadStrings(s, v, missed), add) {
		ordinals[missed[k]] = ordinal
		m.learn(v.Codes[missed[k]], ordinal)
	}
	return ordinals
}

// recall writes the entry of each code of v.
func (m *memo) recall(entries []int32, v *column.Vector) {
	if len(m.entries) >= v.Dict.Len() {
		gatherByCode(entries, v.Codes, m.entries)
		return
	}
	for i, code := range v.Codes {
		entries[i] = 0
		if int(code) < len(m.entries) {
			entries[i] = m.entries[code]
		}
	}
}

func (m *memo) learn(code uint32, ordinal int64) {
	switch {
	case int(code) >= len(m.entries): // the memo has no room for it yet
	case ordinal != column.Missing:
		m.entries[code] = int32(ordinal + 1)
	case m.entries[code] != absent:
		m.entries[code] = absent
		m.absentCodes = append(m.absentCodes, code)
	}
}

// loadStrings gives the strings at some rows of a coded vector. It also brings their bytes
// into the cache, in a loop that is short enough for the misses to overlap.
func loadStrings(s *column.Scratch, v *column.Vector, rows []int32) []string {
	strs := s.Strs(len(rows))
	dict := v.Dict
	codes := v.Codes
	for k, i := range rows {
		strs[k] = dict.At(codes[i])
	}
	sink := s.Codes(len(strs))
	for k, text := range strs {
		if text != "" {
			sink[k] = uint32(text[0] ^ text[len(text)-1])
		}
	}
	return strs
}

// emptyUnderNulls gives the plain strings of v, with the empty string for each null.
func emptyUnderNulls(s *column.Scratch, v *column.Vector) []string {
	if v.Nulls == nil {
		return v.Strs
	}
	strs := s.Strs(v.N)
	copy(strs, v.Strs)
	for _, i := range kernel.Positions(s.Slots(v.N), v.Nulls) {
		strs[i] = ""
	}
	return strs
}
