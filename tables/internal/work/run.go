// Package work spreads an operation's chunks over a pool, and records which
// goroutines did them.
package work

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/memory/budget"
)

// DefaultChunkRows keeps a formula's temporaries in a core's own cache.
const DefaultChunkRows = 4096

// A Run is one phase of one operation. Its methods block until the work is
// done, stop early when Ctx is cancelled, and turn a panic into an error. Of
// several failures they give the one from the earliest chunk or task.
type Run struct {
	Ctx       context.Context
	Pool      *exec.Pool
	Workers   int // the size of Pool
	ChunkRows int
	// OnPool is set if the caller is a worker of Pool, and so may do work
	// that is not worth sharing itself.
	OnPool bool
	// Nested is set if the work is one piece of a larger job, which shows the progress.
	Nested bool
	// Lists is set if all that the work makes will soon be dropped, as a scan's batch is.
	Lists *Lists
	Log   *Log // may be nil
	Phase Phase
	// Meter, which may be nil, fails the work once memory runs short.
	*budget.Meter
}

// A Worker is one goroutine's share of a call. Its Scratch is reset before
// each chunk or task.
type Worker struct {
	*column.Scratch
	// ID is below Run.Workers, and unique within the call.
	ID int
	// Rows is reported in the trace. Chunks count themselves; a task may add to it.
	Rows int

	tally *tally
}

// scratches recycles memory between calls. It holds no state that matters.
var scratches = sync.Pool{New: func() any { return new(column.Scratch) }}

// Alone gives the Run for work that a worker of r does by itself, recorded in log.
func (r *Run) Alone(log *Log) *Run {
	alone := *r
	alone.Workers = 1
	alone.OnPool = true
	alone.Nested = true
	alone.Log = log
	return &alone
}

// ChunkCount gives the number of chunks in n rows. Chunk k starts at row k*ChunkRows.
func (r *Run) ChunkCount(n int) int { return (n + r.ChunkRows - 1) / r.ChunkRows }

// Bounds gives the rows [lo, hi) of one chunk of n rows.
func (r *Run) Bounds(chunk, n int) (lo, hi int) {
	return chunk * r.ChunkRows, min((chunk+1)*r.ChunkRows, n)
}

// Chunks calls f for each chunk [lo, hi) of n rows, in parallel on the pool.
// Each worker sees its chunks in ascending order.
func (r *Run) Chunks(n int, f func(w *Worker, lo, hi int) error) error {
	return r.Tasks(r.ChunkCount(n), r.chunk(n, f))
}

// InOrder calls f for each chunk of n rows in turn, on one worker of the pool.
func (r *Run) InOrder(n int, f func(w *Worker, lo, hi int) error) error {
	return r.spread(r.ChunkCount(n), 1, r.chunk(n, f))
}

// Here calls f for each chunk of n rows in turn, on the calling goroutine.
func (r *Run) Here(n int, f func(w *Worker, lo, hi int) error) error {
	job := &job{run: r, count: r.ChunkCount(n), do: r.chunk(n, f), tally: r.newTally(r.ChunkCount(n))}
	job.work(0)
	return job.result()
}

// Tasks calls f for each i below count, in parallel on the pool.
func (r *Run) Tasks(count int, f func(w *Worker, i int) error) error {
	return r.spread(count, min(count, r.Workers), f)
}

// Parts says into how many contiguous parts n rows are worth cutting: one for
// each worker, unless they are few.
func (r *Run) Parts(n int) int { return max(1, min(r.Workers, n/(4*r.ChunkRows))) }

// PartChunks cuts n rows into Parts(n) contiguous parts, works on them in
// parallel, and calls f for each chunk of a part in turn.
func (r *Run) PartChunks(n int, f func(w *Worker, part, lo, hi int) error) error {
	parts := r.Parts(n)
	return r.Tasks(parts, func(w *Worker, part int) error {
		end := n * (part + 1) / parts
		w.tally.expect(r.ChunkCount(end - n*part/parts))
		for lo := n * part / parts; lo < end && r.Ctx.Err() == nil; lo += r.ChunkRows {
			hi := min(lo+r.ChunkRows, end)
			w.Reset()
			w.Rows += hi - lo
			if err := cmp.Or(f(w, part, lo, hi), r.Poll()); err != nil {
				return err
			}
			w.tally.count()
		}
		return r.Ctx.Err()
	})
}

func (r *Run) chunk(n int, f func(w *Worker, lo, hi int) error) func(*Worker, int) error {
	return func(w *Worker, i int) error {
		lo, hi := r.Bounds(i, n)
		w.Rows += hi - lo
		return f(w, lo, hi)
	}
}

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
			if claimed[id].CompareAndSwap(false, true) {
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
		if !claimed[id].CompareAndSwap(false, true) {
			_ = task.Wait() // it reports through job
		}
	}
	job.do = nil // a task that is still queued must not keep the caller's memory alive
	return job.result()
}

// A job is the numbered pieces of one call, which workers claim in order.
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
