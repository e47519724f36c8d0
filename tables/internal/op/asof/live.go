package asof

import (
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// live joins to a right table that changes. It keeps both sides' rows by place:
// a right row that comes or goes concerns the left rows from there to the next.
type live struct {
	Join
	lefts   column.Index
	matches *column.Index

	leftRows  btree.Map[string, int32] // the length of the order key that ends each place
	rightRows btree.Map[string, int32] // slots
}

// A matchUpdate is left rows, by order key, and the right slots that they now match.
type matchUpdate struct {
	keys    []string
	matches []int32
}

func (op *live) Step(s *graph.Step) error {
	left := s.Change(0)
	right := s.Change(1)
	for _, key := range left.Removed.Keys {
		s.Remove(key)
	}
	err := op.eachPlace(s, &op.Left, left.Removed, func(p place, _ int) { op.leftRows.Delete(p.key) })
	if err != nil {
		return err
	}
	changed, err := op.takeRight(s, right)
	if err != nil {
		return err
	}
	if err := op.rematch(s, changed); err != nil {
		return err
	}
	return op.addLeft(s, left.Added)
}

// eachPlace calls do for each of rows that can match, with its position among them.
func (op *live) eachPlace(s *graph.Step, side *Side, rows graph.Batch, do func(p place, i int)) error {
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		places, err := op.places(w.Scratch, side, rows.Slice(lo, hi))
		for i, p := range places {
			if p.key != "" {
				do(p, lo+i)
			}
		}
		return err
	})
}

// takeRight applies a change to rightRows, and gives the places at which left
// rows may be concerned.
func (op *live) takeRight(s *graph.Step, change graph.Change) (changed []place, err error) {
	note := func(p place) {
		if op.leftRows.Len() > 0 {
			changed = append(changed, p)
		}
	}
	err = op.eachPlace(s, &op.Right, change.Removed, func(p place, _ int) {
		op.rightRows.Delete(p.key)
		note(p)
	})
	if err != nil {
		return nil, err
	}
	err = op.eachPlace(s, &op.Right, change.Added, func(p place, i int) {
		op.rightRows.Set(p.key, int32(change.Added.Slots.At(i)))
		note(p)
	})
	return changed, err
}

// matchAt gives the slot of the nearest right row of p's group, at or before p.
func (op *live) matchAt(p place) int32 {
	match := int32(column.Missing)
	op.rightRows.Descend(p.key, func(key string, slot int32) bool {
		if p.inGroup(key) {
			match = slot
		}
		return false
	})
	return match
}

// rematch revises the left rows between each changed place and the next right row.
func (op *live) rematch(s *graph.Step, changed []place) error {
	slices.SortFunc(changed, func(a, b place) int { return strings.Compare(a.key, b.key) })
	var update matchUpdate
	reached := "" // the last left row revised
	for _, p := range changed {
		if err := s.Ctx.Err(); err != nil {
			return err
		}
		// Several removed rows may concern the same left rows, which the first has revised.
		match := int32(column.Missing)
		next := ""
		looked := false
		op.leftRows.Ascend(max(p.key, reached), func(key string, keyLength int32) bool {
			if key == reached {
				return true
			}
			if !p.inGroup(key) {
				return false
			}
			if !looked {
				match = op.matchAt(p)
				next = op.rightAfter(p)
				looked = true
			}
			if next != "" && key > next {
				return false
			}
			update.keys = append(update.keys, key[len(key)-int(keyLength):])
			update.matches = append(update.matches, match)
			reached = key
			return true
		})
	}
	return s.Here(len(update.keys), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts input rows
		return op.revise(s, w.Scratch, update.keys[lo:hi], update.matches[lo:hi])
	})
}

// rightAfter gives the place of the first right row after p, or "".
func (op *live) rightAfter(p place) (next string) {
	op.rightRows.Ascend(p.key, func(key string, _ int32) bool {
		if key > p.key {
			next = key
		}
		return next == ""
	})
	return next
}

// revise gives rows of the result new matches.
func (op *live) revise(s *graph.Step, scratch *column.Scratch, keys []string, matches []int32) error {
	slots := scratch.Slots(len(keys))
	all := column.Range(0, len(keys))
	for i, key := range keys {
		slots[i], _ = s.Out().Lookup(key)
	}
	if err := op.Limit.apply(scratch, op.lefts.Map(scratch, column.List(slots)), matches); err != nil {
		return err
	}
	fresh := column.Index{Outer: true}
	fresh.Write(all, column.List(matches))
	alike, err := column.Alike(scratch, op.matches.Gather(op.Add), column.List(slots), fresh.Gather(op.Add), all)
	if err != nil {
		return err
	}
	var same, different []int32
	for i, alike := range alike {
		if alike {
			same = append(same, int32(i))
		} else {
			s.Remove(keys[i])
			different = append(different, int32(i))
		}
	}
	shown := graph.Batch{Slots: column.List(slots), Keys: keys}
	targets := column.List(matches)
	// No cell of these changes, but the row that supplied them may be leaving.
	op.matches.Write(shown.Slots.Pick(scratch, same), targets.Pick(scratch, same))
	shown = shown.Pick(different)
	op.write(s.Insert(shown.Keys), op.lefts.Map(nil, shown.Slots), targets.Pick(nil, different))
	return nil
}

func (op *live) addLeft(s *graph.Step, rows graph.Batch) error {
	matches := slices.Repeat([]int32{column.Missing}, rows.Len())
	err := op.eachPlace(s, &op.Left, rows, func(p place, i int) {
		op.leftRows.Set(p.key, int32(len(rows.Key(i))))
		matches[i] = op.matchAt(p)
	})
	if err != nil {
		return err
	}
	if op.Limit != nil {
		err := s.Here(rows.Len(), func(w *work.Worker, lo, hi int) error {
			w.Rows -= hi - lo // the trace has counted them
			return op.Limit.apply(w.Scratch, rows.Slots.Slice(lo, hi), matches[lo:hi])
		})
		if err != nil {
			return err
		}
	}
	op.write(s.Add(rows), rows.Slots, column.List(matches))
	return nil
}

func (op *live) write(slots, lefts, matches column.Rows) {
	op.lefts.Write(slots, lefts)
	op.matches.Write(slots, matches)
}
