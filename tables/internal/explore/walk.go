package explore

import (
	"context"
	"sort"
	"sync/atomic"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A walk passes over a table a block of rows at a time, and lets cycles run between
// blocks. It meets each row that keeps its place meanwhile just once.
type walk struct {
	// start and stop are places between rows, where 0 is before the first. The walk
	// goes from one toward the other. In a General table it goes on to the end.
	start, stop int
	backward    bool
	progress    *progress // may be nil
}

// A block is the rows at positions [from, from + slots.N).
type block struct {
	*graph.Table
	run   *work.Run
	from  int
	slots column.Rows
}

// chunks calls f, in parallel, for each chunk of the block. lo counts from the block's start.
func (b block) chunks(f func(s *column.Scratch, lo int, slots column.Rows) error) error {
	return b.run.PartChunks(b.slots.N, func(w *work.Worker, _, lo, hi int) error { return f(w.Scratch, lo, b.slots.Slice(lo, hi)) })
}

// The sizes of blocks. They start small, as what is sought is often near, and grow
// while they are quick enough not to delay a cycle.
const (
	leastBlockRows = 1 << 13
	mostBlockRows  = 1 << 21
	blockTime      = 10 * time.Millisecond
)

// walk calls visit for each block, between two cycles, until that reports that it is done.
func (t *Table) walk(ctx context.Context, w walk, visit func(b block) (done bool, err error)) error {
	at := w.start
	size := leastBlockRows
	boundary := "" // in a General table, the key of the row that was visited last
	for first, done := true, false; !done; first = false {
		err := t.Node.Read(ctx, func(ctx context.Context, now *graph.Table) (err error) {
			began := time.Now()
			if first {
				at = min(max(at, 0), now.Len())
				w.stop = min(max(w.stop, 0), now.Len())
			}
			if now.Shape == graph.General {
				at, w.stop = w.resume(now, at, boundary)
			}
			from := at
			to := min(at+size, w.stop, now.Len())
			if w.backward {
				from = max(at-size, w.stop)
				to = min(at, now.Len())
			}
			if from >= to {
				done = true
				return nil
			}
			last := to - 1
			at = to
			if w.backward {
				last = from
				at = from
			}
			boundary = now.KeyAt(last)
			run := t.Engine.Graph.Run(ctx, nil)
			done, err = visit(block{Table: now, run: run, from: from, slots: now.Slots(from, to)})
			w.progress.add(to-from, now.Len())
			size = nextBlockSize(size, time.Since(began), now.Shape)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// nextBlockSize is given the size of the last block, and how long that took.
func nextBlockSize(size int, took time.Duration, shape graph.Shape) int {
	switch {
	case took < blockTime || shape == graph.Static:
		return min(2*size, mostBlockRows)
	case took > 2*blockTime:
		return max(size/2, leastBlockRows)
	}
	return size
}

// resume gives where a walk over a General table goes on, and where it ends.
func (w walk) resume(now *graph.Table, at int, boundary string) (start, stop int) {
	if boundary != "" {
		at = seek(now, boundary)
	}
	if w.backward {
		return at, 0
	}
	if boundary != "" && at < now.Len() && now.KeyAt(at) == boundary {
		at++
	}
	return at, now.Len()
}

// seek gives the position of the first row whose key is at least key.
func seek(now *graph.Table, key string) int {
	return sort.Search(now.Len(), func(position int) bool { return now.KeyAt(position) >= key })
}

// progress counts the rows that walks have passed.
type progress struct{ done, total atomic.Int64 }

func newProgress(report host.Report) *progress {
	p := &progress{}
	if report != nil {
		report(func() host.Progress {
			total := p.total.Load()
			return host.Progress{Done: min(p.done.Load(), total), Total: total}
		})
	}
	return p
}

func (p *progress) add(rows, total int) {
	if p != nil {
		p.total.Store(int64(total))
		p.done.Add(int64(rows))
	}
}
