package paged

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A load copies a column's pages into one store. Each reader that wants the result
// takes segments until none is left, so nobody waits while there is work.
type load struct {
	store *column.Store  // each segment's slots are written by the reader that took it
	next  atomic.Int64   // the first segment that nobody has taken
	busy  sync.WaitGroup // counts the segments that are not done
	err   atomic.Pointer[error]

	loaded *column.Vector // guarded by the column's mu
}

// Load gives all the cells, which the column then keeps while there is room.
func (c *Column) Load(ctx context.Context) (*column.Vector, error) {
	for {
		l, err := c.joinLoad()
		if err != nil {
			return nil, err
		}
		l.work(ctx, c)
		cells, err := c.finishLoad(l)
		if isCancelledByAnother(ctx, err) {
			continue
		}
		return cells, err
	}
}

// isCancelledByAnother reports whether work that the caller waited for was cancelled,
// though the caller was not.
func isCancelledByAnother(ctx context.Context, err error) bool {
	cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	return cancelled && ctx.Err() == nil
}

// joinLoad gives the load that is under way, or begins one.
func (c *Column) joinLoad() (*load, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loading != nil {
		return c.loading, nil
	}
	t := c.table
	l := &load{store: column.NewStore(c.typ, false)}
	if whole := c.whole.Load(); whole != nil { // it was loaded while the caller waited
		l.loaded = whole
		l.next.Store(int64(t.Segments()))
		return l, nil
	}
	if err := t.cache.memory.Meter().Afford(int64(t.Rows()) * l.store.CellBytes()); err != nil {
		return nil, c.explain(err)
	}
	l.store.Reserve(t.Rows())
	l.busy.Add(t.Segments())
	t.pager.willLoad(c.field)
	c.loading = l
	return l, nil
}

func (c *Column) explain(refusal error) error {
	return fmt.Errorf("all of column %q must be in memory, and %w", c.table.fields[c.field].Name, refusal)
}

// work returns once every segment is done with, whoever took it.
func (l *load) work(ctx context.Context, c *Column) {
	s := &column.Scratch{Ctx: ctx, Meter: c.table.cache.memory.Meter()}
	for {
		segment := int(l.next.Add(1) - 1)
		if segment >= c.table.Segments() {
			break
		}
		l.take(s, c, segment)
		s.Reset()
	}
	l.busy.Wait()
}

func (l *load) take(s *column.Scratch, c *Column, segment int) {
	defer l.busy.Done()
	if l.err.Load() != nil {
		return
	}
	err := errors.New("internal error: a page could not be copied") // unless copy returns
	defer func() {
		if err != nil {
			l.err.CompareAndSwap(nil, &err)
		}
	}()
	err = l.copy(s, c, segment)
}

func (l *load) copy(s *column.Scratch, c *Column, segment int) error {
	if err := s.Context().Err(); err != nil {
		return err
	}
	t := c.table
	cells, err := c.readIn(s, segment, column.Range(0, t.Size(segment)))
	if err != nil {
		return err
	}
	if err := l.store.WriteWithin(s, column.Range(t.starts[segment], t.starts[segment+1]), &cells); err != nil {
		return c.explain(err)
	}
	return nil
}

// finishLoad gives the result of a load whose segments are done. The first caller publishes it.
func (c *Column) finishLoad(l *load) (*column.Vector, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	failure := l.err.Load()
	if c.loading == l {
		c.loading = nil
		if failure == nil {
			l.loaded = new(l.store.Cells())
			c.whole.Store(l.loaded)
			c.table.pager.loaded(c.field)
		}
	}
	if failure != nil {
		return nil, *failure
	}
	return l.loaded, nil
}
