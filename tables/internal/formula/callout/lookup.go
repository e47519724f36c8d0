package callout

import (
	"reflect"
	"strconv"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/formula/builtin"
)

// indexDirectly does x[k] for a whole batch without reflection. It reports false, having
// done nothing that counts, unless x is one map or slice of a common type and every k is valid.
func indexDirectly(b *builtin.Batch) bool {
	if b.Args[0].N != 1 || b.Args[0].Type != column.Any || strconv.IntSize < 64 {
		return false
	}
	x := unnamed(reflect.ValueOf(b.Any(0, 0)))
	switch b.Out.Type.Kind() {
	case column.Int:
		return lookUpAll(b, x, b.Out.Ints) || lookUpInts(b, x)
	case column.Float:
		return lookUpAll(b, x, b.Out.Floats)
	case column.Bool:
		return lookUpAll(b, x, b.Out.Bools)
	case column.String:
		return lookUpAll(b, x, b.Out.Strs)
	case column.Duration, column.Time, column.Any, column.Date, column.Decimal:
	}
	return false
}

// unnamed gives a map or slice as its underlying type, and nil for anything else.
func unnamed(x reflect.Value) any {
	switch x.Kind() {
	case reflect.Map:
		return x.Convert(reflect.MapOf(x.Type().Key(), x.Type().Elem())).Interface()
	case reflect.Slice:
		return x.Convert(reflect.SliceOf(x.Type().Elem())).Interface()
	}
	return nil
}

func lookUpInts(b *builtin.Batch, x any) bool {
	found := make([]int, b.N)
	if !lookUpAll(b, x, found) {
		return false
	}
	for i, n := range found {
		b.Out.Ints[i] = int64(n)
	}
	return true
}

func lookUpAll[V any](b *builtin.Batch, x any, out []V) bool {
	keys := &b.Args[1]
	if x, ok := x.(map[string]V); ok && keys.Type == column.String {
		texts := keys.Strings(b.S)
		for i := range out {
			out[i] = x[kernel.At(texts, i)]
		}
		return true
	}
	if keys.Type != column.Int {
		return false
	}
	switch x := x.(type) {
	case map[int]V:
		lookUpByInt(out, x, keys.Ints)
	case map[int64]V:
		lookUpByInt(out, x, keys.Ints)
	case []V:
		for i := range out {
			if k := kernel.At(keys.Ints, i); uint64(k) < uint64(len(x)) {
				out[i] = x[k]
			} else if !b.Out.IsNull(i) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// lookUpByInt sets out to the values of keys, of which there may be just one for all.
// Keys in a narrow range must repeat, so each in that range is looked up only once.
func lookUpByInt[K int | int64, V any](out []V, m map[K]V, keys []int64) {
	least, count := narrowRange(keys)
	if count == 0 {
		for i := range out {
			out[i] = m[K(kernel.At(keys, i))]
		}
		return
	}
	values := make([]V, count)
	for i := range values {
		values[i] = m[K(least+int64(i))]
	}
	for i, key := range keys[:len(out)] {
		out[i] = values[key-least]
	}
}

// narrowRange gives the range of keys, or a count of 0 unless it is far smaller than their number.
func narrowRange(keys []int64) (least int64, count int) {
	const keysPerValue = 4
	widest := uint64(len(keys) / keysPerValue)
	if widest == 0 {
		return 0, 0
	}
	least = keys[0]
	most := keys[0]
	for _, key := range keys {
		least = min(least, key)
		most = max(most, key)
		if uint64(most-least) >= widest {
			return 0, 0
		}
	}
	return least, int(most-least) + 1
}
