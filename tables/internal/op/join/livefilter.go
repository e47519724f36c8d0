package join

import "github.com/weir/weir/tables/internal/cell/column"

// filter is a step of In or NotIn. It visits a key's left rows only when the key
// enters or leaves the set.
func (r *liveStep) filter() {
	for i, group := range r.leftRemoved.groups {
		r.remove(r.leftRemoved.Key(i))
		r.lefts.remove(&r.groups[group].left, r.leftRemoved.Slots.At(i))
	}
	r.recordRights()
	for _, number := range r.touched {
		g := r.groups[number]
		if g.matched == (g.right.count > 0) {
			continue
		}
		for slot := range r.lefts.slots(g.left) {
			if r.width(g.right.count) > 0 {
				r.insert(r.lefts.key(slot), slot, column.Missing)
			} else {
				r.remove(r.lefts.key(slot))
			}
		}
	}
	for i, group := range r.leftAdded.groups {
		g := &r.groups[group]
		r.lefts.add(&g.left, r.leftAdded.Batch, i)
		if r.width(g.right.count) > 0 {
			r.insert(r.leftAdded.Key(i), int32(r.leftAdded.Slots.At(i)), column.Missing)
		}
	}
}
