package asof

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// staticRight joins to a static right table. A left row's match never changes, so
// the result has the left's own slots, and nothing but the match is kept of it.
type staticRight struct {
	Join
	matches *column.Index

	grouper  *keys.Grouper
	finders  []*keys.Finder // by worker
	texts    []string       // the distinct right stamps, ascending, if they are strings
	timeline *timeline
}

func (op *staticRight) Step(s *graph.Step) error {
	if s.First {
		if err := op.index(s); err != nil {
			return err
		}
	}
	for len(op.finders) < s.Workers {
		op.finders = append(op.finders, op.grouper.Finder())
	}
	added := s.Change(0).Added.Slots
	matches := pages.Dirty[int32](added.N)
	cursors := make([][]cursor, s.Parts(added.N))
	err := s.PartChunks(added.N, func(w *work.Worker, part, lo, hi int) error {
		return op.match(w, &cursors[part], matches[lo:hi], added.Slice(lo, hi))
	})
	if err != nil {
		return err
	}
	op.matches.Write(added, column.List(matches))
	return nil
}

// index makes the timeline of the right table.
func (op *staticRight) index(s *graph.Step) error {
	n := s.In(1).Len()
	op.grouper = keys.GrouperOf(op.Right.Keys)
	groups := pages.Dirty[int32](n)
	ordinals := pages.Dirty[int64](n)
	flip := op.flip()
	if op.Right.Stamp.Type == column.String {
		if err := op.rankTexts(s, ordinals); err != nil {
			return err
		}
	}
	err := s.InOrder(n, func(w *work.Worker, lo, hi int) error {
		cells, stamps, err := op.Right.read(w.Scratch, column.Range(lo, hi))
		if err != nil {
			return err
		}
		op.grouper.Assign(w.Scratch, cells, groups[lo:hi])
		dropVoid(groups[lo:hi], cells, &stamps)
		own := ordinals[lo:hi]
		if stamps.Type != column.String {
			own = keys.Ordinals(w.Scratch, &stamps)
		}
		for i, ordinal := range own {
			ordinals[lo+i] = ordinal ^ flip
		}
		return nil
	})
	if err != nil {
		return err
	}
	op.timeline, err = newTimeline(s.Run, groups, ordinals, op.grouper.Limit(), op.Forward)
	return err
}

// rankTexts sets op.texts, and writes where in it each right stamp is.
func (op *staticRight) rankTexts(s *graph.Step, ranks []int64) error {
	grouper := keys.NewGrouper([]column.Type{column.String})
	ids := make([]int32, len(ranks))
	grouper.AllowRepeats(len(ranks))
	err := s.InOrder(len(ranks), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts them when they are grouped
		stamps, err := op.Right.Stamp.Data.Read(w.Scratch, column.Range(lo, hi))
		if err != nil {
			return err
		}
		grouper.Assign(w.Scratch, []column.Vector{stamps}, ids[lo:hi])
		return nil
	})
	if err != nil {
		return err
	}
	sorted, err := keys.Sort(s.Run, grouper)
	if err != nil {
		return err
	}
	for i, id := range ids {
		ranks[i] = int64(sorted.Positions[0][id])
	}
	distinct := &sorted.Keys[0]
	op.texts = distinct.Strings(nil)
	if sorted.Len > 0 && distinct.IsNull(sorted.Len-1) {
		op.texts = op.texts[:sorted.Len-1]
	}
	return nil
}

// match writes the right slot for each of some left ones. Cursors is kept from the chunk before.
func (op *staticRight) match(w *work.Worker, cursors *[]cursor, matches []int32, slots column.Rows) error {
	cells, stamps, err := op.Left.read(w.Scratch, slots)
	if err != nil {
		return err
	}
	groups := w.Slots(slots.N)
	op.finders[w.ID].Find(w.Scratch, cells, groups)
	dropVoid(groups, nil, &stamps) // the group of a null key has no stamps
	var sc scale
	if stamps.Type == column.String {
		sc = op.scaleTexts(w.Scratch, &stamps)
	} else {
		sc = scaleOf(w.Scratch, &stamps, op.Right.Stamp.Type)
	}
	bounds := op.bounds(w.Scratch, &sc, groups)
	hasSeveralRowsOfEachGroup := 4*op.grouper.Limit() <= len(groups)
	if tuning.Fast && hasSeveralRowsOfEachGroup && slices.IsSorted(bounds) {
		if *cursors == nil {
			*cursors = newCursors(op.grouper.Limit())
		}
		op.timeline.follow(*cursors, matches, groups, bounds)
	} else {
		op.timeline.find(w.Scratch, matches, groups, bounds)
	}
	return op.Limit.apply(w.Scratch, slots, matches)
}

func (op *staticRight) scaleTexts(s *column.Scratch, stamps *column.Vector) scale {
	sc := scale{s.Ints(stamps.N), s.Slots(stamps.N)}
	for i, text := range stamps.Strings(s) {
		rank, found := slices.BinarySearch(op.texts, text)
		sc.ordinals[i] = int64(rank)
		sc.signs[i] = one(found) - 1
	}
	return sc
}

// bounds gives the greatest stamp of the timeline that each row could match.
// Where there can be none, it takes away the row's group.
func (op *staticRight) bounds(s *column.Scratch, sc *scale, groups []int32) []int64 {
	if sc.signs == nil && !op.Strict && !op.Forward {
		return sc.ordinals
	}
	bounds := s.Ints(len(groups))
	flip := op.flip()
	for i, ordinal := range sc.ordinals {
		bound := ordinal ^ flip
		if !op.reaches(sc, i) {
			if bound == math.MinInt64 {
				groups[i] = column.Missing
			}
			bound--
		}
		bounds[i] = bound
	}
	return bounds
}
