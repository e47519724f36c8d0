package cells

import (
	"encoding/binary"
	"iter"
)

// Extents are the records of some rows, in two or three bytes each. The zero value has none.
type Extents struct {
	blocks []Block
	n      int
}

// A Block is the records of a few adjacent rows.
type Block struct {
	N           int
	First, Last Record
	// packed has, for each record, its distance from the end of the one before, and its length.
	packed []byte
}

// Len gives the number of records.
func (e *Extents) Len() int { return e.n }

// Blocks gives the records in order. Nobody may write them.
func (e *Extents) Blocks() []Block { return e.blocks }

// Add notes the records of more rows.
func (e *Extents) Add(records ...Record) {
	const enoughForBlock, usualBytes = 256, 2
	if len(records) == 0 {
		return
	}
	if len(e.blocks) == 0 || e.blocks[len(e.blocks)-1].N >= enoughForBlock {
		first := records[0]
		e.blocks = append(e.blocks, Block{First: first, Last: Record{End: first.Start}, packed: make([]byte, 0, usualBytes*len(records))})
	}
	b := &e.blocks[len(e.blocks)-1]
	packed := b.packed
	end := b.Last.End
	for _, r := range records {
		gap := r.Start - end
		length := r.End - r.Start
		if uint(gap) < 0x40 && uint(length) < 0x80 { // each is one byte
			packed = append(packed, byte(gap<<1), byte(length))
		} else {
			packed = binary.AppendVarint(packed, int64(gap))
			packed = binary.AppendUvarint(packed, uint64(length))
		}
		end = r.End
	}
	b.packed = packed
	b.Last = records[len(records)-1]
	b.N += len(records)
	e.n += len(records)
}

// AddBlocks is Add for records that are packed already. It takes over their memory.
func (e *Extents) AddBlocks(blocks ...Block) {
	for _, b := range blocks {
		e.blocks = append(e.blocks, b)
		e.n += b.N
	}
}

// Shift moves all the records further into their text.
func (e *Extents) Shift(by int) {
	for i := range e.blocks {
		b := &e.blocks[i]
		b.First = Record{b.First.Start + by, b.First.End + by}
		b.Last = Record{b.Last.Start + by, b.Last.End + by}
	}
}

// All gives each row and its record.
func (e *Extents) All() iter.Seq2[int, Record] {
	return func(yield func(int, Record) bool) {
		row := 0
		for _, b := range e.blocks {
			for r := range b.All() {
				if !yield(row, r) {
					return
				}
				row++
			}
		}
	}
}

// All gives the block's records.
func (b Block) All() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		end := b.First.Start
		for packed := b.packed; len(packed) > 0; {
			gap, gapBytes := binary.Varint(packed)
			length, lengthBytes := binary.Uvarint(packed[gapBytes:])
			packed = packed[gapBytes+lengthBytes:]
			start := end + int(gap)
			end = start + int(length)
			if !yield(Record{start, end}) {
				return
			}
		}
	}
}
