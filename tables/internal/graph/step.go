package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// An Operator turns its inputs' changes into its own.
//
// Its first step, in which every row of every input is added, gives the
// initial table; a Static one has no other. Later steps come at most once a
// cycle, when an input has changed or the node was woken.
type Operator interface {
	Step(s *Step) error
}

// StepFunc is an Operator with no state of its own.
type StepFunc func(s *Step) error

// Step implements Operator.
func (f StepFunc) Step(s *Step) error { return f(s) }

// A Spec describes a node to make.
type Spec struct {
	Op     Operator
	Inputs []*Table
	Fields []column.Field
	Shape  Shape
	// SameRows is set if the node has the rows, keys, slots and changes of its
	// first input, so that Op has only to write columns.
	SameRows bool
	// Order may be set for a General node. Op then uses Vacate and Occupy in
	// place of Remove and Insert, and asks Out for nothing but its length.
	Order Order
	// SortedBy and Identity are as in Table. A SameRows node takes its input's.
	SortedBy []SortColumn
	Identity Identity
	// Recyclers are told of the slots of removed rows when a cycle ends. Every
	// column.Store and column.Index over a live node's slots belongs here: those of
	// an AppendOnly node are segmented, and must be empty until its first step.
	Recyclers []column.Recycler
	// Holds says which rows of its inputs the node may read again. It is called between
	// cycles. If it is nil, every row of every input is kept.
	Holds func(*Hold)
	// Source is set for a node that takes rows from outside the graph.
	Source *Source
	// Passing is set if the rows come from a source that drops them again.
	// A SameRows node takes its input's.
	Passing *Passing
	// Filter is set for a node that keeps some rows of its input, each by its own cells.
	Filter *Filter
	// Unfiltered is set if the last input is the Table of an Unfiltered, which may have freed rows.
	Unfiltered bool
	// Accumulates is set for a node that keeps something of every row that passes
	// through its input, and Samples for one that wants only the rows there now.
	Accumulates, Samples bool
	// Sink is set for a node that acts on its input's changes. It is no table,
	// and goes on until stopped, whether or not anything refers to it.
	Sink bool
	// WatchesProgress is set for a node that is stepped whenever a source behind it changes its Progress.
	WatchesProgress bool
}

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
	slot = e.slot
	if ok {
		s.out.rows.n--
		s.removed.Keys = append(s.removed.Keys, key)
		s.removedSlots = append(s.removedSlots, slot)
	}
	return slot, ok
}

// RemoveAll is Remove for each of keys.
func (s *Step) RemoveAll(keys []string) {
	room := min(len(keys), s.out.Len())
	s.removed.Keys, s.removedSlots = slices.Grow(s.removed.Keys, room), slices.Grow(s.removedSlots, room)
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

// CheckSize is that function for a step that is to leave its table with n rows. An
// append-only table may have more, if it has freed enough of them.
func (s *Step) CheckSize(n int) error {
	if rows := s.out.rows; rows.places != nil {
		return rows.places.check(rows.n, n)
	}
	return CheckSize(n)
}

// CheckRoom is CheckSize, and
// also refuses new rows of this width that the memory limit has no room for.
func (s *Step) CheckRoom(n int, rowBytes int64) error {
	if err := s.CheckSize(n); err != nil {
		return err
	}
	if s.out.Shape == General {
		rowBytes += keyBytes
	}
	return s.Afford(int64(n-s.out.Len()) * rowBytes)
}

// WakeAt asks for a step in the first cycle at or after a time on the engine's
// clock, in place of any earlier request.
func (s *Step) WakeAt(nanos int64) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	g.alarms[s.node.self] = nanos
}

// Waker gives a function that any goroutine may call to ask for a step in the
// next cycle. It does not keep the node alive.
func (s *Step) Waker() func() {
	g := s.node.graph
	self := s.node.self
	return func() { g.wake(self) }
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
	if err := s.node.storing(op, s); err != nil {
		return delta{}, err
	}
	change, err = s.apply()
	if s.Nested { // its time is that of the work which it is part of
		return change, err
	}
	if took := time.Since(start); !s.Log.Elapse(took) {
		rows := change.made.Removed.Len() + change.made.Added.Len()
		if s.First {
			rows = s.out.Len()
		}
		s.Log.Record(s.Phase, rows, took)
	}
	return change, err
}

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
		d.made = Change{Removed: SortBatch(column.List(s.removedSlots), s.removed.Keys), Added: SortBatch(listed(s.added.Slots), s.added.Keys)}
		rows.n += s.added.Len()
		err = insert(s.out.tree(), d.made.Added)
	}
	return d, cmp.Or(err, CheckSize(rows.slots.limit))
}
