package rt

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/weir/weir/tables/host/cyclic"
)

// A Panic is whatever is unwinding a script, and the line at which it began.
type Panic struct {
	Value any
	File  string
	Line  int
	kind  panicKind
	stack []Position
}

type panicKind int

const (
	panicked  panicKind = iota
	failed              // a table operation failed
	overflow            // this and the kinds after it cannot be recovered
	interrupt           // the context was cancelled
	goexit
	exit // deferred calls do not run
)

func (p *Panic) Error() string {
	text := fmt.Sprint(cyclic.Printable(p.Value))
	if p.kind == panicked {
		text = "panic: " + text
	}
	var cause *Panic // of a task, or of script code that a table operation called
	if errors.As(p.Unwrap(), &cause) && cause.File != "" {
		if strings.HasPrefix(text, cause.place()) {
			return text
		}
		if cause.place() == p.place() {
			text = strings.ReplaceAll(text, ": "+p.place(), ": ")
		}
	}
	return p.place() + text
}

func (p *Panic) place() string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", p.File, p.Line)
}

func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

func (p *Panic) recoverable() bool { return p.kind < overflow }

// StopsScript reports whether p is an interrupt or an exit, which whoever recovers it must pass on.
func (p *Panic) StopsScript() bool { return p.kind > overflow }

// Fail stops the caller's statement with err, unless the script catches it.
func (r *Runtime) Fail(err error) {
	r.StopIfInterrupted()
	var p *Panic
	if errors.As(err, &p) && p.kind == exit {
		panic(p)
	}
	panic(&Panic{Value: err, kind: failed})
}

// Exit stops the caller's script with err, without running deferred calls.
func Exit(err error) { panic(&Panic{Value: err, kind: exit}) }

// Goexit stands in for runtime.Goexit.
func Goexit() { panic(&Panic{Value: errors.New("runtime.Goexit was called"), kind: goexit}) }

// Try runs f and returns the failure or panic that stopped it.
func Try(f func()) error {
	switch p := catch(f); {
	case p == nil:
		return nil
	case p.StopsScript():
		panic(p)
	case p.kind == panicked:
		return &Panic{Value: p.Value}
	default:
		return p.Unwrap()
	}
}

// catch runs f and returns its panic once the stack is unwound. Passing a panic
// on from here, rather than from a deferred call, keeps unwinding linear.
func catch(f func()) (p *Panic) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic:
			p = value
		default:
			p = &Panic{Value: asGoWould(value)}
		}
	}()
	f()
	return nil
}

// An Error is a run-time error that lowered code detects itself.
type Error string

func (e Error) Error() string { return string(e) }

// RuntimeError makes Error a runtime.Error.
func (Error) RuntimeError() {}

// ErrNil is the panic of a nil pointer, function or interface.
const ErrNil Error = "runtime error: invalid memory address or nil pointer dereference"

// Errorf returns a run-time error.
func Errorf(format string, args ...any) Error {
	return Error("runtime error: " + fmt.Sprintf(format, args...))
}

// asGoWould translates the ways in which reflection trips over nil.
func asGoWould(value any) any {
	switch v := value.(type) {
	case *reflect.ValueError:
		if v.Kind == reflect.Invalid {
			return ErrNil
		}
	case string:
		if strings.HasPrefix(v, "reflect") && (strings.Contains(v, "zero Value") || strings.Contains(v, " nil ")) {
			return ErrNil
		}
	}
	return value
}
