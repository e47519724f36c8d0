package repl

import (
	"context"
	"fmt"
	"sync"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/viewer"
	"github.com/weir/weir/session"
	"github.com/weir/weir/tables/host"
)

// An evaluator is a session as one console sees it, in this process or in a server.
type evaluator interface {
	// eval runs statements. Unless saved is set, script leaves them out.
	eval(ctx context.Context, c code, saved bool) error
	// vars prints the variables.
	vars(ctx context.Context) error
	// script gives this console's statements that have succeeded.
	script(ctx context.Context) (string, error)
	// ask gives an expression's type for remote.TypeOf, and a name's declaration, if any, for remote.Source.
	ask(ctx context.Context, question remote.Method, about code) (string, error)
	// doc gives Go's documentation of a name, or nothing if it is weir's or unknown.
	doc(ctx context.Context, name string, width int) (string, error)
	// reset and chdir are as in session.Session.
	reset(ctx context.Context) error
	chdir(ctx context.Context, dir string) error
	// finish ends a run that has no prompt.
	finish(ctx context.Context) error
	// runDeferred is as in session.Session.
	runDeferred(ctx context.Context, failed bool) (recovered bool, err error)
	// interruptListener is Ctrl-C for a listener that holds up the live tables. It may overlap the others.
	interruptListener()
	// complete is given an entry that ends in Go.
	complete(entry string) (complete.Result, error)
	// announced reports whether a notice has told of err.
	announced(err error) bool
}

// A local is an evaluator whose session is in this process.
type local struct {
	session *session.Session
	out     *output
	display session.Display
	serving bool
	clients sync.Map // from the user of each remote console to its *progressLine
	unsaved bool     // the code being run stands for a command

	viewerHistory viewer.History
}

// newLocal starts a session, which must be closed.
func newLocal(cfg Config, out *output, console bool) *local {
	s := cfg.Session
	s.Stdout = out.stdout
	s.Stderr = out.stderr
	s.Terminal = session.Terminal{Stdout: out.stdout.terminal(), Stderr: out.stderr.terminal(), Lend: out.lend}
	s.Engine.Stdout = out.dataOutput()
	s.Engine.StdoutFormat = dataFormat(cfg.Format)
	l := &local{out: out}
	l.display = presenter{out, cfg.Format, l}
	s.Display = l.display
	s.Engine.Notice = out.notice
	s.Interactive = console
	if cfg.Trace || out.progress != nil || cfg.Serve.Address != "" {
		s.Engine.Observer = observer{out, cfg.Trace, l.progressLine}
	}
	s.Keep = l.keep
	l.session = session.New(s)
	return l
}

// progressLine gives that of the console for which the calling goroutine works.
func (l *local) progressLine() *progressLine {
	if line, ok := l.clients.Load(l.session.Engine().CurrentContext().User()); ok {
		return line.(*progressLine)
	}
	return l.out.progress
}

func (l *local) eval(ctx context.Context, c code, saved bool) error {
	l.out.watched.Store(false)
	l.unsaved = !saved
	defer func() { l.unsaved = false }()
	// A transcript must have what its replay will print, and a replay has no terminal.
	isTyped := c.file == consoleName && l.out.stdout.onScreen && l.out.record == nil
	if isTyped {
		return l.session.EvalTyped(ctx, c.file, c.line, c.text)
	}
	return l.session.Eval(ctx, c.file, c.line, c.text)
}

// keep is told of each statement that succeeds, and says whether :save writes it.
func (l *local) keep(source string) bool {
	l.out.record.succeeded(source)
	watched := l.out.watched.Swap(false)
	return !watched && !l.unsaved
}

func (l *local) vars(ctx context.Context) error {
	list, err := l.session.Variables(ctx)
	if err != nil {
		return err
	}
	return l.display.Show(ctx, listing{list}, -1)
}

// A listing is a table whose footer names no operation, since the user called none.
type listing struct{ host.Table }

func (t listing) Page(ctx context.Context, pick func(size int) []host.Span) (*host.Page, error) {
	page, err := t.Table.Page(ctx, pick)
	if err == nil {
		page.Last = host.Operation{}
	}
	return page, err
}

func (l *local) script(ctx context.Context) (string, error) { return l.session.Script(ctx) }

func (l *local) reset(ctx context.Context) error { return l.session.Reset(ctx) }

func (l *local) chdir(ctx context.Context, dir string) error { return l.session.Chdir(ctx, dir) }

func (l *local) finish(ctx context.Context) error {
	if l.serving {
		return l.serveOn(ctx)
	}
	return l.session.Finish(ctx)
}

func (l *local) runDeferred(ctx context.Context, failed bool) (recovered bool, err error) {
	return l.session.RunDeferred(ctx, failed)
}

func (l *local) interruptListener() { l.session.InterruptListener() }

func (l *local) complete(entry string) (_ complete.Result, err error) {
	defer func() { // go/types is given broken code here, and a key must not cost the user's variables
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	completer := complete.Completer{
		Script:   session.Vocabulary(l.session),
		Commands: commandArguments(),
		Declared: l.session.Declared,
	}
	return completer.Complete(entry), nil
}

func (l *local) completeFormula(formula string, columns []string) complete.Result {
	return complete.Completer{Script: session.Vocabulary(l.session)}.Formula(formula, columns)
}

func (l *local) announced(err error) bool { return l.session.Announced(err) }
