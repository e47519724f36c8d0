package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A Step is one call of an operator. Its Run is on the compute pool at first
// and on the update pool in a cycle. The methods that add and remove rows must
// not be called from several goroutines at once.
type Step struct {
	*work.Run
	// First is set for the step that gives the initial table.
	First bool
	// Now is the engine's clock in nanoseconds, the same for a whole cycle.
	Now int64

	node           *Node
	out            *Table
	inputs         []*Table
	appendedFrom   int
	removed, added Batch // in no order, and without keys if the table has an Order
	removedSlots   []int32
	overflow       error // of an Append
}

// In gives an input as it is after its change.
func (s *Step) In(i int) *Table { return s.inputs[i] }

// Change gives an input's change, which may be empty, and has the input keep
// its tree so that the operator can look up rows in any step. For a SameRows
// node, which has no use for keys, it is BareChange.
func (s *Step) Change(i int) Change {
	if s.node.sameRows {
		return s.BareChange(i)
	}
	if in := s.inputs[i]; in.Shape == General && s.out.Shape != Static {
		in.tree()
	}
	return s.KeyedChange(i)
}

// KeyedChange is Change for an operator that asks its input for no other rows.
func (s *Step) KeyedChange(i int) Change {
	if in := s.inputs[i]; s.First {
		return Change{Added: in.Slice(0, in.Len())}
	}
	return s.delta(i).change(true)
}

// BareChange is KeyedChange for an operator that needs no keys. They may be nil
// even if the input is General, and removed rows may be in any order.
func (s *Step) BareChange(i int) Change {
	in := s.inputs[i]
	switch {
	case !s.First:
		return s.delta(i).change(false)
	case in.Order() != nil:
		return Change{Added: in.sorted(false)}
	}
	return Change{Added: Batch{Slots: in.Slots(0, in.Len())}}
}

func (s *Step) delta(i int) *delta {
	if s.inputs[i].Shape == Static {
		return &delta{}
	}
	return &s.inputs[i].node.change
}

// Out gives the operator's own table. If General, it lacks the rows removed in
// this step and does not yet have those inserted.
func (s *Step) Out() *Table { return s.out }

// Remove takes the row with this key, if there is one from an earlier step,
// out of a General table.
func (s *Step) Remove(key string) (slot int32, ok bool) {
	e, ok := s.out.tree().Delete(entryOf(key, 0))
	if ok {
		s.out.rows.n--
		s.removed.Keys = append(s.removed.Keys, key)
		s.removedSlots = append(s.removedSlots, e.slot)
	}
	return e.slot, ok
}

// RemoveAll is Remove for each of keys.
func (s *Step) RemoveAll(keys []string) {
	room := min(len(keys), s.out.Len())
	s.removed.Keys = slices.Grow(s.removed.Keys, room)
	s.removedSlots = slices.Grow(s.removedSlots, room)
	for _, key := range keys {
		s.Remove(key)
	}
}

// RemoveUnder is Remove for every row whose key starts with prefix.
func (s *Step) RemoveUnder(prefix string) {
	var keys []string
	s.out.Ascend(prefix, func(key string, _ int32) bool {
		under := strings.HasPrefix(key, prefix)
		if under {
			keys = append(keys, key)
		}
		return under
	})
	for _, key := range keys {
		s.Remove(key)
	}
}

// Vacate takes the rows at these slots, which earlier steps added, out of a
// table that has an Order. Nobody may write the list afterwards.
func (s *Step) Vacate(slots column.Rows) { s.removed.Slots = joined(s.removed.Slots, slots) }

// Occupy adds n rows to a table that has an Order, and gives the slots for the
// operator to fill.
func (s *Step) Occupy(n int) column.Rows {
	slots := s.out.rows.slots.take(n)
	s.added.Slots = joined(s.added.Slots, slots)
	return slots
}

// Append adds n rows to the end of a table that is not General, and gives the
// slots for the operator to fill.
func (s *Step) Append(n int) column.Rows {
	rows := s.out.rows
	from := rows.n
	to := rows.n + n
	s.overflow = cmp.Or(s.overflow, s.CheckSize(to))
	if s.overflow != nil {
		panic(s.overflow) // there are no slots to give; run reports it
	}
	if rows.places != nil {
		rows.places.grow(from, to)
	}
	rows.n = to
	return rows.places.slots(from, to)
}

