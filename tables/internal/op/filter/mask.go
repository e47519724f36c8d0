package filter

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/work"
)

// passing gives the positions in slots at which c is true. One pass makes a
// bitmap and counts it, so that a second can fill a list of just the right size.
func passing(run *work.Run, c Condition, slots column.Rows) ([]int32, error) {
	chunks := run.ChunkCount(slots.N)
	words := (min(run.ChunkRows, slots.N) + 63) / 64 // for each chunk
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
			starts[chunk+1] = kernel.Pack(mask[chunk*words:][:words], trueCells(w.Scratch, &cells))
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
		kernel.Expand(positions[starts[chunk]:starts[chunk+1]], mask[chunk*words:][:words], int32(chunk*run.ChunkRows))
		return nil
	}
	if chunks == 1 {
		return positions, expandChunk(nil, 0)
	}
	return positions, run.Tasks(chunks, expandChunk)
}

// trueCells gives which cells are true and not null.
func trueCells(s *column.Scratch, cells *column.Vector) []bool {
	if cells.Nulls == nil {
		return cells.Bools
	}
	both := s.Bools(cells.N)
	kernel.AndNot(both, cells.Bools, cells.Nulls)
	return both
}
