// Package process gives a script the standard library as if it were a process
// of its own: with its own streams, arguments, flags and log, an exit that ends
// only the script, and waits that can be interrupted.
//
// Start at [Process.Adapt], through which every compiled function passes on its
// way to a script, and at [Process.Load], which replaces a package's variables.
// What they give may be called on any goroutine.
package process

import (
	"cmp"
	"flag"
	"io"
	"log"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/session/internal/rt"
	"github.com/weir/weir/session/internal/symbols"
	"github.com/weir/weir/session/signals"
)

// Config describes a process. A nil stream is empty, or discards.
type Config struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Redirect gives the streams that the calling goroutine is to use instead, or nils.
	Redirect func() (stdout, stderr io.Writer)
	Terminal Terminal
	Args     []string
	Exit     func(code int) error // makes the error that os.Exit stops the script with
}

// A Process is the state that a script's standard library shares.
type Process struct {
	Stdout, Stderr io.Writer

	runtime  *rt.Runtime
	stdin    *input
	terminal Terminal
	args     []string
	exit     func(code int)
	log      *log.Logger
	slog     atomic.Pointer[slog.Logger]
	signals  signals.Script
	flags    *flag.FlagSet

	interrupted sync.Map  // from a reader to the *input that has a read of it under way
	pipes       *sync.Map // from a weak pointer to a file that has been written, to whether it is a pipe

	counters counters
	frames   *sync.Map // from a weak pointer to a runtime.Frames, to the counters that it has yet to give
	logLocks *sync.Map // from a weak pointer to a log.Logger, to the *sync.Mutex of its writes that name a file
	sources  sync.Map  // from a goroutine's id to the counter of the call that it is logging
	encoded  [len(encoders)]typeSet
}

// New returns a process whose script code runs on r.
func New(r *rt.Runtime, config Config) *Process {
	writing := new(sync.Mutex)
	redirectedStdout := func() io.Writer {
		stdout, _ := config.Redirect()
		return stdout
	}
	redirectedStderr := func() io.Writer {
		_, stderr := config.Redirect()
		return stderr
	}
	p := &Process{
		Stdout:   &output{writing: writing, to: cmp.Or(config.Stdout, io.Discard), instead: redirectedStdout},
		Stderr:   &output{writing: writing, to: cmp.Or(config.Stderr, io.Discard), instead: redirectedStderr},
		runtime:  r,
		terminal: config.Terminal,
		args:     config.Args,
		exit:     func(code int) { rt.Exit(config.Exit(code)) },
		pipes:    new(sync.Map),
		frames:   new(sync.Map),
		logLocks: new(sync.Map),
	}
	p.stdin = p.newInput(cmp.Or[io.Reader](config.Stdin, strings.NewReader("")))
	if len(p.args) == 0 {
		p.args = []string{"weir"}
	}
	p.log = log.New(p.Stderr, "", log.LstdFlags)
	p.flags = flag.NewFlagSet(p.args[0], flag.ExitOnError)
	p.flags.SetOutput(p.Stderr)
	return p
}

// Close gives back the signals that the script has claimed.
func (p *Process) Close() { p.signals.Reset() }

// Load is [symbols.Load] with this process's variables, flags and log.
func (p *Process) Load(path string) (name string, members symbols.Table) {
	name, members = symbols.Load(path)
	switch path {
	case "testing": // These would use the flags and the exit of the real process.
		delete(members, "Init")
		delete(members, "Main")
		delete(members, "MainStart")
	case "os":
		members["Args"] = reflect.ValueOf(&p.args).Elem()
		for name, file := range map[string]*os.File{"Stdin": os.Stdin, "Stdout": os.Stdout, "Stderr": os.Stderr} {
			members[name] = reflect.ValueOf(&file).Elem()
		}
	case "flag":
		p.forward(members, func() any { return p.flags }, "(*flag.FlagSet).")
		members["CommandLine"] = reflect.ValueOf(&p.flags).Elem()
		members["Usage"] = reflect.ValueOf(&p.flags.Usage).Elem()
		members["Parse"] = reflect.ValueOf(func() { _ = p.parseFlags(p.flags, p.args[1:]) }) // It exits on an error.
	case "log":
		p.forward(members, func() any { return p.log }, "(*log.Logger).")
		members["Default"] = reflect.ValueOf(func() *log.Logger { return p.log })
	case "os/signal":
		p.forward(members, func() any { return &p.signals }, "os/signal.")
	case "log/slog":
		p.loadSlog(members)
	}
	return name, members
}

// forward replaces the functions of a package with the like methods of receiver.
func (p *Process) forward(members symbols.Table, receiver func() any, prefix string) {
	for method, bound := range reflect.ValueOf(receiver()).Methods() {
		if fn, ok := members[method.Name]; ok && fn.Type() == bound.Type() {
			adapted := p.Adapt(prefix+method.Name, method.Func)
			members[method.Name] = reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
				return rt.Call(adapted, append([]reflect.Value{reflect.ValueOf(receiver())}, args...))
			})
		}
	}
}

// Adapt returns what a script calls in place of fn, which is named as by
// types.Func.FullName. A method takes its receiver first.
func (p *Process) Adapt(name string, fn reflect.Value) reflect.Value {
	fn = p.replace(name, fn)
	fn = logging(name, fn)
	return p.encoding(name, fn)
}

func (p *Process) replace(name string, fn reflect.Value) reflect.Value {
	// Each gives the replacement for a function that it knows, or nil.
	replacers := []func(name string) any{
		p.formatting, p.tracing, p.locatingLog, p.locatingSlog, p.streaming, p.exiting, p.waiting, p.running,
	}
	for _, replace := range replacers {
		if replacement := replace(name); replacement != nil {
			return reflect.ValueOf(replacement)
		}
	}
	if blocks(name) {
		return p.interruptible(fn)
	}
	if name == "os.OpenFile" || name == "os.Create" || name == "os.WriteFile" {
		return p.opening(fn)
	}
	return p.writing(name, p.reading(name, fn))
}

func (p *Process) exiting(name string) any {
	switch name {
	case "os.Exit", "syscall.Exit":
		return p.exit
	case "runtime.Goexit":
		return rt.Goexit
	case "(*flag.FlagSet).Parse":
		return p.parseFlags
	}
	return nil
}
