package window

import (
	"github.com/weir/weir/tables/internal/cell/column"
	loops "github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/graph"
)

// blockSums is a slider of floatSums over so many rows, with no call for each
// row. As the window's length is fixed, both stacks fit in one block of that length.
type blockSums struct {
	rows   int
	mean   bool
	blocks []block
}

// Before at, a block holds the newest rows. After it, each element is the sum
// from that row to the end of the block before; the last is always zero.
type block struct {
	sums  []floatSum
	at    int
	newer floatSum
}

func (k *blockSums) run(c *chunk) (column.Vector, error) {
	n := len(c.groups)
	out := c.scratch.Vector(column.Float, n)
	counts := c.scratch.Floats(n)
	copy(out.Floats, c.values.Floats)
	loops.Fill(counts, 1)
	for _, i := range loops.Positions(c.scratch.Slots(n), c.values.Nulls) {
		out.Floats[i] = 0
		counts[i] = 0
	}
	k.slide(graph.Extend(&k.blocks, c.limit), c.groups, out.Floats, counts)
	empty := c.scratch.Bools(n)
	loops.Compare(loops.Eq, empty, counts, []float64{0})
	if loops.Any(empty) {
		out.Nulls = empty
	}
	return out, nil
}

// slide replaces each row's own value and count with its window's result and count.
func (k *blockSums) slide(blocks []block, groups []int32, values, counts []float64) {
	values = values[:len(groups)]
	counts = counts[:len(groups)]
	rows := k.rows
	mean := k.mean
	for i, g := range groups {
		b := &blocks[g]
		at := b.at
		if at+1 >= len(b.sums) {
			b.extend(rows)
		}
		own := floatSum{values[i], counts[i]}
		newer := b.newer.plus(own)
		window := b.sums[at+1].plus(newer)
		b.sums[at] = own
		b.newer = newer
		b.at = at + 1
		if mean && window.n > 0 {
			window.sum /= window.n
		}
		values[i] = window.sum
		counts[i] = window.n
		if at+1 == rows {
			b.turn()
		}
	}
}

func (b *block) extend(rows int) {
	sums := make([]floatSum, min(rows+1, 4*len(b.sums)+2))
	copy(sums, b.sums)
	b.sums = sums
}

func (b *block) turn() {
	var rest floatSum
	for i := b.at - 1; i > 0; i-- {
		rest = b.sums[i].plus(rest)
		b.sums[i] = rest
	}
	b.at = 0
	b.newer = floatSum{}
}
