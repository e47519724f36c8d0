//go:build !amd64

package agg

import "unsafe"

func fetchCells(unsafe.Pointer, uintptr, []int32) {}

func dealAhead(_ []int64, _, _ []int32, _ []int64) (done int) { return 0 }
