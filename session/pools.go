package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/tables"
)

// Scripts use package exec without contexts or type parameters. Their tasks stop
// with the statement that started them, and their waits end the caller's turn.

// scriptPools are the pools that a script made and has not closed.
type scriptPools struct {
	mu   sync.Mutex
	open []*exec.Pool
}

func (p *scriptPools) list() []*exec.Pool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.open)
}

func (p *scriptPools) close() {
	for _, pool := range p.list() {
		pool.Close()
	}
}

func (s *Session) newPool(name string, workers int) *exec.Pool {
	if workers < 1 || workers > exec.MaxWorkers {
		s.runtime.Fail(fmt.Errorf("NewPool: a pool has 1 to %d workers, not %d", exec.MaxWorkers, workers))
	}
	pool := exec.NewPool(name, workers)
	s.pools.mu.Lock()
	defer s.pools.mu.Unlock()
	s.pools.open = append(s.pools.open, pool)
	return pool
}

// poolTable is the engine's table of pools, followed by the script's.
func (s *Session) poolTable() *tables.Table {
	builtIn := s.engine.Pools()
	own := s.pools.list()
	if len(own) == 0 {
		return builtIn
	}
	var columns []tables.Column
	for i, name := range []string{"Pool", "Workers", "Busy", "Queued", "Done"} {
		var cells []any
		for row := range builtIn.Size() {
			cells = append(cells, builtIn.Get(row, name))
		}
		for _, pool := range own {
			stats := pool.Stats()
			cells = append(cells, []any{stats.Name, stats.Workers, stats.Busy, stats.Queued, stats.Done}[i])
		}
		columns = append(columns, tables.Col(name, cells...))
	}
	return s.engine.NewTable(columns...)
}

// poolMethod returns what scripts call in place of a method of Pool or Task, or nil.
func (s *Session) poolMethod(fullName string) any {
	name := strings.TrimPrefix(fullName, "(*"+execPath+".")
	switch name {
	case "Pool).Execute":
		return func(p *exec.Pool, f func() error) *exec.Task {
			ctx := s.runtime.TaskContext()
			return p.Execute(func() error { return s.task(ctx, f) })
		}
	case "Pool).WaitAll":
		return func(p *exec.Pool, tasks ...*exec.Task) error {
			return s.wait(func(ctx context.Context) error { return p.WaitAllContext(ctx, tasks...) })
		}
	case "Task).Wait":
		return func(t *exec.Task) error { return s.wait(t.WaitContext) }
	case "Pool).Close":
		return s.closePool
	}
	return nil
}

func (s *Session) closePool(p *exec.Pool) {
	if p == s.engine.ComputePool() || p == s.engine.IOPool() {
		s.runtime.Fail(errors.New("Close: the engine's own pools cannot be closed"))
	}
	if exec.GoroutineName() == serialName {
		s.runtime.BlockOn(p.Close, func() {})
	} else { // Close must see its caller, which may be one of the workers.
		s.runtime.Block(func(context.Context) { p.Close() })
	}
	s.pools.mu.Lock()
	defer s.pools.mu.Unlock()
	s.pools.open = slices.DeleteFunc(s.pools.open, func(open *exec.Pool) bool { return open == p })
}

func (s *Session) wait(f func(context.Context) error) (err error) {
	s.runtime.Block(func(ctx context.Context) { err = f(ctx) })
	return err
}

func (s *Session) task(ctx context.Context, f func() error) (err error) {
	stopped := s.runtime.Run(ctx, rt.Parallel, func() { err = f() })
	if stopped != nil {
		return s.passOnExit(ctx, stopped)
	}
	return err
}

func (s *Session) parallelFor(p *exec.Pool, begin, end int, f func(i int) error) error {
	return s.wait(func(ctx context.Context) error {
		return exec.ParallelFor(ctx, p, begin, end, func(i int) error {
			return s.task(ctx, func() error { return f(i) })
		})
	})
}

func (s *Session) parallelFor2D(p *exec.Pool, i0, i1, j0, j1 int, f func(i, j int) error) error {
	return s.wait(func(ctx context.Context) error {
		return exec.ParallelFor2D(ctx, p, i0, i1, j0, j1, func(i, j int) error {
			return s.task(ctx, func() error { return f(i, j) })
		})
	})
}
