package parquet

import "sync"

// A line writes chunks in order while later ones are being encoded, and reuses
// their memory. The worker that finishes the earliest does the writing.
type line struct {
	write func(i int, c *encodedChunk) error

	mu      sync.Mutex
	moved   sync.Cond
	next    int             // the earliest chunk not yet written
	ready   []*encodedChunk // a ring, as long as workers may get ahead
	free    []*encodedChunk
	stopped bool
}

func newLine(ahead int, write func(int, *encodedChunk) error) *line {
	l := &line{write: write, ready: make([]*encodedChunk, ahead)}
	l.moved.L = &l.mu
	return l
}

// make encodes chunk i. Each earlier chunk must be in hand or done. Once a call
// has failed, those that wait for it do nothing.
func (l *line) make(i int, encode func(*encodedChunk) error) error {
	c := l.take(i)
	done := false
	if c == nil {
		return nil
	}
	defer func() { // also on a panic
		if !done {
			l.stop()
		}
	}()
	if err := encode(c); err != nil {
		return err
	}
	for c = l.put(i, c); c != nil; c, i = l.advance(), i+1 {
		if err := l.write(i, c); err != nil {
			return err
		}
	}
	done = true
	return nil
}

func (l *line) take(i int) (c *encodedChunk) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i >= l.next+len(l.ready) {
		if l.stopped {
			return nil
		}
		l.moved.Wait()
	}
	if last := len(l.free) - 1; last >= 0 {
		c = l.free[last]
		l.free = l.free[:last]
		return c
	}
	return new(encodedChunk)
}

// put gives c back if it is the next to be written.
func (l *line) put(i int, c *encodedChunk) *encodedChunk {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ready[i%len(l.ready)] = c
	if i != l.next {
		return nil
	}
	return c
}

// advance frees the chunk just written, and gives the next if it is ready.
func (l *line) advance() *encodedChunk {
	l.mu.Lock()
	defer l.mu.Unlock()
	written := &l.ready[l.next%len(l.ready)]
	l.free = append(l.free, *written)
	*written = nil
	l.next++
	l.moved.Broadcast()
	return l.ready[l.next%len(l.ready)]
}

func (l *line) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped = true
	l.moved.Broadcast()
}
