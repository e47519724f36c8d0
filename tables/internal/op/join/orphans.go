package join

import "slices"

// An orphanSearch finds the left rows that matched a right row which has gone, and match
// none that remains. It does not visit all that the row matched: it skips each subtree of
// left rows in which even the hardest to match would find a right row.
type orphanSearch struct {
	lefts, rights  *forest
	remaining      int32  // the tree of right rows
	matchedRemoved []test // is passed by the left rows that matched the row

	tests []test // scratch
}

// appendAll appends the orphans in a tree of left rows.
func (o *orphanSearch) appendAll(slots []int32, root int32) []int32 {
	for o.lefts.admits(root, o.matchedRemoved) && !o.coversTree(root) {
		slots = o.appendAll(slots, o.lefts.nodes[root].below)
		if o.lefts.passes(root, o.matchedRemoved) && !o.coversRow(root) {
			slots = append(slots, root)
		}
		root = o.lefts.nodes[root].above
	}
	return slots
}

func (o *orphanSearch) coversRow(slot int32) bool {
	o.tests = o.tests[:0]
	for k, t := range o.matchedRemoved {
		o.tests = append(o.tests, test{t.sign.mirrored(), o.lefts.value(slot, k)})
	}
	return o.rights.first(o.remaining, o.tests) != none
}

// coversTree reports that the tree surely has no orphan.
func (o *orphanSearch) coversTree(root int32) bool {
	o.tests = o.tests[:0]
	for k := range o.matchedRemoved {
		o.tests = append(o.tests, o.hardest(root, k))
	}
	return o.covers(root, o.tests)
}

// hardest gives the test of a right row that satisfies inequality k with each row of a
// tree that the gone row did. It leaves a "!=" open.
func (o *orphanSearch) hardest(root int32, k int) test {
	gone := o.matchedRemoved[k]
	if gone.sign == unequal {
		return test{anything, gone.bound}
	}
	extreme := o.lefts.span(root, k).least
	if gone.sign&Less != 0 {
		extreme = o.lefts.span(root, k).greatest
	}
	if value := o.lefts.value(extreme, k); gone.sign.holds(value, gone.bound) {
		return test{gone.sign.mirrored(), value}
	}
	return test{gone.sign.mirrored() | Equal, gone.bound} // as good as the gone row
}

// covers finds a right row that passes the tests. Where they leave a "!=" open, that row
// fails the left rows that have its own value, so those need a right row with another.
func (o *orphanSearch) covers(root int32, tests []test) bool {
	found := o.rights.first(o.remaining, tests)
	if found == none {
		return false
	}
	for k, t := range tests {
		if t.sign != anything {
			continue
		}
		value := o.rights.value(found, k)
		sp := o.lefts.span(root, k)
		isOutside := Less.holds(value, o.lefts.value(sp.least, k)) || Greater.holds(value, o.lefts.value(sp.greatest, k))
		if isOutside || Equal.holds(value, t.bound) {
			continue
		}
		closed := slices.Clone(tests)
		closed[k] = test{unequal, value}
		if !o.covers(root, closed) {
			return false
		}
	}
	return true
}
