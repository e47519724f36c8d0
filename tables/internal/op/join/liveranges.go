package join

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// liveRanges is what a live join with inequalities keeps besides its lists by key.
type liveRanges struct {
	left, right rangeSide
	trees       []trees // by group
	// matches is, by left slot, the number of right rows that it matches. A join that only
	// filters counts no further than 1.
	matches []int32

	tests []test  // scratch
	found []int32 // scratch
}

// trees are the rows of one group that can match. A join that only filters keeps the left
// rows that do match apart from the others.
type trees struct{ left, matched, right int32 }

// A rangeSide is the rows of one input.
type rangeSide struct {
	forest
	fields []column.Field
	signs  []Sign // with this side first
	void   []bool // by slot: the row can match nothing, and is in no tree
}

func newLiveRanges(inequalities []Inequality) *liveRanges {
	x := new(liveRanges)
	for _, in := range inequalities {
		x.left.addAxis(in.Left, in.Sign)
		x.right.addAxis(in.Right, in.Sign.mirrored())
	}
	return x
}

func (side *rangeSide) addAxis(f column.Field, sign Sign) {
	side.fields = append(side.fields, f)
	side.signs = append(side.signs, sign)
	side.width++
}

func (side *rangeSide) resize(slots int) {
	side.forest.resize(slots)
	side.void = graph.Resize(side.void, slots)
}

// enter puts a row in a tree, and leave takes it out, unless it is void.
func (side *rangeSide) enter(root *int32, slot int32) {
	if !side.void[slot] {
		*root = side.insert(*root, slot)
	}
}

func (side *rangeSide) leave(root *int32, slot int32) {
	if !side.void[slot] {
		*root = side.remove(*root, slot)
	}
}

// lefts gives the rows of a tree that a right row matches, and rights the reverse. The
// result is valid until the next call of either.
func (x *liveRanges) lefts(root, right int32) []int32 { return x.find(&x.left, root, &x.right, right) }
func (x *liveRanges) rights(root, left int32) []int32 { return x.find(&x.right, root, &x.left, left) }

func (x *liveRanges) find(among *rangeSide, root int32, own *rangeSide, slot int32) []int32 {
	if own.void[slot] {
		return nil
	}
	x.tests = own.testsFor(x.tests, slot, among.signs)
	x.found = among.appendAll(x.found[:0], root, x.tests)
	return x.found
}

// hasMatch reports whether a left row matches any row of a tree.
func (x *liveRanges) hasMatch(root, left int32) bool {
	if x.left.void[left] {
		return false
	}
	x.tests = x.left.testsFor(x.tests, left, x.right.signs)
	return x.right.first(root, x.tests) != none
}

// moveRight puts one right row of a group in the place of another.
func (x *liveRanges) moveRight(group int32, from, to int) {
	root := &x.trees[group].right
	x.right.leave(root, int32(from))
	x.right.forget(from)
	x.right.enter(root, int32(to))
}

// renumber follows keys.Grouper.Compact.
func (x *liveRanges) renumber(kept []int32) {
	renumbered := make([]trees, len(kept))
	for i, number := range kept {
		renumbered[i] = x.trees[number]
	}
	x.trees = renumbered
}

// readRanges makes room for the rows that come, and reads their values.
func (r *liveStep) readRanges() error {
	x := r.ranges
	for len(x.trees) < len(r.groups) {
		x.trees = append(x.trees, trees{none, none, none})
	}
	if err := r.readValues(&x.left, r.leftAdded); err != nil {
		return err
	}
	x.matches = graph.Resize(x.matches, len(x.left.void))
	return r.readValues(&x.right, r.rightAdded)
}

func (r *liveStep) readValues(side *rangeSide, rows grouped) error {
	if rows.Len() == 0 {
		return nil
	}
	if err := r.step.Afford(int64(rows.Len()) * side.rowBytes()); err != nil {
		return err
	}
	side.resize(max(len(side.void), rows.Slots.End()))
	for i, group := range rows.groups {
		side.void[rows.Slots.At(i)] = group == column.Missing
	}
	values := make([]collate.Value, min(rows.Len(), r.step.ChunkRows))
	return r.step.Here(rows.Len(), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts them when they are grouped
		slots := rows.Slots.Slice(lo, hi)
		for k, f := range side.fields {
			cells, err := f.Data.Read(w.Scratch, slots)
			if err != nil {
				return err
			}
			r.pairOf(r.Inequalities[k]).Values(w.Scratch, values[:slots.N], &cells)
			for i, v := range values[:slots.N] {
				slot := slots.At(i)
				*side.value(int32(slot), k) = v.Clone()
				side.void[slot] = side.void[slot] || collate.IsVoid(&cells, i)
			}
		}
		return nil
	})
}

// sweepRanges frees what was kept of the rows that have gone. It must follow members.trim.
func (r *liveStep) sweepRanges() {
	x := r.ranges
	for i := range r.leftRemoved.Len() {
		x.left.forget(r.leftRemoved.Slots.At(i))
	}
	for i := range r.rightRemoved.Len() {
		x.right.forget(r.rightRemoved.Slots.At(i))
	}
	x.left.resize(len(r.lefts.links))
	x.right.resize(len(r.rights.links))
	x.matches = graph.Resize(x.matches, len(r.lefts.links))
	x.tests = nil
	x.found = nil
}

// each calls visit for each of rows that has a group, until the step is interrupted.
func (r *liveStep) each(rows grouped, visit func(i int, slot int32, t *trees) error) error {
	for i, group := range rows.groups {
		if group == column.Missing {
			continue
		}
		if err := r.step.Ctx.Err(); err != nil {
			return err
		}
		if err := visit(i, int32(rows.Slots.At(i)), &r.ranges.trees[group]); err != nil {
			return err
		}
	}
	return nil
}

// recordLefts brings the lists of left rows up to date.
func (r *liveStep) recordLefts() {
	for i, group := range r.leftRemoved.groups {
		r.lefts.remove(&r.groups[group].left, r.leftRemoved.Slots.At(i))
	}
	for i, group := range r.leftAdded.groups {
		r.lefts.add(&r.groups[group].left, r.leftAdded.Batch, i)
	}
}

// inTurn runs the stages of a step until one fails.
func inTurn(stages ...func() error) error {
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}
