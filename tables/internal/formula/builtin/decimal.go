package builtin

import (
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// A decimal's scale is part of its type, so these Ops are made for each use.

var errTooManyDigits = errors.New("the result needs more than a decimal's 38 digits")

// OfDecimals gives the Ops of an operator or function whose numbers all have the
// decimal type t. It gives none where floats serve instead.
func OfDecimals(name string, t column.Type) []Op {
	whole := column.DecimalOf(0)
	switch name {
	case "+":
		return []Op{pure(checkedDecimals("%s + %s", kernel.AddDecimals), t, t, t), same(t, t)}
	case "-":
		return []Op{pure(checkedDecimals("%s - %s", kernel.SubDecimals), t, t, t), pure(eachDecimal(decimal.Value.Neg), t, t)}
	case "%":
		return []Op{pure(divideDecimals(true), t, t, t)}
	case "div":
		return []Op{pure(divideDecimals(false), whole, t, t)}
	case "abs":
		return []Op{pure(eachDecimal(magnitude), t, t)}
	case "floor":
		return []Op{pure(eachDecimal(toWhole(t.Scale(), -1)), whole, t)}
	case "ceil":
		return []Op{pure(eachDecimal(toWhole(t.Scale(), 1)), whole, t)}
	case "round":
		return []Op{pure(rescale, whole, t), RoundDecimals(t, t)}
	case "bin":
		return []Op{made(binDecimals, t, t, t).set(1).fails()}
	case "min":
		return []Op{extremeDecimals(kernel.Le, t)}
	case "max":
		return []Op{extremeDecimals(kernel.Ge, t)}
	case "ifelse":
		return []Op{ifelse(t)}
	case "coalesce":
		return []Op{coalesce(t)}
	case "int", "int64":
		return []Op{lenient(tInt, t)}
	case "duration":
		return []Op{lenient(tDuration, t)}
	case "string":
		return []Op{toString(t)}
	case "fromUnix":
		return []Op{made(fromUnix, tTime, t).fails(), made(fromUnix, tTime, t, tString).set(1).fails()}
	}
	return nil
}

// DecimalProduct gives the Op for x * y, whose scales add up to no more than a decimal's digits.
func DecimalProduct(x, y column.Type) Op {
	return pure(checkedDecimals("%s * %s", kernel.MulDecimals), column.DecimalOf(x.Scale()+y.Scale()), x, y)
}

// DecimalQuotient gives the Op for x / y.
func DecimalQuotient(x, y column.Type) Op { return pure(decimalQuotient, tFloat, x, y) }

// RoundDecimals gives the Op for round(x, digits), whose result has room for those digits.
func RoundDecimals(result, x column.Type) Op { return partial(roundDecimals, result, x, tInt) }

// Decimal gives argument k for row i.
func (b *Batch) Decimal(k, i int) decimal.Value { return kernel.At(b.Args[k].Decimals, i) }

func checkedDecimals(form string, loop func(dst, a, b []decimal.Value, ignored []bool) int) Kernel {
	return func(b *Batch) error {
		if row := loop(b.Out.Decimals, b.Args[0].Decimals, b.Args[1].Decimals, b.Out.Nulls); row != kernel.NoRow {
			return b.overflow(row, form)
		}
		return nil
	}
}

func eachDecimal(of func(decimal.Value) decimal.Value) Kernel {
	return func(b *Batch) error {
		for i, x := range b.Args[0].Decimals {
			b.Out.Decimals[i] = of(x)
		}
		return nil
	}
}

func magnitude(x decimal.Value) decimal.Value {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// toWhole rounds down if direction is -1, and up if it is 1. A number with a fraction has room for that.
func toWhole(scale, direction int) func(decimal.Value) decimal.Value {
	return func(x decimal.Value) decimal.Value {
		whole, _ := x.Rescale(scale, 0)
		if decimal.CompareScaled(x, scale, whole, 0) == direction {
			whole, _ = decimal.Add(whole, decimal.FromInt(int64(direction)))
		}
		return whole
	}
}

func divideDecimals(givesRemainder bool) Kernel {
	return func(b *Batch) error {
		for i := range b.N {
			divisor := b.Decimal(1, i)
			if b.Out.IsNull(i) || divisor.Sign() == 0 {
				b.SetNull(i)
				continue
			}
			result, remainder := decimal.QuoRem(b.Decimal(0, i), divisor)
			if givesRemainder {
				result = remainder
			}
			b.Out.Decimals[i] = result
		}
		return nil
	}
}

// decimalQuotient divides whole numbers where it can. Floats mostly hold those exactly, so that 0.3 / 0.1 is 3.
func decimalQuotient(b *Batch) error {
	scaleX := b.Args[0].Type.Scale()
	scaleY := b.Args[1].Type.Scale()
	common := max(scaleX, scaleY)
	for i := range b.N {
		x := b.Decimal(0, i)
		y := b.Decimal(1, i)
		wholeX, fitsX := x.Rescale(scaleX, common)
		wholeY, fitsY := y.Rescale(scaleY, common)
		switch {
		case y.Sign() == 0:
			b.SetNull(i)
		case fitsX && fitsY:
			b.Out.Floats[i] = wholeX.Float(0) / wholeY.Float(0)
		default:
			b.Out.Floats[i] = x.Float(scaleX) / y.Float(scaleY)
		}
	}
	return nil
}

func roundDecimals(b *Batch) error {
	from := b.Args[0].Type.Scale()
	to := b.Out.Type.Scale()
	for i := range b.N {
		digits := int(max(min(b.Int(1, i), int64(from)), -2*decimal.MaxDigits))
		units, _ := b.Decimal(0, i).Rescale(from, digits)
		rounded, fits := units.Rescale(digits, to)
		if !fits && !b.Out.IsNull(i) {
			return b.overflow(i, "round(%s, %s)")
		}
		b.Out.Decimals[i] = rounded
	}
	return nil
}

func binDecimals(_ *Site, settings []column.Vector) (Kernel, error) {
	width := settings[0].Decimals[0]
	if width.Sign() <= 0 {
		return nil, badWidth(&settings[0])
	}
	return func(b *Batch) error {
		for i, x := range b.Args[0].Decimals {
			if b.Out.IsNull(i) {
				continue
			}
			_, past := decimal.QuoRem(x, width)
			if past.Sign() < 0 {
				past, _ = decimal.Add(past, width)
			}
			start, fits := decimal.Sub(x, past)
			if !fits {
				return b.overflow(i, "bin(%s, %s)")
			}
			b.Out.Decimals[i] = start
		}
		return nil
	}, nil
}

// extremeDecimals chooses the first argument where it has this relation to the second.
func extremeDecimals(r kernel.Relation, t column.Type) Op {
	op := pure(func(b *Batch) error {
		x := b.Args[0].Decimals
		y := b.Args[1].Decimals
		first := b.S.Bools(b.N)
		kernel.CompareDecimals(r, first, x, y)
		kernel.Choose(b.Out.Decimals, first, x, y)
		return nil
	}, t, t, t)
	op.Chained = true
	return op
}

// rescale gives an int or a decimal as the result's type, rounding halves away from zero.
func rescale(b *Batch) error {
	x := &b.Args[0]
	if row := rescaleAll(b.S, b.Out.Decimals, x, b.Out.Type.Scale()); row != kernel.NoRow {
		return b.Fail(row, tooLargeFor(b.Out.Type, string(x.AppendText(nil, row, nil))))
	}
	return nil
}

func tooLargeFor(t column.Type, number string) error {
	return fmt.Errorf("%.100s overflows at scale %d: %w", number, t.Scale(), errTooManyDigits)
}

// rescaleAll sets dst to the ints or decimals of v. It gives the first row that overflows, or NoRow.
func rescaleAll(s *column.Scratch, dst []decimal.Value, v *column.Vector, to int) int {
	cells := v.Decimals
	from := 0
	switch {
	case v.Type == tInt && to == 0:
		kernel.WidenInts(dst, v.Ints)
		return kernel.NoRow
	case v.Type == tInt:
		cells = s.Decimals(v.N)
		kernel.WidenInts(cells, v.Ints)
	default:
		from = v.Type.Scale()
	}
	if factor, fits := decimal.FromInt(1).Exact(from, to); fits {
		return kernel.MulDecimals(dst, cells, []decimal.Value{factor}, v.Nulls)
	}
	for i, x := range cells {
		var fits bool
		dst[i], fits = x.Rescale(from, to)
		if !fits && !v.IsNull(i) {
			return i
		}
	}
	return kernel.NoRow
}
