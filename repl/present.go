package repl

import (
	"context"
	"errors"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
)

// A presenter is the session's display.
type presenter struct {
	*display.Printer
	out    *output
	format string
}

// Watch implements session.Display.
func (p presenter) Watch(ctx context.Context, t host.Table) error {
	return p.watch(ctx, t, display.NewWindow(t, p.out.stdoutDevice), func() error { return p.Print(ctx, t) })
}

// watch fills the screen with v or, off a terminal, calls show after each change.
func (p presenter) watch(ctx context.Context, of host.Changing, v watch.View, show func() error) error {
	defer p.watching(ctx)()
	if p.out.fullScreen == nil || p.format != "table" {
		return host.EachChange(ctx, of, show)
	}
	if _, err := of.Changed(ctx, -1); err != nil { // as where waiting is not allowed
		return err
	}
	screen, err := p.out.fullScreen(ctx)
	if err != nil {
		return err
	}
	watcher := watch.New(screen, p.out.stdoutDevice)
	resume := p.out.divert(watcher.Note)
	defer resume()
	err = watcher.Run(ctx, of, v)
	return errors.Join(err, screen.Close())
}
