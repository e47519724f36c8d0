package window

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A draft collects a step's changes. The table is left as it was until publish,
// so that new results can be compared with those shown.
type draft struct {
	*live
	step *graph.Step

	// The rows to insert: those that the input added, then those revised.
	keys    []string
	slots   []int32         // in the input
	bySlot  map[int32]int32 // their positions
	updates []callUpdate    // for each call
}

// A callUpdate is new results for some of a draft's rows.
type callUpdate struct {
	rows    []int32
	results *column.Store
}

func newDraft(op *live, s *graph.Step, added graph.Batch) *draft {
	d := &draft{live: op, step: s, bySlot: make(map[int32]int32, added.Len())}
	for i := range added.Len() {
		d.include(added.Key(i), int32(added.Slots.At(i)))
	}
	for _, b := range op.calls {
		d.updates = append(d.updates, callUpdate{results: column.NewStore(b.result.Type, true)})
	}
	return d
}

// include gives a row's position in the draft, adding it if need be.
func (d *draft) include(key string, slot int32) int32 {
	at, ok := d.bySlot[slot]
	if !ok {
		at = int32(len(d.keys))
		d.bySlot[slot] = at
		d.keys = append(d.keys, key)
		d.slots = append(d.slots, slot)
	}
	return at
}

// shown gives the result that a row had before this step.
func (d *draft) shown(call int, key string) column.Vector {
	slot, _ := d.step.Out().Lookup(key)
	cells := d.stores[call].Cells()
	return cells.Slice(int(slot), int(slot)+1)
}

// offer keeps the results that differ from those shown, and reports whether the last does not.
func (d *draft) offer(s *column.Scratch, call int, keys []string, slots column.Rows, results *column.Vector) (unchanged bool, err error) {
	r := &d.updates[call]
	shown := d.stores[call].Cells()
	differing := s.Slots(len(keys))[:0]
	for i, key := range keys {
		slot, had := d.step.Out().Lookup(key)
		unchanged = had && column.Same(results, i, &shown, int(slot))
		if !unchanged {
			differing = append(differing, int32(i))
			r.rows = append(r.rows, d.include(key, int32(slots.At(i))))
		}
	}
	cells := results.Take(s, column.List(differing))
	return unchanged, r.results.WriteWithin(s, column.Range(len(r.rows)-len(differing), len(r.rows)), &cells)
}

// publish moves each of the draft's rows to a new slot, with the results that
// it had and then those that were revised.
func (d *draft) publish(removed graph.Batch) error {
	var moved, from []int32
	for i, key := range d.keys {
		if slot, had := d.step.Remove(key); had {
			moved = append(moved, int32(i))
			from = append(from, slot)
		}
	}
	for _, key := range removed.Keys {
		d.step.Remove(key)
	}
	slots := d.step.Insert(d.keys)
	d.index.Write(slots, column.List(d.slots))
	return d.step.Tasks(1, func(w *work.Worker, _ int) error {
		for i, store := range d.stores {
			shown := store.Cells()
			revised := d.updates[i].results.Cells()
			kept := shown.Take(nil, column.List(from))
			if err := store.WriteWithin(w.Scratch, slots.Pick(nil, moved), &kept); err != nil {
				return err
			}
			if err := store.WriteWithin(w.Scratch, slots.Pick(nil, d.updates[i].rows), &revised); err != nil {
				return err
			}
		}
		return nil
	})
}
