package join

import (
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// A lookup adds the columns of a static table to the left's own rows.
type lookup struct {
	*Join
	index *column.Index
	right *prober
}

func (op *lookup) Step(s *graph.Step) (err error) {
	if s.First {
		if err := op.prepare(s); err != nil {
			return err
		}
	}
	slots := s.Change(0).Added.Slots
	found := pages.Dirty[int32](slots.N)
	var unmatched atomic.Bool
	op.right.ready(s.Workers)
	err = s.Chunks(slots.N, func(w *work.Worker, lo, hi int) error {
		if err := op.right.find(w, op.LeftKeys, slots.Slice(lo, hi), found[lo:hi]); err != nil {
			return err
		}
		allMatched := op.resolve(found[lo:hi])
		if allMatched {
			return nil
		}
		unmatched.Store(true)
		return op.check(slots.Slice(lo, hi), found[lo:hi])
	})
	if err != nil {
		return err
	}
	op.index.Outer = op.index.Outer || unmatched.Load()
	op.index.Write(slots, column.List(found))
	return nil
}

func (op *lookup) prepare(s *graph.Step) (err error) {
	op.index.Outer = false // reads are quicker until a row has no match
	op.right, err = op.probe(s, (*hashed).keepTargets)
	return err
}

// keepTargets gives a key with several rows a target below Missing, which holds their number.
func (h *hashed) keepTargets() {
	if !h.groupsAreSlots() {
		h.targets = make([]int32, len(h.entries))
		for i, e := range h.entries {
			h.targets[i] = e.first
			if e.count > 1 {
				h.targets[i] = -e.count
			}
		}
	}
	h.entries = nil
	h.slots = nil
}

// resolve turns groups into targets, and reports whether all are slots.
func (op *lookup) resolve(found []int32) bool {
	if targets := op.right.targets; targets != nil {
		for i, group := range found {
			found[i] = targets[group+1]
		}
	}
	all := int32(0)
	for ; len(found) >= 4; found = found[4:] {
		all |= found[0] | found[1] | found[2] | found[3]
	}
	for _, target := range found {
		all |= target
	}
	return all >= 0
}

// check refuses the first row whose target the kind of join does not accept.
func (op *lookup) check(slots column.Rows, found []int32) error {
	if op.accepts(0) && op.right.most <= 1 {
		return nil
	}
	least := int32(0)
	if op.accepts(0) {
		least = column.Missing
	}
	for i, target := range found {
		if target >= least {
			continue
		}
		if target == column.Missing {
			return op.refuse(slots.At(i), 0)
		}
		return op.refuse(slots.At(i), -target)
	}
	return nil
}
