package repl

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/weir/weir/repl/internal/manual"
	"github.com/weir/weir/session"
)

// What errors call the code that comes from no file.
const (
	consoleName  = "console"
	pipeName     = "stdin"
	argumentName = "-e"
)

// A loop reads code, has it run, and reports what went wrong.
type loop struct {
	session evaluator
	out     *output
	manual  func() (*manual.Manual, error)
	console bool // errors and interrupts end a statement, not the run

	keyboard *os.File // nil unless entries are typed at a terminal
	startup  string   // the path of init.weir, if that is to run

	entries     []code // the console's, so far
	lastCode    string // the latest of them that is Go
	edited      code   // what :edit has made, until it is entered
	edits       int
	previousDir string
}

// newLoop gives a loop whose session is yet to be set.
func newLoop(cfg Config, out *output, console bool) *loop {
	return &loop{out: out, manual: onFirstUse(cfg.Manual), console: console}
}

// run runs init.weir and script, where there are such, and then in if the run calls for it. end must follow.
func (l *loop) run(ctx context.Context, script *Script, in input) error {
	err := l.runInputs(ctx, script, in)
	recordErr := l.out.record.pause() // a replay does not wait for listeners
	if errors.Is(err, errQuit) {
		return recordErr
	}
	err = cmp.Or(err, recordErr)
	if err != nil || l.console {
		return err
	}
	return l.session.finish(ctx)
}

func (l *loop) runInputs(ctx context.Context, script *Script, in input) error {
	if l.startup != "" {
		if err := l.step(ctx, "", func() error { return l.startUp(ctx) }); err != nil {
			return err
		}
	}
	if script != nil {
		if err := l.runScript(ctx, script, in); err != nil {
			return err
		}
	}
	switch {
	case l.console:
		return l.runConsole(ctx, in)
	case script == nil:
		return l.runPiped(ctx, in)
	}
	return nil
}

// runConsole runs each entry as it is typed, until the input ends.
func (l *loop) runConsole(ctx context.Context, in input) error {
	entries := entryReader{in: in, file: consoleName, interrupted: l.session.interruptListener}
	for {
		l.out.progress.hide()
		entry, err := entries.next(ctx)
		l.out.progress.show([]byte("\n")) // as the entry ended
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && entry != (code{}) {
			err = l.enterTyped(ctx, entry)
		}
		for err == nil && l.edited != (code{}) {
			entry = l.edited
			l.edited = code{}
			in.Remember(entry.text)
			l.out.record.renumber()
			err = l.enterTyped(ctx, entry)
		}
		if err != nil {
			return err
		}
	}
}

// enterTyped is enter for the console, where an entry may also be a shell command.
func (l *loop) enterTyped(ctx context.Context, entry code) error {
	isShell := l.isShell(ctx, entry)
	defer l.remember(entry, !isShell && !isCommand(entry.text))
	name, _ := splitCommand(entry.text)
	switch {
	case isShell:
		return l.unreplayable(ctx, entry, l.shell)
	case name == ":edit" || name == ":history":
		return l.unreplayable(ctx, entry, l.command)
	}
	return l.enter(ctx, entry)
}

// unreplayable runs an entry that a transcript has only as a comment, without its output.
func (l *loop) unreplayable(ctx context.Context, entry code, run func(context.Context, code) error) error {
	_ = l.out.record.pause() // a failure to write is reported when the recording ends
	defer l.out.record.resume()
	comment := "// " + strings.ReplaceAll(entry.text, "\n", "\n// ")
	return l.step(ctx, comment, func() error { return run(ctx, entry) })
}

// runPiped runs a script as it arrives. It holds back only what could not yet
// have an effect, so that functions may refer to later ones, as in a file.
func (l *loop) runPiped(ctx context.Context, in input) error {
	entries := entryReader{in: in, file: pipeName}
	var held []code
	program := false // it began with a package clause, and runs whole
	flush := func() error {
		if len(held) == 0 {
			return nil
		}
		all := join(held)
		held = nil
		return l.enter(ctx, all)
	}
	for {
		entry, err := entries.next(ctx)
		if errors.Is(err, io.EOF) {
			return flush()
		}
		if err != nil {
			return err
		}
		program = program || firstToken(entry.text) == token.PACKAGE
		if program || onlyDeclares(entry.text) {
			held = append(held, entry)
			continue
		}
		if err := flush(); err != nil {
			return err
		}
		if err := l.enter(ctx, entry); err != nil {
			return err
		}
	}
}

// enter runs a command or statements, and returns an error only if the run should end.
func (l *loop) enter(ctx context.Context, entry code) error {
	return l.step(ctx, entry.text, func() error {
		switch {
		case isCommand(entry.text):
			return l.command(ctx, entry)
		case strings.TrimSpace(entry.text) == "":
			return nil
		}
		return l.eval(ctx, entry)
	})
}

// runScript runs the code, or opens the data, that the command line names.
func (l *loop) runScript(ctx context.Context, script *Script, in input) error {
	if script.View != nil {
		return l.view(ctx, *script.View, in)
	}
	if script.Program != nil {
		return l.runProgram(ctx, script.Program)
	}
	c, err := script.load()
	if err != nil || !script.hasCode() {
		return err
	}
	typed := c.text
	if script.File != "" {
		typed = ":load " + strconv.Quote(script.File)
	}
	l.out.record.renumber()
	isOneLine := !strings.Contains(strings.TrimSpace(typed), "\n")
	if script.File == "" && isOneLine && isCommand(typed) {
		return l.enter(ctx, c)
	}
	return l.step(ctx, typed, func() error { return l.eval(ctx, c) })
}

// step calls run, and records it as the entry typed. It returns an error only if
// the run should end; one that the console goes on after is printed here.
func (l *loop) step(ctx context.Context, typed string, run func() error) error {
	record := l.out.record
	record.begin()
	err := run()
	interrupted := ctx.Err() != nil || errors.Is(err, errInterrupted)
	defer record.end(typed, interrupted)
	var exit *session.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case interrupted:
		l.out.interrupted()
	case err == nil || errors.Is(err, errQuit) || errors.As(err, &exit):
		return err
	case l.console:
		l.out.fail(err)
	default: // it is reported once the recording is over
		record.text([]byte(sanitize(err.Error()) + "\n"))
		return err
	}
	return nil
}

// eval runs statements.
func (l *loop) eval(ctx context.Context, c code) error {
	return l.interruptibly(ctx, func(ctx context.Context) error { return l.session.eval(ctx, c, true) })
}

// errInterrupted is the error of work that Ctrl-C stopped at the console.
var errInterrupted = errors.New("interrupted")

// interruptibly lets Ctrl-C at a console cancel work, and then gives errInterrupted.
func (l *loop) interruptibly(ctx context.Context, work func(context.Context) error) error {
	if !l.console {
		return work(ctx)
	}
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	// The work may be waiting for a listener, and may be unable to end before that has.
	defer context.AfterFunc(ctx, l.session.interruptListener)()
	err := work(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		l.session.interruptListener() // in case work ended before the call above could begin
		return errInterrupted
	}
	return err
}

func firstToken(src string) token.Token {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), []byte(src), nil, 0)
	_, tok, _ := s.Scan()
	return tok
}

// onlyDeclares reports whether src has nothing but functions, types and comments.
func onlyDeclares(src string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p;"+src, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok != token.TYPE {
			return false
		}
	}
	return true
}
