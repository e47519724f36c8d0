package agg

import (
	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
)

// A heap has its least value first. Unlike container/heap, it boxes nothing.
type heap []int64

func (h *heap) push(x int64) {
	values := append(*h, x)
	i := len(values) - 1
	for ; i > 0 && x < values[(i-1)/2]; i = (i - 1) / 2 {
		values[i] = values[(i-1)/2]
	}
	values[i] = x
	*h = values
}

// exchange adds x, and takes out the least value, which may be x.
func (h heap) exchange(x int64) int64 {
	if len(h) == 0 || x <= h[0] {
		return x
	}
	least := h[0]
	i := 0
	for child := 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1] < h[child] {
			child++
		}
		if x <= h[child] {
			break
		}
		h[i] = h[child]
		i = child
	}
	h[i] = x
	return least
}

func (h *heap) pop() int64 {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return h.exchange(last)
}

// A split is a group's ordinals, cut just after the quantile's position. Those
// below are complemented, so that both neighbours of the cut are at hand.
type split struct{ below, above heap }

// splits is the quantile of values that never leave, in eight bytes for each.
type splits struct {
	perGroup[split]
	quantile
}

func (a *splits) add(c *chunk) {
	groups, values := presentOrdinals(c)
	for i, g := range groups {
		a.insert(&a.cells[g], values[i])
	}
}

func (a *splits) insert(s *split, x int64) {
	k, _ := a.Locate(len(s.below) + len(s.above) + 1)
	if len(s.below) > k {
		s.above.push(^s.below.exchange(^x))
		return
	}
	s.below.push(^s.above.exchange(x))
	for len(s.below) <= k { // rounding moved the position by two
		s.below.push(^s.above.pop())
	}
}

func (a *splits) merge(later merger, to []int32) {
	for i, from := range later.(*splits).cells[:len(to)] {
		s := &a.cells[to[i]]
		if len(s.below)+len(s.above) < len(from.below)+len(from.above) {
			*s, from = from, *s
		}
		for _, x := range from.below {
			a.insert(s, ^x)
		}
		for _, x := range from.above {
			a.insert(s, x)
		}
	}
}

func (a *splits) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := s.AllNull(a.ResultType(), groups.N)
	for i := range groups.N {
		if cut := &a.cells[groups.At(i)]; len(cut.below) > 0 {
			_, fraction := a.Locate(len(cut.below) + len(cut.above))
			var next int64
			if fraction > 0 {
				next = cut.above[0]
			}
			a.Set(&v, i, ^cut.below[0], next, fraction)
		}
	}
	return v, nil
}

// An occurrence is a value in one row. The slot tells equal values apart.
type occurrence struct {
	ordinal int64
	slot    int32
}

func (a occurrence) less(b occurrence) bool {
	return a.ordinal < b.ordinal || a.ordinal == b.ordinal && a.slot < b.slot
}

// sortedValues keeps each group's values in a counted tree, which finds any position.
type sortedValues struct {
	perGroup[*btree.BTreeG[occurrence]]
	quantile
}

func (a *sortedValues) add(c *chunk)    { a.change(c, (*btree.BTreeG[occurrence]).Set) }
func (a *sortedValues) remove(c *chunk) { a.change(c, (*btree.BTreeG[occurrence]).Delete) }

func (a *sortedValues) change(c *chunk, do func(*btree.BTreeG[occurrence], occurrence) (occurrence, bool)) {
	values := keys.Ordinals(c.scratch, &c.args[0])
	for i, g := range c.groups {
		if c.args[0].IsNull(i) {
			continue
		}
		if a.cells[g] == nil {
			a.cells[g] = btree.NewBTreeGOptions(occurrence.less, btree.Options{NoLocks: true})
		}
		do(a.cells[g], occurrence{values[i], int32(c.rows.Slots.At(i))})
	}
}

func (a *sortedValues) results(s *column.Scratch, groups column.Rows) (column.Vector, error) {
	v := s.AllNull(a.ResultType(), groups.N)
	for i := range groups.N {
		if tree := a.cells[groups.At(i)]; tree != nil && tree.Len() > 0 {
			k, fraction := a.Locate(tree.Len())
			low, _ := tree.GetAt(k)
			high, _ := tree.GetAt(k + 1)
			a.Set(&v, i, low.ordinal, high.ordinal, fraction)
		}
	}
	return v, nil
}
