package graph

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

// An Order works out the keys of a General table's rows from their slots. A
// table that has one spends nothing on keys or positions until they are asked for.
type Order interface {
	// Sort gives these rows in order, and their keys too if keyed is set. They
	// may have been removed in this cycle. Goroutines may call it at once.
	Sort(slots column.Rows, keyed bool) Batch
}

// A rowSet is the rows of a table, and of those that have the same rows.
type rowSet struct {
	n      int
	places *places // nil unless the table is append-only

	// The rest is for a General table.
	slots slotPool
	tree  atomic.Pointer[tree] // nil only if there is an order

	order    Order
	leaving  column.Rows  // removed in this cycle, and not yet free
	building sync.Mutex   // of the tree
	unused   atomic.Int64 // rows changed since the tree was last wanted
}

func newRowSet(spec Spec) *rowSet {
	rows := &rowSet{order: spec.Order}
	if spec.Shape == General && (spec.Order == nil || !tuning.Fast) {
		rows.tree.Store(newTree())
	}
	return rows
}

// Order gives the table's Order, or nil if it has none.
func (t *Table) Order() Order { return t.rows.order }

// SlotLimit gives a number above every slot that a General table is using.
func (t *Table) SlotLimit() int { return t.rows.slots.limit }

// tree gives the tree of a General table, building it if need be.
func (t *Table) tree() *tree {
	r := t.rows
	if r.unused.Load() != 0 {
		r.unused.Store(0)
	}
	if built := r.tree.Load(); built != nil {
		return built
	}
	r.building.Lock()
	defer r.building.Unlock()
	if r.tree.Load() == nil {
		built := newTree()
		rows := t.sorted(true)
		for i, key := range rows.Keys {
			built.Load(entryOf(key, rows.Slots.At(i)))
		}
		r.tree.Store(built)
	}
	return r.tree.Load()
}

// sorted gives all the rows of a table that has an Order.
func (t *Table) sorted(keyed bool) Batch {
	t.visited(t.rows.n)
	return sortBy(t.rows.order, t.rows.slots.taken(t.rows.leaving), keyed)
}

func sortBy(order Order, slots column.Rows, keyed bool) Batch {
	if slots.N == 0 {
		return Batch{}
	}
	rows := order.Sort(slots, keyed)
	if keyed {
		rows.Slots = listed(rows.Slots)
	}
	return rows
}

// listed gives slots as a list, so that reading them copies the cells. A read of a
// range may share a column's memory, which is overwritten when slots are recycled.
func listed(slots column.Rows) column.Rows {
	if slots.N == 0 {
		return column.Rows{}
	}
	return column.List(slots.Slots(nil))
}

// move applies a step to rows that have an Order. It drops a tree that nobody is
// using, once keeping it up to date has cost more than building it again would.
func (r *rowSet) move(removed, added column.Rows) (delta, error) {
	r.n = r.n + added.N - removed.N
	r.leaving = removed
	d := delta{
		made: Change{Removed: Batch{Slots: removed}, Added: Batch{Slots: added}},
		bare: sync.OnceValue(func() Change {
			return Change{Removed: Batch{Slots: removed}, Added: sortBy(r.order, added, false)}
		}),
		keyed: sync.OnceValue(func() Change {
			return Change{Removed: sortBy(r.order, removed, true), Added: sortBy(r.order, added, true)}
		}),
	}
	built := r.tree.Load()
	if built == nil {
		return d, nil
	}
	const loadsPerChange, few = 8, 16 // to change a row in a tree costs as much as to load so many
	changed := removed.N + added.N
	changedBefore := int(r.unused.Add(int64(changed))) - changed
	longUnused := changedBefore > r.n/loadsPerChange+few
	mostlyChanged := changed > r.n+few
	if tuning.Fast && (longUnused || mostlyChanged) {
		r.tree.Store(nil)
		return d, nil
	}
	change := d.keyed()
	for _, key := range change.Removed.Keys {
		built.Delete(entryOf(key, 0))
	}
	return d, insert(built, change.Added)
}

// insert adds rows that are in order, and have keys.
func insert(into *tree, rows Batch) error {
	put := into.Set
	if last, _ := into.Max(); rows.Len() > 0 && rows.Keys[0] > last.key {
		put = into.Load
	}
	for i, key := range rows.Keys {
		if _, replaced := put(entryOf(key, rows.Slots.At(i))); replaced {
			return fmt.Errorf("internal error: two rows have the order key %q", key)
		}
	}
	return nil
}

// A delta is a node's change in this cycle. If the table has an Order, rows are
// sorted and keys are made only for the first dependant that asks.
type delta struct {
	made        Change
	bare, keyed func() Change // nil if made is complete
}

func (d *delta) change(keyed bool) Change {
	switch {
	case d.keyed == nil:
		return d.made
	case keyed:
		return d.keyed()
	}
	return d.bare()
}
