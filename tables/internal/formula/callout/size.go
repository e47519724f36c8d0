package callout

import (
	"reflect"
	"strings"

	"github.com/weir/weir/tables/internal/formula/builtin"
)

// A sizeFunc gives the bytes that a function's result will take, from its arguments.
type sizeFunc func(in []reflect.Value) int64

// resultSize gives nil unless fn is a standard function whose result can be far
// larger than its arguments. Other results are counted once they are made.
func resultSize(fn reflect.Value) sizeFunc {
	if fn.Pointer() == reflect.ValueOf(strings.Join).Pointer() {
		return joinedSize
	}
	size := builtin.TextSizeOf(fn)
	if size == nil {
		return nil
	}
	return func(in []reflect.Value) int64 {
		var texts [3]string
		var n int64
		for k, arg := range in {
			if arg.CanInt() {
				n = arg.Int()
			} else {
				texts[k] = arg.String()
			}
		}
		return size(texts[0], texts[1], texts[2], n)
	}
}

func joinedSize(in []reflect.Value) int64 {
	parts := in[0]
	separator := in[1]
	var size int64
	for i := range parts.Len() {
		size += int64(parts.Index(i).Len() + separator.Len())
	}
	return size
}
