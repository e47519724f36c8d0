package builtin

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// A decimal that a function returns or a list holds has its own scale, and so is an Any.

// BoxedComparison gives the Op that compares two such decimals.
func BoxedComparison(symbol string) *Op {
	r := relations[symbol]
	op := pure(func(b *Batch) error {
		for i := range b.N {
			x, _ := b.Any(0, i).(decimal.Boxed) // or else null
			y, _ := b.Any(1, i).(decimal.Boxed)
			b.Out.Bools[i] = r.Holds(x.Cmp(y))
		}
		return nil
	}, tBool, tAny, tAny)
	return &op
}

// longDecimal is the text of a decimal that equals no int or float.
type longDecimal string

// plainDecimal is plainValue for a decimal.
func plainDecimal(boxed decimal.Boxed) any {
	v, scale, fits := decimal.Unbox(boxed)
	if !fits {
		return longDecimal(boxed.String())
	}
	whole, isWhole := v.Exact(scale, 0)
	if n, isInt := whole.Int(); isWhole && isInt {
		return n
	}
	nearest := v.Float(scale)
	if digits, own, _ := decimal.Shortest(nearest); decimal.CompareScaled(v, scale, digits, own) == 0 {
		return nearest
	}
	return longDecimal(boxed.String())
}

// Printable gives the Op that readies decimals of type t for package fmt.
func Printable(t column.Type) *Op {
	op := pure(func(b *Batch) error {
		for i, value := range b.Args[0].Decimals {
			if !b.Out.IsNull(i) {
				b.Out.Anys[i] = printable{value, t.Scale()}
			}
		}
		return nil
	}, tAny, t)
	return &op
}

// A printable takes the verbs of a float, and of an int if it has no places. It keeps every digit.
type printable struct {
	value decimal.Value
	scale int
}

// Format implements fmt.Formatter.
func (p printable) Format(state fmt.State, verb rune) {
	const mantissaBits = 512
	digits, hasDigits := state.Precision()
	isFixedPoint := verb == 'f' || verb == 'F'
	switch {
	case p.scale == 0 && strings.ContainsRune("bcdoOUxX", verb):
		var whole any = p.value.Big()
		if n, fits := p.value.Int(); fits {
			whole = n
		}
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), whole) // fmt's own buffer cannot fail
		return
	case !strings.ContainsRune("eEfFgGv", verb) || verb == 'v' && !hasDigits:
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), p.value.Text(p.scale)) // fmt's own buffer cannot fail
		return
	case isFixedPoint && hasDigits && digits < p.scale: // as round does
		p.value, _ = p.value.Rescale(p.scale, digits)
		p.scale = digits
	}
	new(big.Float).SetPrec(mantissaBits).SetRat(p.value.Rat(p.scale)).Format(state, verb)
}
