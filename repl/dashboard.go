package repl

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/weir/weir/repl/internal/chart"
	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

// WatchDashboard implements host.DashboardHost.
func (p presenter) WatchDashboard(ctx context.Context, d host.Dashboard) error {
	panes := make([]watch.Pane, len(d.Panes))
	for i, pane := range d.Panes {
		panes[i].Title = pane.Title
		if pane.Table != nil {
			panes[i].View = p.tableView(ctx, pane.Table, pane.Source)
		} else {
			panes[i].View = chart.View{Chart: pane.Chart, Device: p.out.stdoutDevice}
			panes[i].Version = pane.Version
		}
	}
	view := watch.NewDashboard(d, panes, p.out.stdoutDevice)
	err := p.watch(ctx, d, view, func() error { return p.printDashboard(ctx, d) })
	return cmp.Or(err, view.Err())
}

// printDashboard prints the panes in turn.
func (p presenter) printDashboard(ctx context.Context, d host.Dashboard) error {
	if p.format != "table" {
		return p.writePanes(ctx, p.out.printedRows(), d, p.out.stdoutDevice)
	}
	d.Panes = slices.Clone(d.Panes)
	for i, pane := range d.Panes {
		if pane.Table != nil {
			d.Panes[i].Table = &onePage{Table: pane.Table}
		}
	}
	return p.out.render(func(w io.Writer, device display.Device) error { return p.writePanes(ctx, w, d, device) })
}

// writePanes writes only once cycles may run again, so that a slow reader holds none up.
func (p presenter) writePanes(ctx context.Context, w io.Writer, d host.Dashboard, device display.Device) error {
	var text bytes.Buffer
	err := d.Hold(ctx, func(ctx context.Context) error {
		for _, pane := range d.Panes {
			if err := p.writePane(ctx, &text, pane, device); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

// writePane leaves the title out of a format that programs read.
func (p presenter) writePane(ctx context.Context, text *bytes.Buffer, pane host.Pane, device display.Device) error {
	if p.format == "table" {
		fmt.Fprintln(text, device.Paint(display.Bold, "── "+escape.Text(pane.Title, "")+" ──"))
	}
	if pane.Table == nil {
		return chart.Print(ctx, text, pane.Chart, device)
	}
	return display.NewPrinter(text, p.format, device).Print(ctx, pane.Table)
}
