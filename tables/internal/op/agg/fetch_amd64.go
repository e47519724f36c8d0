package agg

import "unsafe"

// fetchCells asks the processor for the cell of each group. Cells are size bytes long.
//
//go:noescape
func fetchCells(cells unsafe.Pointer, size uintptr, groups []int32)

// dealAhead is deal, and asks for each bucket's next cache line meanwhile.
// It stops at an index that is out of range, and gives the number of rows done.
//
//go:noescape
func dealAhead(values []int64, cursors, buckets []int32, ordinals []int64) (done int)
