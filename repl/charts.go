package repl

import (
	"context"
	"io"

	"github.com/weir/weir/repl/internal/chart"
	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

// PrintChart implements session.ChartDisplay.
func (p presenter) PrintChart(ctx context.Context, c host.Chart) error {
	return p.out.render(func(w io.Writer, device display.Device) error { return chart.Print(ctx, w, c, device) })
}

// WatchChart implements session.ChartDisplay.
func (p presenter) WatchChart(ctx context.Context, c host.Chart) error {
	return p.watch(ctx, c, chart.View{Chart: c, Device: p.out.stdoutDevice}, func() error { return p.PrintChart(ctx, c) })
}

// ChartImage implements session.ChartDisplay.
func (presenter) ChartImage(ctx context.Context, c host.Chart, format string) ([]byte, error) {
	return chart.Image(ctx, c, format)
}
