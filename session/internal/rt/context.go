package rt

import (
	"context"
	"sync"

	"github.com/weir/weir/tables/host"
)

// A sharedContext is the context of a formula or listener, shared with the pool tasks that
// it starts. The engine then treats their calls as its own, and so does not make
// them wait for a cycle that is waiting for them.
type sharedContext struct {
	from context.Context

	mu    sync.Mutex
	calls int           // engine calls that tasks have under way
	idle  chan struct{} // set if the callback is waiting for those
	over  bool          // the callback has returned, and its values are no longer shared
}

type (
	sharedKey   struct{}
	poolTaskKey struct{}
)

// Callback is [Runtime.Run] for code that the engine calls. It returns only when
// the tasks that f started are between two calls of the engine.
func (r *Runtime) Callback(ctx context.Context, mode Mode, f func()) error {
	c := &sharedContext{from: ctx}
	err := r.Run(context.WithValue(ctx, sharedKey{}, c), mode, f)
	if idle := c.end(); idle != nil {
		_, resume := r.Yield()
		defer resume()
		<-idle
	}
	return err
}

// end stops the sharing, or returns what is closed when it stops.
func (c *sharedContext) end() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.over = c.calls == 0
	if !c.over {
		c.idle = make(chan struct{})
	}
	return c.idle
}

// count adds to the number of engine calls under way.
func (c *sharedContext) count(calls int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls += calls
	if c.calls == 0 && c.idle != nil && !c.over {
		c.over = true
		close(c.idle)
	}
}

// TaskContext returns the context for a pool task that the caller starts.
func (r *Runtime) TaskContext() context.Context {
	if c, ok := r.Context().Value(sharedKey{}).(*sharedContext); ok {
		return poolTaskContext{r.Inherited(), c}
	}
	return r.Inherited()
}

// poolTaskContext has the values of a sharedContext until that ends.
type poolTaskContext struct {
	context.Context
	shared *sharedContext
}

func (c poolTaskContext) Value(key any) any {
	if key == (sharedKey{}) || key == (poolTaskKey{}) {
		return c.shared
	}
	c.shared.mu.Lock()
	over := c.shared.over
	c.shared.mu.Unlock()
	if own := c.Context.Value(key); own != nil || over {
		return own
	}
	return c.shared.from.Value(key)
}

// YieldToEngine is [Runtime.Yield] for a call of the engine.
func (r *Runtime) YieldToEngine() (ctx context.Context, resume func()) {
	t := r.current()
	if t == nil {
		return r.Yield()
	}
	outer := t.inEngine
	t.inEngine = outer || t.hasTurn
	ctx, takeTurn := r.Yield()
	c, isTask := ctx.Value(poolTaskKey{}).(*sharedContext)
	if isTask {
		c.count(1)
	}
	return ctx, func() {
		t.inEngine = outer
		if isTask {
			c.count(-1)
		}
		takeTurn()
	}
}

type statementKey struct{}

// StatementContext returns the context for one input. The goroutines that the
// input starts keep it, so it should be cancelled only if the input is cut short.
func StatementContext(parent context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	return context.WithValue(ctx, statementKey{}, ctx), cancel
}

// Inherited returns the context for work that the caller starts and does not wait for.
func (r *Runtime) Inherited() context.Context {
	// The caller's own context may end with the engine call that it was made for.
	if ctx, ok := r.Context().Value(statementKey{}).(context.Context); ok {
		return context.WithValue(ctx, statementKey{}, ctx)
	}
	if life := host.ListenerCallIn(r.Context()).Life; life != nil {
		return life
	}
	return r.life
}
