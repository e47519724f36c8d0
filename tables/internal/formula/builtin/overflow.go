package builtin

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// The kernels here fail at a row whose result its type cannot hold.

// outOfRange is the failure of such a row.
func outOfRange(t column.Type) error {
	switch t.Kind() {
	case tTime:
		return errors.New("the time is outside the years 1678 to 2261")
	case tDuration:
		return errors.New("the duration is longer than 292 years")
	case tDate:
		return errors.New("the date is outside the years 1 to 9999")
	case tDecimal:
		return errTooManyDigits
	case tInt, tFloat, tBool, tString, tAny:
	}
	return errors.New("the result does not fit in an int")
}

// overflow fails row i. Its form has a %s for each argument.
func (b *Batch) overflow(i int, form string) error {
	if b.Out.Type == tTime || b.Args[0].Type == tTime {
		return b.Fail(i, outOfRange(b.Out.Type))
	}
	var values []any
	for k := range b.Args {
		arg, cell := b.Cell(k, i)
		values = append(values, arg.AppendText(nil, cell, nil))
	}
	hint := ""
	if b.Out.Type.Numeric() {
		hint = "; try float(...)"
	} else if b.Args[0].Type == tDate {
		hint = "; unix(a) - unix(b) gives the seconds"
	}
	return b.Fail(i, fmt.Errorf("%s overflows: %w%s", fmt.Sprintf(form, values...), outOfRange(b.Out.Type), hint))
}

var (
	addInts = checked("%s + %s", kernel.AddChecked)
	subInts = checked("%s - %s", kernel.SubChecked)
	mulInts = checked("%s * %s", kernel.MulChecked)
)

func checked(form string, loop func(dst, a, b []int64, ignored []bool) int) Kernel {
	return func(b *Batch) error {
		if row := loop(b.Out.Ints, b.Args[0].Ints, b.Args[1].Ints, b.Out.Nulls); row != kernel.NoRow {
			return b.overflow(row, form)
		}
		return nil
	}
}

var zero = []int64{0}

func negateInts(b *Batch) error {
	if row := kernel.SubChecked(b.Out.Ints, zero, b.Args[0].Ints, b.Out.Nulls); row != kernel.NoRow {
		return b.overflow(row, "-(%s)")
	}
	return nil
}

func absInts(b *Batch) error {
	x := b.Args[0].Ints
	dst := b.Out.Ints[:len(x)]
	var signs int64 // only the least int stays negative
	for i := range dst {
		magnitude := max(x[i], -x[i])
		dst[i] = magnitude
		signs |= magnitude
	}
	if signs >= 0 {
		return nil
	}
	for i := range dst {
		if dst[i] < 0 && !b.Out.IsNull(i) {
			return b.overflow(i, "abs(%s)")
		}
	}
	return nil
}

func quoInts(b *Batch) error {
	divisors := b.Args[1].Ints
	kernel.Quo(b.Out.Ints, b.Args[0].Ints, divisors)
	nullWhereZero(b, divisors)
	if !slices.Contains(divisors, -1) {
		return nil
	}
	for i := range b.N {
		if b.Int(0, i) == math.MinInt64 && b.Int(1, i) == -1 && !b.Out.IsNull(i) {
			return b.overflow(i, "%s divided by %s")
		}
	}
	return nil
}

func shift(left bool) Kernel {
	return func(b *Batch) error {
		for i := range b.Out.Ints {
			x := b.Int(0, i)
			count := b.Int(1, i)
			switch {
			case b.Out.IsNull(i):
			case count < 0:
				return b.Fail(i, fmt.Errorf("cannot shift by %d bits", count))
			case !left:
				b.Out.Ints[i] = x >> count
			case x<<count>>count != x:
				return b.overflow(i, "%s << %s")
			default:
				b.Out.Ints[i] = x << count
			}
		}
		return nil
	}
}
