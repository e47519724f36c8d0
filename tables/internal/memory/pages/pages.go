// Package pages allocates large slices that are about to be filled, more cheaply than
// make does. Start at Make and Dirty. Borrow reuses memory that was given back.
package pages

import (
	"strings"
	"unsafe"
)

// In bytes: what is worth leaving uncleared, and what is worth huge pages.
const medium, large = 32 << 10, 4 << 20

// A word holds no pointer, and any bits are a value of it.
type word interface {
	byte | int32 | uint32 | int64 | uint64 | float64 | ~struct {
		Lo uint64
		Hi int64
	} // a decimal.Value
}

// Make gives n zeros. Where it can, it asks for huge pages, which take less
// than half as long to touch for the first time.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(s[0])); size >= large {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Dirty is Make for a caller that writes every element. It skips the clearing,
// which one goroutine would do before any worker could start.
func Dirty[T word](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < medium {
		return make([]T, n)
	}
	// A Builder is the standard library's one way to memory that is not cleared.
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	start := unsafe.StringData(b.String())
	if size >= large {
		adviseHuge(unsafe.Slice(start, size))
	}
	return unsafe.Slice((*T)(unsafe.Pointer(start)), n)
}

// Resize gives s with length n. New elements are zero unless s once held
// them. Capacity doubles as it grows, and is given back when mostly unused.
func Resize[T any](s []T, n int) []T { return ResizeWithRoom(s, n, n) }

// ResizeWithRoom is Resize, but any new array has room for at least so many elements.
func ResizeWithRoom[T any](s []T, n, room int) []T {
	const small = 1024
	outgrows := n > cap(s)
	mostlyUnused := n < len(s) && cap(s) > small && n < cap(s)/4
	if !outgrows && !mostlyUnused {
		return s[:n]
	}
	resized := Make[T](max(n, room, 2*min(n, len(s))))[:n]
	copy(resized, s)
	return resized
}

// Reserve is slices.Grow, but always doubles, which copies far less on the way to millions.
func Reserve[T any](s []T, n int) []T { return Resize(s, len(s)+n)[:len(s)] }

// Headroom gives the room for n elements of a table whose rows can change. A changed row takes a
// new slot before it frees its old one, so without it the first change would copy every array.
func Headroom(n int) int { return n + n/8 }
