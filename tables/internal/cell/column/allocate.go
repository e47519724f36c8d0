package column

import (
	"math"
	"reflect"
	"unsafe"
)

// checkEvery is how many bytes of text and lists a Scratch lets by between two looks at the heap.
const checkEvery = 512 << 10

// Allocate calls f, which takes about so many bytes for text or lists, unless
// that would pass the memory limit.
func (s *Scratch) Allocate(bytes int64, f func()) error {
	if s == nil {
		f()
		return nil
	}
	taken := s.unchecked
	if bytes < checkEvery-taken {
		s.unchecked += bytes
		f()
		return nil
	}
	s.unchecked = 0
	return s.Meter.Allocate(taken, min(bytes, math.MaxInt64/4), f)
}

// Allocated is Allocate for bytes that could not be known until they were taken.
func (s *Scratch) Allocated(bytes int64) error {
	if s == nil {
		return nil
	}
	s.unchecked += bytes
	return s.Allocate(0, func() {})
}

// TextSize gives the bytes in the cells of a String vector that are not null.
func (v *Vector) TextSize() int64 {
	var size int64
	if v.Dict == nil && v.Nulls == nil {
		for _, text := range v.Strs {
			size += int64(len(text))
		}
		return size
	}
	if v.Nulls == nil {
		ends := v.Dict.ends
		for _, code := range v.Codes {
			size += ends[code+1] - ends[code]
		}
		return size
	}
	if v.Dict != nil {
		ends := v.Dict.ends
		for i, code := range v.Codes[:v.N] {
			length := ends[code+1] - ends[code]
			if v.Nulls[i] { // with the loads outside it, this needs no branch
				length = 0
			}
			size += length
		}
		return size
	}
	for i, text := range v.Strs[:v.N] {
		if !v.Nulls[i] {
			size += int64(len(text))
		}
	}
	return size
}

// AffordCopy refuses text that the memory limit has no room to copy, for a caller
// that is about to keep each distinct value in an array that doubles.
func (s *Scratch) AffordCopy(v *Vector) error {
	const large, doubling = 4 << 20, 2
	if s == nil || s.Meter == nil || v.Type != String || v.Dict != nil {
		return nil
	}
	size := v.TextSize()
	if size > large {
		size = 0
		seen := map[*byte]bool{} // a constant stands for many rows
		for i, text := range v.Strs {
			if !v.IsNull(i) && !seen[unsafe.StringData(text)] {
				seen[unsafe.StringData(text)] = true
				size += int64(len(text))
			}
		}
	}
	return s.Allocate(doubling*size, func() {})
}

// SizeOf guesses, in constant time, the bytes that a Go value refers to. It does
// not look behind a pointer or into a map, which another goroutine may be writing.
// A value that is one counts as large, so that the heap is looked at often.
func SizeOf(value reflect.Value) int64 {
	const deepest, opaque = 5, checkEvery / 16
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch value.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Func:
		return opaque
	}
	return guessSize(value, deepest)
}

func guessSize(v reflect.Value, depth int) int64 {
	const most = 1 << 32
	var size int64
	switch kind := v.Kind(); {
	case kind == reflect.String:
		size = int64(v.Len())
	case depth == 0:
	case kind == reflect.Interface && !v.IsNil():
		size = guessSize(v.Elem(), depth-1)
	case kind == reflect.Slice && v.Len() > 0:
		n := v.Len()
		each := min(guessSize(v.Index(n/2), depth-1), guessSize(v.Index(n-1), depth-1))
		size = int64(n) * (int64(v.Type().Elem().Size()) + each)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			size += guessSize(v.Field(i), depth-1)
		}
	}
	return min(size, most)
}
