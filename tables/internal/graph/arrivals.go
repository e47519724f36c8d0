package graph

import (
	"encoding/binary"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/radix"
)

// Arrivals is the Order of a table whose keys are numbers. It is a Recycler too.
type Arrivals struct{ numbers []uint64 }

// Numbers gives room for the slots below limit, and the number at each, for the
// operator to read and write.
func (a *Arrivals) Numbers(limit int) []uint64 {
	a.numbers = Resize(a.numbers, limit)
	return a.numbers
}

// Recycle implements column.Recycler.
func (a *Arrivals) Recycle(_ column.Rows, limit int) { a.numbers = Resize(a.numbers, limit) }

// Sort implements Order.
func (a *Arrivals) Sort(slots column.Rows, keyed bool) Batch {
	rows := Batch{Slots: slots}
	for i := 1; i < slots.N; i++ {
		if a.numbers[slots.At(i-1)] > a.numbers[slots.At(i)] {
			rows.Slots = a.sorted(slots)
			break
		}
	}
	if keyed {
		rows.Keys = a.keys(rows.Slots)
	}
	return rows
}

// sorted gives the slots in order of their numbers.
func (a *Arrivals) sorted(slots column.Rows) column.Rows {
	rows := radix.Pairs{Values: make([]uint64, slots.N), IDs: slices.Clone(slots.Slots(nil))}
	for i, slot := range rows.IDs {
		rows.Values[i] = a.numbers[slot]
	}
	radix.SortHere(rows, radix.Make(slots.N))
	return column.List(rows.IDs)
}

// keys allocates only a few keys together, as one that is kept holds the others.
func (a *Arrivals) keys(slots column.Rows) []string {
	const size, together = 8, 8
	keys := make([]string, slots.N)
	for first := 0; first < len(keys); first += together {
		var buf [size * together]byte
		n := min(together, len(keys)-first)
		for i := range n {
			binary.BigEndian.PutUint64(buf[size*i:], a.numbers[slots.At(first+i)])
		}
		all := string(buf[:size*n])
		for i := range n {
			keys[first+i] = all[size*i : size*(i+1)]
		}
	}
	return keys
}
