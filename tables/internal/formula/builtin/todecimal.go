package builtin

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
)

// ToDecimal gives the Op for decimal(x, scale), or nil if x cannot have that type.
func ToDecimal(to, from column.Type) *Op {
	var op Op
	switch from.Kind() {
	case tInt, tDecimal:
		op = pure(rescale, to, from)
	case tFloat, tString, tAny:
		op = made(readDecimals, to, from).fails()
	case tBool, tTime, tDate, tDuration:
		return nil
	}
	return &op
}

// readDecimals gives null for what is no number, and fails for one that is too large.
func readDecimals(site *Site, _ []column.Vector) (Kernel, error) {
	return func(b *Batch) error {
		src := &b.Args[0]
		told := false
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			var err error
			b.Out.Decimals[i], err = roundCell(src, i, b.Out.Type.Scale())
			if errors.Is(err, decimal.ErrRange) {
				return b.Fail(i, tooLargeFor(b.Out.Type, describe(src, i, site.Zone)))
			}
			if err == nil {
				continue
			}
			b.SetNull(i)
			if !told && !isBlank(src, i) {
				site.Unreadable(describe(src, i, site.Zone), "decimal")
				told = true
			}
		}
		return nil
	}, nil
}

// The functions below round to a scale, and fail as decimal.Parse does.

func roundCell(v *column.Vector, i, scale int) (decimal.Value, error) {
	if v.Type == tFloat {
		return roundShortest(v.Floats[i], scale)
	}
	if v.Type == tString {
		return roundText(v.Str(i), scale)
	}
	if boxed, ok := v.Anys[i].(decimal.Boxed); ok {
		return roundText(fmt.Sprintf("%de%d", boxed.Coefficient(), boxed.Exponent()), scale)
	}
	switch value := reflect.ValueOf(v.Anys[i]); {
	case value.CanInt():
		return roundTo(decimal.FromInt(value.Int()), 0, scale)
	case value.CanUint():
		return roundTo(decimal.Value{Lo: value.Uint()}, 0, scale)
	case value.CanFloat():
		return roundShortest(value.Float(), scale)
	case value.Kind() == reflect.String:
		return roundText(value.String(), scale)
	}
	return decimal.Value{}, decimal.ErrSyntax
}

func roundTo(v decimal.Value, from, scale int) (decimal.Value, error) {
	rounded, fits := v.Rescale(from, scale)
	if !fits {
		return rounded, decimal.ErrRange
	}
	return rounded, nil
}

func roundShortest(f float64, scale int) (decimal.Value, error) {
	v, own, finite := decimal.Shortest(f)
	if !finite {
		return v, decimal.ErrSyntax
	}
	return roundTo(v, own, scale)
}

func roundText(text string, scale int) (decimal.Value, error) {
	text = strings.TrimSpace(text)
	v, own, err := decimal.Parse([]byte(text))
	if errors.Is(err, decimal.ErrRange) {
		v, own, err = decimal.Parse([]byte(shortened(text, scale)))
	}
	if err != nil {
		return v, err
	}
	return roundTo(v, own, scale)
}

// shortened rounds a number of many digits. It does not expand a huge exponent.
func shortened(number string, scale int) string {
	size, _ := strconv.ParseFloat(number, 64)
	if math.Abs(size) < 1e-40 {
		return "0"
	}
	if math.Abs(size) > 1e40 {
		return number
	}
	exact, ok := new(big.Rat).SetString(number)
	if !ok {
		return number
	}
	return exact.FloatString(scale)
}
