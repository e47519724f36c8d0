package join

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

const (
	// keptMatches is how many matches for each left row a chunk keeps while they are being
	// counted. One with more searches again, once it is known that the result has room.
	keptMatches = 4
	// pollMatches is how many matches may be found between two looks at the limits.
	pollMatches = 1 << 16
)

// A rangeChunk is what is known of some left rows once their matches are counted.
type rangeChunk struct {
	widths []int32 // the result rows of each left row
	rows   int     // their sum
	// rights is the right slot of each result row, or nil if they were too many to keep.
	rights []int32
}

// matchRanges is match for a join with inequalities.
func (op *expansion) matchRanges(s *graph.Step, slots column.Rows, held int) (m matches, err error) {
	op.hashed.ready(s.Workers)
	widths := pages.Borrow[int32](slots.N)
	defer pages.GiveBack(widths)
	chunks := make([]rangeChunk, s.ChunkCount(slots.N))
	counter := &rowCounter{step: s}
	counter.rows.Store(int64(held))
	err = s.Chunks(slots.N, func(w *work.Worker, lo, hi int) error {
		chunk := &chunks[lo/s.ChunkRows]
		chunk.widths = widths[lo:hi]
		q, err := op.searchRanges(w, slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		return op.countRanges(w, q, chunk, counter)
	})
	if err != nil {
		return m, err
	}
	starts := make([]int, len(chunks)+1)
	for i, chunk := range chunks {
		starts[i+1] = starts[i] + chunk.rows
	}
	rows := starts[len(chunks)]
	if err := checkSize(s, held+rows); err != nil {
		return m, err
	}
	m.positions = s.Slots(rows)
	if op.pairs() {
		m.rights = s.Slots(rows)
	}
	return m, s.Tasks(len(chunks), func(w *work.Worker, i int) error {
		chunk := &chunks[i]
		lo, hi := s.Bounds(i, slots.N)
		chunk.fillPositions(m.positions[starts[i]:starts[i+1]], int32(lo))
		if !op.pairs() {
			return nil
		}
		rights := slices.Clip(m.rights[starts[i]:starts[i+1]])
		if len(chunk.rights) == chunk.rows {
			copy(rights, chunk.rights)
			return nil
		}
		return op.searchAgain(s.Run, w, slots.Slice(lo, hi), rights[:0])
	})
}

func (op *expansion) searchRanges(w *work.Worker, slots column.Rows) (*rangeSearch, error) {
	groups := w.Slots(slots.N)
	if err := op.hashed.find(w, op.LeftKeys, slots, groups); err != nil {
		return nil, err
	}
	return op.hashed.ranges.search(w.Scratch, op.Inequalities, slots, groups)
}

// countRanges fills in a chunk. A join that only filters stops at a row's first match.
func (op *expansion) countRanges(w *work.Worker, q *rangeSearch, chunk *rangeChunk, counter *rowCounter) error {
	if !op.pairs() {
		for i := range chunk.widths {
			chunk.widths[i] = 0
			if q.exists(i) == (op.Kind == In) {
				chunk.widths[i] = 1
				chunk.rows++
			}
		}
		return nil
	}
	room := keptMatches * len(chunk.widths)
	rights := w.Slots(room)[:0:room]
	counted := 0
	for i := 0; i < len(chunk.widths); i++ {
		if chunk.rows < room {
			rights, i = q.appendListed(rights, chunk.widths, i, op.width(0))
			chunk.rows = len(rights)
		}
		if i == len(chunk.widths) {
			break
		}
		if chunk.rows < room {
			rights = op.appendRights(rights, q, i)
			chunk.widths[i] = int32(len(rights) - chunk.rows)
		} else {
			chunk.widths[i] = op.width(q.count(i))
		}
		chunk.rows += int(chunk.widths[i])
		if chunk.rows-counted > pollMatches {
			if err := counter.add(chunk.rows - counted); err != nil {
				return err
			}
			counted = chunk.rows
		}
	}
	if chunk.rows <= room {
		chunk.rights = slices.Clone(rights)
	}
	return counter.add(chunk.rows - counted)
}

// appendRights appends the right slots of left row i's result rows.
func (op *expansion) appendRights(rights []int32, q *rangeSearch, i int) []int32 {
	before := len(rights)
	rights = q.appendMatches(rights, i)
	if op.Kind == Outer && len(rights) == before {
		return append(rights, column.Missing)
	}
	return rights
}

// searchAgain appends the right slots of some left rows' result rows to rights, which has room.
func (op *expansion) searchAgain(run *work.Run, w *work.Worker, slots column.Rows, rights []int32) error {
	q, err := op.searchRanges(w, slots)
	if err != nil {
		return err
	}
	polled := 0
	for i := range slots.N {
		rights = op.appendRights(rights, q, i)
		if len(rights)-polled > pollMatches {
			polled = len(rights)
			if err := run.Ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillPositions writes the left position of each result row. First is that of the chunk.
func (chunk *rangeChunk) fillPositions(positions []int32, first int32) {
	const few = 4
	at := 0
	for i, width := range chunk.widths {
		position := first + int32(i)
		if width <= few && at+few <= len(positions) {
			// A fixed count saves a mispredicted branch. Later rows overwrite the excess.
			*(*[few]int32)(positions[at:]) = [few]int32{position, position, position, position}
		} else {
			for k := range int(width) {
				positions[at+k] = position
			}
		}
		at += int(width)
	}
}

// A rowCounter stops a count that has passed the limit on rows, or been interrupted. Workers share it.
type rowCounter struct {
	step *graph.Step
	rows atomic.Int64
}

func (c *rowCounter) add(rows int) error {
	total := c.rows.Add(int64(rows))
	if c.step.CheckSize(int(total)) != nil {
		return fmt.Errorf("the table would pass the limit of %d rows; %s", column.MaxRows, fewerPairs)
	}
	return c.step.Ctx.Err()
}
