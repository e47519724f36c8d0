package follow

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// An overflow is what a queue does about rows that come faster than they are taken.
type overflow int

const (
	holdBack   overflow = iota // the reader waits for room, so every row reaches the table
	dropOldest                 // only the rows that the table would keep stay
)

// A queue holds what has been decoded until the table's next step.
//
// Any goroutine may call its methods, and only awaitRoom blocks. The capacity is not a hard
// limit: add always succeeds, and it is the reader that waits for room before each block.
// Once the queue is connected, every update asks for a step.
type queue struct {
	capacity int           // in cells
	keepRows int           // the most that the table holds, or 0
	room     chan struct{} // signaled when the queue may no longer be full

	mu       sync.Mutex // guards the rest
	overflow overflow
	steps    *stepRequests // nil until the table takes more than its first rows
	batches  []late.Batch
	rows     int
	cells    int
	marked   int  // the rows that the Tick in progress has yet to take in
	current  bool // the input had caught up at the last read
	dropped  bool // some rows never reached the table
	load     loadState
	loadRows int // those of the first load that are queued, once it is over
	notices  []string
	ending   *ending // nil while the input goes on
}

// A loadState is how far the first load has come.
type loadState int

const (
	loadComing loadState = iota // the input has more of it
	loadQueued                  // all has been added, and the table has yet to be told so
	loadTaken                   // the table has been told
)

// stepRequests ask for the table's step: in the next cycle, or in one that begins at once.
type stepRequests struct{ nextCycle, atOnce func() }

// An ending is the end of an input. Its failure is nil if there was no error.
type ending struct{ failure error }

func newQueue(capacity, keepRows int) *queue {
	q := &queue{capacity: capacity, keepRows: keepRows, room: make(chan struct{}, 1)}
	q.setOverflow(dropOldest)
	return q
}

// setOverflow does nothing unless the table keeps a number of rows.
func (q *queue) setOverflow(o overflow) {
	if q.keepRows > 0 {
		q.update(func() { q.overflow = o })
	}
}

// connect has the queue ask for steps from now on.
func (q *queue) connect(steps stepRequests) {
	q.update(func() { q.steps = &steps })
}

func (q *queue) add(b late.Batch) {
	q.update(func() {
		q.batches = append(q.batches, b)
		q.rows += b.Rows
		q.cells += b.Rows * len(b.Fields)
	})
}

func (q *queue) notice(message string) {
	q.update(func() { q.notices = append(q.notices, message) })
}

// endLoad says that all the rows of the first load have been added.
func (q *queue) endLoad() {
	q.update(func() {
		q.load = loadQueued
		q.loadRows = q.rows
	})
}

// setCurrent says whether the input has caught up. It asks for a step only if that has changed.
func (q *queue) setCurrent(current bool) {
	q.mu.Lock()
	changes := q.current != current
	q.mu.Unlock()
	if changes {
		q.update(func() { q.current = current })
	}
}

// end says that the input will give no more.
func (q *queue) end(failure error) {
	q.update(func() { q.ending = &ending{failure} })
}

// update makes a change, and asks for a step to publish it: at once if the
// reader is waiting for room.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	if q.overflow == dropOldest {
		q.dropped = q.dropped || q.rows > q.keepRows
		q.pop(q.rows - q.keepRows)
	}
	if q.steps == nil {
		return
	}
	q.steps.nextCycle()
	if q.full() {
		q.steps.atOnce()
	} else {
		q.signalRoom()
	}
}

// full reports whether the reader must wait. It needs mu.
func (q *queue) full() bool {
	const mostWaitingNotices = 1000
	tooManyCells := q.overflow == holdBack && q.cells >= q.capacity
	return tooManyCells || len(q.notices) >= mostWaitingNotices
}

func (q *queue) isFull() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.full()
}

func (q *queue) dropsOldest() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.overflow == dropOldest
}

func (q *queue) hasDropped() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.dropped
}

