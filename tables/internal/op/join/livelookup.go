package join

import "github.com/weir/weir/tables/internal/cell/column"

// lookUp is a step of Lookup or Exact. Matches are counted once both changes are
// in, so only what a fresh join would refuse is refused.
func (r *liveStep) lookUp() error {
	for i, group := range r.leftRemoved.groups {
		g := &r.groups[group]
		r.remove(r.leftRemoved.Key(i))
		r.lefts.remove(&g.left, r.leftRemoved.Slots.At(i))
		if g.left.count == 0 {
			r.aliases.retire(g.alias)
		}
	}
	r.recordRights()
	if err := r.revise(); err != nil {
		return err
	}
	for i, group := range r.leftAdded.groups {
		g := &r.groups[group]
		slot := r.leftAdded.Slots.At(i)
		if !r.accepts(g.right.count) {
			return r.refuse(slot, g.right.count)
		}
		if g.left.count == 0 {
			g.alias = r.aliases.take(g.right.first())
		}
		r.lefts.add(&g.left, r.leftAdded.Batch, i)
		r.insert(r.leftAdded.Key(i), int32(slot), g.alias)
	}
	return nil
}

// revise modifies the rows that stay, where their match now has other values.
func (r *liveStep) revise() error {
	var moved []*group
	var before, after []int32
	for _, number := range r.touched {
		g := &r.groups[number]
		switch {
		case g.left.count == 0:
		case !r.accepts(g.right.count):
			return r.refuse(int(g.left.first()), g.right.count)
		case r.aliases.index.At(int(g.alias)) != int(g.right.first()):
			moved = append(moved, g)
			before = append(before, int32(r.aliases.index.At(int(g.alias))))
			after = append(after, g.right.first())
		}
	}
	n := len(moved)
	both := column.Index{Outer: true}
	both.Write(column.Range(0, 2*n), column.List(append(before, after...)))
	added := both.Gather(r.Add)
	alike, err := column.Alike(nil, added, column.Range(0, n), added, column.Range(n, 2*n))
	if err != nil {
		return err
	}
	for i, g := range moved {
		if alike[i] {
			r.aliases.point(g.alias, after[i])
			continue
		}
		r.aliases.retire(g.alias)
		g.alias = r.aliases.take(after[i])
		for slot := range r.lefts.slots(g.left) {
			key := r.lefts.key(slot)
			r.remove(key)
			r.insert(key, slot, g.alias)
		}
	}
	return nil
}
