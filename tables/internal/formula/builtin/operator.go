package builtin

import (
	"errors"
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/compute/kernel"
)

// Operator gives the Ops of an operator, unary and binary.
func Operator(symbol string) []Op { return operators[symbol] }

// operators is the table of operators. Nothing writes it.
var operators = map[string][]Op{
	"+": append(arithmetic(addInts, kernel.Add[float64], kernel.Add[float64], kernel.Add[float64]),
		pure(concat, tString, tString, tString),
		pure(addInts, tDuration, tDuration, tDuration),
		pure(addInts, tTime, tTime, tDuration),
		pure(addInts, tTime, tDuration, tTime),
		same(tInt, tInt), same(tFloat, tFloat), same(tDuration, tDuration),
		onDate(0, 1), onDate(1, 1)),
	"-": append(arithmetic(subInts, kernel.Sub[float64], kernel.Sub[float64], kernel.Sub[float64]),
		pure(subInts, tDuration, tDuration, tDuration),
		pure(subInts, tDuration, tTime, tTime),
		pure(subInts, tTime, tTime, tDuration),
		pure(negateInts, tInt, tInt), pure(negateFloats, tFloat, tFloat), pure(negateInts, tDuration, tDuration),
		pure(subtractDates, tDuration, tDate, tDate), onDate(0, -1)),
	"*": append(arithmetic(mulInts, kernel.Mul[float64], kernel.Mul[float64], kernel.Mul[float64]),
		pure(mulInts, tDuration, tDuration, tInt), pure(mulInts, tDuration, tInt, tDuration),
		pure(mulInts, tDuration, tDuration, tDuration), // for Go's time.Duration(n) * time.Second
		partial(scaleSpan(0), tDuration, tDuration, tFloat), partial(scaleSpan(1), tDuration, tFloat, tDuration)),
	"/": {
		pure(divide[int64, int64], tFloat, tInt, tInt), pure(divide[float64, float64], tFloat, tFloat, tFloat),
		pure(divide[int64, float64], tFloat, tInt, tFloat), pure(divide[float64, int64], tFloat, tFloat, tInt),
		pure(divide[int64, int64], tFloat, tDuration, tDuration),
		pure(quoInts, tDuration, tDuration, tInt), partial(divideSpan, tDuration, tDuration, tFloat),
	},
	"%": {pure(remInts, tInt, tInt, tInt), pure(remFloats, tFloat, tFloat, tFloat).keepingDigits(), pure(remInts, tDuration, tDuration, tDuration)},

	"&":  {bitwise('&')},
	"|":  {bitwise('|')},
	"^":  {bitwise('^'), pure(complement, tInt, tInt)},
	"&^": {bitwise('c')},
	"<<": {partial(shift(true), tInt, tInt, tInt)},
	">>": {partial(shift(false), tInt, tInt, tInt)},

	"==": comparisons(kernel.Eq),
	"!=": comparisons(kernel.Ne),
	"<":  comparisons(kernel.Lt),
	"<=": comparisons(kernel.Le),
	">":  comparisons(kernel.Gt),
	">=": comparisons(kernel.Ge),

	"&&": {connective(false)},
	"||": {connective(true)},
	"!":  {pure(not, tBool, tBool)},
}

// arithmetic gives an Op for each mix of ints and floats, so that an int is
// converted in the loop that uses it.
func arithmetic(ints Kernel, floats func(dst, a, b []float64),
	intFloat func([]float64, []int64, []float64), floatInt func([]float64, []float64, []int64),
) []Op {
	return []Op{
		pure(ints, tInt, tInt, tInt), pure(binary(floats), tFloat, tFloat, tFloat),
		pure(binary(intFloat), tFloat, tInt, tFloat), pure(binary(floatInt), tFloat, tFloat, tInt),
	}
}

func binary[D, A, B kernel.Number](loop func([]D, []A, []B)) Kernel {
	return func(b *Batch) error {
		loop(numbers[D](&b.Out), numbers[A](&b.Args[0]), numbers[B](&b.Args[1]))
		return nil
	}
}

func negateFloats(b *Batch) error {
	kernel.Neg(b.Out.Floats, b.Args[0].Floats)
	return nil
}

func divide[A, B kernel.Number](b *Batch) error {
	divisors := numbers[B](&b.Args[1])
	kernel.Div(b.Out.Floats, numbers[A](&b.Args[0]), divisors)
	nullWhereZero(b, divisors)
	return nil
}

func nullWhereZero[T kernel.Number](b *Batch, divisors []T) {
	if slices.Contains(divisors, 0) {
		zeros := b.S.Bools(len(divisors))
		kernel.Compare(kernel.Eq, zeros, divisors, []T{0})
		b.AddNulls(zeros)
	}
}

func remInts(b *Batch) error {
	kernel.Rem(b.Out.Ints, b.Args[0].Ints, b.Args[1].Ints)
	nullWhereZero(b, b.Args[1].Ints)
	return nil
}

func quoFloats(b *Batch) error {
	err := divide[float64, float64](b)
	for i, x := range b.Out.Floats {
		b.Out.Floats[i] = math.Trunc(x) + 0 // adding turns -0 into 0
	}
	return err
}

func remFloats(b *Batch) error {
	for i := range b.Out.Floats {
		b.Out.Floats[i] = math.Mod(b.Float(0, i), b.Float(1, i))
	}
	nullWhereZero(b, b.Args[1].Floats)
	return nil
}

// bitwise takes an operator's symbol, or c for &^.
func bitwise(symbol byte) Op {
	return pure(func(b *Batch) error {
		for i := range b.Out.Ints {
			x := b.Int(0, i)
			y := b.Int(1, i)
			switch symbol {
			case '&':
				x &= y
			case '|':
				x |= y
			case '^':
				x ^= y
			default:
				x &^= y
			}
			b.Out.Ints[i] = x
		}
		return nil
	}, tInt, tInt, tInt)
}

func complement(b *Batch) error {
	for i, x := range b.Args[0].Ints {
		b.Out.Ints[i] = ^x
	}
	return nil
}

// scaleSpan multiplies the duration in argument span by the other, a float.
func scaleSpan(span int) Kernel {
	return func(b *Batch) error {
		scaled := b.S.Floats(b.N)
		kernel.Mul(scaled, b.Args[span].Ints, b.Args[1-span].Floats)
		return roundSpans(b, scaled)
	}
}

func divideSpan(b *Batch) error {
	scaled := b.S.Floats(b.N)
	kernel.Div(scaled, b.Args[0].Ints, b.Args[1].Floats)
	nullWhereZero(b, b.Args[1].Floats)
	return roundSpans(b, scaled)
}

func roundSpans(b *Batch, nanos []float64) error {
	for i, f := range nanos {
		var fits bool
		b.Out.Ints[i], fits = nearestInt(f)
		if fits || b.Out.IsNull(i) {
			continue
		}
		if math.IsNaN(f) {
			return b.Fail(i, errors.New("a duration cannot be NaN"))
		}
		return b.Fail(i, outOfRange(tDuration))
	}
	return nil
}
