package sink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/sink/webhook"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/work"
)

const (
	// outboxBytes is how much may wait to be sent.
	outboxBytes = 64 << 20
	// A batch is what is sent before the acknowledgements are awaited.
	batchBytes, batchMessages = 1 << 20, 2000
	// messageOverhead is what holding a message costs besides its bytes.
	messageOverhead = 32
	// patience is how long a full or closing outbox waits for an acknowledgement.
	patience = 10 * time.Second
	// longestPatience is how long it waits while a broker.Slow is excused.
	longestPatience = 2 * time.Minute
)

// An outbox holds rows as messages until a broker or a webhook has acknowledged them.
// One goroutine sends, the oldest first, and a message leaves waiting only once it is acknowledged.
type outbox struct {
	noun    string // for the far end
	writer  broker.Writer
	address broker.Address
	text    *encode.Text
	limit   int
	notice  func(string)
	stop    context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced at each change
	waiting   [][]byte
	bytes     int
	given     int // rows, including any that were turned away
	delivered int
	outage    broker.Outage
	refusal   error  // ended the sending
	wake      func() // see OnRefusal
	stalled   bool   // a wait has run out, so Close does not wait again
}

// A Queue is a Destination whose Append returns once the rows are queued, and whose
// Close returns once they are acknowledged.
type Queue interface {
	Destination
	// OnRefusal has wake called, on any goroutine, once Refusal has an error to give.
	OnRefusal(wake func())
	// Refusal gives what ended the sending, or nil.
	Refusal() error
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
	o := &outbox{noun: noun, address: a, notice: env.Notice, changed: make(chan struct{}), outage: broker.Outage{Address: a}}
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
	o.running.Go(func() {
		defer o.writer.Close()
		for o.send(ctx) {
		}
	})
	return o, nil
}

// OnRefusal implements Queue.
func (o *outbox) OnRefusal(wake func()) {
	o.update(func() { o.wake = wake })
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
	o.update(func() {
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

func (o *outbox) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	close(o.changed)
	o.changed = make(chan struct{})
}

// await returns once ready, which is called under mu, holds. If bounded, it
// gives up when nothing has been delivered for too long.
func (o *outbox) await(ctx context.Context, bounded bool, ready func() bool) error {
	var timeout <-chan time.Time
	var waited time.Duration // when timeout fires
	for seen := -1; ; {
		o.mu.Lock()
		ok, changed, delivered, refusal := ready(), o.changed, o.delivered, o.refusal
		o.mu.Unlock()
		if ok || refusal != nil {
			return refusal
		}
		if bounded && delivered != seen {
			seen = delivered
			waited = patience
			timeout = time.After(patience)
		}
		select {
		case <-changed:
		case <-timeout:
			if !o.excused() || waited >= longestPatience {
				return o.giveUp(waited)
			}
			waited += patience
			timeout = time.After(patience)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (o *outbox) excused() bool {
	slow, mayBeSlow := o.writer.(broker.Slow)
	return mayBeSlow && slow.Excused()
}

func (o *outbox) giveUp(waited time.Duration) error {
	err := fmt.Errorf("the %s acknowledged nothing for %v", o.noun, waited)
	o.update(func() {
		o.stalled = true
		if cause := o.outage.Cause; cause != nil {
			err = fmt.Errorf("%w; at the last attempt, %w", err, o.address.Explain(cause))
		}
	})
	return err
}

// send makes one attempt at the oldest messages, and reports whether to go on.
func (o *outbox) send(ctx context.Context) bool {
	var batch [][]byte
	if o.await(ctx, false, func() bool { batch = o.waiting; return len(batch) > 0 }) != nil {
		return false
	}
	n := 0
	for size := 0; n < min(len(batch), batchMessages) && size < batchBytes; n++ {
		size += len(batch[n])
	}
	n, err := o.writer.Send(ctx, batch[:n])
	refused := errors.As(err, new(broker.Refusal))
	var notice string
	var wake func()
	o.update(func() {
		for _, message := range batch[:n] {
			o.bytes -= len(message) + messageOverhead
		}
		clear(o.waiting[:n])
		o.waiting = o.waiting[n:]
		o.delivered += n
		if refused {
			o.refusal = err
			wake = o.wake
		} else {
			notice = o.outage.Note(err)
		}
	})
	if wake != nil {
		wake()
	}
	if notice != "" && ctx.Err() == nil {
		o.notice(notice)
	}
	if err != nil && !refused {
		pauseAfter(ctx, err)
	}
	return ctx.Err() == nil
}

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

// Append implements Destination.
func (o *outbox) Append(run *work.Run, rows codec.Rows) error {
	w := &rowWriter{outbox: o, ctx: run.Ctx}
	o.update(func() { w.row, o.given = o.given, o.given+rows.N })
	if err := o.text.WriteRows(run, w, rows); err != nil {
		return o.address.Named(err)
	}
	return nil
}

// A rowWriter takes whole JSON lines.
type rowWriter struct {
	*outbox
	ctx context.Context
	row int // the next, among all that were given
}

func (w *rowWriter) Write(lines []byte) (int, error) {
	err := w.await(w.ctx, true, func() bool { return w.bytes < outboxBytes })
	if err != nil {
		return 0, err
	}
	w.update(func() {
		for line := range bytes.Lines(bytes.Clone(lines)) {
			line = line[:len(line)-1]
			if len(line) > w.limit {
				err = fmt.Errorf("row %d is too large: its message has %d bytes, and the broker takes %d", w.row, len(line), w.limit)
				return
			}
			w.queue(line)
			w.row++
		}
	})
	return len(lines), err
}

// Close implements Destination.
func (o *outbox) Close(ctx context.Context) error {
	err := o.await(ctx, true, func() bool { return len(o.waiting) == 0 || o.stalled })
	o.stop()
	o.running.Wait()
	if o.delivered == o.given {
		return nil
	}
	lost := fmt.Sprintf("%s: %d of %d rows were not delivered", o.address, o.given-o.delivered, o.given)
	if err == nil { // Append has said why
		return errors.New(lost)
	} else if errors.Is(err, context.Canceled) {
		return errors.New(lost + ": the wait was interrupted")
	}
	return fmt.Errorf("%s: %w", lost, o.address.Explain(err))
}
