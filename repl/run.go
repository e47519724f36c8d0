// Package repl is weir at the command line: it reads input from a terminal, a
// pipe, a script or a transcript, runs it in a session, and prints the results.
// It serves the weir command alone, and may change in any release.
//
// Start at [Run], which sets up the input and the output, and then read loop.go.
// The loop gives each entry to a command (commands.go) or to an evaluator. That is
// a session in this process (evaluator.go) or in a server (connect.go, whose other
// end is client.go). Results come back through present.go and output.go.
//
// One goroutine runs the loop. Output may come from any goroutine at any time,
// since listeners print and live tables fail between entries.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/session"
	"github.com/weir/weir/session/flight"
)

// Exit statuses, besides those that scripts choose.
const (
	statusOK          = 0
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 128 + int(syscall.SIGINT)
)

// Config is what every way of running has in common.
type Config struct {
	// Session gives the streams, the arguments and the engine's settings. Its
	// Display, and its engine's Notice and Stdin, are supplied here.
	Session session.Config
	// Format is how tables print: table, csv, tsv, json, jsonl, markdown or records.
	Format string
	// Version is shown in the banner.
	Version string
	// Trace reports each table operation on standard error.
	Trace bool
	// Record is the file to write a transcript to, if any.
	Record string
	// Serve is where to serve the script's variables, unless its Address is empty.
	Serve flight.Endpoint
	// Connect is the URL of a server that is to run the code, if any.
	Connect string
	// Manual holds the folder docs, which :help reads.
	Manual fs.FS
}

// Run runs script, or standard input if script is nil, and returns the exit
// status. It handles the process's signals meanwhile.
func Run(cfg Config, script *Script) int {
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	defer onSignal(syscall.SIGPIPE, func() {})() // so that the write fails instead
	out := newOutput(cfg.Session.Stdout, cfg.Session.Stderr, func() { end(exitWith(statusOK)) })

	if script != nil && script.View != nil {
		var err error
		cfg.Session.Stdin, err = prepareView(script, cfg, out)
		if err != nil {
			out.fail(err)
			return statusUsage
		}
	}
	stdin := cfg.Session.Stdin
	keyboard := asTerminal(stdin)
	stdinIsData := script.isGiven() && keyboard == nil
	if stdinIsData && script.Interactive {
		var err error
		keyboard, err = terminal.OpenControlling()
		if err != nil {
			out.fail(fmt.Errorf("weir: -i needs a terminal, since with -e or a file standard input is only data: %w", err))
			return statusFailed
		}
		defer keyboard.Close()
		out.screen = cmp.Or(out.screen, keyboard)
	}
	serves := cfg.Serve.Address != ""
	consoleByDefault := keyboard != nil && (script == nil || serves)
	wantsConsole := consoleByDefault || script != nil && script.Interactive
	defer endOnSignals(end, wantsConsole, serves)()

	var in input = newLineInput(stdin)
	if keyboard != nil {
		in = newLineInput(keyboard)
	}
	var typedAt *os.File // nil unless there is a line editor
	if wantsConsole && keyboard != nil && out.screen != nil {
		editor, err := openEditor(keyboard, out)
		if err != nil {
			out.fail(err)
			return statusFailed
		}
		defer editor.Close()
		in = editor
		typedAt = keyboard
	}

	l := newLoop(cfg, out, wantsConsole)
	l.keyboard = typedAt
	if cfg.Connect != "" {
		return l.runConnected(ctx, cfg, script, in, end)
	}

	cfg.Session.Exited = end
	cfg.Session.ScriptFirst = script.hasCode()
	cfg.Session.Engine.Stdin = stdin
	switch {
	case stdinIsData:
	case wantsConsole && keyboard != nil:
		cfg.Session.Engine.Stdin = codeOnStdin{}
	case !script.isGiven():
		cfg.Session.Engine.Stdin = codeOnStdin{}
		cfg.Session.Stdin = codeOnStdin{}
	}
	return l.runLocal(ctx, cfg, script, in)
}

// printBanner greets the user of a line editor, unless there is a script to run first.
func (l *loop) printBanner(cfg Config, script *Script) {
	if l.out.editor == nil || script != nil {
		return
	}
	name := "weir " + cfg.Version
	if cfg.Connect != "" {
		name += ", connected to " + cfg.Connect
	}
	l.out.notice(name + ". Type Go; :help shows how, Tab completes, Ctrl-D leaves.")
}

// runConnected runs the loop against a server's session, and gives the exit status.
// It calls lost if the connection breaks for good.
func (l *loop) runConnected(ctx context.Context, cfg Config, script *Script, in input, lost func(error)) int {
	server, err := connect(ctx, cfg, l.out, lost)
	l.session = server
	if err != nil {
		return l.status(ctx, err)
	}
	l.printBanner(cfg, script)
	l.enableCompletion(in)
	err = l.run(ctx, script, in)
	err = l.end(ctx, err)
	return l.status(ctx, err)
}

// runLocal runs the loop against a new session, and gives the exit status.
func (l *loop) runLocal(ctx context.Context, cfg Config, script *Script, in input) int {
	l.printBanner(cfg, script)
	cfg.Session.Engine.MaxMemory = limitMemory(cfg.Session.Engine.MaxMemory)
	var err error
	l.out.record, err = newRecorder(cfg.Record, script)
	if err != nil {
		l.out.fail(err)
		return statusFailed
	}
	here := newLocal(cfg, l.out, l.console)
	l.session = here
	// A transcript must replay anywhere, and a server's first input must be its script.
	if l.keyboard != nil && cfg.Record == "" && cfg.Serve.Address == "" {
		l.startup = startupFile()
	}
	defer func() {
		if err := l.withGracePeriod(ctx, here.close); err != nil {
			l.report(err)
		}
	}()
	defer context.AfterFunc(ctx, here.session.LimitListeners)()
	defer l.out.progress.hide()

	stopServing := func() {}
	if cfg.Serve.Address != "" {
		server, err := here.serve(cfg)
		if err != nil {
			l.out.fail(err)
			return statusFailed
		}
		stopServing = server.Stop
	}
	l.enableCompletion(in)
	err = l.run(ctx, script, in)
	if err != nil || l.console { // only a script that has run to its end waits for a slow listener
		here.session.LimitListeners()
	}
	stopServing()

	err = l.end(ctx, err)
	status := l.status(ctx, err)
	if err := l.withGracePeriod(ctx, here.session.Flush); err != nil {
		l.report(err)
		return cmp.Or(status, statusFailed)
	}
	return status
}

// status reports how a run ended, and gives the exit status for it.
func (l *loop) status(ctx context.Context, err error) int {
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	var exit *session.ExitError
	switch {
	case errors.As(err, &exit):
		return exit.Code
	case err != nil:
		l.report(err)
		return statusFailed
	}
	return statusOK
}

func exitWith(status int) error { return &session.ExitError{Code: status} }

// codeOnStdin stands in for a standard input that is not free to hold data.
type codeOnStdin struct{}

func (codeOnStdin) Read([]byte) (int, error) {
	return 0, errors.New("standard input is where the code comes from; to read data there, give the code with -e or in a file")
}
