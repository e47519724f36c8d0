package builtin

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// operands gives the result and the first argument, as floats of one length.
func (b *Batch) operands() (dst, x []float64) { return b.Out.Floats[:b.N], b.Args[0].Floats[:b.N] }

func isNaN(b *Batch) error {
	kernel.Compare(kernel.Ne, b.Out.Bools, b.Args[0].Floats, b.Args[0].Floats)
	return nil
}

func absFloat(b *Batch) error {
	dst, x := b.operands()
	for i := range dst {
		dst[i] = math.Abs(x[i])
	}
	return nil
}

func sqrt(b *Batch) error {
	kernel.Sqrt(b.operands())
	return nil
}

func log(b *Batch) error {
	kernel.Log(b.operands())
	return nil
}

func exp(b *Batch) error {
	kernel.Exp(b.operands())
	return nil
}

func floor(b *Batch) error {
	dst, x := b.operands()
	for i := range dst {
		dst[i] = math.Floor(x[i])
	}
	return nil
}

// ceil, like the roundings, adds 0 to turn -0 into 0.
func ceil(b *Batch) error {
	dst, x := b.operands()
	for i := range dst {
		dst[i] = math.Ceil(x[i]) + 0
	}
	return nil
}

func round(b *Batch) error {
	dst, x := b.operands()
	for i := range dst {
		dst[i] = math.Round(x[i]) + 0
	}
	return nil
}

func pow(b *Batch) error {
	if powers := b.Args[1].Floats; len(powers) == 1 && powers[0] == 2 {
		kernel.Mul(b.Out.Floats, b.Args[0].Floats, b.Args[0].Floats)
		return nil
	}
	for i := range b.Out.Floats {
		b.Out.Floats[i] = math.Pow(b.Float(0, i), b.Float(1, i))
	}
	return nil
}

func roundFloat(b *Batch) error {
	for i := range b.Out.Floats {
		x := b.Float(0, i)
		digits := int(min(max(b.Int(1, i), -308), 309))
		if digits < 0 {
			scale := math.Pow10(-digits)
			x = math.Round(x/scale)*scale + 0
		} else if scale := math.Pow10(digits); math.Abs(x*scale) < 1<<52 { // else x has no such digit
			x = math.Round(x*scale)/scale + 0
		}
		b.Out.Floats[i] = x
	}
	return nil
}

func roundInt(b *Batch) error {
	for i := range b.Out.Ints {
		x := b.Int(0, i)
		digits := b.Int(1, i)
		fits := true
		switch {
		case digits < -18:
			fits = digits < -19 || x/5e18 == 0
			x = 0
		case digits < 0:
			unit := int64(math.Pow10(int(-digits)))
			x, fits = kernel.Product(x/unit+x%unit/(unit/2), unit)
		}
		b.Out.Ints[i] = x
		if !fits && !b.Out.IsNull(i) {
			return b.Fail(i, outOfRange(tInt))
		}
	}
	return nil
}

func extreme(ints func(dst, a, b []int64), floats func(dst, a, b []float64), strs func(dst, a, b []string)) []Op {
	text := func(b *Batch) error {
		strs(b.Out.Strs, b.Args[0].Strings(b.S), b.Args[1].Strings(b.S))
		return nil
	}
	ops := []Op{
		pure(binary(ints), tInt, tInt, tInt), pure(binary(floats), tFloat, tFloat, tFloat), pure(text, tString, tString, tString),
		pure(binary(ints), tTime, tTime, tTime), pure(binary(ints), tDuration, tDuration, tDuration), pure(binary(ints), tDate, tDate, tDate),
	}
	for i := range ops {
		ops[i].Chained = true
		ops[i].Orders = true
	}
	return append(ops, pure(mixedExtreme(floats, 0), tFloat, tInt, tFloat), pure(mixedExtreme(floats, 1), tFloat, tFloat, tInt))
}

// mixedExtreme takes the position of the int, which fails a row if it is chosen and is rounded.
func mixedExtreme(choose func(dst, a, b []float64), intArg int) Kernel {
	return func(b *Batch) error {
		ints := &b.Args[intArg]
		converted := b.S.Floats(ints.N)
		anyRounded := column.ExactFloats(converted, ints) >= 0
		choose(b.Out.Floats, converted, b.Args[1-intArg].Floats)
		for i := 0; anyRounded && i < b.N; i++ {
			n := b.Int(intArg, i)
			if b.Out.Floats[i] == float64(n) && !column.FloatHolds(n) && !b.Out.IsNull(i) {
				return b.Fail(i, column.RoundingError(n))
			}
		}
		return nil
	}
}

func badWidth(width *column.Vector) error {
	return &SettingError{1, fmt.Errorf("a bin's width must be above zero and finite, not %s", width.AppendText(nil, 0, nil))}
}

func binInts(_ *Site, settings []column.Vector) (Kernel, error) {
	width := settings[0].Ints[0]
	if width <= 0 {
		return nil, badWidth(&settings[0])
	}
	return func(b *Batch) error {
		for i, x := range b.Args[0].Ints {
			start := x - floorMod(x, width)
			b.Out.Ints[i] = start
			if start > x && !b.Out.IsNull(i) {
				return b.Fail(i, outOfRange(b.Out.Type))
			}
		}
		return nil
	}, nil
}

// binFloats reads a width such as 0.1 as the decimal that was typed, so that
// 0.3 starts a bin.
func binFloats(_ *Site, settings []column.Vector) (Kernel, error) {
	width := settings[0].Floats[0]
	if !(width > 0) || math.IsInf(width, 0) {
		return nil, badWidth(&settings[0])
	}
	units := width
	scale := 1.0
	for digits := range 10 {
		if p := math.Pow10(digits); math.Round(width*p)/p == width {
			units = math.Round(width * p)
			scale = p
			break
		}
	}
	return func(b *Batch) error {
		dst, x := b.operands()
		for i := range dst {
			k := math.Round(x[i] / width)
			if k*units/scale > x[i] {
				k--
			}
			dst[i] = k*units/scale + 0
		}
		return nil
	}, nil
}

func random(b *Batch) error {
	for i := range b.Out.Floats {
		b.Out.Floats[i] = rand.Float64()
	}
	return nil
}

func goroutineName(b *Batch) error {
	kernel.Fill(b.Out.Strs, exec.GoroutineName())
	return nil
}
