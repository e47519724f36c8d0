package exec

import (
	"cmp"
	"context"
	"slices"
)

const (
	minRun       = 1 << 10 // a shorter run is not worth a task
	maxRun       = 1 << 20 // a longer one would be slow to notice cancellation
	insertionRun = 12
	mergePoll    = 1 << 10 // elements merged between looks at the context
)

// ParallelSort sorts s in ascending order on p, with NaNs first. It may allocate
// a second slice as long as s. After an error s holds the same elements, in some order.
func ParallelSort[T cmp.Ordered](ctx context.Context, p *Pool, s []T) error {
	m := merger[T]{done: ctx.Done(), less: cmp.Less[T]}
	return m.sortOn(ctx, p, s, func(run, _ []T) { slices.Sort(run) })
}

// ParallelSortFunc is ParallelSort in the order given by less, which is called
// from several workers at once. It is stable, so the result does not depend on
// the size of the pool. A panic in less is returned as an error.
func ParallelSortFunc[T any](ctx context.Context, p *Pool, s []T, less func(a, b T) bool) error {
	m := merger[T]{done: ctx.Done(), less: less}
	return m.sortOn(ctx, p, s, m.sort)
}

// A merger is a merge sort that gives up when done is closed. It changes a slice
// only by swaps and whole merges, so stopping at any point loses no element.
type merger[T any] struct {
	done <-chan struct{}
	less func(a, b T) bool
}

// sortOn sorts a run of s on each worker, then merges neighbours in rounds.
func (m merger[T]) sortOn(ctx context.Context, p *Pool, s []T, sortRun func(run, scratch []T)) error {
	scratch := make([]T, len(s))
	eachRun := func(length int, f func(run, scratch []T)) error {
		return fanOut(ctx, p, ceilDiv(len(s), length), func(i int) error {
			from := i * length
			to := min((i+1)*length, len(s))
			f(s[from:to], scratch[from:to])
			return nil
		})
	}
	length := min(max(ceilDiv(len(s), p.workers), minRun), maxRun)
	err := eachRun(length, sortRun)
	for ; err == nil && length < len(s); length *= 2 {
		err = eachRun(2*length, func(run, scratch []T) { m.merge(run, length, scratch) })
	}
	return err
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (m merger[T]) sort(s, scratch []T) {
	if isClosed(m.done) {
		return
	}
	if len(s) <= insertionRun {
		for i := range s {
			for j := i; j > 0 && m.less(s[j], s[j-1]); j-- {
				s[j], s[j-1] = s[j-1], s[j]
			}
		}
		return
	}
	mid := len(s) / 2
	m.sort(s[:mid], scratch)
	m.sort(s[mid:], scratch)
	m.merge(s, mid, scratch)
}

// merge sorts s, given that s[:mid] and s[mid:] are sorted.
func (m merger[T]) merge(s []T, mid int, scratch []T) {
	if mid >= len(s) || !m.less(s[mid], s[mid-1]) {
		return
	}
	i := 0
	j := mid
	n := 0
	for ; i < mid && j < len(s); n++ {
		if n%mergePoll == 0 && isClosed(m.done) {
			return
		}
		if m.less(s[j], s[i]) {
			scratch[n] = s[j]
			j++
		} else {
			scratch[n] = s[i]
			i++
		}
	}
	n += copy(scratch[n:], s[i:mid]) // what is left of the right half is in place
	copy(s, scratch[:n])
}
