package work

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
)

// spread runs count pieces on at most so many workers.
func (r *Run) spread(count, workers int, f func(*Worker, int) error) error {
	job := &job{run: r, count: count, do: f, tally: r.newTally(count)}
	if count == 0 || workers == 1 && r.OnPool {
		job.work(0)
		return job.result()
	}
	// The first worker to find nothing left ends the wait, so a task stuck in
	// the queue behind someone else's long one holds nothing up.
	waiting, endWait := context.WithCancel(r.Ctx)
	defer endWait()
	tasks := make([]*exec.Task, workers)
	claimed := make([]atomic.Bool, workers)
	for id := range tasks {
		tasks[id] = r.Pool.Execute(func() error {
			isOurs := claimed[id].CompareAndSwap(false, true)
			if isOurs {
				job.work(id)
				endWait()
			}
			return nil
		})
	}
	poolErr := r.Pool.WaitAllContext(waiting, tasks...)
	if waiting.Err() == nil && poolErr != nil {
		job.fail(0, poolErr)
	}
	for id, task := range tasks {
		hasBegun := claimed[id].Swap(true)
		if hasBegun {
			_ = task.Wait() // it reports through job
		}
	}
	job.do = nil // a task that is still queued must not keep the caller's memory alive
	return job.result()
}

// A job is the numbered pieces of one call, which workers claim in order.
//
// Invariants:
//   - A piece that has been claimed runs to its end, unless the context is cancelled.
//     So of several failures the earliest piece's is always seen.
//   - No piece is running when the call returns. A pool task that has not begun by
//     then is claimed by the caller, and later does nothing.
type job struct {
	run   *Run
	count int
	do    func(*Worker, int) error
	next  atomic.Int64
	tally *tally

	mu       sync.Mutex
	err      error
	failedAt int
}

// scratches recycles memory between calls. It holds no state that matters.
var scratches = sync.Pool{New: func() any { return new(column.Scratch) }}

// work does pieces until none is left, as the worker with this ID.
func (j *job) work(id int) {
	if j.count == 0 {
		return
	}
	w := &Worker{Scratch: scratches.Get().(*column.Scratch), ID: id, tally: j.tally}
	w.Ctx = j.run.Ctx
	w.Meter = j.run.Meter
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may shrink
	start := time.Now()
	piece := 0
	worked := false
	defer func() {
		if p := recover(); p != nil {
			j.fail(piece, fmt.Errorf("internal error: %v", p))
		}
		if worked {
			j.run.Log.Record(j.run.Phase, w.Rows, time.Since(start))
		}
		w.Reset()
		w.Ctx = nil
		w.Meter = nil
		scratches.Put(w.Scratch)
	}()
	for j.run.Ctx.Err() == nil {
		piece = int(j.next.Add(1) - 1)
		if piece >= j.count {
			return
		}
		worked = true
		w.Reset()
		err := j.run.Poll()
		if err == nil {
			err = j.do(w, piece)
		}
		if err != nil {
			j.fail(piece, err)
		}
		j.tally.count()
	}
}

// fail records a piece's error, and lets no more pieces be claimed.
func (j *job) fail(piece int, err error) {
	j.next.Store(int64(j.count))
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil || piece < j.failedAt {
		j.err = err
		j.failedAt = piece
	}
}

func (j *job) result() error {
	if err := j.run.Ctx.Err(); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.err
}
