package asof

import (
	"cmp"
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
	"github.com/weir/weir/tables/internal/compute/keys"
)

// A scale places stamps among the values that the right's type can hold.
type scale struct {
	ordinals []int64 // of a value with no other between it and the stamp
	// signs is -1, 0 or 1 as each stamp is below, at or above that value. It is
	// nil if all are at it.
	signs []int32
}

// scaleOf gives the places of stamps, which are not strings, among values of type t.
func scaleOf(s *column.Scratch, stamps *column.Vector, t column.Type) scale {
	if stamps.Type == t {
		return scale{ordinals: keys.Ordinals(s, stamps)}
	}
	near := s.Vector(t, stamps.N)
	signs := s.Slots(stamps.N)
	for i, f := range stamps.Floats {
		near.Ints[i], signs[i] = nearInt(f)
	}
	for i, n := range stamps.Ints {
		near.Floats[i] = float64(n)
		back, sign := nearInt(near.Floats[i])
		signs[i] = cmp.Or(int32(cmp.Compare(n, back)), -sign)
	}
	return scale{keys.Ordinals(s, &near), signs}
}

// nearInt gives an int next to f, and on which side of it f is.
func nearInt(f float64) (n int64, sign int32) {
	switch {
	case f >= 1<<63:
		return math.MaxInt64, 1
	case f >= -1<<63:
		return int64(f), int32(cmp.Compare(f, math.Trunc(f)))
	}
	return math.MinInt64, -1
}

// reaches reports whether left stamp i matches a right one at its own ordinal.
func (j *Join) reaches(sc *scale, i int) bool {
	if sc.signs == nil || sc.signs[i] == 0 {
		return !j.Strict
	}
	isAbove := sc.signs[i] > 0
	return isAbove != j.Forward
}

// flip is what to XOR with an ordinal so that the join looks back.
func (j *Join) flip() int64 {
	if j.Forward {
		return -1
	}
	return 0
}

// dropVoid sets to column.Missing the mark of each row that can match nothing:
// one with a null key, or a stamp that is null or NaN.
func dropVoid(marks []int32, cells []column.Vector, stamps *column.Vector) {
	for k := range cells {
		dropNulls(marks, cells[k].Nulls)
	}
	collate.DropVoid(marks, stamps)
}

func dropNulls(marks []int32, nulls []bool) {
	for i, null := range nulls {
		if null {
			marks[i] = column.Missing
		}
	}
}
