package session

import (
	"context"
	"errors"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// A ChartDisplay is a Display that also draws charts. WatchChart is called as
// Watch is, and the others on a concurrent worker.
type ChartDisplay interface {
	host.ChartHost
	// PrintChart prints the value of a top-level expression.
	PrintChart(ctx context.Context, c host.Chart) error
}

func (s *Session) withCharts(ctx context.Context, f func(ChartDisplay) error) error {
	if display, ok := s.displayFor(ctx).(ChartDisplay); ok {
		return f(display)
	}
	return errors.New("this session's display does not draw charts")
}

func (s *Session) printChart(chart *tables.Chart) {
	ctx, resume := s.runtime.Yield()
	err := s.withCharts(ctx, func(d ChartDisplay) error {
		c := tables.InspectChart(chart)
		if err := c.AwaitInput(ctx); err != nil {
			return err
		}
		return s.concurrently(func() error { return d.PrintChart(ctx, c) })
	})
	resume()
	if err != nil {
		s.runtime.Fail(err)
	}
}

func (h engineHost) WatchChart(ctx context.Context, c host.Chart) error {
	return h.s.withCharts(ctx, func(d ChartDisplay) error { return d.WatchChart(ctx, concurrentPoints{c, h.s}) })
}

func (h engineHost) ChartImage(ctx context.Context, c host.Chart, format string) (image []byte, err error) {
	err = h.s.withCharts(ctx, func(d ChartDisplay) error {
		return h.s.concurrently(func() (err error) {
			image, err = d.ChartImage(ctx, c, format)
			return err
		})
	})
	return image, err
}
