package agg

import "github.com/weir/weir/tables/internal/compute/kernel"

// A bulkAdder is a state that can take many rows faster than add does, by keeping
// just a word or two for each group meanwhile. The tally counts each group's rows, once
// for all its aggregates.
type bulkAdder interface {
	// addBulk reports whether it needs the counts, which is the same at each call.
	addBulk(c *chunk, limit int) (counted bool)
	// settle brings the state up to date, given the rows of each group.
	settle(rows []int32)
}

// valueCounts goes with a sum for each group. A mean needs the number of its
// nulls, and a sum only whether it has had a value.
type valueCounts struct {
	nulls  perGroup[int32]
	valued perGroup[bool]
	// firstUnvalued is the least group that may have had no value.
	firstUnvalued int
}

// summands counts a chunk's values, and gives them with 0 for each null.
func summands[T any](t *valueCounts, c *chunk, limit int, mean bool, values []T, room func(int) []T) []T {
	values = values[:len(c.groups)]
	if !mean && t.firstUnvalued < limit {
		t.noteValued(c, limit)
	}
	nulls := c.args[0].Nulls
	if nulls == nil {
		return values
	}
	positions := kernel.Few(c.scratch.Slots(len(nulls)), nulls)
	values = append(room(len(values))[:0], values...)
	var zero T
	for _, i := range positions {
		values[i] = zero
	}
	if mean {
		t.nulls.grow(limit)
		for _, i := range positions {
			t.nulls.cells[c.groups[i]]++
		}
	}
	return values
}

func (t *valueCounts) noteValued(c *chunk, limit int) {
	t.valued.grow(limit)
	valued := t.valued.cells
	nulls := c.args[0].Nulls
	for i, g := range c.groups {
		// Most rows are of earlier groups, and cost no look.
		if int(g) >= t.firstUnvalued && (nulls == nil || !nulls[i]) {
			valued[g] = true
		}
	}
	for t.firstUnvalued < limit && valued[t.firstUnvalued] {
		t.firstUnvalued++
	}
}

// of gives a group's number of values, which is at most 1 unless it is for a mean.
func (t *valueCounts) of(group int, rows []int32) int64 {
	switch {
	case group < len(t.valued.cells) && t.valued.cells[group]:
		return 1
	case group < len(t.valued.cells):
		return 0
	case group < len(t.nulls.cells):
		return int64(rows[group] - t.nulls.cells[group])
	}
	return int64(rows[group])
}

func (a *intSums) addBulk(c *chunk, limit int) bool {
	values := summands(&a.counts, c, limit, a.mean, c.args[0].Ints, c.scratch.Ints)
	a.quick.grow(limit)
	for i := 0; i < len(values); i++ {
		i += addInts(a.quick.cells, c.groups[i:], values[i:])
		if i < len(values) {
			a.grow(limit)
			a.cells[c.groups[i]].add(values[i])
		}
	}
	return a.mean
}

// addInts stops at a value that would overflow, and gives how many it has added.
//
//go:noinline
func addInts(sums []int64, groups []int32, values []int64) int {
	if len(sums) == 1 { // a sum in a register need not wait for the last one to be stored
		total := sums[0]
		i := 0
		for ; i < len(values) && ((total+values[i])^total)&((total+values[i])^values[i]) >= 0; i++ {
			total += values[i]
		}
		sums[0] = total
		return i
	}
	groups = groups[:len(values)]
	for i, x := range values {
		at := &sums[groups[i]]
		sum := *at + x
		if (sum^*at)&(sum^x) < 0 {
			return i
		}
		*at = sum
	}
	return len(values)
}

func (a *intSums) settle(rows []int32) {
	for g, sum := range a.quick.cells {
		a.cells[g].add(sum)
		a.cells[g].n += a.counts.of(g, rows)
	}
	a.quick = perGroup[int64]{}
	a.counts = valueCounts{}
}

func (a *floatSums) addBulk(c *chunk, limit int) bool {
	values := summands(&a.counts, c, limit, a.mean, c.args[0].Floats, c.scratch.Floats)
	a.quick.add(c.groups, values, limit, a.spill)
	return a.mean
}

func (a *floatSums) spill(group int32, x float64) {
	a.grow(int(group) + 1)
	a.cells[group].change(x, 1)
}

func (a *floatSums) settle(rows []int32) {
	for g, sum := range a.quick.cells {
		t := &a.cells[g]
		t.include(&exactSum{high: sum.high, low: sum.low})
		t.n += a.counts.of(g, rows)
	}
	a.quick = gridSums{}
	a.counts = valueCounts{}
}

//go:noinline
func countRows(rows, groups []int32) {
	if len(rows) == 1 {
		rows[0] += int32(len(groups))
		return
	}
	for _, g := range groups {
		rows[g]++
	}
}
