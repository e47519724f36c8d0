package rt

import (
	"errors"
	"reflect"
	"slices"
)

// A Deferred is a call that a defer at the top level has left for the script's end.
type Deferred struct {
	call  func()
	place Position
}

// Postpone gives call, with the place of the statement that f is running.
func (f *Frame) Postpone(call func()) Deferred {
	return Deferred{call, f.position()}
}

// RunDeferred makes calls from last to first, inside [Runtime.Run], and gives
// their failures. One of them may recover ending, the panic that ended the
// script, which may be nil. Only an exit keeps the rest from running.
func (r *Runtime) RunDeferred(calls []Deferred, ending *Panic) (recovered bool, err error) {
	t := r.current()
	state := &recovery{panic: ending, depth: t.top.depth, outer: t.recovery}
	t.recovery = state
	defer func() { t.recovery = state.outer }()
	var failures []error
	for _, d := range slices.Backward(calls) {
		p := t.catchFrom(d.place, d.call)
		if state.panic == nil { // as in Go, a recovery settles every earlier panic
			recovered = ending != nil
			failures = nil
		}
		if p == nil {
			continue
		}
		if p.kind == exit {
			return recovered, p
		}
		state.replace(p)
		failures = append(failures, p)
	}
	return recovered, errors.Join(failures...)
}

// A recovery is the panic, if any, that a deferred call may recover.
type recovery struct {
	panic *Panic
	depth int // of the frame that deferred the call
	outer *recovery
}

func (r *recovery) isExiting() bool { return r.panic != nil && r.panic.kind == exit }

// replace makes p, the panic of a deferred call, the current one. One that
// cannot be recovered gives way only to an exit.
func (r *recovery) replace(p *Panic) {
	if r.panic == nil || r.panic.recoverable() || p.kind == exit {
		r.panic = p
	}
}

// Defer adds a call for Protect to make.
func (f *Frame) Defer(call func()) { f.deferred = append(f.deferred, call) }

// Protect runs the body of a function and then its deferred calls.
func (f *Frame) Protect(body Code) {
	t := f.thread
	p := t.catch(func() { body.Call(reflect.ValueOf(f), nil, nil) })
	state := &recovery{panic: p, depth: f.depth, outer: t.recovery}
	t.recovery = state
	for len(f.deferred) > 0 && !state.isExiting() {
		last := len(f.deferred) - 1
		call := f.deferred[last]
		f.deferred = f.deferred[:last]
		if p := t.catch(call); p != nil {
			state.replace(p)
		}
	}
	t.recovery = state.outer
	if state.panic != nil {
		panic(state.panic)
	}
}

// Recover is the built-in recover, called in f.
func (f *Frame) Recover() any {
	state := f.thread.recovery
	if state != nil && state.depth == f.depth && state.panic == nil {
		state = state.outer // "defer recover()" acts as a call by f itself.
	}
	isDeferredCall := state != nil && state.depth == f.depth-1
	if !isDeferredCall || state.panic == nil || !state.panic.recoverable() {
		return nil
	}
	value := state.panic.Value
	state.panic = nil
	return value
}
