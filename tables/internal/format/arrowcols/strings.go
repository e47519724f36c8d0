package arrowcols

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/column"
)

func encodeStrings(s *column.Scratch, t arrow.DataType, v *column.Vector) (arrow.ArrayData, error) {
	offsets := s.Slots(v.N + 1)
	flatten := flattenPlain
	if v.Dict != nil {
		flatten = flattenCoded
	}
	values, err := flatten(s, v, offsets)
	if err != nil {
		return nil, err
	}
	if t.ID() == arrow.STRING && !allUTF8(values, offsets) {
		for i := range v.N {
			if text := values[offsets[i]:offsets[i+1]]; !utf8.Valid(text) {
				return nil, fmt.Errorf("%.40q is not UTF-8, as Arrow's text must be", text)
			}
		}
	}
	return newData(s, t, v, nil, arrow.GetBytes(offsets), values), nil
}

// flattenPlain gives the strings end to end, and fills in their offsets.
func flattenPlain(s *column.Scratch, v *column.Vector, offsets []int32) ([]byte, error) {
	texts := v.Strs[:v.N]
	size := 0
	offsets[0] = 0
	for i, text := range texts {
		if !v.IsNull(i) {
			size += len(text)
		}
		offsets[i+1] = int32(size)
	}
	if size > math.MaxInt32 {
		return nil, ErrTooLarge
	}
	values := scratchBytes(s, size)
	for i, text := range texts {
		copy(values[offsets[i]:offsets[i+1]], text)
	}
	return values, nil
}

func flattenCoded(s *column.Scratch, v *column.Vector, offsets []int32) ([]byte, error) {
	starts := s.Ints(v.N)
	size := v.Measure(offsets, starts)
	if size > math.MaxInt32 {
		return nil, ErrTooLarge
	}
	values := scratchBytes(s, size)
	v.Dict.Flatten(values, offsets, starts)
	return values, nil
}

// allUTF8 reports whether the whole is, with no offset inside a character.
func allUTF8(values []byte, offsets []int32) bool {
	if column.IsASCII(values) {
		return true
	}
	for _, at := range offsets {
		if int(at) < len(values) && !utf8.RuneStart(values[at]) {
			return false
		}
	}
	return utf8.Valid(values)
}