// Insert adds rows with these keys, in any order, to a General table, and gives
// the slots for the operator to fill. To modify a row, Remove it and Insert it.
func (s *Step) Insert(keys []string) column.Rows {
	s.added.Keys = append(s.added.Keys, keys...)
	return s.Occupy(len(keys))
}

// Add adds a row for each of an input's rows, in their order and whatever the
// table's shape, and gives the slots for the operator to fill.
func (s *Step) Add(rows Batch) column.Rows {
	if s.out.Shape != General {
		return s.Append(rows.Len())
	}
	keys := rows.Keys
	if keys == nil {
		keys = make([]string, rows.Len())
		for i := range keys {
			keys[i] = rows.Key(i)
		}
	}
	return s.Insert(keys)
}

// CheckSize refuses a table of n rows if that is too many. An operator that can
// give more rows than it takes calls it before allocating them.
func CheckSize(n int) error {
	if n > column.MaxRows {
		return fmt.Errorf("the table would have %d rows; the limit is %d", n, column.MaxRows)
	}
	return nil
}

// CheckSize refuses to leave the step's table with n rows if that is too many. An
// append-only table may pass column.MaxRows, if it has freed enough of its rows.
func (s *Step) CheckSize(n int) error {
	if rows := s.out.rows; rows.places != nil {
		return rows.places.check(rows.n, n)
	}
	return CheckSize(n)
}

// CheckRoom is CheckSize, and also refuses new rows of this width that the
// memory limit has no room for.
func (s *Step) CheckRoom(n int, rowBytes int64) error {
	if err := s.CheckSize(n); err != nil {
		return err
	}
	if s.out.Shape == General {
		rowBytes += keyBytes
	}
	return s.Afford(int64(n-s.out.Len()) * rowBytes)
}

// After calls f on an update worker once the cycle is published, and before the
// next begins. Calls come in the order that their nodes were made. An error
// fails the node. A first step may not use it.
func (s *Step) After(f func(ctx context.Context) error) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	g.current.callbacks = append(g.current.callbacks, callback{s.node, f})
}

// End says that a source will give no more rows.
func (s *Step) End() { s.Report(Ended) }

// run calls the operator, applies what it did to the table, and gives the change.
func (s *Step) run(op Operator) (change delta, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = cmp.Or(s.overflow, fmt.Errorf("internal error: %v", p))
		}
	}()
	start := time.Now()
	s.appendedFrom = s.out.rows.n
	if err := s.node.stepChecked(op, s); err != nil {
		return delta{}, err
	}
	change, err = s.apply()
	if s.Nested { // its time is that of the work which it is part of
		return change, err
	}
	s.record(change.made, time.Since(start))
	return change, err
}

// record adds a step's time to the trace. Work that no worker has recorded is credited to the caller.
func (s *Step) record(made Change, took time.Duration) {
	byWorkers := s.Log.Elapse(took)
	if byWorkers {
		return
	}
	rows := made.Removed.Len() + made.Added.Len()
	if s.First {
		rows = s.out.Len()
	}
	s.Log.Record(s.Phase, rows, took)
}

// apply completes the removals and additions that the operator asked for.
func (s *Step) apply() (d delta, err error) {
	rows := s.out.rows
	switch {
	case s.node.sameRows && s.First:
		return delta{}, nil
	case s.node.sameRows:
		return *s.delta(0), nil
	case s.out.Shape != General:
		return delta{made: Change{Added: s.out.Slice(s.appendedFrom, rows.n)}}, nil
	case rows.order != nil:
		d, err = rows.move(s.removed.Slots, s.added.Slots)
	default:
		d.made.Removed = SortBatch(column.List(s.removedSlots), s.removed.Keys)
		d.made.Added = SortBatch(listed(s.added.Slots), s.added.Keys)
		rows.n += s.added.Len()
		err = insert(s.out.tree(), d.made.Added)
	}
	return d, cmp.Or(err, CheckSize(rows.slots.limit))
}
