// Package exec runs tasks on fixed pools of named goroutines.
//
// Tasks may start and wait for tasks to any depth, within a pool or across
// pools, and never deadlock unless their waits form a circle. A waiting worker
// runs the unstarted tasks that it is waiting for and no others, so a lock it
// holds is never wanted by some unrelated task further up its own stack.
// Goroutines that are not pool workers only sleep when they wait.
//
// Start at [NewPool] and [Pool.Execute]. wait.go has the rules for waiting.
package exec

import (
	"container/list"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// MaxWorkers is the size of the largest pool.
const MaxWorkers = 10000

// ErrClosed is the error of a task given to a closed pool.
var ErrClosed = errors.New("pool is closed")

// A Pool is a fixed set of workers and a queue of tasks for them, oldest first.
// Its methods may be called from any goroutine.
//
// mu guards the fields below it, and the place of each task in the queue. It is never
// held while a task runs, nor together with another pool's. Whoever takes a task off
// the queue, by start, must finish it: a worker, a waiter or a cancellation.
type Pool struct {
	name    string
	workers int
	stopped chan struct{} // closed when alive reaches zero

	mu       sync.Mutex
	work     sync.Cond // the queue has grown, or the pool has closed
	queue    list.List // of *Task
	closed   bool
	alive    int                    // workers, plus tasks that have started and not finished
	busy     int                    // as in Stats
	done     int                    // as in Stats
	asleep   int                    // workers sleeping in a wait
	watchers map[chan struct{}]bool // signaled when every worker is asleep
}

// Stats describes a pool at one moment.
type Stats struct {
	Name    string
	Workers int
	Busy    int // workers inside a task, whether running or waiting
	Queued  int // tasks not yet started
	Done    int // tasks finished, with or without an error
}

// NewPool starts n workers, named name-1 to name-n. They run until Close.
// It panics unless n is from 1 to MaxWorkers.
func NewPool(name string, n int) *Pool {
	if n < 1 || n > MaxWorkers {
		panic(fmt.Errorf("NewPool: a pool has 1 to %d workers, not %d", MaxWorkers, n))
	}
	p := &Pool{
		name:     name,
		workers:  n,
		alive:    n,
		stopped:  make(chan struct{}),
		watchers: map[chan struct{}]bool{},
	}
	p.work.L = &p.mu
	for i := range n {
		go p.serve(fmt.Sprintf("%s-%d", name, i+1))
	}
	return p
}

// Execute queues f and returns at once, however long the queue is.
// After Close it returns a task that has failed with ErrClosed.
func (p *Pool) Execute(f func() error) *Task {
	t := &Task{pool: p, f: f, done: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		t.f = nil
		t.err = fmt.Errorf("%s: %w", p.name, ErrClosed)
		close(t.done)
		return t
	}
	t.queued = p.queue.PushBack(t)
	p.work.Signal()
	return t
}

// Close refuses further tasks, lets those already given finish, and joins the
// workers. Inside one of the pool's own tasks, which cannot wait for itself, it
// returns at once and the pool winds down behind it. It may be called again.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.work.Broadcast()
	p.mu.Unlock()

	w := currentWorker()
	if w == nil {
		<-p.stopped
	} else if !slices.Contains(w.inside, p) {
		w.pool.sleep(func() { <-p.stopped })
	}
}

// Stats returns the pool's counters. A task is counted as done before any wait
// for it returns.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Stats{Name: p.name, Workers: p.workers, Busy: p.busy, Queued: p.queue.Len(), Done: p.done}
}

// serve is the loop of one worker's goroutine.
func (p *Pool) serve(name string) {
	w := &worker{pool: p}
	drained := false
	defer func() {
		if !drained { // a task called runtime.Goexit
			go p.serve(name)
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.release()
	}()
	defer setIdentity(identity{name, w})()
	for t := p.next(); t != nil; t = p.next() {
		w.run(t)
	}
	drained = true
}

// next starts the oldest task. It returns nil once the pool is closed and empty.
func (p *Pool) next() *Task {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.queue.Len() == 0 {
		if p.closed {
			return nil
		}
		p.work.Wait()
	}
	t := p.queue.Front().Value.(*Task)
	p.start(t)
	p.busy++
	return t
}

// start takes t off the queue. The caller holds mu, and must see that finish is called.
func (p *Pool) start(t *Task) {
	p.queue.Remove(t.queued)
	t.queued = nil
	p.alive++
}

// finish publishes the result of a started task. Outermost is set for a task
// that came from next, and not from a waiter.
func (p *Pool) finish(t *Task, err error, outermost bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if outermost {
		p.busy--
	}
	p.done++
	t.f = nil
	t.err = err
	close(t.done)
	p.release()
}

// release notes the end of a worker or a task. The caller holds mu.
func (p *Pool) release() {
	p.alive--
	if p.alive == 0 {
		close(p.stopped)
	}
}
