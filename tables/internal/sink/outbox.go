package sink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/sink/webhook"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/work"
	"github.com/weir/weir/tables/internal/work/monitor"
)

const (
	// outboxBytes is how much may wait to be sent.
	outboxBytes = 64 << 20
	// A batch is what is sent before the acknowledgements are awaited.
	batchBytes    = 1 << 20
	batchMessages = 2000
	// messageOverhead is what holding a message costs besides its bytes.
	messageOverhead = 32
	// ackTimeout is how long a full or closing outbox waits for an acknowledgement.
	ackTimeout = 10 * time.Second
	// longestAckTimeout is how long it waits while a broker.Slow expects a delay.
	longestAckTimeout = 2 * time.Minute
)

// An outbox holds rows as messages until a broker or a webhook has acknowledged them.
//
// These hold throughout:
//   - Only the sending goroutine uses the writer, apart from ExpectsDelay. It sends the
//     oldest messages first, and holds no lock meanwhile.
//   - A message leaves waiting only once it is acknowledged. Only the sending goroutine
//     removes any, so the batch that it is sending stays at the front.
//   - Append waits while outboxBytes are waiting, which holds back the cycle.
//   - After a refusal nothing more is sent, and every wait ends with that error.
type outbox struct {
	noun    string // for the far end
	writer  broker.Writer
	address broker.Address
	text    *encode.Text
	limit   int // of a message's size
	notice  func(string)
	stop    context.CancelFunc // ends the sending goroutine
	running sync.WaitGroup

	mu        monitor.Monitor // guards the rest
	waiting   [][]byte
	bytes     int // of waiting
	given     int // rows, including any that were not queued
	delivered int
	outage    broker.Outage
	refusal   error
	wake      func() // see OnRefusal
	stalled   bool   // a wait has run out, so Close does not wait again
	closed    bool   // Close has stopped waiting
}

// IsQueued reports whether a path is one for OpenQueue.
func IsQueued(path string) bool { return broker.IsURL(path) || download.IsURL(path) }

// OpenQueue gives the broker or the webhook that a URL names.
func OpenQueue(env Env, brokers broker.Set, url string, options codec.Options) (Queue, error) {
	if download.IsURL(url) {
		a := broker.Labelled(webhook.Label(url))
		if err := broker.CheckOptions(options); err != nil {
			return nil, a.Named(err)
		}
		return openOutbox(env, "endpoint", a, options, func() (broker.Writer, error) { return webhook.New(url) })
	}
	client, a, err := brokers.Find(url, options)
	if err != nil {
		return nil, err
	}
	return openOutbox(env, "broker", a, options, func() (broker.Writer, error) {
		return client.Write(env.IO.Ctx, a, func(message string) { env.Notice(a.String() + ": " + message) })
	})
}

func openOutbox(env Env, noun string, a broker.Address, options codec.Options, connect func() (broker.Writer, error)) (Queue, error) {
	o := &outbox{noun: noun, address: a, notice: env.Notice, outage: broker.Outage{Address: a}}
	job, err := codec.NewJob(env.Compute, env.Zone, options)
	if err == nil {
		o.text, err = encode.NewText("jsonl", job)
	}
	if err == nil {
		o.writer, err = connect()
	}
	if err != nil {
		return nil, a.Named(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	o.limit = o.writer.Limit()
	o.stop = stop
	o.running.Go(func() { o.sendAll(ctx) })
	return o, nil
}

// OnRefusal implements Queue.
func (o *outbox) OnRefusal(wake func()) {
	o.mu.Update(func() { o.wake = wake })
	if o.Refusal() != nil {
		wake()
	}
}

// Refusal implements Queue.
func (o *outbox) Refusal() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.refusal == nil {
		return nil
	}
	return o.address.Named(o.refusal)
}

// Unsent implements state.Outbox.
func (o *outbox) Unsent() [][]byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.waiting)
}

