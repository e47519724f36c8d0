package parquet

import "sync"

// A sequencer writes chunks in order while later ones are being encoded, and reuses
// their memory. The worker that finishes the earliest does the writing, so calls of
// write never overlap. The lock guards the fields after it, and is not held while a
// chunk is encoded or written.
type sequencer struct {
	write func(i int, c *encodedChunk) error

	mu      sync.Mutex
	moved   sync.Cond       // signals a change of next or stopped
	next    int             // the earliest chunk not yet written
	ready   []*encodedChunk // a ring, as long as workers may get ahead
	free    []*encodedChunk
	stopped bool
}

func newSequencer(ahead int, write func(int, *encodedChunk) error) *sequencer {
	s := &sequencer{write: write, ready: make([]*encodedChunk, ahead)}
	s.moved.L = &s.mu
	return s
}

// produce encodes chunk i, and writes the chunks that are then due. It must have been
// called for each earlier chunk. Once a call has failed, those that wait for it do nothing.
func (s *sequencer) produce(i int, encode func(*encodedChunk) error) error {
	c := s.take(i)
	if c == nil {
		return nil
	}
	done := false
	defer func() { // also on a panic
		if !done {
			s.stop()
		}
	}()
	if err := encode(c); err != nil {
		return err
	}
	for due := s.put(i, c); due != nil; due = s.advance() {
		if err := s.write(i, due); err != nil {
			return err
		}
		i++
	}
	done = true
	return nil
}

// take waits until the ring has room for chunk i, and gives memory for it.
// It gives nil if a failure ends the wait.
func (s *sequencer) take(i int) (c *encodedChunk) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i >= s.next+len(s.ready) {
		if s.stopped {
			return nil
		}
		s.moved.Wait()
	}
	if last := len(s.free) - 1; last >= 0 {
		c = s.free[last]
		s.free = s.free[:last]
		return c
	}
	return new(encodedChunk)
}

// put gives c back if it is the next to be written.
func (s *sequencer) put(i int, c *encodedChunk) *encodedChunk {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready[i%len(s.ready)] = c
	if i != s.next {
		return nil
	}
	return c
}

// advance frees the chunk just written, and gives the next if it is ready.
func (s *sequencer) advance() *encodedChunk {
	s.mu.Lock()
	defer s.mu.Unlock()
	written := &s.ready[s.next%len(s.ready)]
	s.free = append(s.free, *written)
	*written = nil
	s.next++
	s.moved.Broadcast()
	return s.ready[s.next%len(s.ready)]
}

func (s *sequencer) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.moved.Broadcast()
}
