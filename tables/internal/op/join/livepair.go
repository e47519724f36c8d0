package join

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// pair is a step of Inner or Outer. Left rows that leave meet the old right rows,
// right rows that leave or come meet the left rows that stay, and left rows that
// come meet the new right rows, so each pair is visited once.
func (r *liveStep) pair() error {
	if err := r.skipUnaffecting(); err != nil {
		return err
	}
	r.unpairLefts()
	r.unpairRights()
	r.recordRights()
	for i, group := range r.rightAdded.groups {
		if slot := r.rightAdded.Slots.At(i); group != column.Missing {
			r.rights.links[slot].alias = r.aliases.take(int32(slot))
		}
	}
	if r.Kind == Outer {
		r.reviseUnmatched()
	}
	if err := r.reserve(); err != nil {
		return err
	}
	if err := r.pairRights(); err != nil {
		return err
	}
	return r.pairLefts()
}

// skipUnaffecting deals with the right rows that were modified in no column that is
// matched or added, and takes them out of the change.
func (r *liveStep) skipUnaffecting() error {
	removed := r.rightRemoved
	added := r.rightAdded
	var was, is []int32 // positions in removed and added, of the rows that kept their group
	for i, key := range removed.Keys {
		k, isModified := slices.BinarySearch(added.Keys, key)
		group := removed.groups[i]
		if isModified && group == added.groups[k] && group != column.Missing {
			was = append(was, int32(i))
			is = append(is, int32(k))
		}
	}
	if len(was) == 0 {
		return nil
	}
	seen := r.Add
	if r.compares() {
		seen = slices.Concat(seen, r.ranges.right.fields)
	}
	alike, err := column.Alike(nil, seen, removed.Slots.Pick(nil, was), seen, added.Slots.Pick(nil, is))
	if err != nil {
		return err
	}
	skipRemoved := make([]bool, removed.Len())
	skipAdded := make([]bool, added.Len())
	for n, alike := range alike {
		if !alike {
			continue
		}
		i := int(was[n])
		k := int(is[n])
		rows := r.rightList(removed.groups[i])
		alias := r.rights.links[removed.Slots.At(i)].alias
		slot := added.Slots.At(k)
		r.rights.remove(rows, removed.Slots.At(i))
		r.rights.add(rows, added.Batch, k)
		r.rights.links[slot].alias = alias
		skipRemoved[i] = true
		skipAdded[k] = true
		r.aliases.point(alias, int32(slot))
		if r.compares() {
			r.ranges.moveRight(removed.groups[i], removed.Slots.At(i), slot)
		}
	}
	r.rightRemoved = removed.without(skipRemoved)
	r.rightAdded = added.without(skipAdded)
	return nil
}

func (rows grouped) without(skip []bool) grouped {
	positions := make([]int32, 0, len(skip))
	groups := make([]int32, 0, len(skip))
	for i, group := range rows.groups {
		if !skip[i] {
			positions = append(positions, int32(i))
			groups = append(groups, group)
		}
	}
	return grouped{rows.Pick(positions), groups}
}

func (r *liveStep) unpairLefts() {
	for i, group := range r.leftRemoved.groups {
		g := &r.groups[group]
		key := r.leftRemoved.Key(i)
		if r.Kind == Outer && g.right.count == 0 {
			r.remove(unmatchedKey(key))
		}
		for slot := range r.rights.slots(g.right) {
			r.remove(pairKey(key, r.rights.key(slot)))
		}
		r.lefts.remove(&g.left, r.leftRemoved.Slots.At(i))
	}
}

func (r *liveStep) unpairRights() {
	for i, group := range r.rightRemoved.groups {
		if group == column.Missing {
			continue
		}
		for slot := range r.lefts.slots(r.groups[group].left) {
			r.remove(pairKey(r.lefts.key(slot), r.rightRemoved.Key(i)))
		}
		r.aliases.retire(r.rights.links[r.rightRemoved.Slots.At(i)].alias)
	}
}

// reviseUnmatched follows the left rows that gain their first match or lose their last.
func (r *liveStep) reviseUnmatched() {
	for _, number := range r.touched {
		g := r.groups[number]
		if g.matched == (g.right.count > 0) {
			continue
		}
		for slot := range r.lefts.slots(g.left) {
			key := unmatchedKey(r.lefts.key(slot))
			if g.matched {
				r.insert(key, slot, column.Missing)
			} else {
				r.remove(key)
			}
		}
	}
}

// reserve counts the pairs to come, and refuses them if they are too many.
func (r *liveStep) reserve() error {
	n := 0
	for _, group := range r.rightAdded.groups {
		if group != column.Missing {
			n += int(r.groups[group].left.count)
		}
	}
	for _, group := range r.leftAdded.groups {
		n += int(r.width(r.groups[group].right.count))
	}
	if err := checkSize(r.step, r.step.Out().Len()+len(r.keys)+n); err != nil {
		return err
	}
	r.keys = slices.Grow(r.keys, n)
	r.leftSlots = slices.Grow(r.leftSlots, n)
	r.aliased = slices.Grow(r.aliased, n)
	return nil
}

func (r *liveStep) pairRights() error {
	for i, group := range r.rightAdded.groups {
		if group == column.Missing || r.groups[group].left.count == 0 {
			continue
		}
		if err := r.step.Ctx.Err(); err != nil {
			return err
		}
		key := r.rightAdded.Key(i)
		alias := r.rights.links[r.rightAdded.Slots.At(i)].alias
		for slot := range r.lefts.slots(r.groups[group].left) {
			r.insert(pairKey(r.lefts.key(slot), key), slot, alias)
		}
	}
	return nil
}

func (r *liveStep) pairLefts() error {
	for i, group := range r.leftAdded.groups {
		if err := r.step.Ctx.Err(); err != nil {
			return err
		}
		g := &r.groups[group]
		key := r.leftAdded.Key(i)
		left := int32(r.leftAdded.Slots.At(i))
		if r.Kind == Outer && g.right.count == 0 {
			r.insert(unmatchedKey(key), left, column.Missing)
		}
		for slot := range r.rights.slots(g.right) {
			r.insert(pairKey(key, r.rights.key(slot)), left, r.rights.links[slot].alias)
		}
		r.lefts.add(&g.left, r.leftAdded.Batch, i)
	}
	return nil
}
