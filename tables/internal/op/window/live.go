package window

import (
	"cmp"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A live operator serves a table whose results can change. It has slots of its own,
// since a row's result may change when the row does not.
type live struct {
	*query
	index   column.Index
	grouper *keys.Grouper
	groups  []*group
	// clocks has an element for each of a group's sequences. A sequence has only
	// the rows at which that time is not null, or all if it is nil.
	clocks []column.Column
}

type group struct {
	size      int
	sequences []sequence
	// tails has, for each rolling call, nil or a kernel that has just seen the last row.
	tails []kernel
	// rankings has the rows in order of value, for each call that ranks them.
	rankings map[int]*ranking
}

func newLive(q *query) *live {
	op := &live{query: q, grouper: q.newGrouper()}
	for _, b := range q.calls {
		if !slices.Contains(op.clocks, b.times) {
			op.clocks = append(op.clocks, b.times)
		}
	}
	return op
}

// A side is the rows that the input lost, or those that it gained.
type side struct {
	graph.Batch
	groups []int32
	times  column.Vector // on the clock in hand
}

// Step implements graph.Operator.
func (op *live) Step(s *graph.Step) error {
	const draftBytes, callBytes = 128, 32 // for a row's edit and places, and for each result
	if err := s.CheckRoom(s.In(0).Len(), draftBytes+callBytes*int64(len(op.calls))); err != nil {
		return err
	}
	change := s.Change(0)
	removed := &side{Batch: change.Removed}
	added := &side{Batch: change.Added}
	if err := op.assign(s, removed, -1); err != nil {
		return err
	}
	if err := op.assign(s, added, 1); err != nil {
		return err
	}
	d := newDraft(op, s, added.Batch)
	for clock := range op.clocks {
		if err := op.follow(d, clock, removed, added); err != nil {
			return err
		}
	}
	op.dropEmpty(removed.groups)
	return d.publish(removed.Batch)
}

// assign finds the rows' groups, and adds by to the size for each row.
func (op *live) assign(s *graph.Step, rows *side, by int) error {
	rows.groups = make([]int32, rows.Len())
	return s.InOrder(rows.Len(), func(w *work.Worker, lo, hi int) error {
		cells, err := op.readKeys(w.Scratch, s.In(0), rows.Slots.Slice(lo, hi))
		if err != nil {
			return err
		}
		op.grouper.Assign(w.Scratch, cells, rows.groups[lo:hi])
		groups := graph.Extend(&op.groups, op.grouper.Limit())
		for _, g := range rows.groups[lo:hi] {
			if groups[g] == nil {
				groups[g] = &group{sequences: make([]sequence, len(op.clocks)), tails: make([]kernel, len(op.calls))}
			}
			groups[g].size += by
		}
		return nil
	})
}

func (op *live) dropEmpty(candidates []int32) {
	for _, g := range candidates {
		if op.groups[g] != nil && op.groups[g].size == 0 {
			op.groups[g] = nil
			op.grouper.Remove(g)
		}
	}
	if kept, renumbered := op.grouper.Compact(); renumbered {
		groups := make([]*group, len(kept))
		for i, g := range kept {
			groups[i] = op.groups[g]
		}
		op.groups = groups
	}
}

// follow brings one clock's sequences up to date, and revises the calls that use them.
func (op *live) follow(d *draft, clock int, removed, added *side) error {
	return d.step.Tasks(1, func(w *work.Worker, _ int) (err error) {
		for _, rows := range []*side{removed, added} {
			rows.times, err = read(&column.Scratch{Ctx: w.Ctx}, d.step.In(0), op.clocks[clock], rows.Slots)
			if err != nil {
				return err
			}
		}
		edits := editsOf(removed, added)
		for own := range byGroup(edits) {
			if err := w.Ctx.Err(); err != nil {
				return err
			}
			op.groups[own[0].group].sequences[clock].apply(own)
		}
		for i, b := range op.calls {
			if b.times != op.clocks[clock] {
				continue
			}
			r := recomputation{bound: b, draft: d, call: i, scratch: w.Scratch}
			if err := r.blank(added); err != nil {
				return err
			}
			if err := r.all(edits, clock); err != nil {
				return err
			}
		}
		return nil
	})
}

// editsOf gives the edits of a change, by group and then in order. A row that
// keeps its group and time changes in place; otherwise it leaves and joins.
func editsOf(removed, added *side) []edit {
	edits := make([]edit, 0, removed.Len()+added.Len())
	for r, a := 0, 0; r < removed.Len() || a < added.Len(); {
		removalIsNext := a == added.Len() || r < removed.Len() && removed.Key(r) <= added.Key(a)
		if removalIsNext {
			if e, ok := removed.edit(r); ok {
				e.was = int32(removed.Slots.At(r))
				edits = append(edits, e)
			}
			r++
			continue
		}
		if e, ok := added.edit(a); ok {
			changesInPlace := len(edits) > 0 && edits[len(edits)-1].hasPlaceOf(&e)
			if !changesInPlace {
				edits = append(edits, e)
			}
			edits[len(edits)-1].now = int32(added.Slots.At(a))
		}
		a++
	}
	return sortByGroup(edits)
}

func (e *edit) hasPlaceOf(other *edit) bool {
	return e.key == other.key && e.group == other.group && e.time == other.time
}

// edit gives row i as an edit without slots, unless its time is null.
func (s *side) edit(i int) (edit, bool) {
	e := edit{key: s.Key(i), group: s.groups[i], was: column.Missing, now: column.Missing}
	if s.times.N > 0 {
		e.time = s.times.Ints[i]
	}
	return e, !s.times.IsNull(i)
}

// sortByGroup is stable. It sorts words, since edits are costly to move.
func sortByGroup(edits []edit) []edit {
	if slices.IsSortedFunc(edits, func(a, b edit) int { return cmp.Compare(a.group, b.group) }) {
		return edits
	}
	order := make([]uint64, len(edits))
	for i := range edits {
		order[i] = uint64(edits[i].group)<<32 | uint64(i)
	}
	slices.Sort(order)
	sorted := make([]edit, len(edits))
	for i, word := range order {
		sorted[i] = edits[uint32(word)]
	}
	return sorted
}

// byGroup yields each group's edits.
func byGroup(edits []edit) func(yield func([]edit) bool) {
	return func(yield func([]edit) bool) {
		for from, to := 0, 0; from < len(edits); from = to {
			for to < len(edits) && edits[to].group == edits[from].group {
				to++
			}
			if !yield(edits[from:to]) {
				return
			}
		}
	}
}
