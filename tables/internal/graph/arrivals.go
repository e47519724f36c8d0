package graph

import (
	"encoding/binary"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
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
			rows.Slots = a.radixSort(slots)
			break
		}
	}
	if keyed {
		rows.Keys = a.keys(rows.Slots)
	}
	return rows
}

// radixSort sorts words that hold 32 bits of a number and then a slot: by the
// numbers' low halves, and then by their high halves if those differ.
func (a *Arrivals) radixSort(slots column.Rows) column.Rows {
	order, both := slices.Clone(slots.Slots(nil)), make([]uint64, 2*slots.N)
	words := both[:slots.N]
	next := both[slots.N:]
	for half, varying := 0, uint64(0); half == 0 || varying>>half != 0; half += 32 {
		first := a.numbers[order[0]]
		for i, slot := range order {
			words[i] = a.numbers[slot]>>half<<32 | uint64(slot)
			varying |= a.numbers[slot] ^ first
		}
		for shift := 0; uint32(varying>>half)>>shift != 0; shift += 8 {
			sortByByte(next, words, uint(32+shift))
			words, next = next, words
		}
		for i, word := range words {
			order[i] = int32(word)
		}
	}
	return column.List(order)
}

// sortByByte copies words to sorted, stably in order of the byte at a shift.
func sortByByte(sorted, words []uint64, shift uint) {
	var starts [256]int32
	for _, word := range words {
		starts[byte(word>>(shift%64))]++
	}
	at := int32(0)
	for digit, count := range &starts {
		starts[digit] = at
		at = at + count
	}
	for _, word := range words {
		to := &starts[byte(word>>(shift%64))]
		sorted[*to] = word
		*to++
	}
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
