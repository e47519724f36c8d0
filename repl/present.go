package repl

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/pretty"
	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/viewer"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/session"
	"github.com/weir/weir/tables/host"
)

// A presenter is the session's display.
type presenter struct {
	out     *output
	format  string
	console *local // nil where nobody types
}

// Echo implements session.Display. Only a terminal gets the values as Go would spell them.
func (p presenter) Echo(values session.Values) error {
	if !p.out.stdout.onScreen {
		_, err := io.WriteString(p.out.stdout, values.Plain())
		return err
	}
	if p.out.record != nil {
		p.out.record.text([]byte(values.Plain()))
	}
	const prompts = 2 // the entry above, and the prompt below
	printer := pretty.Printer{
		Width: p.out.stdoutDevice.Width(), Lines: p.out.height() - prompts,
		Describe: session.Describe, Interpreted: values.Interpreted,
	}
	_, err := io.WriteString(unrecorded{p.out.stdout}, printer.Sprint(values.List...))
	return err
}

// Print implements session.Display.
func (p presenter) Print(ctx context.Context, t host.Table) error {
	return p.table(t, func(to *display.Printer, t host.Table) error { return to.Print(ctx, t) })
}

// Show implements session.Display.
func (p presenter) Show(ctx context.Context, t host.Table, n int) error {
	return p.table(t, func(to *display.Printer, t host.Table) error { return to.Show(ctx, t, n) })
}

// table reads t once, even if it is drawn twice.
func (p presenter) table(t host.Table, show func(*display.Printer, host.Table) error) error {
	if p.format != "table" {
		return show(display.NewPrinter(p.out.printedRows(), p.format, p.out.stdoutDevice), t)
	}
	t = &onePage{Table: t}
	return p.out.render(func(w io.Writer, device display.Device) error {
		return show(display.NewPrinter(w, p.format, device), t)
	})
}

// onePage is a table that gives its first page again and again.
type onePage struct {
	host.Table
	page *host.Page
}

func (t *onePage) Page(ctx context.Context, pick func(size int) []host.Span) (_ *host.Page, err error) {
	if t.page == nil {
		t.page, err = t.Table.Page(ctx, pick)
	}
	return t.page, err
}

// Watch implements session.Display.
func (p presenter) Watch(ctx context.Context, t host.Table) error {
	return p.watch(ctx, t, p.tableView(ctx, t, ""), func() error { return p.Print(ctx, t) })
}

// tableView gives the viewer of t, which the Go expression name stands for, if that is known.
func (p presenter) tableView(ctx context.Context, t host.Table, name string) watch.View {
	table, _ := t.(host.Explorer) // as is every table that a session watches
	config := viewer.Config{Table: table, Name: name, Colour: p.out.stdoutDevice.Colour}
	if l := p.console; l != nil && p.out.fullScreen != nil {
		config.Complete = l.completeFormula
		config.History = &l.viewerHistory
		if name == "" {
			config.Name, config.KeepName = l.session.Watched(ctx)
		}
	}
	return viewer.New(config)
}

// watch fills the screen with v or, off a terminal, calls show after each change.
func (p presenter) watch(ctx context.Context, of host.Changing, v watch.View, show func() error) error {
	end := p.beginWatch(ctx)
	defer end()
	if !p.watchesFullScreen() {
		return host.EachChange(ctx, of, show)
	}
	// Where waiting is not allowed, as in a listener, fail before the screen is taken.
	if _, err := of.Changed(ctx, -1); err != nil {
		return err
	}
	screen, err := p.out.fullScreen(ctx)
	if err != nil {
		return err
	}
	watcher := watch.New(screen, p.out.stdoutDevice)
	resume := sync.OnceFunc(p.out.divert(watcher.Note))
	defer resume()
	prompt, err := watcher.Run(ctx, of, v)
	err = errors.Join(err, screen.Close())
	resume()
	if prompt != "" {
		p.out.offer(prompt)
	}
	return err
}

func (p presenter) watchesFullScreen() bool { return p.out.fullScreen != nil && p.format == "table" }

// beginWatch begins a Watch, which is not saved and has the screen to itself.
func (p presenter) beginWatch(ctx context.Context) (end func()) {
	p.out.watched.Store(true)
	p.out.progress.hide()
	tell := p.out.remoteWatching
	if tell != nil {
		tell(remote.Watching{Begun: true, Statement: session.RepeatableWatch(ctx)})
	}
	return func() {
		if tell != nil {
			tell(remote.Watching{})
		}
		p.out.progress.show(nil)
		if ctx.Err() != nil || p.watchesFullScreen() {
			p.out.record.stoppedWatch()
		}
	}
}
