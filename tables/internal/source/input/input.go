// Package input is the source whose rows a program adds and deletes. Without keys its table
// only grows. With keys, a write replaces the row that has the same key (keyed.go).
// Start with Input.Step.
package input

import (
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// An Input queues writes from any goroutine, and applies them in the next cycle.
//
// Writers touch only what mu guards. A step swaps the queue for an empty one under mu,
// and then applies it without the lock.
type Input struct {
	// Fields are the table's columns, and Keys the positions of its key columns.
	Fields []column.Field
	Keys   []int

	stores []*column.Store

	mu      sync.Mutex // guards these four
	queued  queue
	wake    func()
	ended   bool
	failure error

	// These belong to the steps.
	directory *directory // nil unless there are keys
	spare     queue      // empty, to take the place of queued
	scratch   column.Scratch
}

// A queue is writes in their order.
type queue struct {
	stores  []*column.Store // for each field; nil until written, and may have more rows
	deletes []bool          // for each write
}

// smallStep is the most writes whose memory is kept for the next step.
const smallStep = 4096

// emptied gives an empty queue that reuses the memory of q. It drops the stores whose
// old cells would keep other memory alive.
func (q queue) emptied() queue {
	if len(q.deletes) > smallStep {
		return queue{}
	}
	for i, store := range q.stores {
		t := store.Cells().Type
		if t == column.String || t == column.Any {
			q.stores[i] = nil
		}
	}
	return queue{stores: q.stores, deletes: q.deletes[:0]}
}

// New gives an input with these columns. With no keys it only appends.
func New(fields []column.Field, keyColumns []int) (*Input, graph.Spec) {
	in := &Input{Fields: fields, Keys: keyColumns}
	spec := graph.Spec{Op: in, Fields: fields, Shape: graph.AppendOnly, Source: &graph.Source{}, Holds: graph.HoldsNothing}
	if len(keyColumns) > 0 {
		types := make([]column.Type, len(keyColumns))
		for k, field := range keyColumns {
			types[k] = fields[field].Type
		}
		arrivals := new(graph.Arrivals)
		in.directory = &directory{grouper: keys.NewGrouper(types), arrivals: arrivals}
		spec.Shape = graph.General
		spec.Order = arrivals
		spec.Recyclers = []column.Recycler{arrivals}
	}
	for i, f := range fields {
		store := column.NewStore(f.Type, spec.Shape == graph.General)
		in.stores = append(in.stores, store)
		fields[i].Data = store
		spec.Recyclers = append(spec.Recyclers, store)
	}
	return in, spec
}

// Add queues rows, given as a vector for each field.
func (in *Input) Add(cells []column.Vector) {
	in.enqueue(cells[0].N, false, func(rows column.Rows) {
		for i := range cells {
			in.queued.stores[i].Write(rows, &cells[i])
		}
	})
}

// Delete queues the removal of rows, given as a vector for each key column.
func (in *Input) Delete(cells []column.Vector) {
	in.enqueue(cells[0].N, true, func(rows column.Rows) {
		for i, field := range in.Keys {
			in.queued.stores[field].Write(rows, &cells[i])
		}
	})
}

// Room gives about how many more bytes the input needs by the end of its next
// step, if n more writes are queued. It leaves out their text.
func (in *Input) Room(n int) int64 {
	const directoryBytes = 40
	var cellBytes int64
	for _, store := range in.stores {
		cellBytes += store.CellBytes()
	}
	rowBytes := cellBytes
	if len(in.Keys) > 0 {
		rowBytes += directoryBytes
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return int64(n)*cellBytes + int64(len(in.queued.deletes)+n)*rowBytes
}

// End says that no more writes will come, and fails the table if err is set.
func (in *Input) End(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.ended = true
	in.failure = err
	in.wake()
}

// enqueue adds n writes to the queue. It calls write, under mu, to store their cells.
func (in *Input) enqueue(n int, deletion bool, write func(column.Rows)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	q := &in.queued
	if len(q.deletes) == 0 {
		q.stores = graph.Resize(q.stores, len(in.Fields))
		for i, f := range in.Fields {
			if q.stores[i] == nil {
				q.stores[i] = column.NewStore(f.Type, len(in.Keys) > 0)
			}
		}
		in.wake()
	}
	write(column.Range(len(q.deletes), len(q.deletes)+n))
	q.deletes = slices.Grow(q.deletes, n)
	for range n {
		q.deletes = append(q.deletes, deletion)
	}
}

// Step implements graph.Operator.
func (in *Input) Step(s *graph.Step) error {
	q, failure := in.takeQueue(s)
	if len(q.deletes) == 0 || failure != nil {
		return failure
	}
	var scratch *column.Scratch
	if len(q.deletes) <= smallStep {
		scratch = &in.scratch
		defer scratch.Reset()
	}
	cells := make([]column.Vector, len(q.stores))
	for i, store := range q.stores {
		store.Grow(len(q.deletes))
		cells[i] = store.Cells()
	}
	rows, slots, err := in.place(s, scratch, cells, q.deletes)
	if err != nil {
		return err
	}
	for i, store := range in.stores {
		kept := cells[i].Take(scratch, rows)
		store.Write(slots, &kept)
	}
	in.spare = q.emptied()
	return nil
}

// takeQueue gives the queued writes, and the error with which the input has ended, if any.
func (in *Input) takeQueue(s *graph.Step) (_ queue, failure error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if s.First {
		in.wake = s.Waker()
	}
	if in.ended {
		s.End()
	}
	q := in.queued
	in.queued = in.spare
	in.spare = queue{}
	return q, in.failure
}

// place gives the queued writes that become rows, and their slots.
func (in *Input) place(s *graph.Step, scratch *column.Scratch, cells []column.Vector, deletes []bool) (rows, slots column.Rows, err error) {
	if in.directory == nil {
		return column.Range(0, len(deletes)), s.Append(len(deletes)), nil
	}
	if err := graph.CheckSize(len(deletes)); err != nil {
		return rows, slots, err
	}
	keyCells := make([]column.Vector, len(in.Keys))
	for i, field := range in.Keys {
		keyCells[i] = cells[field]
	}
	return in.directory.upsert(s, scratch, keyCells, deletes)
}
