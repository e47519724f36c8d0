// Package rt is what lowered scripts call as they run: frames, panics,
// interrupts, goroutines and the script lock.
package rt

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/petermattis/goid"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/host"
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

	base      Frame // stands for no call
	top       *Frame
	origin    Position  // of the go or defer statement that led to the outermost call, if any
	recovery  *recovery // set while a deferred call runs
	frozenAt  *edit     // if set, functions have the bodies they had before it
	budget    int       // turns of a loop between polls
	lastPoll  time.Time
	turnSince time.Time
}

// enter returns the calling goroutine's thread. If it had none, the caller must call leave.
func (r *Runtime) enter() (t *thread, fresh bool) {
	if t := r.current(); t != nil {
		return t, false
	}
	t = &thread{Runtime: r, ctx: r.life, inEngine: !strings.HasPrefix(exec.GoroutineName(), "goroutine-")}
	t.base.thread, t.top = t, &t.base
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

// A Mode says how script code shares the script lock.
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
	defer func() { t.ctx, t.console, t.inEngine = outerCtx, outerConsole, outerInEngine }()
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

// grace is how long interrupted code waits for a turn in which to unwind.
const grace = 200 * time.Millisecond

// takeTurn gives up only if the thread is interrupted and someone else keeps the turn.
func (t *thread) takeTurn() {
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	select {
	case t.turn <- struct{}{}:
	case <-t.ctx.Done():
		select {
		case t.turn <- struct{}{}:
		case <-time.After(grace):
			return
		}
	}
	t.hasTurn = true
	t.turnSince = time.Time{}
}

func (t *thread) endTurn() {
	if t.hasTurn {
		t.hasTurn = false
		<-t.turn
	}
}

// Yield ends the caller's turn, if it has one, until resume is called.
func (r *Runtime) Yield() (ctx context.Context, resume func()) {
	t := r.current()
	if t == nil || !t.hasTurn {
		return r.Context(), func() {}
	}
	t.endTurn()
	return t.ctx, t.takeTurn
}

// Block runs wait outside the caller's turn. wait must return once its context
// is cancelled, and the caller's script then stops.
func (r *Runtime) Block(wait func(ctx context.Context)) {
	func() {
		ctx, resume := r.Yield()
		defer resume()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(r.life, cancel)()
		wait(ctx)
	}()
	r.StopIfInterrupted()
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

// Poll is called at the head of a loop, and returns how many turns of the loop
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

func (t *thread) keepsOthersWaiting() bool { return t.hasTurn && t.waiting.Load() > 0 }

// isOverdue reports whether t works for a listener's call that has taken too long.
func (t *thread) isOverdue() bool {
	select {
	case <-host.ListenerCallIn(t.ctx).Overdue:
		return true
	default:
		return false
	}
}

// shareTurn lets those who are waiting go first, once they have waited for a while.
func (t *thread) shareTurn(now time.Time) {
	if t.turnSince.IsZero() {
		t.turnSince = now
	} else if now.Sub(t.turnSince) > longLoop {
		t.endTurn()
		t.takeTurn()
	}
}

// InScript reports whether the calling goroutine is inside script code or [Runtime.Run].
func (r *Runtime) InScript() bool { return r.current() != nil }
