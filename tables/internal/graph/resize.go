package graph

import (
	"maps"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// Resize is pages.Resize for a slice with something for each slot or group.
// New elements are always zero, and a new array has headroom.
func Resize[T any](s []T, n int) []T {
	if len(s) < n && n <= cap(s) {
		clear(s[len(s):n])
	}
	return pages.ResizeWithRoom(s, n, pages.Headroom(n))
}

// Extend pads *s with zeros to at least n elements, and gives it.
func Extend[T any](s *[]T, n int) []T {
	if n > len(*s) {
		*s = Resize(*s, n)
	}
	return *s
}

// Shrink gives m, or a copy if m has lost most of its entries, since a map
// never gives memory back. Most is the caller's record of m's greatest length.
func Shrink[K comparable, V any](m map[K]V, most *int) map[K]V {
	*most = max(*most, len(m))
	if *most <= 4*len(m)+64 {
		return m
	}
	smaller := make(map[K]V, len(m))
	maps.Copy(smaller, m)
	*most = len(m)
	return smaller
}
