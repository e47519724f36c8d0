package sink

import (
	"context"
	"errors"
	"time"

	"github.com/weir/weir/tables/internal/source/broker"
)

// sendAll is the sending goroutine. It ends with ctx, or at a refusal.
func (o *outbox) sendAll(ctx context.Context) {
	defer o.writer.Close()
	for ctx.Err() == nil {
		batch := o.awaitBatch(ctx)
		if len(batch) == 0 {
			return
		}
		acknowledged, err := o.writer.Send(ctx, batch)
		if broker.IsRefusal(err) {
			o.dequeue(acknowledged)
			o.refuse(err)
			return
		}
		o.noteAttempt(ctx, err) // first, as Close may stop this goroutine once nothing is waiting
		o.dequeue(acknowledged)
		if err != nil {
			pauseAfter(ctx, err)
		}
	}
}

// noteAttempt gives a notice if an outage has begun or ended.
func (o *outbox) noteAttempt(ctx context.Context, err error) {
	var notice string
	o.mu.Update(func() { notice = o.outage.Note(err) })
	if notice != "" && ctx.Err() == nil {
		o.notice(notice)
	}
}

// awaitBatch gives the oldest messages, and leaves them waiting. It gives none if ctx ends first.
func (o *outbox) awaitBatch(ctx context.Context) [][]byte {
	var waiting [][]byte
	o.mu.Await(ctx, nil, func() bool {
		waiting = o.waiting
		return len(waiting) > 0
	})
	n := 0
	for size := 0; n < min(len(waiting), batchMessages) && size < batchBytes; n++ {
		size += len(waiting[n])
	}
	return waiting[:n]
}

// dequeue counts the n oldest messages as delivered.
func (o *outbox) dequeue(n int) {
	o.mu.Update(func() {
		for _, message := range o.waiting[:n] {
			o.bytes -= len(message) + messageOverhead
		}
		clear(o.waiting[:n])
		o.waiting = o.waiting[n:]
		o.delivered += n
	})
}

// refuse ends every wait with err, and wakes the table that appends.
func (o *outbox) refuse(err error) {
	var wake func()
	o.mu.Update(func() {
		o.refusal = err
		wake = o.wake
	})
	if wake != nil {
		wake()
	}
}

// pauseAfter waits before another attempt, for as long as the error asks.
func pauseAfter(ctx context.Context, err error) {
	pause := broker.RetryPause
	if delay, asked := errors.AsType[broker.Delay](err); asked {
		pause = delay.Pause
	}
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
