package session

import (
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/spark"
)

// print shows the values of a top-level expression. A trailing error is the statement's own.
func (s *Session) print(values []reflect.Value) {
	if n := len(values); n > 0 && values[n-1].Type() == reflect.TypeFor[error]() {
		if err, failed := values[n-1].Interface().(error); failed {
			s.runtime.Fail(err)
		}
		values = values[:n-1]
	}
	var words []any
	for _, v := range values {
		switch value := v.Interface().(type) {
		case *tables.Listener:
		case *tables.Table:
			if value == nil {
				words = append(words, nil)
			} else {
				s.printTable(value)
			}
		case *tables.Chart:
			if value == nil {
				words = append(words, nil)
			} else {
				s.printChart(value)
			}
		case *tables.Partitioned:
			if value == nil {
				words = append(words, nil)
			} else {
				s.printTable(value.Table())
			}
		case *spark.Table:
			if value == nil {
				words = append(words, nil)
			} else if err := value.Show(host.Glance); err != nil {
				s.runtime.Fail(err)
			}
		default:
			words = append(words, value)
		}
	}
	if len(words) > 0 {
		if _, err := fmt.Fprintln(s.process.Stdout, words...); err != nil {
			s.runtime.Fail(err)
		}
	}
}

func (s *Session) printTable(t *tables.Table) {
	ctx, resume := s.runtime.Yield()
	err := tables.Inspect(t).AwaitInput(ctx)
	if err == nil {
		err = s.concurrently(func() error { return s.displayFor(ctx).Print(ctx, tables.Inspect(t)) })
	}
	resume()
	if err != nil {
		s.runtime.Fail(err)
	}
}

// concurrently runs f on the concurrent executor. It waits even after an
// interrupt, which f notices itself, so that nothing is printed later.
func (s *Session) concurrently(f func() error) error { return s.concurrent.Execute(f).Wait() }

// concurrentReads is a table whose cells are read on the concurrent executor.
type concurrentReads struct {
	host.Table
	s *Session
}

func (t concurrentReads) Page(ctx context.Context, pick func(size int) []host.Span) (page *host.Page, err error) {
	err = t.s.concurrently(func() (err error) {
		page, err = t.Table.Page(ctx, pick)
		return err
	})
	return page, err
}

func (t concurrentReads) Encode(ctx context.Context, w io.Writer, format string, n int) error {
	return t.s.concurrently(func() error { return t.Table.Encode(ctx, w, format, n) })
}

type csvDisplay struct{ w io.Writer }

func (d csvDisplay) Print(ctx context.Context, t host.Table) error { return d.Show(ctx, t, -1) }

func (d csvDisplay) Show(ctx context.Context, t host.Table, n int) error {
	return t.Encode(ctx, d.w, "csv", n)
}

func (d csvDisplay) Watch(ctx context.Context, t host.Table) error {
	return host.EachChange(ctx, t, func() error { return d.Print(ctx, t) })
}
