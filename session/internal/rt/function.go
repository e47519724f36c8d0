package rt

import (
	"reflect"
	"sync/atomic"
)

// Code is a lowered function. It takes a *Frame first, and a slice for variadic arguments.
type Code interface {
	Call(frame reflect.Value, args, results []reflect.Value)
}

// A Body is a lowered function, or the reason why it no longer compiles.
type Body struct {
	Code Code
	Site *Site
	Err  error
	Traits
}

// A Function is a declared function or method. Its callers follow it from one body to the next.
type Function struct {
	Value   reflect.Value
	runtime *Runtime
	body    atomic.Pointer[Body]
	traits  Traits // of Value
}

// NewFunction returns a function of type t, which must be defined before it is called.
func (r *Runtime) NewFunction(t reflect.Type) *Function {
	f := &Function{runtime: r}
	f.Value = reflect.MakeFunc(t, f.Call)
	f.traits = Traits{Mentions: []*Function{f}, declared: f}
	r.remember(f.Value, &f.traits)
	return f
}

// Call is what f.Value runs. It serves callers that have no Frame.
func (f *Function) Call(args []reflect.Value) []reflect.Value {
	t, fresh := f.runtime.enter()
	if fresh {
		defer f.runtime.leave()
	}
	return t.invoke(f.bodyBefore(t.frozenAt), f.Value.Type(), args)
}

// An edit is a redefinition. Each leads to the next and none to the one before,
// so an old body lives only as long as code that was frozen earlier.
type edit struct {
	function *Function
	old      *Body
	next     atomic.Pointer[edit] // set once the fields above are
}

// Define gives f a new body. Calls of it must not overlap.
func (f *Function) Define(body Body) {
	if old := f.body.Load(); old != nil {
		blank := new(edit)
		e := f.runtime.nextEdit.Swap(blank)
		e.function = f
		e.old = old
		e.next.Store(blank)
	}
	f.body.Store(&body)
}

// bodyBefore gives the body that f had before e, or has now if e is nil.
func (f *Function) bodyBefore(e *edit) *Body {
	body := f.body.Load()
	for ; e != nil && e.next.Load() != nil; e = e.next.Load() {
		if e.function == f {
			return e.old
		}
	}
	return body
}

// Closure returns the function of the given type that runs body.
func (r *Runtime) Closure(signature reflect.Type, body Body) reflect.Value {
	closure := reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		t, fresh := r.enter()
		if fresh {
			defer r.leave()
		}
		return t.invoke(&body, signature, args)
	})
	if body.areWorthRemembering(signature) {
		r.remember(closure, &body.Traits)
	}
	return closure
}

// Freeze returns fn as it is now: neither it nor what it calls follows a later redefinition.
func (r *Runtime) Freeze(fn reflect.Value) reflect.Value {
	now := r.nextEdit.Load()
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		t, fresh := r.enter()
		if fresh {
			defer r.leave()
		}
		defer func(outer *edit) { t.frozenAt = outer }(t.frozenAt)
		t.frozenAt = now
		return Call(fn, args)
	})
}

// Call calls fn with arguments as reflect.MakeFunc supplies them.
func Call(fn reflect.Value, args []reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args)
	}
	return fn.Call(args)
}
