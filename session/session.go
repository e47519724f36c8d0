// Package session runs Go scripts over an engine's tables.
// It serves the weir command alone, and may change in any release.
//
// Each input is split into statements, checked with go/types, lowered to a
// subset of Go that yaegi runs right, and run. Start at [Session.Eval], and follow
// it into eval.go. host.go is the way back, by which the engine calls script code.
//
// Three things keep a session consistent:
//
//   - Inputs run one at a time, on the goroutine serial-1 (serial.go).
//   - Script code runs in turns, which package rt gives out. The values of the
//     script's variables are read and written in a turn.
//   - Session.scope guards what names mean. Any goroutine may take it, in a turn
//     or not. It is never held while script code runs.
package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/bridge"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/lower"
	"github.com/weir/weir/session/internal/process"
	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/split"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// Config describes a session.
type Config struct {
	Engine            tables.Config // New fills in Host, Pools, Formats and Brokers
	ConcurrentWorkers int           // 4 if zero

	// The script's standard streams. A nil one is empty, or discards.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Terminal       Terminal

	Args    []string // os.Args
	Display Display  // if nil, tables print as CSV
	// Exited, if set, is told of an os.Exit that comes while no input is running.
	Exited func(error)
	// Interactive is set if someone is at a prompt.
	Interactive bool
	// ScriptFirst keeps clients waiting until the first input of the session's own has begun.
	ScriptFirst bool
	// Keep is given the source of each statement that succeeds, or of declarations
	// that took effect together, and says whether Script is to have it. It may be nil.
	Keep func(source string) bool
}

// A Terminal is what child processes get in place of the script's streams.
type Terminal = process.Terminal

// A Display prints values. Print and Show are called on a concurrent worker.
type Display interface {
	// Echo prints the values of a top-level expression that are not tables. It is called in the script's turn.
	Echo(values Values) error
	// Print prints the table that is the value of a top-level expression.
	Print(ctx context.Context, t host.Table) error
	// Show prints the first n rows, or all if n < 0.
	Show(ctx context.Context, t host.Table, n int) error
	// Watch shows t as it changes. It is called on the script's goroutine, and
	// each read of t goes to a concurrent worker.
	Watch(ctx context.Context, t host.Table) error
}

// An ExitError reports that the script called os.Exit.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprint("exit status ", e.Code) }

// Is matches host.ErrExit.
func (*ExitError) Is(target error) bool { return target == host.ErrExit }

// A Session is a script's variables and functions, and the engine that they use.
type Session struct {
	engine      *tables.Engine
	runtime     *rt.Runtime
	process     *process.Process
	display     Display
	notice      func(string)
	exited      func(error)
	interactive bool
	concurrent  *exec.Pool
	pools       scriptPools

	serial  *serial
	prompts sync.Map // from each *Client who is at a prompt to their Notice
	closing sync.Once

	crashed  atomic.Pointer[error] // what ended a goroutine between inputs
	madeLive atomic.Bool           // a live table was made since the last statement ended

	// scope guards the script's names, which the engine looks up from any goroutine.
	scope   sync.Mutex
	types   *bridge.Types
	checker *check.Checker
	program *lower.Program
	imports sync.Map // from a path to its *importedPackage; written on serial-1

	// These belong to serial-1.
	inputs        inputState
	declarations  []*declaration
	comments      map[split.Piece]string // those right above declarations
	refused       map[string]bool        // names whose declarations mentioned something undefined
	initialised   map[string]bool        // paths of the packages whose initialisation has ever begun
	mainIsPending bool                   // main is declared and nothing has mentioned it
}

