package asof

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A cursor is the bounds, from low to high, that have the same match as a
// group's last row had. The zero cursor is not yet anywhere.
type cursor struct {
	low, high int64
	at, slot  int32 // at is the place after the match in stamps
}

// follow is find for bounds that ascend, when most rows of a group match what the
// one before did, or the stamp after it. Cursors has one more than there are groups.
func (t *timeline) follow(cursors []cursor, slots, groups []int32, bounds []int64) {
	slots = slots[:len(groups)]
	bounds = bounds[:len(groups)]
	for i, group := range groups {
		c := &cursors[group+1]
		if bound := bounds[i]; bound > c.high || bound < c.low || c.at == 0 {
			t.move(c, group, bound)
		}
		slots[i] = c.slot
	}
}

func (t *timeline) move(c *cursor, group int32, bound int64) {
	var sp span
	if group != column.Missing {
		sp = t.spans[group]
	}
	at := c.at + 1
	if c.at == 0 || bound < c.low || at < sp.to && t.stamps[at] <= bound {
		var found, end [1]int32
		t.locate(found[:], end[:], []int32{group}, []int64{bound})
		t.search(found[:], end[:], []int64{bound})
		at = max(found[0], sp.from)
	}
	*c = cursor{low: math.MinInt64, high: math.MaxInt64, at: at, slot: column.Missing}
	if at > sp.from && sp.from < sp.to {
		c.low = t.stamps[at-1]
		c.slot = t.slots[at-1]
	}
	if at < sp.to {
		c.high = t.stamps[at] - 1
	}
}
