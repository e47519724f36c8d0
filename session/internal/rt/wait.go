package rt

import (
	"context"
	"time"

	"github.com/weir/weir/tables/host"
)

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

// BlockOn makes a call that cannot be cancelled, on a goroutine of its own so
// that the caller can be interrupted. If it is, undo runs when the call returns.
func (r *Runtime) BlockOn(call, undo func()) {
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

// BlockBriefly is BlockOn for a call that seldom waits, such as a write. The caller
// keeps its turn, unless it is an overdue listener. After an interrupt the call
// still has a moment to finish, so that deferred calls can clean up.
func (r *Runtime) BlockBriefly(call func()) {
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
