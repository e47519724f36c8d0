// Package rt is what lowered scripts call as they run: frames, panics,
// interrupts, goroutines and turns. Start at [Runtime.Run], and then read frame.go.
//
// Invariants:
//
//   - Each goroutine that runs script code has one thread, found by its goroutine
//     id. Only that goroutine uses the thread and its frames, so they need no lock.
//   - At most one thread has the turn (turn.go). The console's code and the code
//     that the engine calls run only in a turn, unless they are pure. Goroutines that
//     a script starts take none.
//   - A thread ends its turn before it waits (wait.go), and takes a new one after.
//   - An interrupt is a cancelled context. Script code notices it at a call, at the
//     head of a loop and after a wait, and unwinds by a panic that it cannot recover.
package rt

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/petermattis/goid"

	"github.com/weir/weir/exec"
)

// A Runtime is shared by all the script code of a session.
type Runtime struct {
	turn    chan struct{} // holds a token while someone has the turn; waiters are served in order
	waiting atomic.Int32  // goroutines waiting for the turn
	threads sync.Map      // from goroutine id to *thread
	crash   func(context.Context, error)

	life context.Context // cancelled by Close
	end  context.CancelFunc

	nextEdit atomic.Pointer[edit] // blank, until a function is redefined
	known    sync.Map             // from the address of a function value to its traits
}

// New returns a Runtime that reports to crash whatever ends a script's goroutine early.
func New(crash func(context.Context, error)) *Runtime {
	r := &Runtime{turn: make(chan struct{}, 1), crash: crash}
	r.nextEdit.Store(new(edit))
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Close stops all script code.
func (r *Runtime) Close() { r.end() }

// A thread is the state of a goroutine that is running script code.
type thread struct {
	*Runtime
	ctx     context.Context
	console bool
	hasTurn bool
	// inEngine is set while the engine runs. It may reach a script's method unawares,
	// as by formatting a value, and that call must take a turn itself.
	inEngine bool

	base        Frame // stands for no call
	top         *Frame
	origin      Position  // of the go or defer statement that led to the outermost call, if any
	recovery    *recovery // set while a deferred call runs
	frozenAt    *edit     // if set, functions have the bodies they had before it
	budget      int       // iterations of a loop between polls
	lastPoll    time.Time
	waitedSince time.Time // when it first saw others waiting for its present turn
}

// enter returns the calling goroutine's thread. If it had none, the caller must call leave.
func (r *Runtime) enter() (t *thread, fresh bool) {
	if t := r.current(); t != nil {
		return t, false
	}
	isWorker := !strings.HasPrefix(exec.GoroutineName(), "goroutine-")
	t = &thread{Runtime: r, ctx: r.life, inEngine: isWorker}
	t.base.thread = t
	t.top = &t.base
	r.threads.Store(goid.Get(), t)
	return t, true
}

func (r *Runtime) leave() { r.threads.Delete(goid.Get()) }

func (r *Runtime) current() *thread {
	found, _ := r.threads.Load(goid.Get())
	t, _ := found.(*thread)
	return t
}

// Context returns the context that stops the calling goroutine's script code.
func (r *Runtime) Context() context.Context {
	if t := r.current(); t != nil {
		return t.ctx
	}
	return r.life
}

// A Mode says whether and how script code takes turns.
type Mode int

// Parallel code needs no turn, and nor do the frozen functions that Pure code calls.
// Exclusive code keeps its turn until it waits, or is an overdue listener.
// Console code also offers it to others in a long loop.
const (
	Parallel Mode = iota
	Pure
	Exclusive
	Console
)

// Run runs f, which calls script code, until it returns, panics or ctx is
// cancelled. The error is a *Panic or the cause of ctx. Calls nest.
func (r *Runtime) Run(ctx context.Context, mode Mode, f func()) error {
	t, fresh := r.enter()
	if fresh {
		defer r.leave()
	}
	outerCtx := t.ctx
	outerConsole := t.console
	outerInEngine := t.inEngine
	t.ctx = ctx
	t.console = mode == Console
	t.inEngine = mode == Pure
	defer func() {
		t.ctx = outerCtx
		t.console = outerConsole
		t.inEngine = outerInEngine
	}()
	if mode >= Exclusive && !t.hasTurn {
		t.takeTurn()
		if !t.hasTurn {
			return context.Cause(ctx)
		}
		defer t.endTurn()
	}
	if p := catch(f); p != nil {
		return p
	}
	return nil
}

// Spawn runs f as a goroutine of the script's own, on the calling goroutine.
func (r *Runtime) Spawn(ctx context.Context, f func()) {
	p, _ := r.Run(ctx, Parallel, f).(*Panic) //nolint:errorlint // Run does not wrap it.
	if p != nil && p.kind != interrupt && p.kind != goexit {
		r.crash(ctx, p)
	}
}

// StopIfInterrupted stops the caller's script if its context is cancelled.
func (r *Runtime) StopIfInterrupted() {
	r.stopIfDone(r.Context())
}

func (r *Runtime) stopIfDone(ctx context.Context) {
	if ctx.Err() != nil {
		panic(&Panic{Value: context.Cause(ctx), kind: interrupt})
	}
	if err := r.life.Err(); err != nil {
		panic(&Panic{Value: err, kind: interrupt})
	}
}

const (
	maxBudget    = 256
	pollInterval = time.Millisecond
	longLoop     = 10 * time.Millisecond
)

// Poll is called at the head of a loop, and returns how many iterations
// may pass before the next call: many if they are quick, none if they are slow.
func (f *Frame) Poll() int {
	t := f.thread
	t.stopIfDone(t.ctx)
	now := time.Now()
	if now.Sub(t.lastPoll) < pollInterval {
		t.budget = min(2*t.budget+1, maxBudget)
	} else {
		t.budget = 0
	}
	t.lastPoll = now
	if t.keepsOthersWaiting() && (t.console || t.isOverdue()) {
		t.shareTurn(now)
	}
	// A loop that has only just begun may be slow, however quick the last one was.
	f.polls++
	return min(t.budget, f.polls-1)
}

// InScript reports whether the calling goroutine is inside script code or [Runtime.Run].
func (r *Runtime) InScript() bool { return r.current() != nil }
