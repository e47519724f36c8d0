package builtin

import (
	"math"
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

func comparing(r kernel.Relation) Kernel {
	return func(b *Batch) error {
		compare(b.S, r, b.Out.Bools, &b.Args[0], &b.Args[1])
		return nil
	}
}

func comparisons(r kernel.Relation) []Op {
	run := comparing(r)
	orders := r != kernel.Eq && r != kernel.Ne
	ops := []Op{pure(run, tBool, tInt, tFloat), pure(run, tBool, tFloat, tInt)}
	for t := tInt; t < tDecimal; t++ {
		hasOrder := t != tBool && t != tAny
		if hasOrder || !orders {
			op := pure(run, tBool, t, t)
			op.Inspects = t == tAny
			op.Orders = orders
			ops = append(ops, op)
		}
	}
	return ops
}

// compare takes vectors of one type, or numbers of any types.
func compare(s *column.Scratch, r kernel.Relation, dst []bool, x, y *column.Vector) {
	if y.Type.IsDecimal() && !x.Type.IsDecimal() {
		r = r.Flip()
		x, y = y, x
	}
	switch x.Type.Kind() {
	case tInt:
		if y.Type == tFloat {
			kernel.CompareMixed(r, dst, x.Ints, y.Floats, s.Floats(x.N))
		} else {
			kernel.Compare(r, dst, x.Ints, y.Ints)
		}
	case tFloat:
		if y.Type == tInt {
			compare(s, r.Flip(), dst, y, x)
		} else {
			kernel.Compare(r, dst, x.Floats, y.Floats)
		}
	case tBool:
		kernel.CompareBools(r, dst, x.Bools, y.Bools)
	case tString:
		kernel.Compare(r, dst, x.Strings(s), y.Strings(s))
	case tAny:
		for i := range dst {
			dst[i] = equalValues(kernel.At(x.Anys, i), kernel.At(y.Anys, i)) == (r == kernel.Eq)
		}
	case tTime, tDate, tDuration:
		kernel.Compare(r, dst, x.Ints, y.Ints)
	case tDecimal:
		compareDecimals(s, r, dst, x, y)
	}
}

// equalValues compares Go values as the cells that they would make, or else as
// Go does, or deeply where Go cannot.
func equalValues(a, b any) bool {
	x := reflect.ValueOf(plainValue(a))
	y := reflect.ValueOf(plainValue(b))
	if !x.IsValid() || !y.IsValid() {
		return false
	}
	if x.Comparable() && y.Comparable() {
		return x.Equal(y)
	}
	return reflect.DeepEqual(a, b)
}

// plainValue gives one form to Go values that are equal as cells.
func plainValue(value any) any {
	switch value := value.(type) {
	case time.Time:
		return value.UTC()
	case time.Duration:
		return value
	case decimal.Boxed:
		return plainDecimal(value)
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return v.Int()
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return int64(v.Uint())
	case v.CanFloat():
		if n, whole := column.WholeInt(v.Float()); whole {
			return n
		}
		return v.Float()
	case v.Kind() == reflect.String:
		return v.String()
	}
	return value
}

// IsNull gives the Op for x == nil or, if want is false, x != nil.
func IsNull(t column.Type, want bool) *Op {
	return &Op{Params: []column.Type{t}, Result: tBool, SeesNulls: true, Kernel: func(b *Batch) error {
		switch nulls := b.Args[0].Nulls; {
		case nulls == nil:
			kernel.Fill(b.Out.Bools, !want)
		case want:
			b.Out.Bools = nulls
		default:
			kernel.Not(b.Out.Bools, nulls)
		}
		return nil
	}}
}

func not(b *Batch) error {
	kernel.Not(b.Out.Bools, b.Args[0].Bools)
	return nil
}

func negated(s *column.Scratch, bools []bool) []bool {
	opposite := s.Bools(len(bools))
	kernel.Not(opposite, bools)
	return opposite
}

// known gives the rows in which v is this value, and not null.
func known(s *column.Scratch, v *column.Vector, value bool) []bool {
	is := v.Bools
	if !value {
		is = negated(s, is)
	}
	if v.Nulls == nil {
		return is
	}
	sure := s.Bools(v.N)
	kernel.AndNot(sure, is, v.Nulls)
	return sure
}

// connective gives || if true on either side decides the result, and && if false does.
func connective(decider bool) Op {
	op := pure(func(b *Batch) error {
		x := &b.Args[0]
		y := &b.Args[1]
		switch {
		case x.Nulls != nil || y.Nulls != nil:
			kernel.Or(b.Out.Bools, known(b.S, x, decider), known(b.S, y, decider))
			b.AddNulls(x.Nulls)
			b.AddNulls(y.Nulls)
			b.ownNulls()
			kernel.AndNot(b.Out.Nulls, b.Out.Nulls, b.Out.Bools)
			if !decider {
				kernel.Not(b.Out.Bools, b.Out.Bools)
			}
		case decider:
			kernel.Or(b.Out.Bools, x.Bools, y.Bools)
		default:
			kernel.And(b.Out.Bools, x.Bools, y.Bools)
		}
		return nil
	}, tBool, tBool, tBool)
	op.SeesNulls = true
	op.Guard = func(s *column.Scratch, earlier []column.Vector) []bool {
		return negated(s, known(s, &earlier[0], decider))
	}
	return op
}

func ifelse(t column.Type) Op {
	op := pure(func(b *Batch) error {
		choose(b, known(b.S, &b.Args[0], true), &b.Args[1], &b.Args[2])
		return nil
	}, t, tBool, t, t).keepingDigits()
	op.SeesNulls = true
	op.Guard = func(s *column.Scratch, earlier []column.Vector) []bool {
		taken := known(s, &earlier[0], true)
		if len(earlier) == 2 {
			return negated(s, taken)
		}
		return taken
	}
	return op
}

func coalesce(t column.Type) Op {
	op := pure(func(b *Batch) error {
		if first := &b.Args[0]; first.Nulls == nil {
			b.Out = *first
		} else {
			choose(b, first.Nulls, &b.Args[1], first)
		}
		return nil
	}, t, t, t).keepingDigits()
	op.SeesNulls = true
	op.Chained = true
	op.Guard = func(s *column.Scratch, earlier []column.Vector) []bool { return nullsOf(s, &earlier[0]) }
	return op
}

// choose gives x where cond holds, and y elsewhere.
func choose(b *Batch, cond []bool, x, y *column.Vector) {
	switch out := &b.Out; out.Type.Storage() {
	case column.InFloats:
		kernel.Choose(out.Floats, cond, x.Floats, y.Floats)
	case column.InBools:
		kernel.Choose(out.Bools, cond, x.Bools, y.Bools)
	case column.InStrings:
		kernel.Choose(out.Strs, cond, x.Strings(b.S), y.Strings(b.S))
	case column.InAnys:
		kernel.Choose(out.Anys, cond, x.Anys, y.Anys)
	case column.InInts:
		kernel.Choose(out.Ints, cond, x.Ints, y.Ints)
	case column.InDecimals:
		kernel.Choose(out.Decimals, cond, x.Decimals, y.Decimals)
	}
	if x.Nulls != nil || y.Nulls != nil {
		b.ownNulls()
		kernel.Choose(b.Out.Nulls, cond, nullsOf(b.S, x), nullsOf(b.S, y))
	}
}

// nullsOf gives v's nulls as an operand.
func nullsOf(s *column.Scratch, v *column.Vector) []bool {
	if v.Nulls != nil {
		return v.Nulls
	}
	return append(s.Bools(1)[:0], false)
}