func (q *queue) signalRoom() {
	select {
	case q.room <- struct{}{}:
	default:
	}
}

// awaitRoom reports false if ctx ends first.
func (q *queue) awaitRoom(ctx context.Context) bool {
	for ctx.Err() == nil {
		if !q.isFull() {
			return true
		}
		select {
		case <-q.room:
		case <-ctx.Done():
		}
	}
	return false
}

// pop takes the first n rows, and the batches of no rows among and right after them. It needs mu.
func (q *queue) pop(n int) (taken []late.Batch) {
	for n >= 0 && len(q.batches) > 0 {
		b := q.batches[0]
		if n == 0 && b.Rows > 0 {
			break
		}
		if b.Rows > n {
			q.batches[0] = sliceBatch(b, n, b.Rows)
			b = sliceBatch(b, 0, n)
		} else {
			q.batches[0] = late.Batch{}
			q.batches = q.batches[1:]
		}
		taken = append(taken, b)
		n -= b.Rows
		q.rows -= b.Rows
		q.cells -= b.Rows * len(b.Fields)
		q.marked = max(q.marked-b.Rows, 0)
		q.loadRows = max(q.loadRows-b.Rows, 0)
	}
	return taken
}

func sliceBatch(b late.Batch, from, to int) late.Batch {
	fields := slices.Clone(b.Fields)
	for i, f := range fields {
		fields[i].Data = new(f.Data.(*column.Vector).Slice(from, to))
	}
	return late.Batch{Fields: fields, Rows: to - from}
}

// A delivery is what one step takes from the queue.
type delivery struct {
	batches  []late.Batch
	rows     int
	notices  []string
	progress graph.Progress
	ending   *ending // nil unless this is the last
}

// take gives as many rows as the table can hold. The rows of the first load never share a
// delivery with later ones. A failure comes in a delivery of its own, after all the rows,
// and no ending comes before the queue is connected.
func (q *queue) take() delivery {
	q.mu.Lock()
	defer q.mu.Unlock()
	isFirst := q.steps == nil
	// The end of a first load that takes several steps is reported in the step after its last rows.
	stillLoading := q.load == loadComing || q.loadRows > 0 && !isFirst

	d := delivery{rows: q.rowsForStep(), notices: q.notices}
	d.batches = q.pop(d.rows)
	q.notices = nil
	if !stillLoading && q.loadRows == 0 {
		q.load = loadTaken
	}
	d.progress = q.progress()

	failureWaits := d.rows > 0 && q.ending != nil && q.ending.failure != nil
	needsAnotherStep := q.rows > 0 || failureWaits || q.load == loadQueued
	switch {
	case isFirst:
	case needsAnotherStep:
		q.steps.nextCycle()
		q.steps.atOnce()
	default:
		d.ending = q.ending
	}
	q.signalRoom()
	return d
}

// rowsForStep gives the number of rows that the next step takes. It needs mu.
func (q *queue) rowsForStep() int {
	rows := q.rows
	if q.keepRows > 0 {
		rows = min(rows, q.keepRows)
	}
	if q.loadRows > 0 {
		rows = min(rows, q.loadRows)
	}
	return rows
}

// progress needs mu.
func (q *queue) progress() graph.Progress {
	switch {
	case q.load != loadTaken:
		return graph.Loading
	case q.current && q.rows == 0:
		return graph.Current
	}
	return graph.Behind
}

// takeRows takes all the rows, and leaves the notices for the table's first step.
func (q *queue) takeRows() (batches []late.Batch, rows int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	rows = q.rows
	return q.pop(rows), rows
}

// takeNotices gives those that no step has shown.
func (q *queue) takeNotices() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	notices := q.notices
	q.notices = nil
	return notices
}

// mark notes that a Tick is to take in all that is queued.
func (q *queue) mark() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.marked = q.rows
}

// behind reports whether some marked rows, or the end of the first load, are still queued.
func (q *queue) behind() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.marked > 0 || q.load == loadQueued
}
