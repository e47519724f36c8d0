package build

import (
	"context"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/graph"
)

// A Dashboard gathers the panes of a Watch.
type Dashboard struct {
	Engine *Engine
	panes  []host.Pane
	nodes  []*graph.Name
}

// AddTable adds a pane for t, which r also reads. Its title is the table's last operation.
func (d *Dashboard) AddTable(t host.Table, r Reader) {
	d.add(host.Pane{Table: t, Title: r.Node.Log.Name}, r.Node)
}

// AddChart adds a pane.
func (d *Dashboard) AddChart(c Chart, title string) { d.add(host.Pane{Chart: c, Title: title}, c.Node) }

func (d *Dashboard) add(pane host.Pane, node *graph.Name) {
	pane.Version = func() int64 { return versionOf(node) }
	d.panes = append(d.panes, pane)
	d.nodes = append(d.nodes, node)
}

// versionOf counts a failure as a change.
func versionOf(node *graph.Name) int64 {
	status := node.Status()
	if status.Err != nil {
		return status.Version + 1
	}
	return status.Version
}

// Changed implements host.Together.
func (d *Dashboard) Changed(ctx context.Context, seen int64) (state host.State, err error) {
	err = d.Engine.Graph.Await(ctx, nil, func() bool {
		state = host.State{Ended: true}
		for _, node := range d.nodes {
			state.Ended = state.Ended && node.IsOver()
			state.Version += versionOf(node)
		}
		return state.Ended || state.Version != seen
	})
	return state, err
}

// Hold implements host.Together.
func (d *Dashboard) Hold(ctx context.Context, f func(context.Context) error) error {
	held, release, err := d.Engine.Graph.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	return f(held)
}

// Watch has the host show the panes as they change. One that has no screen prints the tables in turn.
func (d *Dashboard) Watch() error {
	if h, ok := d.Engine.Host.(host.DashboardHost); ok {
		return d.Engine.Idle(func(ctx context.Context) error {
			return h.WatchDashboard(ctx, host.Dashboard{Together: d, Panes: d.panes})
		})
	}
	for _, pane := range d.panes {
		if pane.Table == nil {
			return errNoCharts
		}
	}
	return d.Engine.Idle(func(ctx context.Context) error {
		return host.EachChange(ctx, d, func() error { return d.Hold(ctx, d.showTables) })
	})
}

func (d *Dashboard) showTables(ctx context.Context) error {
	for _, pane := range d.panes {
		if err := d.Engine.Host.Show(ctx, pane.Table, -1); err != nil {
			return err
		}
	}
	return nil
}
