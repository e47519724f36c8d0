package filter

import (
	"math/bits"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/work"
)

// passing gives the positions in slots at which c is true. One pass makes a
// bitmap and counts it, so that a second can fill a list of just the right size.
func passing(run *work.Run, c Condition, slots column.Rows) ([]int32, error) {
	chunks, words := run.ChunkCount(slots.N), (min(run.ChunkRows, slots.N)+63)/64
	mask := make([]uint64, chunks*words)
	starts := make([]int, chunks+1)
	each := run.Chunks
	if c.Serial {
		each = run.Here
	}
	err := each(slots.N, func(w *work.Worker, lo, hi int) error {
		cells, err := c.Test.Read(w.Scratch, slots.Slice(lo, hi))
		if err == nil {
			chunk := lo / run.ChunkRows
			starts[chunk+1] = pack(mask[chunk*words:][:words], cells.Bools, cells.Nulls)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for chunk := range chunks {
		starts[chunk+1] += starts[chunk]
	}
	positions := run.Slots(starts[chunks])
	expandChunk := func(_ *work.Worker, chunk int) error {
		expand(positions[starts[chunk]:starts[chunk+1]], mask[chunk*words:][:words], int32(chunk*run.ChunkRows))
		return nil
	}
	if chunks == 1 {
		return positions, expandChunk(nil, 0)
	}
	return positions, run.Tasks(chunks, expandChunk)
}

// pack sets a bit for each value that is true and not null, and counts them.
func pack(mask []uint64, values, nulls []bool) (count int) {
	for i := 0; i < len(values); i += 64 {
		end := min(i+64, len(values))
		word := kernel.Bits(values[i:end])
		if nulls != nil {
			word &^= kernel.Bits(nulls[i:end])
		}
		mask[i/64] = word
		count += bits.OnesCount64(word)
	}
	return count
}

// expand lists the set bits of mask, counting from first.
func expand(positions []int32, mask []uint64, first int32) {
	n := 0
	for _, word := range mask {
		for ; word != 0; word &= word - 1 {
			positions[n] = first + int32(bits.TrailingZeros64(word))
			n++
		}
		first += 64
	}
}
