package join

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
)

// pair is a step of Inner or Outer. Left rows that leave meet the old right rows,
// right rows that leave or come meet the left rows that stay, and left rows that
// come meet the new right rows, so each pair is visited once.
func (r *round) pair() error {
	if err := r.skipUnseen(); err != nil {
		return err
	}
	r.unpairLefts()
	r.unpairRights()
	r.enterRights()
	for i, group := range r.rightCome.groups {
		if slot := r.rightCome.Slots.At(i); group != column.Missing {
			r.rights.links[slot].alias = r.aliases.take(int32(slot))
		}
	}
	if r.Kind == Outer {
		r.reviseLone()
	}
	if err := r.reserve(); err != nil {
		return err
	}
	if err := r.pairRights(); err != nil {
		return err
	}
	return r.pairLefts()
}

// skipUnseen deals with the right rows that were modified in no column that is
// matched or added, and takes them out of the change.
func (r *round) skipUnseen() error {
	gone := r.rightGone
	come := r.rightCome
	var was, is []int32 // positions in gone and come
	for i, key := range gone.Keys {
		if k, ok := slices.BinarySearch(come.Keys, key); ok && gone.groups[i] == come.groups[k] && gone.groups[i] != column.Missing {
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
	alike, err := column.Alike(nil, seen, gone.Slots.Pick(nil, was), seen, come.Slots.Pick(nil, is))
	if err != nil {
		return err
	}
	skipGone := make([]bool, gone.Len())
	skipCome := make([]bool, come.Len())
	for n, alike := range alike {
		if !alike {
			continue
		}
		i := int(was[n])
		k := int(is[n])
		rows := r.rightList(gone.groups[i])
		alias := r.rights.links[gone.Slots.At(i)].alias
		slot := come.Slots.At(k)
		r.rights.remove(rows, gone.Slots.At(i))
		r.rights.add(rows, come.Batch, k)
		r.rights.links[slot].alias = alias
		skipGone[i] = true
		skipCome[k] = true
		r.aliases.point(alias, int32(slot))
		if r.compares() {
			r.ranges.moveRight(gone.groups[i], gone.Slots.At(i), slot)
		}
	}
	r.rightGone = gone.without(skipGone)
	r.rightCome = come.without(skipCome)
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

func (r *round) unpairLefts() {
	for i, group := range r.leftGone.groups {
		g := &r.groups[group]
		key := r.leftGone.Key(i)
		if r.Kind == Outer && g.right.count == 0 {
			r.remove(loneKey(key))
		}
		for slot := range r.rights.slots(g.right) {
			r.remove(pairKey(key, r.rights.key(slot)))
		}
		r.lefts.remove(&g.left, r.leftGone.Slots.At(i))
	}
}

func (r *round) unpairRights() {
	for i, group := range r.rightGone.groups {
		if group == column.Missing {
			continue
		}
		for slot := range r.lefts.slots(r.groups[group].left) {
			r.remove(pairKey(r.lefts.key(slot), r.rightGone.Key(i)))
		}
		r.aliases.retire(r.rights.links[r.rightGone.Slots.At(i)].alias)
	}
}

// reviseLone follows the left rows that gain their first match or lose their last.
func (r *round) reviseLone() {
	for _, number := range r.touched {
		g := r.groups[number]
		if g.matched == (g.right.count > 0) {
			continue
		}
		for slot := range r.lefts.slots(g.left) {
			if key := loneKey(r.lefts.key(slot)); g.matched {
				r.insert(key, slot, column.Missing)
			} else {
				r.remove(key)
			}
		}
	}
}

// reserve counts the pairs to come, and refuses them if they are too many.
func (r *round) reserve() error {
	n := 0
	for _, group := range r.rightCome.groups {
		if group != column.Missing {
			n += int(r.groups[group].left.count)
		}
	}
	for _, group := range r.leftCome.groups {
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

func (r *round) pairRights() error {
	for i, group := range r.rightCome.groups {
		if group == column.Missing || r.groups[group].left.count == 0 {
			continue
		}
		if err := r.step.Ctx.Err(); err != nil {
			return err
		}
		key := r.rightCome.Key(i)
		alias := r.rights.links[r.rightCome.Slots.At(i)].alias
		for slot := range r.lefts.slots(r.groups[group].left) {
			r.insert(pairKey(r.lefts.key(slot), key), slot, alias)
		}
	}
	return nil
}

func (r *round) pairLefts() error {
	for i, group := range r.leftCome.groups {
		if err := r.step.Ctx.Err(); err != nil {
			return err
		}
		g := &r.groups[group]
		key := r.leftCome.Key(i)
		left := int32(r.leftCome.Slots.At(i))
		if r.Kind == Outer && g.right.count == 0 {
			r.insert(loneKey(key), left, column.Missing)
		}
		for slot := range r.rights.slots(g.right) {
			r.insert(pairKey(key, r.rights.key(slot)), left, r.rights.links[slot].alias)
		}
		r.lefts.add(&g.left, r.leftCome.Batch, i)
	}
	return nil
}
