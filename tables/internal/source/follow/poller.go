package follow

import (
	"context"
	"sync"
	"time"

	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/work/monitor"
)

const (
	// pollBytes is how much is taken from a broker ahead of its reader.
	pollBytes = 1 << 20
	// outageTimeout is how long a Tick waits for a broker that is known to be away.
	outageTimeout = 500 * time.Millisecond
	// firstPollTimeout is how long the first poll is tried again while no message comes.
	// It outlasts the election that follows a broker's crash.
	firstPollTimeout = 30 * time.Second
)

// A poller fetches messages from a broker. Its requests have a goroutine of
// their own, so that no one else need wait for a broker that does not answer.
//
// A poll takes all that the broker has, or fails. Polls count from 1. Only the polling
// goroutine uses the reader, and it stops fetching while pollBytes are waiting.
type poller struct {
	address broker.Address
	pollNow chan struct{} // cuts short the pause between polls
	cancel  context.CancelFunc
	running sync.WaitGroup

	// These belong to the polling goroutine.
	place       func() broker.Place // nil unless it is wanted
	reached     broker.Place        // as last passed on
	interrupted time.Time           // when the first poll began to fail

	mu      monitor.Monitor // guards the rest
	waiting []*messages
	bytes   int // of waiting
	marked  int // the poll whose messages awaitMarked waits for
	// Only the polling goroutine changes these, so it reads them without the lock.
	begun, ended int  // the latest polls
	backlog      bool // the poll in progress has said that more is to come
	outage       broker.Outage
	failure      error // of the first poll, after which there is no other
}

func newPoller(a broker.Address) *poller {
	return &poller{address: a, marked: 1, pollNow: make(chan struct{}, 1), outage: broker.Outage{Address: a}}
}

// notice queues a notice from the reader.
func (p *poller) notice(message string) {
	p.mu.Update(func() { p.queueNotice(p.address.String() + ": " + message) })
}

// start takes over the reader. If withPlaces is set, that must be a broker.Rereader.
func (p *poller) start(reader broker.Reader, withPlaces bool, period time.Duration) {
	if withPlaces {
		p.place = reader.(broker.Rereader).Place
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.running.Go(func() {
		defer reader.Close()
		p.run(ctx, reader, period)
	})
}

// queueNotice queues a notice among the messages, unless it is empty. It needs mu.
func (p *poller) queueNotice(notice string) {
	if notice != "" {
		p.waiting = append(p.waiting, &messages{notice: notice})
	}
}

// run is the polling goroutine.
func (p *poller) run(ctx context.Context, reader broker.Reader, period time.Duration) {
	for {
		p.mu.Update(func() { p.begun++ })
		err := p.poll(ctx, reader)
		isFirst := p.ended == 0
		for isFirst && p.awaitRetry(ctx, err) {
			err = p.poll(ctx, reader)
		}
		if ctx.Err() != nil {
			return
		}
		p.endPoll(err)
		if p.failure != nil {
			return
		}
		pause := period
		if err != nil {
			pause = broker.RetryPause
		}
		select {
		case <-p.pollNow:
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// endPoll records a poll's result. An error fails the first poll, and in any other is an outage.
func (p *poller) endPoll(err error) {
	p.mu.Update(func() {
		p.ended++
		p.backlog = false
		if p.ended == 1 && err != nil {
			p.failure = p.address.Explain(err)
		} else {
			p.queueNotice(p.outage.Note(err))
		}
	})
}

// awaitRetry takes the result of an attempt at the first poll. If another is worth
// making, it pauses and reports true.
func (p *poller) awaitRetry(ctx context.Context, err error) bool {
	if err == nil || broker.IsRefusal(err) || ctx.Err() != nil {
		return false
	}
	if p.outage.Cause == nil {
		p.interrupted = time.Now()
	}
	p.mu.Update(func() { p.queueNotice(p.outage.Note(err)) })
	if time.Since(p.interrupted) > firstPollTimeout {
		return false
	}
	select {
	case <-time.After(broker.RetryPause):
		return true
	case <-ctx.Done():
		return false
	}
}

// poll queues all that the broker has now.
func (p *poller) poll(ctx context.Context, reader broker.Reader) error {
	if err := reader.Mark(ctx); err != nil {
		return err
	}
	hasRoom := func() bool { return p.bytes < pollBytes }
	for {
		if !p.mu.Await(ctx, nil, hasRoom) {
			return ctx.Err()
		}
		got, more, err := reader.Next(ctx)
		p.mu.Update(func() { p.backlog = more || len(got) > 0 })
		if m := p.pack(got); m != nil {
			p.enqueue(m, err == nil)
		}
		if err != nil || !more {
			return err
		}
	}
}

// enqueue adds messages to those waiting. If they came without an error, any outage is over.
func (p *poller) enqueue(m *messages, withoutError bool) {
	p.mu.Update(func() {
		if withoutError {
			p.queueNotice(p.outage.Note(nil))
		}
		m.poll = p.begun
		p.waiting = append(p.waiting, m)
		p.bytes += m.size
	})
}

// pack makes lines of what the reader gave. It gives nil if that is nothing, and the reader has not moved.
func (p *poller) pack(got []broker.Message) *messages {
	var place broker.Place
	if p.place != nil {
		place = p.place()
	}
	if len(got) == 0 && place.Equal(p.reached) {
		return nil
	}
	m := linesOf(p.address.String(), got)
	if p.place != nil {
		p.reached = place
		m.reached = &place
		m.runs = runsOf(got)
	}
	return m
}

// mark has the broker polled afresh, for awaitMarked.
func (p *poller) mark() {
	p.mu.Update(func() { p.marked = p.begun + 1 })
	select {
	case p.pollNow <- struct{}{}:
	default:
	}
}

// awaitMarked waits for the next messages of the marked poll or an earlier one, and
// reports whether there are any. It soon gives up on a broker that is away.
func (p *poller) awaitMarked(ctx context.Context) (found bool) {
	ready := func() bool {
		found = len(p.waiting) > 0 && p.waiting[0].poll <= p.marked
		return found || p.ended >= p.marked
	}
	for ctx.Err() == nil {
		isReady := p.mu.Await(ctx, time.After(outageTimeout), ready)
		if isReady || p.isDown() {
			break
		}
	}
	return found
}

// awaitAny reports whether messages, or a failure, came before the timeout, which may be nil.
func (p *poller) awaitAny(ctx context.Context, timeout <-chan time.Time) bool {
	return p.mu.Await(ctx, timeout, func() bool { return len(p.waiting) > 0 || p.failure != nil })
}

// isDown reports whether there is an outage. One in the first poll does not count, as Follow waits it out.
func (p *poller) isDown() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.outage.Cause != nil && p.ended > 0
}

// isCurrent reports whether the broker is there, and has given all that it had when last asked.
func (p *poller) isCurrent() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.outage.Cause == nil && p.ended > 0 && !p.backlog && len(p.waiting) == 0
}

func (p *poller) firstFailure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure
}

// next takes the oldest messages that are waiting, or gives nil.
func (p *poller) next() (m *messages) {
	p.mu.Update(func() {
		if len(p.waiting) == 0 {
			return
		}
		m = p.waiting[0]
		p.waiting[0] = nil
		p.waiting = p.waiting[1:]
		p.bytes -= m.size
	})
	return m
}

func (p *poller) close() {
	p.cancel()
	p.running.Wait()
}
