package window

import (
	"github.com/weir/weir/tables/internal/cell/column"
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
	blocks := graph.Extend(&k.blocks, c.limit)
	out := c.scratch.Vector(column.Float, len(c.groups))
	values, results, nulls := c.values.Floats[:len(c.groups)], out.Floats[:len(c.groups)], c.values.Nulls
	for i, g := range c.groups {
		b := &blocks[g]
		own := floatSum{values[i], 1}
		if nulls != nil && nulls[i] {
			own = floatSum{}
		}
		if b.at+1 >= len(b.sums) {
			b.extend(k.rows)
		}
		b.sums[b.at], b.newer = own, b.newer.plus(own)
		b.at++
		window := b.sums[b.at].plus(b.newer)
		results[i] = window.sum
		if window.n == 0 {
			out.SetNull(i)
		} else if k.mean {
			results[i] = window.sum / window.n
		}
		if b.at == k.rows {
			b.turn()
		}
	}
	return out, nil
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
