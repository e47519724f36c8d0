// Package work spreads an operation's chunks over a pool, and records which
// goroutines did them. Start at Run for the first, and at Log for the second.
package work

import (
	"cmp"
	"context"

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
		start := n * part / parts
		end := n * (part + 1) / parts
		w.tally.expect(r.ChunkCount(end - start))
		for lo := start; lo < end && r.Ctx.Err() == nil; lo += r.ChunkRows {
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
