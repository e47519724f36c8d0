// Package channel feeds a table from a Go channel. A Receiver takes the values in batches,
// and its caller adds them to an input.Input.
//
// Only the goroutine that calls Run receives from the channel, so values keep their order.
// Any goroutine may call Drain and Stop.
package channel

import (
	"context"
	"reflect"
)

// A Receiver passes on the values of a channel until it is closed or Stop is called.
type Receiver struct {
	values reflect.Value
	drains chan chan struct{} // each is closed once Run has passed on what the channel held
	ctx    context.Context    // ends with Run
	stop   context.CancelFunc
}

// New gives a receiver that takes nothing until Run.
func New(values reflect.Value) *Receiver {
	r := &Receiver{values: values, drains: make(chan chan struct{})}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Stop ends Run, leaving later values in the channel.
func (r *Receiver) Stop() { r.stop() }

// Drain returns once every value sent before the call has been passed on.
func (r *Receiver) Drain(ctx context.Context) error {
	done := make(chan struct{})
	select {
	case r.drains <- done:
	case <-r.ctx.Done():
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-done:
	case <-r.ctx.Done():
	}
	return ctx.Err()
}

// Run calls take with slices of values. When take fails or the channel is closed, it
// calls end with that error or nil. After Stop it calls neither.
func (r *Receiver) Run(take func(values reflect.Value) error, end func(error)) {
	defer r.stop()
	const received, drained, stopped = 0, 1, 2
	cases := []reflect.SelectCase{
		received: {Dir: reflect.SelectRecv, Chan: r.values},
		drained:  {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(r.drains)},
		stopped:  {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(r.ctx.Done())},
	}
	for r.ctx.Err() == nil {
		chosen, value, open := reflect.Select(cases)
		if chosen == stopped {
			return
		}
		batch := reflect.Zero(reflect.SliceOf(r.values.Type().Elem()))
		if chosen == received && open {
			batch = reflect.Append(batch, value)
		}
		batch, open = r.appendWaiting(batch)
		err := take(batch)
		if err != nil || !open {
			end(err)
			return
		}
		if chosen == drained {
			close(value.Interface().(chan struct{}))
		}
	}
}

// appendWaiting takes what the channel holds now. It takes no more, however fast the sender is.
func (r *Receiver) appendWaiting(batch reflect.Value) (_ reflect.Value, open bool) {
	for range r.values.Len() + 1 {
		value, ok := r.values.TryRecv()
		if !ok {
			isEmpty := !value.IsValid() // a closed channel gives a zero value
			return batch, isEmpty
		}
		batch = reflect.Append(batch, value)
	}
	return batch, true
}
