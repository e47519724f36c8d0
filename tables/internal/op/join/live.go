package join

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A live is a join whose right table changes. It keeps a list of each side's
// rows for every key.
type live struct {
	*Join
	indexes
	// sameRows is set if a change to the right can fail the result but not alter it.
	sameRows bool

	grouper       *keys.Grouper
	groups        []group
	lefts, rights members
	nullRights    list // the right rows that match nothing
	aliases       *aliases
	ranges        *liveRanges // nil unless the join has inequalities
}

// A group is the rows that have one key.
type group struct {
	left, right list
	alias       int32 // of a lookup's match, while there are left rows
	touched     bool  // by this step
	matched     bool  // had a right row before this step, if touched
}

func newLive(j *Join, out indexes) *live {
	op := &live{
		Join:     j,
		indexes:  out,
		sameRows: j.Kind == Exact && j.Right.Shape == graph.AppendOnly,
		grouper:  j.newGrouper(),
		aliases:  &aliases{index: column.Index{Outer: j.Kind == Lookup}},
		lefts:    members{keyed: j.Left.Shape == graph.General},
		rights:   members{keyed: j.Right.Shape == graph.General && j.pairs()},
	}
	if j.compares() {
		op.ranges = newLiveRanges(j.Inequalities)
	}
	return op
}

// grouped is some rows of an input, and the group of each. That of a right row
// which can match nothing is Missing.
type grouped struct {
	graph.Batch
	groups []int32
}

// A liveStep is one step of a live join.
type liveStep struct {
	*live
	step                     *graph.Step
	leftRemoved, leftAdded   grouped
	rightRemoved, rightAdded grouped
	touched                  []int32 // groups

	removed bool // some result row
	// The result rows to insert: an order key, a left slot and an alias for each.
	keys               []string
	leftSlots, aliased []int32
}

func (op *live) Step(s *graph.Step) error {
	if err := op.checkProduct(s); err != nil {
		return err
	}
	r := &liveStep{live: op, step: s}
	if err := inTurn(r.read, r.match); err != nil {
		return err
	}
	r.write()
	r.sweep()
	return nil
}

// match removes the result rows that no longer hold, and lists those to insert.
func (r *liveStep) match() error {
	switch {
	case r.compares() && r.pairs():
		return r.pairRanges()
	case r.compares():
		return r.filterRanges()
	case r.pairs():
		return r.pair()
	case r.looksUp():
		return r.lookUp()
	}
	r.filter()
	return nil
}

func (r *liveStep) read() error {
	left := r.step.KeyedChange(0)
	right := r.step.KeyedChange(1)
	r.leftRemoved.Batch = left.Removed
	r.leftAdded.Batch = left.Added
	r.rightRemoved.Batch = right.Removed
	r.rightAdded.Batch = right.Added
	for _, rows := range []*grouped{&r.leftRemoved, &r.leftAdded, &r.rightRemoved, &r.rightAdded} {
		isRight := rows == &r.rightRemoved || rows == &r.rightAdded
		if err := r.group(rows, isRight); err != nil {
			return err
		}
	}
	if r.compares() {
		return r.readRanges()
	}
	return nil
}

// group finds or makes the group of each row, and notes it as touched.
func (r *liveStep) group(rows *grouped, isRight bool) error {
	by := r.LeftKeys
	if isRight {
		by = r.RightKeys
	}
	rows.groups = make([]int32, rows.Len())
	return r.step.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		cells, err := readKeys(w.Scratch, by, rows.Slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		r.grouper.Assign(w.Scratch, cells, rows.groups[lo:hi])
		r.groups = graph.Resize(r.groups, r.grouper.Limit())
		for _, number := range rows.groups[lo:hi] {
			if g := &r.groups[number]; !g.touched {
				g.touched = true
				g.matched = g.right.count > 0
				r.touched = append(r.touched, number)
			}
		}
		if isRight {
			r.setNullsAside(cells, rows.groups[lo:hi])
		}
		return nil
	})
}

func (r *liveStep) rightList(group int32) *list {
	if group == column.Missing {
		return &r.nullRights
	}
	return &r.groups[group].right
}

// recordRights brings the lists of right rows up to date.
func (r *liveStep) recordRights() {
	for i, group := range r.rightRemoved.groups {
		r.rights.remove(r.rightList(group), r.rightRemoved.Slots.At(i))
	}
	for i, group := range r.rightAdded.groups {
		r.rights.add(r.rightList(group), r.rightAdded.Batch, i)
	}
}

func (r *liveStep) remove(key string) {
	if r.sameRows {
		r.removed = true
		return
	}
	_, found := r.step.Remove(key)
	r.removed = r.removed || found
}

func (r *liveStep) insert(key string, leftSlot, alias int32) {
	r.keys = append(r.keys, key)
	r.leftSlots = append(r.leftSlots, leftSlot)
	r.aliased = append(r.aliased, alias)
}

func (r *liveStep) write() {
	own := r.leftAdded.Slots
	if !r.sameRows {
		own = r.step.Insert(r.keys)
		r.left.Write(own, column.List(r.leftSlots))
	}
	if len(r.Add) > 0 {
		r.right.Write(own, column.List(r.aliased))
	}
	r.aliases.flush()
	if !r.removed {
		r.aliases.release() // otherwise when the cycle ends
	}
}

// sweep forgets the keys that no row has any more.
func (r *liveStep) sweep() {
	for _, number := range r.touched {
		g := &r.groups[number]
		g.touched = false
		if g.left.count == 0 && g.right.count == 0 {
			r.grouper.Remove(number)
		}
	}
	if kept, renumbered := r.grouper.Compact(); renumbered {
		groups := make([]group, len(kept))
		for i, number := range kept {
			groups[i] = r.groups[number]
		}
		r.groups = groups
		if r.compares() {
			r.ranges.renumber(kept)
		}
	}
	r.lefts.trim()
	r.rights.trim()
	if r.compares() {
		r.sweepRanges()
	}
}
