package sink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/broker"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/work"
)

const (
	// outboxBytes is how much may wait for a broker.
	outboxBytes = 64 << 20
	// A batch is what is sent before the acknowledgements are awaited.
	batchBytes, batchMessages = 1 << 20, 2000
	// messageOverhead is what holding a message costs besides its bytes.
	messageOverhead = 32
	// patience is how long a full or closing outbox waits for an acknowledgement.
	patience = 10 * time.Second
)

// An outbox holds rows as messages until a broker has acknowledged them.
type outbox struct {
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
	refusal   error // ended the sending
	closing   bool
	stalled   bool // a wait has run out, so Close does not wait again
}

// OpenBroker gives the destination that a broker's URL names. Its Append
// returns once the rows are queued, and its Close once they are acknowledged.
func OpenBroker(env Env, brokers broker.Set, url string, options codec.Options) (Destination, error) {
	client, a, err := brokers.Find(url, options)
	if err != nil {
		return nil, err
	}
	o := &outbox{address: a, notice: env.Notice, changed: make(chan struct{}), outage: broker.Outage{Address: a}}
	job, err := codec.NewJob(env.Compute, env.Zone, options)
	if err == nil {
		o.text, err = encode.NewText("jsonl", job)
	}
	if err != nil {
		return nil, a.Named(err)
	}
	writer, err := client.Write(env.IO.Ctx, a, func(message string) { env.Notice(a.String() + ": " + message) })
	if err != nil {
		return nil, a.Named(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	o.limit, o.stop = writer.Limit(), stop
	o.running.Go(func() {
		defer writer.Close()
		for o.send(ctx, writer) {
		}
	})
	return o, nil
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
	for seen := -1; ; {
		o.mu.Lock()
		ok, changed, delivered, refusal := ready(), o.changed, o.delivered, o.refusal
		o.mu.Unlock()
		if ok || refusal != nil {
			return refusal
		}
		if bounded && delivered != seen {
			seen, timeout = delivered, time.After(patience)
		}
		select {
		case <-changed:
		case <-timeout:
			o.update(func() { o.stalled = true })
			return fmt.Errorf("the broker acknowledged nothing for %v", patience)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// send makes one attempt at the oldest messages, and reports whether to go on.
func (o *outbox) send(ctx context.Context, writer broker.Writer) bool {
	var batch [][]byte
	if o.await(ctx, false, func() bool { batch = o.waiting; return len(batch) > 0 }) != nil {
		return false
	}
	n := 0
	for size := 0; n < min(len(batch), batchMessages) && size < batchBytes; n++ {
		size += len(batch[n])
	}
	n, err := writer.Send(ctx, batch[:n])
	var notice string
	o.update(func() {
		for _, message := range batch[:n] {
			o.bytes -= len(message) + messageOverhead
		}
		clear(o.waiting[:n])
		o.waiting, o.delivered = o.waiting[n:], o.delivered+n
		if !errors.As(err, new(broker.Refusal)) {
			notice = o.outage.Note(err)
		} else if o.refusal = err; !o.closing {
			notice = "AppendTo: " + o.address.Named(err).Error()
		}
	})
	if notice != "" && ctx.Err() == nil {
		o.notice(notice)
	}
	if err != nil {
		select {
		case <-time.After(broker.RetryPause):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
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
			if line = line[:len(line)-1]; len(line) > w.limit {
				err = fmt.Errorf("row %d is too large: its message has %d bytes, and the broker takes %d", w.row, len(line), w.limit)
				return
			}
			w.waiting, w.bytes, w.row = append(w.waiting, line), w.bytes+len(line)+messageOverhead, w.row+1
		}
	})
	return len(lines), err
}

// Close implements Destination.
func (o *outbox) Close(ctx context.Context) error {
	o.update(func() { o.closing = true })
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
