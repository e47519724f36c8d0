package exec

import (
	"context"
	"errors"
	"slices"
)

// WaitAll waits for every task, of whatever pool, and returns the first error in list order.
func (p *Pool) WaitAll(tasks ...*Task) error { return waitAll(context.Background(), tasks) }

// WaitAllContext is WaitAll, but gives up with ctx's error when ctx ends. The
// tasks go on. A worker that is running one of them itself finishes it first.
func (p *Pool) WaitAllContext(ctx context.Context, tasks ...*Task) error {
	return waitAll(ctx, tasks)
}

func waitAll(ctx context.Context, tasks []*Task) error {
	if slices.ContainsFunc(tasks, func(t *Task) bool { return t == nil || t.pool == nil }) {
		return errors.New("cannot wait for a task that did not come from Execute")
	}
	if w := currentWorker(); w != nil {
		w.wait(ctx, tasks)
	} else {
		for _, t := range tasks {
			select {
			case <-t.done:
			case <-ctx.Done():
			}
		}
	}
	var first error
	for _, t := range tasks {
		if !t.finished() {
			return ctx.Err()
		}
		if first == nil {
			first = t.err
		}
	}
	return first
}

// A backlog is the awaited tasks of one pool that may not have started.
type backlog struct {
	pool  *Pool
	tasks []*Task
}

func backlogsOf(tasks []*Task) []backlog {
	var all []backlog
	for _, t := range tasks {
		i := slices.IndexFunc(all, func(b backlog) bool { return b.pool == t.pool })
		if i < 0 {
			i = len(all)
			all = append(all, backlog{pool: t.pool})
		}
		all[i].tasks = append(all[i].tasks, t)
	}
	return all
}

// wait returns when the tasks have finished or ctx has ended, running those it may.
//
// Were every busy worker asleep here, each awaited task would have started: its
// pool has either an idle worker or none awake. And a task lower on a stack
// awaits the one above it, so only a true circle of waits can stop them all.
func (w *worker) wait(ctx context.Context, tasks []*Task) {
	backlogs := backlogsOf(tasks)
	stalled := make(chan struct{}, 1)
	for _, b := range backlogs {
		if b.pool != w.pool {
			stop := b.pool.watch(stalled)
			defer stop()
		}
	}
	for _, t := range tasks {
		for !t.finished() && ctx.Err() == nil {
			ranOne := w.help(backlogs)
			if ranOne {
				continue
			}
			w.pool.sleep(func() {
				select {
				case <-t.done:
				case <-stalled:
				case <-ctx.Done():
				}
			})
		}
	}
}

// help runs one task of the backlogs, and reports whether there was one to run.
func (w *worker) help(backlogs []backlog) bool {
	for i := range backlogs {
		if t := backlogs[i].claim(w); t != nil {
			w.run(t)
			return true
		}
	}
	return false
}

// claim starts the first unstarted task, if w is allowed to run it.
func (b *backlog) claim(w *worker) *Task {
	p := b.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p != w.pool && p.asleep < p.workers {
		return nil
	}
	for len(b.tasks) > 0 {
		t := b.tasks[0]
		b.tasks = b.tasks[1:]
		if t.queued != nil {
			p.start(t)
			return t
		}
	}
	return nil
}

// watch signals c whenever the last of p's workers falls asleep, until stop is called.
func (p *Pool) watch(c chan struct{}) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchers[c] = true
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watchers, c)
	}
}

// sleep counts the calling worker of p as waiting on tasks while block runs.
func (p *Pool) sleep(block func()) {
	p.mu.Lock()
	p.asleep++
	if p.asleep == p.workers {
		for c := range p.watchers {
			select {
			case c <- struct{}{}:
			default: // already signaled
			}
		}
	}
	p.mu.Unlock()

	block()

	p.mu.Lock()
	p.asleep--
	p.mu.Unlock()
}

// withdraw fails t with err if it has not started.
func (t *Task) withdraw(err error) {
	p := t.pool
	p.mu.Lock()
	unstarted := t.queued != nil
	if unstarted {
		p.start(t)
	}
	p.mu.Unlock()
	if unstarted {
		p.finish(t, err, false)
	}
}
