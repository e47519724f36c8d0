package exec

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// chunksPerWorker trades the cost of a task against the imbalance of uneven chunks.
const chunksPerWorker = 4

// ParallelFor calls f once for each i in [begin, end), in a few chunks on p.
// A failure or panic does not stop the other calls: the error joins all of
// them, in order, each with its index.
//
// When ctx ends, no more calls start and the result is ctx's error. In every
// case no call of f is still running when ParallelFor returns.
func ParallelFor(ctx context.Context, p *Pool, begin, end int, f func(i int) error) error {
	return forEach(ctx, p, extent(begin, end),
		func(k uint) error { return f(begin + int(k)) },
		func(k uint, err error) error { return fmt.Errorf("index %d: %w", begin+int(k), err) })
}

// ParallelFor2D is ParallelFor over the pairs of i in [i0, i1) and j in [j0, j1).
func ParallelFor2D(ctx context.Context, p *Pool, i0, i1, j0, j1 int, f func(i, j int) error) error {
	width := extent(j0, j1)
	overflow, n := bits.Mul(extent(i0, i1), width)
	if overflow != 0 {
		return errors.New("ParallelFor2D: too many pairs to count")
	}
	pair := func(k uint) (int, int) { return i0 + int(k/width), j0 + int(k%width) }
	return forEach(ctx, p, n,
		func(k uint) error { return f(pair(k)) },
		func(k uint, err error) error {
			i, j := pair(k)
			return fmt.Errorf("index (%d, %d): %w", i, j, err)
		})
}

func extent(begin, end int) uint {
	if end <= begin {
		return 0
	}
	return uint(end) - uint(begin)
}

// forEach calls f for each k below n, and joins the failures as label words them.
func forEach(ctx context.Context, p *Pool, n uint, f func(k uint) error, label func(uint, error) error) error {
	chunks := min(n, uint(p.workers*chunksPerWorker))
	boundary := func(c int) uint { return uint(c)*(n/chunks) + min(uint(c), n%chunks) }
	failures := make([][]error, chunks)
	done := ctx.Done()
	err := fanOut(ctx, p, int(chunks), func(c int) error {
		k := boundary(c)
		end := boundary(c + 1)
		// One recover serves every call up to the next failure.
		untilFailure := func() error {
			for ; k < end && !isClosed(done); k++ {
				if err := f(k); err != nil {
					return err
				}
			}
			return nil
		}
		for err := protect(untilFailure); err != nil; err = protect(untilFailure) {
			failures[c] = append(failures[c], label(k, err))
			k++
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(slices.Concat(failures...)...)
}

// fanOut runs f(0) to f(n-1) as tasks, and returns ctx's error or else the first
// of theirs. When ctx ends it drops the unstarted ones and waits for the rest.
func fanOut(ctx context.Context, p *Pool, n int, f func(i int) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tasks := make([]*Task, n)
	for i := range tasks {
		tasks[i] = p.Execute(func() error { return f(i) })
	}
	err := waitAll(ctx, tasks)
	if ctx.Err() == nil {
		return err
	}
	for _, t := range tasks {
		t.withdraw(ctx.Err())
	}
	_ = p.WaitAll(tasks...) // the cancellation explains their errors
	return ctx.Err()
}
