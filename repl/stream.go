package repl

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
)

// A stream is standard output or standard error, which several goroutines may share.
//
// mu guards w, and is held for the whole of a write. The progress line's lock is taken inside it.
type stream struct {
	of       *output
	onScreen bool
	tty      *os.File // the terminal that it leads to, if that is this process's

	mu         sync.Mutex
	w          io.Writer
	readerGone func()
}

func newStream(of *output, w io.Writer, readerGone func()) *stream {
	tty := asTerminal(w)
	return &stream{of: of, onScreen: tty != nil, tty: tty, w: w, readerGone: readerGone}
}

func (s *stream) swap(w io.Writer) (old io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old = s.w
	s.w = w
	return old
}

func (s *stream) Write(b []byte) (int, error) {
	s.of.record.text(b)
	return s.write(b)
}

// write is Write without the transcript.
func (s *stream) write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var shown []byte
	if s.onScreen {
		shown = b
	}
	s.of.progress.hide() // even for a pipe, whose reader may print what it gets
	defer s.of.progress.show(shown)
	n, err := s.w.Write(b)
	if errors.Is(err, syscall.EPIPE) {
		s.readerGone()
	}
	return n, err
}

// unrecorded writes to a stream what the transcript is not to have.
type unrecorded struct{ *stream }

func (u unrecorded) Write(b []byte) (int, error) { return u.write(b) }
