// Package repl is weir at the command line: it reads input from a terminal, a
// pipe, a script or a transcript, runs it in a session, and prints the results.
// It serves the weir command alone, and may change in any release.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/weir/weir/repl/internal/opening"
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

// A Script is code to run before, or instead of, reading standard input.
type Script struct {
	File   string // where the code is
	Source string // the code, if File is empty
	// Program, if set, is a directory or Go files to run as go run does. File is its first.
	Program []string
	// View, if set, is data to open in place of any code.
	View *opening.Request
	// Interactive opens the console afterwards, even if the script fails.
	Interactive bool
	// Absent is set for -i alone. Standard input then has the code, which it never has after an empty -e.
	Absent bool
}

// isGiven reports whether the code comes from the command line, and not from standard input.
func (s *Script) isGiven() bool { return s != nil && !s.Absent }

func (s *Script) hasCode() bool { return s != nil && s.File+s.Source != "" }

func (s *Script) load() (code, error) {
	if s.File == "" {
		return code{argumentName, 1, withoutPreamble(s.Source)}, nil
	}
	if err := opening.CheckScript(s.File); err != nil {
		return code{}, err
	}
	source, err := os.ReadFile(s.File)
	if err != nil {
		return code{}, fmt.Errorf("weir: %w", err)
	}
	return code{s.File, 1, withoutPreamble(string(source))}, nil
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
	wantsConsole := keyboard != nil && (script == nil || serves) || script != nil && script.Interactive
	defer endOnSignals(end, wantsConsole, serves)()

	var in input = newLineInput(stdin)
	if keyboard != nil {
		in = newLineInput(keyboard)
	}
	var typedAt *os.File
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

	greet := func(where string) {
		if out.editor != nil && script == nil {
			out.notice("weir " + cfg.Version + where + ". Type Go; :help shows how, Tab completes, Ctrl-D leaves.")
		}
	}
	if cfg.Connect != "" {
		server, err := connect(ctx, cfg, out, end)
		l := newLoop(cfg, server, out, wantsConsole)
		l.keyboard = typedAt
		if err == nil {
			greet(", connected to " + cfg.Connect)
			err = l.end(ctx, l.run(ctx, script, l.withCompletion(in)))
		}
		return l.status(ctx, err)
	}
	greet("")

	cfg.Session.Engine.Stdin, cfg.Session.Exited, cfg.Session.ScriptFirst = stdin, end, script.hasCode()
	switch {
	case stdinIsData:
	case wantsConsole && keyboard != nil:
		cfg.Session.Engine.Stdin = codeOnStdin{}
	case !script.isGiven():
		cfg.Session.Engine.Stdin = codeOnStdin{}
		cfg.Session.Stdin = codeOnStdin{}
	}
	return runHere(ctx, cfg, script, in, typedAt, out, wantsConsole)
}

// runHere is Run with a session of its own.
func runHere(ctx context.Context, cfg Config, script *Script, in input, keyboard *os.File, out *output, console bool) int {
	cfg.Session.Engine.MaxMemory = limitMemory(cfg.Session.Engine.MaxMemory)
	var err error
	out.record, err = newRecorder(cfg.Record, script)
	if err != nil {
		out.fail(err)
		return statusFailed
	}
	here := newLocal(cfg, out, console)
	l := newLoop(cfg, here, out, console)
	l.keyboard = keyboard
	// A transcript must replay anywhere, and a server's first input must be its script.
	if keyboard != nil && cfg.Record == "" && cfg.Serve.Address == "" {
		l.startup = startupFile()
	}
	defer func() {
		if err := l.patiently(ctx, here.close); err != nil {
			l.report(err)
		}
	}()
	defer context.AfterFunc(ctx, here.session.LimitListeners)()
	defer out.progress.hide()
	stopServing := func() {}
	if cfg.Serve.Address != "" {
		server, err := here.serve(cfg)
		if err != nil {
			out.fail(err)
			return statusFailed
		}
		stopServing = server.Stop
	}
	err = l.run(ctx, script, l.withCompletion(in))
	if err != nil || console { // only a script that has run to its end waits for a slow listener
		here.session.LimitListeners()
	}
	stopServing()
	status := l.status(ctx, l.end(ctx, err))
	if err := l.patiently(ctx, here.session.Flush); err != nil {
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
