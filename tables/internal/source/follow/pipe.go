package follow

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/work/monitor"
)

// pipeBytes is how much is taken from a pipe ahead of its reader.
const pipeBytes = 256 << 10

// A pipe is the input whose reads block. They have a goroutine of their own, as they
// would hold an I/O worker for good. That goroutine only fills data. It is left behind
// at close if its read cannot be interrupted.
type pipe struct {
	*decoder
	part   *part
	stop   func()
	marked int // the most bytes that readMarked may still take

	mu     monitor.Monitor // guards the rest
	data   []byte          // read, and not yet decoded
	err    error           // why reading ended
	closed bool
}

// newPipe reads what open gives. Stop is called when the pipe is closed.
func newPipe(d *decoder, name string, open func() (io.Reader, error), stop func()) *pipe {
	d.out.label = file.Label(name)
	d.out.queue.setOverflow(holdBack) // it can wait for a consumer that needs every row
	d.out.evidence.forget()           // it cannot be read again
	p := &pipe{decoder: d, part: onlyPart(name), stop: stop}
	go p.fill(open)
	return p
}

// fill is the reading goroutine. It ends at an error, or once the pipe is closed.
func (p *pipe) fill(open func() (io.Reader, error)) {
	r, err := open()
	p.put(nil, err)
	buffer := make([]byte, 64<<10)
	for err == nil {
		if !p.awaitRoom() {
			return
		}
		var n int
		n, err = r.Read(buffer)
		p.put(buffer[:n], err)
	}
}

// put adds the result of a read.
func (p *pipe) put(data []byte, err error) {
	p.mu.Update(func() {
		p.data = append(p.data, data...)
		p.err = err
	})
}

// awaitRoom reports false if the pipe is closed.
func (p *pipe) awaitRoom() (isOpen bool) {
	p.mu.Await(context.Background(), nil, func() bool {
		isOpen = !p.closed
		return len(p.data) < pipeBytes || p.closed
	})
	return isOpen
}

// next takes what has come, if anything has.
func (p *pipe) next() (b block, found bool) {
	var data []byte
	var err error
	p.mu.Update(func() {
		data = p.data
		err = p.err
		p.data = nil
	})
	b = block{part: p.part, data: data, last: err != nil}
	if b.last && !errors.Is(err, io.EOF) {
		b.notice = p.out.label + ": " + err.Error()
	}
	return b, len(data) > 0 || b.last
}

// await reports whether next has something, before the time is up.
func (p *pipe) await(ctx context.Context, timeout time.Duration) bool {
	hasAny := func() bool { return len(p.data) > 0 || p.err != nil }
	return p.mu.Await(ctx, time.After(timeout), hasAny)
}

// load takes no columns from Types alone, since an empty pipe may just be slow to start.
func (p *pipe) load(ctx context.Context) (backlog bool, err error) {
	defer func() { p.skip = false }()
	s := p.newSample(false)
	gather := func() (inputState, error) { return p.gather(ctx, s), nil }
	state, err := s.load(ctx, gather, p.wait)
	if errors.Is(err, codec.ErrNoRecord) {
		if !errors.Is(p.err, io.EOF) { // it needs no lock, as the reading goroutine has ended
			return false, p.err
		}
		err = s.readWhole()
	}
	if err == nil && state == exhausted {
		err = io.EOF
	}
	return false, err
}

// gather adds to a sample until the pipe pauses, but only for a short while.
func (p *pipe) gather(ctx context.Context, s *sample) inputState {
	const longest, pause = 250 * time.Millisecond, 20 * time.Millisecond
	left := mostSampled
	if p.dropsRows() {
		left = pipeBytes
	}
	deadline := time.Now().Add(longest)
	for p.await(ctx, pause) {
		b, _ := p.next()
		s.add(b)
		left -= len(b.data)
		switch {
		case b.last:
			return exhausted
		case left <= 0 || time.Now().After(deadline):
			return hasMore
		}
	}
	return caughtUp
}

func (p *pipe) read() (int, error) {
	now := p.env.Now()
	b, found := p.next()
	if !found {
		return 0, p.releaseDue(now)
	}
	return p.takeOrEnd(b)
}

func (p *pipe) wait(ctx context.Context) { p.await(ctx, p.env.Period) }

// mark counts at most pipeBytes as being there now, since the writer may never pause.
func (p *pipe) mark() error {
	p.marked = pipeBytes
	return nil
}

func (p *pipe) readMarked(ctx context.Context) (int, error) {
	const silence = 3 * time.Millisecond // after which a pipe counts as having no more now
	if p.marked <= 0 {
		return 0, nil
	}
	if !p.await(ctx, silence) {
		return 0, p.releaseWhole()
	}
	size, err := p.read()
	p.marked -= size
	return size, err
}

func (p *pipe) isCurrent() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.data) == 0
}

func (p *pipe) unfinished() []string { return nil }

func (p *pipe) close() {
	p.mu.Update(func() { p.closed = true })
	p.stop()
}
