package repl

import (
	"bytes"
	"io"
	"sync"

	"github.com/weir/weir/repl/internal/display"
)

// divert holds back what is bound for the screen, and tells note of it, until
// resume is called. Past a limit, the oldest of it is dropped.
func (o *output) divert(note func(text string)) (resume func()) {
	backlog := &backlog{note: note}
	var undo []func()
	for s, device := range map[*stream]display.Device{o.stdout: o.stdoutDevice, o.stderr: o.stderrDevice} {
		if device.Width != nil {
			old := s.swap(backlog)
			backlog.screen = old
			undo = append(undo, func() { s.swap(old) })
		}
	}
	return func() {
		backlog.flush()
		for _, f := range undo {
			f()
		}
	}
}

// A backlog is text that waits for the screen.
type backlog struct {
	note   func(text string)
	screen io.Writer

	mu               sync.Mutex
	text             []byte
	dropped, flushed bool
}

func (b *backlog) Write(p []byte) (int, error) {
	const maxBytes = 4 << 20
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushed {
		return b.screen.Write(p)
	}
	b.text = append(b.text, p...)
	if len(b.text) > maxBytes {
		_, b.text, _ = bytes.Cut(b.text[len(b.text)-maxBytes/2:], []byte{'\n'})
		b.dropped = true
	}
	b.note(string(p))
	return len(p), nil
}

func (b *backlog) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flushed = true
	if b.dropped {
		b.text = append([]byte("(the earliest output from during the view is left out)\n"), b.text...)
	}
	_, _ = b.screen.Write(b.text) // as with any message, there is nobody to tell of a failure
}