// Resend implements state.Outbox.
func (o *outbox) Resend(messages [][]byte) {
	o.mu.Update(func() {
		o.given += len(messages)
		for _, message := range messages {
			o.queue(message)
		}
	})
}

// queue needs mu.
func (o *outbox) queue(message []byte) {
	o.waiting = append(o.waiting, message)
	o.bytes += len(message) + messageOverhead
}

// await returns once ready, which is called under mu, holds. It gives an error if the
// messages are refused, or if none is acknowledged for too long.
func (o *outbox) await(ctx context.Context, ready func() bool) error {
	var waited time.Duration // since the last acknowledgement
	for {
		before, _ := o.counts()
		var isReady bool
		var refusal error
		changed := o.mu.Await(ctx, time.After(ackTimeout), func() bool {
			isReady = ready()
			refusal = o.refusal
			return isReady || refusal != nil || o.delivered != before
		})
		switch {
		case isReady || refusal != nil:
			return refusal
		case ctx.Err() != nil:
			return ctx.Err()
		case changed:
			waited = 0
			continue
		}
		waited += ackTimeout
		if !o.expectsDelay() || waited >= longestAckTimeout {
			return o.giveUp(waited)
		}
	}
}

func (o *outbox) counts() (delivered, given int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.delivered, o.given
}

func (o *outbox) expectsDelay() bool {
	slow, mayBeSlow := o.writer.(broker.Slow)
	return mayBeSlow && slow.ExpectsDelay()
}

func (o *outbox) giveUp(waited time.Duration) error {
	err := fmt.Errorf("the %s acknowledged nothing for %v", o.noun, waited)
	o.mu.Update(func() {
		o.stalled = true
		if cause := o.outage.Cause; cause != nil {
			err = fmt.Errorf("%w; at the last attempt, %w", err, o.address.Explain(cause))
		}
	})
	return err
}

// Append implements Destination.
func (o *outbox) Append(run *work.Run, rows codec.Rows) error {
	w := &rowWriter{outbox: o, ctx: run.Ctx}
	o.mu.Update(func() {
		w.row = o.given
		o.given += rows.N
	})
	if err := o.text.WriteRows(run, w, rows); err != nil {
		return o.address.Named(err)
	}
	return nil
}

// A rowWriter takes whole JSON lines, and queues each as a message.
type rowWriter struct {
	*outbox
	ctx context.Context
	row int // the next, among all that were given
}

func (w *rowWriter) Write(lines []byte) (int, error) {
	err := w.await(w.ctx, func() bool { return w.bytes < outboxBytes || w.closed })
	if err != nil {
		return 0, err
	}
	own := bytes.Clone(lines)
	w.mu.Update(func() { err = w.queueLines(own) })
	return len(lines), err
}

// queueLines needs mu.
func (w *rowWriter) queueLines(lines []byte) error {
	if w.closed {
		return os.ErrClosed
	}
	for line := range bytes.Lines(lines) {
		message := line[:len(line)-1]
		if len(message) > w.limit {
			return fmt.Errorf("row %d is too large: its message has %d bytes, and the broker takes %d", w.row, len(message), w.limit)
		}
		w.queue(message)
		w.row++
	}
	return nil
}

// Close implements Destination.
func (o *outbox) Close(ctx context.Context) error {
	err := o.await(ctx, func() bool { return len(o.waiting) == 0 || o.stalled })
	o.mu.Update(func() { o.closed = true })
	o.stop()
	o.running.Wait()
	delivered, given := o.counts()
	if delivered == given {
		return nil
	}
	lost := fmt.Sprintf("%s: %d of %d rows were not delivered", o.address, given-delivered, given)
	switch {
	case err == nil: // Append has said why
		return errors.New(lost)
	case errors.Is(err, context.Canceled):
		return errors.New(lost + ": the wait was interrupted")
	}
	return fmt.Errorf("%s: %w", lost, o.address.Explain(err))
}
