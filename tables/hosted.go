package tables

import (
	"context"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/explore"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/op/window"
)

// Inspect gives t as the console's display sees it, which is a host.Explorer too.
// Like package host, it may change in any release.
func Inspect(t *Table) host.Table { return explore.New(t.core(), t.reader()) }

// Control gives what the console needs of e beyond the script API. Like package
// host, it may change in any release.
func Control(e *Engine) host.Engine { return control{e, e.core()} }

type control struct {
	engine *Engine
	core   *build.Engine
}

func (c control) Settle(f func()) error { return c.core.Settle(f) }

func (c control) HasDeferred() bool { return c.core.TakeDeferred() }

func (control) Keep(value any) error {
	if t, ok := value.(*Table); ok && t.core() != nil {
		return t.core().Keep()
	}
	return nil
}

func (c control) Collect()       { c.core.Graph.Dropped() }
func (c control) Failure() error { return c.core.Graph.Failure() }

func (c control) InterruptListener() { c.core.InterruptListener() }
func (c control) LimitListeners()    { c.core.LimitListeners() }

func (c control) StopAll(ctx context.Context) error {
	return c.core.Graph.Stop(ctx, c.core.Graph.Live()...)
}

func (c control) Drain(ctx context.Context) error { return c.core.Drain(ctx) }
func (c control) Flush(ctx context.Context) error { return c.core.Flush(ctx) }
func (c control) Announced(err error) bool        { return c.core.Announced(err) }

func (control) Memory(ctx context.Context, t host.Table) (resident, disk int64, err error) {
	return t.(*explore.Table).Memory(ctx)
}

func (c control) Finish(ctx context.Context) error {
	if err := c.core.CheckState(); err != nil {
		return err
	}
	if c.core.Graph.Listening() {
		return c.core.Graph.Wait(ctx)
	}
	return c.core.Graph.Settle(ctx)
}

func (control) Functions() host.Functions {
	return host.Functions{Plain: formula.Builtins(), Aggregate: agg.Names(), Window: window.Names()}
}

func (control) Columns(value any) []string {
	switch v := value.(type) {
	case *Table:
		return v.knownColumns()
	case *Grouped:
		if v != nil {
			return v.table.knownColumns()
		}
	case *Intervals:
		if v != nil && v.grouped != nil {
			return v.grouped.table.knownColumns()
		}
	case *Input:
		if v != nil {
			return v.table.knownColumns()
		}
	}
	return nil
}

func (t *Table) knownColumns() []string {
	if t.core() == nil {
		return nil
	}
	return column.Names(t.core().KnownFields())
}
