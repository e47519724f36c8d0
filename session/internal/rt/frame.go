package rt

import (
	"fmt"
	"reflect"
	"time"
)

// MaxDepth is the most calls that a goroutine of a script may nest.
const MaxDepth = 20_000

// A Frame is one call of a script's function, whose lowered body takes it as
// its first argument, and passes it to each declared function that it calls.
// A thread has one Frame for each depth, so it means nothing once its call has returned.
//
// A panic does not pop frames. Whoever catches it reads the stack from them, and then pops them.
type Frame struct {
	Line int // the body keeps this current

	thread         *thread
	caller, callee *Frame
	depth          int

	site     *Site
	polls    int
	deferred []func()
	locals   any
}

// Overflow returns the panic of a call beyond MaxDepth.
func Overflow() *Panic {
	return &Panic{Value: fmt.Errorf("stack overflow: more than %d nested calls", MaxDepth), kind: overflow}
}

// cleanupDepth is how deep a deferred call may go before it notices an interrupt.
const cleanupDepth = 4

// Enter pushes the frame of a call that f makes.
func (f *Frame) Enter(site *Site) *Frame {
	t := f.thread
	if f.depth >= MaxDepth {
		panic(Overflow())
	}
	// Deferred calls get to clean up after an interrupt.
	if t.recovery == nil || f.depth > t.recovery.depth+cleanupDepth {
		t.stopIfDone(t.ctx)
	}
	if t.keepsOthersWaiting() && t.isOverdue() { // recursion can be as endless as a loop
		t.shareTurn(time.Now())
	}
	if f.callee == nil {
		f.callee = &Frame{thread: t, caller: f, depth: f.depth + 1}
	}
	callee := f.callee
	callee.Line = 0
	callee.site = site
	callee.polls = 0
	callee.deferred = nil
	callee.locals = nil
	t.top = callee
	return callee
}

// Leave pops f.
func (f *Frame) Leave() { f.thread.top = f.caller }

// Depth counts the calls under way, with f's own.
func (f *Frame) Depth() int { return f.depth }

// Body returns the body that fn has for f's thread.
func (f *Frame) Body(fn *Function) *Body { return fn.bodyBefore(f.thread.frozenAt) }

// Call calls fn from f, and sets results.
func (f *Frame) Call(fn *Function, args, results []reflect.Value) {
	f.call(f.Body(fn), args, results)
}

func (f *Frame) call(body *Body, args, results []reflect.Value) {
	if body.Err != nil {
		f.thread.Fail(body.Err)
	}
	callee := f.Enter(body.Site)
	callee.run(body, args, results)
	callee.Leave()
}

// run runs the body whose frame f is.
func (f *Frame) run(body *Body, args, results []reflect.Value) {
	if l := body.Compiled.link(f.thread.frozenAt); l != nil {
		f.raise(l.code.Call(f.asCaller(body.Captured), args, results), l)
		return
	}
	body.Code.Call(reflect.ValueOf(f), args, results)
}

// invoke calls a body, whose function has the given type, for compiled code.
// That may recover from a panic, and so the frames are popped here.
func (t *thread) invoke(body *Body, signature reflect.Type, args []reflect.Value) []reflect.Value {
	if t.inEngine {
		t.inEngine = false
		defer func() { t.inEngine = true }()
		if t.frozenAt == nil && !t.hasTurn {
			t.takeTurn()
			defer t.endTurn()
		}
	}
	results := make([]reflect.Value, signature.NumOut())
	for i := range results {
		results[i] = reflect.New(signature.Out(i)).Elem()
	}
	if p := t.catch(func() { t.top.call(body, args, results) }); p != nil {
		panic(p)
	}
	return results
}

// catch gives the panic of run, if any, its place and stack, and pops the frames that it left.
func (t *thread) catch(run func()) *Panic {
	top := t.top
	p := catch(run)
	if p != nil && p.File == "" {
		p.stack = t.stack()
		if p.stack != nil {
			p.File = p.stack[0].File
			p.Line = p.stack[0].Line
		}
	}
	t.top = top
	return p
}

// catchFrom is catch for a call that a go or defer statement at origin arranged.
func (t *thread) catchFrom(origin Position, run func()) *Panic {
	outer := t.origin
	t.origin = origin
	p := t.catch(run)
	t.origin = outer
	return p
}

// Place gives the file and line that the calling script code has reached, or "".
func (r *Runtime) Place() string {
	t := r.current()
	if t == nil || t.top.depth == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", t.top.site.File, t.top.Line)
}

// Source gives text that holds the calling script code, and the line of it, from 1, that has been reached.
func (r *Runtime) Source() (text string, line int) {
	t := r.current()
	if t == nil || t.top.depth == 0 {
		return "", 0
	}
	return t.top.site.Source, t.top.Line - t.top.site.FirstLine + 1
}

// Offer sets the locals that [Runtime.Offered] gives while f is the innermost call.
func (f *Frame) Offer(locals any) { f.locals = locals }

// Offered returns what the calling script function has offered, or nil.
func (r *Runtime) Offered() any {
	if t := r.current(); t != nil {
		return t.top.locals
	}
	return nil
}

// Go starts a goroutine, which stops if the statement that started it is interrupted.
func (f *Frame) Go(call func()) {
	t := f.thread
	origin := f.position()
	go t.Spawn(t.Inherited(), func() {
		if p := t.current().catchFrom(origin, call); p != nil {
			panic(p)
		}
	})
}