// New starts a session. Close it to stop its goroutines.
func New(config Config) *Session {
	if config.ConcurrentWorkers <= 0 {
		config.ConcurrentWorkers = 4
	}
	s := &Session{
		display:     config.Display,
		notice:      config.Engine.Notice,
		exited:      config.Exited,
		interactive: config.Interactive,
		concurrent:  exec.NewPool("concurrent", config.ConcurrentWorkers),
		serial:      startSerial(config.ScriptFirst),
		types:       bridge.New(),
		inputs:      inputState{journal: newJournal(config.Keep)},
		comments:    map[split.Piece]string{},
		refused:     map[string]bool{},
		initialised: map[string]bool{},
	}
	s.runtime = rt.New(s.crash)
	s.process = process.New(s.runtime, process.Config{
		Stdin:    config.Stdin,
		Stdout:   config.Stdout,
		Stderr:   config.Stderr,
		Terminal: config.Terminal,
		Args:     config.Args,
		Exit:     s.exit,
		Redirect: s.redirect,
	})
	if s.display == nil {
		s.display = csvDisplay{s.process.Stdout}
	}
	if s.notice == nil {
		s.notice = func(text string) { fmt.Fprintln(s.process.Stderr, text) }
	}
	if config.Engine.Stdout == nil {
		config.Engine.Stdout = s.process.Stdout
	}
	config.Engine.Host = engineHost{s}
	config.Engine.Pools = []*exec.Pool{s.concurrent}
	config.Engine.Formats = formats()
	config.Engine.Brokers = brokers()
	config.Engine.Notice = s.notify
	s.engine = tables.New(config.Engine)
	s.checker = check.New(s.types, s.loadPackage)
	s.program = lower.NewProgram(s.types, s.checker, s.runtime, lower.Hooks{
		Roles:     roles,
		Adapt:     s.adapt,
		File:      s.process.Stream,
		Overlooks: s.process.Overlooks,
		Locals:    s.withLocals,
		Made:      s.made,
		Dropped:   tables.Control(s.engine).Collect,
		Defer:     s.postpone,
		Print:     func(text string) { fmt.Fprint(s.process.Stderr, text) },
	})
	return s
}

// Incomplete reports whether src ends inside a statement, so that more lines are needed.
func Incomplete(src string) bool { return split.Incomplete(src) }

// Eval runs the statements of src in order, or a whole package main, and stops
// at the first error, whose text begins with its file and line. line is src's
// first line. Cancelling ctx interrupts the script, and the error then wraps ctx's.
func (s *Session) Eval(ctx context.Context, file string, line int, src string) error {
	return s.evalInput(ctx, file, line, src, false)
}

// EvalTyped is Eval for an entry typed at a terminal. There, an error that is
// only looked at, as in a variable, is a value like any other and not a failure.
func (s *Session) EvalTyped(ctx context.Context, file string, line int, src string) error {
	return s.evalInput(ctx, file, line, src, true)
}

func (s *Session) evalInput(ctx context.Context, file string, line int, src string, isTyped bool) error {
	return s.serial.run(ctx, func(ctx context.Context) error {
		inputs := s.inputsOf(ctx)
		inputs.isTyping = isTyped
		defer func() { inputs.isTyping = false }()
		inputs.stoppedBy = nil
		inputs.exited.Store(false) // a listener's exit between two inputs does not end a client's script
		pieces := split.Pieces(file, line, src)
		s.noteComments(inputs, line, src, pieces)
		return s.eval(ctx, pieces)
	})
}

// Finish ends a script that is not interactive. It runs a main that nothing has
// called, waits for what the script left listening, and returns the first
// failure of a live table or goroutine.
func (s *Session) Finish(ctx context.Context) error {
	return s.serial.run(ctx, func(ctx context.Context) error {
		if err := s.runPendingMain(ctx); err != nil {
			return err
		}
		if err := s.checkMain(ctx); err != nil {
			return err
		}
		if err := s.crashed.Load(); err != nil {
			return *err
		}
		control := tables.Control(s.engine)
		if err := control.Finish(ctx); err != nil {
			return err
		}
		return control.Failure()
	})
}

// Close stops the script's goroutines and live tables. It must not overlap Eval or Finish.
func (s *Session) Close() {
	s.closing.Do(func() {
		err := s.Flush(context.Background()) // while formulas can still call the script
		if err != nil && !s.Announced(err) {
			s.notice(err.Error())
		}
		s.runtime.Close()
		s.process.Close()
		s.serial.stop()
		s.engine.Close()
		s.pools.close()
		s.concurrent.Close()
	})
}

// exit gives the error of os.Exit. It also stops the input by its context, since
// fmt and the like recover from whatever unwinds a script's methods.
func (s *Session) exit(code int) error {
	err := &ExitError{code}
	s.inputsOf(s.runtime.Context()).exited.Store(true)
	if exec.GoroutineName() == serialName {
		s.crash(s.runtime.Context(), err)
	}
	return err
}

// crash reports the panic or exit of a script's goroutine. It stops its owner's
// running input, which may be waiting for that goroutine. A client's never ends the process.
func (s *Session) crash(ctx context.Context, err error) {
	owner := host.ClientIn(ctx)
	stoppedInput := s.serial.interrupt(owner, err)
	if stoppedInput {
		return
	}
	if owner == nil {
		s.crashed.CompareAndSwap(nil, &err)
		if exit, ok := errors.AsType[*ExitError](err); ok && s.exited != nil {
			s.exited(exit)
			return
		}
	}
	s.tell(owner, withTrace(err).Error())
}
