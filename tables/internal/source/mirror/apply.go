package mirror

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/graph"
)

// An edit is one step's work. It leaves alone each row that ends up as it was.
type edit struct {
	step    *graph.Step
	stores  []*column.Store
	scratch column.Scratch
	settled map[string]struct{} // the keys that a later update has
	kept    []bool              // by slot; nil unless there is a reset
	added   int
}

// apply takes the latest update first, so that each key is dealt with once.
func apply(s *graph.Step, stores []*column.Store, updates []Update) error {
	size := updates[len(updates)-1].Size
	if err := graph.CheckSize(size); err != nil {
		return err
	}
	e := edit{step: s, stores: stores, settled: map[string]struct{}{}}
	if updates[0].Reset {
		e.kept = make([]bool, s.Out().SlotLimit())
	}
	for i, u := range slices.Backward(updates) {
		for _, b := range u.batches {
			if err := s.Ctx.Err(); err != nil {
				return err
			}
			e.take(b)
		}
		if i > 0 {
			e.settle(u)
		}
	}
	if updates[0].Reset {
		e.removeTheRest()
	}
	if have := s.Out().Len() + e.added; have != size {
		return fmt.Errorf("the copy has %d rows, but the server says that the table has %d", have, size)
	}
	return nil
}

func (e *edit) take(b Batch) {
	defer e.scratch.Reset()
	held := make([]column.Vector, len(e.stores))
	for c, store := range e.stores {
		held[c] = store.Cells()
	}
	rows, keys := e.scratch.Slots(len(b.Keys))[:0], e.scratch.Strs(len(b.Keys))[:0]
	for row, key := range b.Keys {
		if _, overtaken := e.settled[key]; overtaken {
			continue
		}
		if slot, ok := e.step.Out().Lookup(key); ok {
			if !b.Removed[row] && sameRow(held, int(slot), b.Cells, row) {
				if e.kept != nil {
					e.kept[slot] = true
				}
				continue
			}
			e.step.Remove(key)
		}
		if !b.Removed[row] {
			rows, keys = append(rows, int32(row)), append(keys, key)
		}
	}
	if len(keys) == 0 {
		return
	}
	slots := e.step.Insert(keys)
	for c, store := range e.stores {
		cells := b.Cells[c].Take(&e.scratch, column.List(rows))
		store.Write(slots, &cells)
	}
	e.added += len(keys)
}

func sameRow(a []column.Vector, i int, b []column.Vector, j int) bool {
	for c := range a {
		if !column.Same(&a[c], i, &b[c], j) {
			return false
		}
	}
	return true
}

func (e *edit) settle(u Update) {
	for _, b := range u.batches {
		for _, key := range b.Keys {
			e.settled[key] = struct{}{}
		}
	}
}

// removeTheRest removes the rows that a reset did not mention.
func (e *edit) removeTheRest() {
	var gone []string
	e.step.Out().Ascend("", func(key string, slot int32) bool {
		if !e.kept[slot] {
			gone = append(gone, key)
		}
		return true
	})
	e.step.RemoveAll(gone)
}
