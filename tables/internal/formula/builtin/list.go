package builtin

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/kernel"
)

// A reducer sets row i of a batch's result from elements, of which there are some and none is null.
type reducer func(b *Batch, i int, elements *column.Vector) error

// OfList gives the Op of listSum, listMin or listMax for elements of a type, or nil if there is none.
func OfList(name string, element column.Type) *Op {
	reduce := listReducer(name, element)
	if reduce == nil {
		return nil
	}
	op := partial(func(b *Batch) error {
		var elements column.Vector // reused from row to row
		return eachList(b, name, func(i int, list reflect.Value) error {
			if cap(elements.Nulls) < list.Len() {
				elements = b.S.AllNull(element, 2*list.Len())
			}
			elements.N = 0
			for j := range list.Len() {
				if err := elements.Set(elements.N, list.Index(j), time.UTC); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				if !elements.Nulls[elements.N] {
					elements.N++
				}
			}
			if elements.N == 0 {
				b.SetNull(i)
				return nil
			}
			return reduce(b, i, &elements)
		})
	}, element, tAny)
	op.Inspects = true
	return &op
}

func listReducer(name string, element column.Type) reducer {
	isSum := name == "listSum"
	greatest := name == "listMax"
	switch {
	case isSum && (element == tInt || element == tDuration):
		return sumIntElements
	case isSum && element == tFloat:
		return sumFloatElements
	case isSum && element.IsDecimal():
		return sumDecimalElements
	case isSum || element == tBool || element == tAny:
		return nil
	}
	return func(b *Batch, i int, elements *column.Vector) error {
		switch n := elements.N; {
		case element == tFloat:
			extremeElement(b.Out.Floats[i:i+1], elements.Floats[:n], greatest)
		case element.IsDecimal() && greatest:
			b.Out.Decimals[i] = slices.MaxFunc(elements.Decimals[:n], decimal.Compare)
		case element.IsDecimal():
			b.Out.Decimals[i] = slices.MinFunc(elements.Decimals[:n], decimal.Compare)
		case element.Storage() == column.InStrings:
			extremeElement(b.Out.Strs[i:i+1], elements.Strs[:n], greatest)
		default:
			extremeElement(b.Out.Ints[i:i+1], elements.Ints[:n], greatest)
		}
		return nil
	}
}

// extremeElement sets the one cell of best.
func extremeElement[T int64 | float64 | string](best, elements []T, greatest bool) {
	choose := kernel.Least[T]
	if greatest {
		choose = kernel.Greatest[T]
	}
	best[0] = elements[0]
	for j := 1; j < len(elements); j++ {
		choose(best, best, elements[j:j+1])
	}
}

// sumIntElements fails only if the whole sum does not fit.
func sumIntElements(b *Batch, i int, elements *column.Vector) error {
	var sum int64
	wraps := 0
	for _, x := range elements.Ints[:elements.N] {
		next := sum + x
		switch {
		case x > 0 && next < sum:
			wraps++
		case x < 0 && next > sum:
			wraps--
		}
		sum = next
	}
	if wraps != 0 {
		return fmt.Errorf("listSum overflows: %w", outOfRange(b.Out.Type))
	}
	b.Out.Ints[i] = sum
	return nil
}

// sumDecimalElements fails only if the whole sum does not fit.
func sumDecimalElements(b *Batch, i int, elements *column.Vector) error {
	var sum big.Int
	for _, x := range elements.Decimals[:elements.N] {
		sum.Add(&sum, x.Big())
	}
	var fits bool
	b.Out.Decimals[i], fits = decimal.FromBig(&sum)
	if !fits {
		return fmt.Errorf("listSum overflows: %w", errTooManyDigits)
	}
	return nil
}

func sumFloatElements(b *Batch, i int, elements *column.Vector) error {
	sum := 0.0
	for _, x := range elements.Floats[:elements.N] {
		sum += x
	}
	b.Out.Floats[i] = sum
	return nil
}

// ListContains gives the Op for listContains(list, x). Both are Any.
func ListContains() *Op {
	op := partial(func(b *Batch) error {
		return eachList(b, "listContains", func(i int, list reflect.Value) error {
			found := false
			for j := 0; j < list.Len() && !found; j++ {
				found = equalValues(b.Any(1, i), elementValue(list.Index(j)))
			}
			b.Out.Bools[i] = found
			return nil
		})
	}, tBool, tAny, tAny)
	op.Inspects = true
	return &op
}

// elementValue follows a pointer to a plain value, as a cell does.
func elementValue(element reflect.Value) any {
	if element.Kind() == reflect.Pointer && column.TypeOf(element.Type()) != tAny {
		if element.IsNil() {
			return nil
		}
		element = element.Elem()
	}
	return element.Interface()
}

// eachList visits the first argument of each row whose result is not null.
func eachList(b *Batch, name string, visit func(i int, list reflect.Value) error) error {
	for i := range b.N {
		if b.Out.IsNull(i) {
			continue
		}
		list := reflect.ValueOf(b.Any(0, i))
		if list.Kind() != reflect.Slice && list.Kind() != reflect.Array {
			return b.Fail(i, fmt.Errorf("%s needs a list, not %T", name, b.Any(0, i)))
		}
		if err := visit(i, list); err != nil {
			return b.Fail(i, err)
		}
	}
	return nil
}
