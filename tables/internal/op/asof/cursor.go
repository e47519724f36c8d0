package asof

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A cursor is the bounds, from low to high, that have the same match as a
// group's last row had.
type cursor struct {
	low, high int64
	at        int32 // the place after the match in stamps, or 0 before the first row
	slot      int32 // of the match, or Missing
}

// newCursors gives empty cursors, indexed by one more than the group so that Missing has one.
func newCursors(groups int) []cursor { return slices.Repeat([]cursor{{low: 1, high: 0}}, groups+1) }

// follow is find for bounds that ascend, when most rows of a group match what the
// one before did, or the stamp after it.
func (t *timeline) follow(cursors []cursor, slots, groups []int32, bounds []int64) {
	slots = slots[:len(groups)]
	bounds = bounds[:len(groups)]
	for i, group := range groups {
		c := &cursors[group+1]
		if bound := bounds[i]; bound > c.high || bound < c.low {
			t.move(c, group, bound)
		}
		slots[i] = c.slot
	}
}

// move sets a cursor to the match of a bound that is outside it.
func (t *timeline) move(c *cursor, group int32, bound int64) {
	var sp span
	if group != column.Missing {
		sp = t.spans[group]
	}
	at := c.at + 1
	isAhead := c.at > 0 && bound >= c.low
	matchesNext := isAhead && (at >= sp.to || bound < t.stamps[at])
	if !matchesNext {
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
