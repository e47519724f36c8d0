package gather

import (
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Append is append, but always doubles the capacity. A long column is then copied about once in all.
func Append[T any](s []T, value T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, max(2*len(s), 16)), s...)
	}
	return append(s, value)
}

// View gives b as a string that is valid until b changes.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Map gives f of each of from.
func Map[A, B any](from []A, f func(A) B) []B {
	to := make([]B, len(from))
	for i, a := range from {
		to[i] = f(a)
	}
	return to
}

// AsText gives the n cells that text appends, with a notice of why they are text.
func AsText(n int, nulls []bool, why string, text func(b []byte, i int) []byte) Cells {
	dict := column.NewDictBuilder()
	codes := make([]uint32, n)
	var b []byte
	for i := range codes {
		if nulls == nil || !nulls[i] {
			b = text(b[:0], i)
			codes[i] = dict.Code(View(b))
		}
	}
	return Cells{
		Vector: column.Vector{Type: column.String, N: n, Codes: codes, Dict: dict.Dict(), Nulls: nulls},
		Notice: "is read as text, because " + why,
	}
}

// IsUTF8 reports whether all the strings of dict are valid UTF-8.
func IsUTF8(dict *column.Dict) bool {
	for code := range uint32(dict.Len()) {
		if !utf8.ValidString(dict.At(code)) {
			return false
		}
	}
	return true
}

// AsBytes gives the cells of a String vector as byte slices.
func AsBytes(v column.Vector) Cells {
	values := make([]any, v.N)
	for i := range values {
		if !v.IsNull(i) {
			values[i] = []byte(v.Str(i))
		}
	}
	return Cells{Vector: column.Vector{Type: column.Any, N: v.N, Anys: values, Nulls: v.Nulls}, GoType: reflect.TypeFor[[]byte]()}
}
