package join

import "github.com/weir/weir/tables/internal/cell/column"

// A rangeFilter is a step of In or NotIn with inequalities. It lists no left row's matches,
// and of the left rows that stay it lists only those that enter or leave the result.
type rangeFilter struct{ *liveStep }

func (r *liveStep) filterRanges() error {
	f := rangeFilter{r}
	r.recordLefts()
	r.recordRights()
	return inTurn(f.dropLefts, f.dropRights, f.addRights, f.findOrphans, f.addLefts)
}

// treeOf gives the tree in which a left row belongs.
func (f rangeFilter) treeOf(t *trees, left int32) *int32 {
	if f.ranges.matches[left] > 0 {
		return &t.matched
	}
	return &t.left
}

func (f rangeFilter) dropLefts() error {
	return f.each(f.leftRemoved, func(i int, left int32, t *trees) error {
		f.remove(f.leftRemoved.Key(i))
		f.ranges.left.leave(f.treeOf(t, left), left)
		return nil
	})
}

func (f rangeFilter) dropRights() error {
	return f.each(f.rightRemoved, func(_ int, right int32, t *trees) error {
		f.ranges.right.leave(&t.right, right)
		return nil
	})
}

func (f rangeFilter) addRights() error {
	return f.each(f.rightAdded, func(_ int, right int32, t *trees) error {
		f.ranges.right.enter(&t.right, right)
		return f.toggle(t, f.ranges.lefts(t.left, right))
	})
}

func (f rangeFilter) findOrphans() error {
	x := f.ranges
	search := orphanSearch{lefts: &x.left.forest, rights: &x.right.forest}
	return f.each(f.rightRemoved, func(_ int, right int32, t *trees) error {
		if x.right.void[right] {
			return nil
		}
		search.remaining = t.right
		search.matchedRemoved = x.right.testsFor(search.matchedRemoved, right, x.left.signs)
		return f.toggle(t, search.appendAll(nil, t.matched))
	})
}

// toggle follows left rows that gain their first match or lose their last.
func (f rangeFilter) toggle(t *trees, lefts []int32) error {
	x := f.ranges
	for _, left := range lefts {
		if err := f.step.Ctx.Err(); err != nil {
			return err
		}
		x.left.leave(f.treeOf(t, left), left)
		x.matches[left] = 1 - x.matches[left]
		x.left.enter(f.treeOf(t, left), left)
		if f.width(x.matches[left]) > 0 {
			f.insert(f.lefts.key(left), left, column.Missing)
		} else {
			f.remove(f.lefts.key(left))
		}
	}
	return nil
}

func (f rangeFilter) addLefts() error {
	x := f.ranges
	return f.each(f.leftAdded, func(i int, left int32, t *trees) error {
		x.matches[left] = 0
		if x.hasMatch(t.right, left) {
			x.matches[left] = 1
		}
		x.left.enter(f.treeOf(t, left), left)
		if f.width(x.matches[left]) > 0 {
			f.insert(f.leftAdded.Key(i), left, column.Missing)
		}
		return nil
	})
}
