package window

import (
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	loops "github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// chunksPerBlock makes a block long enough that handing over a turn costs
// little, and short enough to stay in a core's own cache.
const chunksPerBlock = 8

// streams serves a table whose results never change once given.
type streams []*stream

// A stream gives each row to its kernels once.
//
// Grouping and each kernel must see rows in order, so workers take blocks and
// pass through those stages in turn, one behind another, while they read and
// write at any time. Results thus do not depend on the number of workers.
type stream struct {
	*query
	backward bool  // rows are taken last first, which makes a lead a lag
	taken    []int // the calls that it serves
	grouper  *keys.Grouper
	kernels  []kernel
}

func newStreams(q *query) streams {
	var all streams
	for _, backward := range []bool{false, true} {
		st := &stream{query: q, backward: backward, grouper: q.newGrouper()}
		for i, b := range q.calls {
			if b.reach != ranked && b.ahead == backward {
				st.taken = append(st.taken, i)
				st.kernels = append(st.kernels, b.kernel())
			}
		}
		if len(st.taken) > 0 {
			all = append(all, st)
		}
	}
	return all
}

// Step implements graph.Operator.
func (all streams) Step(s *graph.Step) error {
	for _, st := range all {
		if err := st.take(s, s.Change(0).Added.Slots); err != nil {
			return err
		}
	}
	return nil
}

// holds holds the rows at which a lag has yet to look.
func (all streams) holds(h *graph.Hold) {
	for _, st := range all {
		for _, k := range st.kernels {
			if d, ok := k.(*delay); ok {
				d.hold(h)
			}
		}
	}
}

func (st *stream) take(s *graph.Step, rows column.Rows) error {
	var bytes int64
	for _, i := range st.taken {
		bytes += st.stores[i].RoomFor(rows.N)
	}
	if err := s.Afford(bytes); err != nil {
		return err
	}
	for _, i := range st.taken {
		st.stores[i].Reserve(rows.End())
	}
	stages := newStages(1 + len(st.kernels))
	run := *s.Run
	run.ChunkRows *= chunksPerBlock
	run.Workers = min(run.Workers, len(stages.next)+2) // more would only wait
	return run.Chunks(rows.N, func(w *work.Worker, lo, hi int) error {
		turn := turn{stages: stages, block: lo / run.ChunkRows}
		defer turn.finish()
		slots := rows.Slice(lo, hi)
		if st.backward {
			list := w.Slots(hi - lo)
			for i := range list {
				list[i] = int32(rows.End() - 1 - lo - i)
			}
			slots = column.List(list)
		}
		return st.block(w.Scratch, s.In(0), slots, &turn)
	})
}

func (st *stream) block(s *column.Scratch, in *graph.Table, slots column.Rows, turn *turn) error {
	cells, err := st.readKeys(s, in, slots)
	if err != nil {
		return err
	}
	groups := s.Slots(slots.N)
	limit := 0
	turn.do(func() {
		st.grouper.Assign(s, cells, groups)
		limit = st.grouper.Limit()
	})
	for k, i := range st.taken {
		b := st.calls[i]
		c, err := b.load(s, in, slots)
		if err != nil {
			return err
		}
		c.groups = groups
		c.limit = limit
		// Waiting for memory here keeps that wait out of the stage, which takes one block at a time.
		loops.Warm(c.values.Floats)
		loops.Warm(c.values.Ints)
		var results column.Vector
		turn.do(func() { results, err = st.kernels[k].run(&c) })
		if err == nil && b.reach == shifted {
			results, err = b.fetch(s, in, slots, results.Ints)
		}
		if err != nil {
			return st.explain(err, in, b, slots)
		}
		if err := st.stores[i].WriteWithin(s, slots, &results); err != nil {
			return err
		}
	}
	return nil
}

// stages lets blocks through each stage in order. Blocks are begun in order, so
// the one that is waited for always has a worker.
type stages struct {
	mu     sync.Mutex
	passed sync.Cond
	next   []int // the block that each stage admits
}

func newStages(n int) *stages {
	s := &stages{next: make([]int, n)}
	s.passed.L = &s.mu
	return s
}

// A turn is one block's way through the stages.
type turn struct {
	*stages
	block, stage int
}

// do runs f as the block's next stage.
func (t *turn) do(f func()) {
	t.mu.Lock()
	for t.next[t.stage] != t.block {
		t.passed.Wait()
	}
	t.mu.Unlock()
	f()
	t.mu.Lock()
	t.next[t.stage]++
	t.mu.Unlock()
	t.stage++
	t.passed.Broadcast()
}

// finish passes the stages that a failure skipped, so that no later block waits for ever.
func (t *turn) finish() {
	for t.stage < len(t.next) {
		t.do(func() {})
	}
}
