package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"
)

const (
	// Lines do not wrap meanwhile, so one that is too long cannot shift the others.
	// Pastes come in brackets, so that their letters are not taken for commands.
	enterFullScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
	leaveFullScreen = "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
	// A terminal that knows these shows a frame all at once.
	beginFrame = "\x1b[?2026h"
	endFrame   = "\x1b[?2026l"
)

// A FullScreen is the terminal's alternate screen, in raw mode until Close.
type FullScreen struct {
	out      *os.File
	tty      *os.File // opened for its keys, or nil
	keyboard *keyboard
	cooked   *term.State
	resized  chan os.Signal
	shown    []string
}

// OpenControlling opens the process's terminal, wherever its standard streams lead.
func OpenControlling() (*os.File, error) { return os.OpenFile(controllingTerminal, os.O_RDWR, 0) }

// OpenFullScreen takes over out. Keys come through editor, so that none typed
// ahead is lost, or from the controlling terminal if editor is nil.
func OpenFullScreen(out *os.File, editor *Terminal) (_ *FullScreen, err error) {
	s := &FullScreen{out: out, resized: make(chan os.Signal, 1)}
	if editor != nil {
		s.keyboard = editor.keyboard
	} else {
		s.tty, err = OpenControlling()
		if err != nil {
			return nil, err
		}
		s.keyboard = newKeyboard(s.tty)
	}
	s.cooked, err = term.MakeRaw(int(out.Fd()))
	if err != nil {
		return nil, errors.Join(err, s.closeTTY())
	}
	notifyResize(s.resized)
	s.keyboard.wantsEscape.Store(true)
	_, _ = out.WriteString(enterFullScreen) // a failure shows in Draw
	return s, nil
}

// Size gives the screen's columns and lines.
func (s *FullScreen) Size() (width, height int) { return size(s.out) }

// Draw shows lines from the top, and writes only those that have changed.
func (s *FullScreen) Draw(lines []string) error {
	var frame strings.Builder
	for i, line := range lines {
		if i >= len(s.shown) || line != s.shown[i] {
			fmt.Fprintf(&frame, "\x1b[%dH\x1b[2K%s", i+1, line)
		}
	}
	s.shown = lines
	if frame.Len() == 0 {
		return nil
	}
	_, err := s.out.WriteString(beginFrame + frame.String() + endFrame)
	return err
}

// Next gives the next key, or "" after a resize or when wake is ready. A paste
// is one key, which keeps its opening bracket.
func (s *FullScreen) Next(ctx context.Context, wake <-chan struct{}) (string, error) {
	if len(s.keyboard.escapes) > 0 { // it came before any key that is waiting
		<-s.keyboard.escapes
		return "\x1b", nil
	}
	select {
	case <-s.keyboard.escapes:
		return "\x1b", nil
	case k := <-s.keyboard.next():
		s.keyboard.taken()
		if k.pasted {
			return pasteStart + k.text, k.err
		}
		if k.text == ctrlZ {
			return "", s.suspend()
		}
		return k.text, k.err
	case <-s.resized:
		s.shown = nil
	case <-wake:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	return "", nil
}

// suspend gives the terminal back until the process is resumed.
func (s *FullScreen) suspend() error {
	_, err := s.out.WriteString(leaveFullScreen)
	err = errors.Join(err, term.Restore(int(s.out.Fd()), s.cooked))
	if err != nil {
		return err
	}
	suspend()
	if _, err := term.MakeRaw(int(s.out.Fd())); err != nil {
		return err
	}
	s.shown = nil
	_, err = s.out.WriteString(enterFullScreen)
	return err
}

// Close gives the terminal back as it was.
func (s *FullScreen) Close() error {
	signal.Stop(s.resized)
	s.keyboard.wantsEscape.Store(false)
	_, err := s.out.WriteString(leaveFullScreen)
	return errors.Join(err, term.Restore(int(s.out.Fd()), s.cooked), s.closeTTY())
}

func (s *FullScreen) closeTTY() error {
	if s.tty == nil {
		return nil
	}
	return s.tty.Close()
}
