package join

import (
	"math"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/collate"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/compute/order"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/work"
)

// An axis turns the cells of one inequality into ints, for a static right table. A
// right row matches if its int is below the left's, or for "!=" differs from it.
// An axis holds no column, as joins with different left rows may share it.
type axis struct {
	sign Sign
	pair collate.Pair
	// distinct is the right's values, ascending, unless the pair has ordinals. They are
	// numbered 0, 2, 4 and so on, which leaves the odd numbers for values between.
	distinct []collate.Value
}

// flip is what to XOR with an ordinal.
func (a *axis) flip() int64 {
	if a.sign&unequal == Less {
		return -1
	}
	return 0
}

// placeRights gives the int of each right row, and takes the group from one that can match nothing.
func (a *axis) placeRights(s *graph.Step, right column.Field, groups []int32) ([]int64, error) {
	places := pages.Dirty[int64](len(groups))
	if !a.pair.HasOrdinals() {
		return places, a.rankRights(s, right, places, groups)
	}
	return places, s.Chunks(len(groups), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo // the trace counts them when they are grouped
		return a.place(w.Scratch, right, column.Range(lo, hi), places[lo:hi], groups[lo:hi])
	})
}

// rankRights is placeRights for a pair without ordinals. It sets a.distinct.
func (a *axis) rankRights(s *graph.Step, right column.Field, places []int64, groups []int32) error {
	if len(groups) == 0 {
		return nil
	}
	sorted, err := order.Of(s.Run, []order.Key{{Field: right}}, column.Range(0, len(groups)))
	if err != nil {
		return err
	}
	values := make([]collate.Value, min(len(groups), s.ChunkRows))
	return s.InOrder(len(groups), func(w *work.Worker, lo, hi int) error {
		w.Rows -= hi - lo
		slots := sorted.Positions[lo:hi]
		cells, err := right.Data.Read(w.Scratch, column.List(slots))
		if err != nil {
			return err
		}
		a.pair.Values(w.Scratch, values[:len(slots)], &cells)
		for i, slot := range slots {
			if collate.IsVoid(&cells, i) {
				groups[slot] = column.Missing
				continue
			}
			if last := len(a.distinct) - 1; last < 0 || a.distinct[last] != values[i] {
				a.distinct = append(a.distinct, values[i].Clone())
			}
			places[slot] = int64(2*(len(a.distinct)-1)) ^ a.flip()
		}
		return nil
	})
}

// place writes the int of each of some cells, and takes the group from a null or a NaN.
func (a *axis) place(s *column.Scratch, f column.Field, slots column.Rows, places []int64, groups []int32) error {
	cells, err := f.Data.Read(s, slots)
	if err != nil {
		return err
	}
	flip := a.flip()
	for i, ordinal := range a.ordinals(s, &cells) {
		places[i] = ordinal ^ flip
	}
	collate.DropVoid(groups, &cells)
	return nil
}

func (a *axis) ordinals(s *column.Scratch, cells *column.Vector) []int64 {
	if a.pair.HasOrdinals() {
		return keys.Ordinals(s, cells)
	}
	values := make([]collate.Value, cells.N)
	a.pair.Values(s, values, cells)
	ordinals := s.Ints(cells.N)
	for i, v := range values {
		rank, found := slices.BinarySearchFunc(a.distinct, v, collate.Compare)
		ordinals[i] = int64(2*rank - 1)
		if found {
			ordinals[i]++
		}
	}
	return ordinals
}

// placeLefts gives the greatest int that each left row matches, or for "!=" its own. It
// takes the group from a row that can match nothing.
func (a *axis) placeLefts(s *column.Scratch, left column.Field, slots column.Rows, groups []int32) ([]int64, error) {
	places := s.Ints(slots.N)
	if err := a.place(s, left, slots, places, groups); err != nil {
		return nil, err
	}
	if a.sign == Less || a.sign == Greater {
		for i, place := range places {
			if place == math.MinInt64 {
				groups[i] = column.Missing
			}
			places[i]--
		}
	}
	return places, nil
}
