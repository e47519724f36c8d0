package parquet

import (
	"cmp"
	"slices"
	"sync"
)

// A schedule hands a file's chunks to workers. A worker stays with one leaf, so that its
// dictionary stays in the cache and seldom needs merging with another's. Once every
// leaf has been started, a free worker joins the one with the most chunks left.
//
// The lock guards all of it, and every queue.
type schedule struct {
	mu        sync.Mutex
	unstarted []*chunkQueue // the slowest first
	workers   []assignment

	// err is that of failed, the first chunk in the file's order that has failed.
	err    error
	failed task
}

// A chunkQueue is the chunks of a piece that no worker has taken.
type chunkQueue struct {
	piece   *piece
	size    int // of all its pages, unpacked
	next    int // a row group
	workers int // that have joined it
}

func (q *chunkQueue) left() int {
	if q == nil {
		return 0
	}
	return len(q.piece.chunks) - q.next
}

// An assignment is the queue that a worker takes from, and how many joined that before it.
type assignment struct {
	queue *chunkQueue
	turn  int
}

// A task is one chunk to decode. Turn numbers the piece's workers from 0.
type task struct {
	piece       *piece
	group, turn int
}

func (t task) isBefore(other task) bool {
	return cmp.Or(cmp.Compare(t.group, other.group), cmp.Compare(t.piece.index, other.piece.index)) < 0
}

func newSchedule(pieces []*piece, workers int) *schedule {
	s := &schedule{workers: make([]assignment, workers)}
	for _, p := range pieces {
		s.unstarted = append(s.unstarted, &chunkQueue{piece: p, size: p.unpackedSize()})
	}
	slices.SortStableFunc(s.unstarted, func(a, b *chunkQueue) int { return cmp.Compare(b.size, a.size) })
	return s
}

// take must be called once for each chunk. A chunk after one that has failed is not needed.
func (s *schedule) take(worker int) (t task, isNeeded bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &s.workers[worker]
	if a.queue.left() == 0 {
		q := s.nextQueue()
		*a = assignment{queue: q, turn: q.workers}
		q.workers++
	}
	t = task{piece: a.queue.piece, group: a.queue.next, turn: a.turn}
	a.queue.next++
	return t, s.err == nil || t.isBefore(s.failed)
}

func (s *schedule) nextQueue() *chunkQueue {
	if len(s.unstarted) == 0 {
		byChunksLeft := func(a, b assignment) int { return cmp.Compare(a.queue.left(), b.queue.left()) }
		return slices.MaxFunc(s.workers, byChunksLeft).queue
	}
	q := s.unstarted[0]
	s.unstarted = s.unstarted[1:]
	return q
}

// finish records the error of a task, if it has one.
func (s *schedule) finish(t task, err error) {
	if err == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil || t.isBefore(s.failed) {
		s.err = err
		s.failed = t
	}
}
