package builtin

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// In gives the Op for in(x, a, b, ...), whose arguments can all be compared
// with x. As in SQL, a null among them turns false into null.
func In(params []column.Type) *Op {
	return &Op{Params: params, Result: tBool, SeesNulls: true, Inspects: params[0] == tAny, Kernel: func(b *Batch) error {
		x := &b.Args[0]
		found := b.Out.Bools
		equal := b.S.Bools(b.N)
		clear(found)
		for k := 1; k < len(b.Args); k++ {
			y := &b.Args[k]
			equal := equal[:max(x.N, y.N)]
			compare(b.S, kernel.Eq, equal, x, y)
			if y.Nulls != nil {
				kernel.AndNot(equal, equal, y.Nulls)
			}
			kernel.Or(found, found, equal)
			b.AddNulls(y.Nulls)
		}
		if b.Out.Nulls != nil {
			b.ownNulls()
			kernel.AndNot(b.Out.Nulls, b.Out.Nulls, found)
		}
		b.AddNulls(x.Nulls)
		return nil
	}}
}

// A Set is the constant candidates of in(x, ...), for an x that is not Any.
type Set struct {
	of       column.Type
	ints     map[int64]bool // bools too
	floats   map[float64]bool
	strs     map[string]bool
	decimals map[decimal.Value]bool
	hasNull  bool
}

// NewSet gives an empty set, for an x of type t.
func NewSet(t column.Type) *Set {
	return &Set{of: t, ints: map[int64]bool{}, floats: map[float64]bool{}, strs: map[string]bool{}, decimals: map[decimal.Value]bool{}}
}

// Add adds the one cell of v, which can be compared with x. If x is a decimal, only one of its type can match.
func (s *Set) Add(v *column.Vector) {
	if v.IsNull(0) {
		s.hasNull = true
		return
	}
	switch v.Type.Kind() {
	case tAny:
		panic(column.Unexpected(v.Type))
	case tString:
		s.strs[v.Str(0)] = true
	case tBool:
		s.ints[boolInt(v.Bools[0])] = true
	case tFloat:
		s.floats[v.Floats[0]] = true
		if n, whole := column.WholeInt(v.Floats[0]); whole {
			s.ints[n] = true
		}
	case tDecimal:
		s.decimals[v.Decimals[0]] = true
	case tInt, tTime, tDate, tDuration:
		s.ints[v.Ints[0]] = true
		if n, whole := column.WholeInt(float64(v.Ints[0])); whole && n == v.Ints[0] && s.of == tFloat {
			s.floats[float64(n)] = true
		}
	}
}

// MayHave reports whether some candidate lies between the two cells of bounds, which have x's type.
func (s *Set) MayHave(bounds *column.Vector) bool {
	switch s.of.Kind() {
	case tString:
		return anyBetween(s.strs, bounds.Str(0), bounds.Str(1))
	case tFloat:
		return anyBetween(s.floats, bounds.Floats[0], bounds.Floats[1])
	case tDecimal:
		return slices.ContainsFunc(s.Decimals(), func(candidate decimal.Value) bool {
			return decimal.Compare(bounds.Decimals[0], candidate) <= 0 && decimal.Compare(candidate, bounds.Decimals[1]) <= 0
		})
	case tInt, tTime, tDate, tDuration:
		return anyBetween(s.ints, bounds.Ints[0], bounds.Ints[1])
	case tBool, tAny:
	}
	return true
}

func anyBetween[T int64 | float64 | string](set map[T]bool, low, high T) bool {
	for candidate := range set {
		if low <= candidate && candidate <= high {
			return true
		}
	}
	return false
}

// Op gives the Op that looks its one argument up in s.
func (s *Set) Op() *Op {
	op := pure(func(b *Batch) error {
		x := &b.Args[0]
		found := b.Out.Bools
		switch s.of.Kind() {
		case tString:
			member(b.S, found, x.Strings(b.S), s.strs)
		case tFloat:
			member(b.S, found, x.Floats, s.floats)
		case tBool:
			kernel.Choose(found, x.Bools, []bool{s.ints[1]}, []bool{s.ints[0]})
		case tDecimal:
			for i, value := range x.Decimals {
				found[i] = s.decimals[value]
			}
		case tInt, tTime, tDate, tDuration:
			member(b.S, found, x.Ints, s.ints)
		case tAny:
			panic(column.Unexpected(s.of))
		}
		if s.hasNull {
			b.AddNulls(negated(b.S, found))
		}
		return nil
	}, tBool, s.of)
	return &op
}

func member[T int64 | float64 | string](s *column.Scratch, found []bool, values []T, set map[T]bool) {
	const few = 8 // up to here, a pass for each candidate beats hashing
	if len(set) > few {
		for i, value := range values {
			found[i] = set[value]
		}
		return
	}
	clear(found)
	equal := s.Bools(len(found))
	for candidate := range set {
		kernel.Compare(kernel.Eq, equal, values, []T{candidate})
		kernel.Or(found, found, equal)
	}
}

// InSlice gives the Op for in(x, slice) where the slice differs from row to row. Both are Any.
func InSlice() *Op {
	op := partial(func(b *Batch) error {
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			list := reflect.ValueOf(b.Any(1, i))
			if !slices.Contains([]reflect.Kind{reflect.Slice, reflect.Array}, list.Kind()) {
				return b.Fail(i, fmt.Errorf("in(x, slice) needs a slice, not %s", list.Type()))
			}
			found := false
			sawNull := false
			for j := 0; j < list.Len() && !found; j++ {
				element := list.Index(j).Interface()
				found = equalValues(b.Any(0, i), element)
				sawNull = sawNull || element == nil
			}
			b.Out.Bools[i] = found
			if sawNull && !found {
				b.SetNull(i)
			}
		}
		return nil
	}, tBool, tAny, tAny)
	op.Inspects = true
	return &op
}

func boolInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
