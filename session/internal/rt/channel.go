package rt

import (
	"context"
	"reflect"
	"time"

	"github.com/weir/weir/tables/host"
)

// Select is reflect.Select, except that waiting ends the caller's turn and can be interrupted.
func (r *Runtime) Select(cases []reflect.SelectCase, hasDefault bool) (chosen int, received reflect.Value, ok bool) {
	n := len(cases)
	cases = append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})
	chosen, received, ok = reflect.Select(cases)
	if chosen < n || hasDefault {
		return chosen, received, ok
	}
	return r.AwaitCase(cases[:n]...)
}

// AwaitCase is Select for cases of which none was ready a moment ago.
func (r *Runtime) AwaitCase(cases ...reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	func() {
		ctx, resume := r.Yield()
		defer resume()
		chosen, received, ok = reflect.Select(append(cases,
			reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())},
			reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(r.life.Done())}))
	}()
	r.StopIfInterrupted()
	return chosen, received, ok
}

// Abandon makes a call that cannot be cancelled, on a goroutine of its own so
// that the caller can be interrupted. If it is, undo runs when the call returns.
func (r *Runtime) Abandon(call, undo func()) {
	var p *Panic
	r.Block(func(ctx context.Context) {
		done := make(chan *Panic)
		go func() {
			select {
			case done <- catch(call):
			case <-ctx.Done():
				undo()
			}
		}()
		select {
		case p = <-done:
		case <-ctx.Done():
		}
	})
	if p != nil {
		panic(p)
	}
}

// Attend is Abandon for a call that seldom waits, such as a write. The caller
// keeps its turn, unless it is an overdue listener. After an interrupt the call
// still has a moment to finish, so that deferred calls can clean up.
func (r *Runtime) Attend(call func()) {
	t := r.current()
	if t == nil { // a goroutine of the standard library's, which nothing would recover
		call()
		return
	}
	done := make(chan *Panic, 1)
	go func() { done <- catch(call) }()
	overdue := host.ListenerCallIn(t.ctx).Overdue
	interrupted := t.ctx.Done()
	var expired <-chan time.Time
	for {
		select {
		case p := <-done:
			if p != nil {
				panic(p)
			}
			return
		case <-overdue:
			overdue = nil
			_, resume := r.Yield()
			defer resume()
		case <-interrupted:
			interrupted = nil
			expired = time.After(grace)
		case <-expired:
			r.StopIfInterrupted()
		case <-r.life.Done():
			r.StopIfInterrupted()
		}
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
