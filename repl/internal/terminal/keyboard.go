package terminal

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// pasteGap is longer than the pause between the parts of a paste, and shorter
	// than that between two keystrokes.
	pasteGap = 10 * time.Millisecond
	// escapeGap is longer than the pause inside an escape sequence.
	escapeGap = 50 * time.Millisecond
)

// A keyboard reads keys only on demand, so that between prompts the terminal
// is free for whoever else reads it.
//
// One goroutine at a time calls its methods. While pending is set, in belongs to
// the goroutine that next started, which reads one key and ends.
type keyboard struct {
	in      *bufio.Reader
	pending chan key

	// While wantsEscape is set, an Esc that nothing follows goes to escapes.
	// Otherwise it is the start of the next key.
	wantsEscape atomic.Bool
	escapes     chan struct{}
}

func newKeyboard(in io.Reader) *keyboard {
	return &keyboard{in: bufio.NewReader(in), escapes: make(chan struct{}, 1)}
}

// next returns a channel that will yield the next key. It returns the same
// channel until taken is called.
func (k *keyboard) next() <-chan key {
	if k.pending == nil {
		pending := make(chan key, 1)
		k.pending = pending
		go func() { pending <- k.read() }()
	}
	return k.pending
}

func (k *keyboard) taken() { k.pending = nil }

// waiting reports whether more input has arrived already.
func (k *keyboard) waiting() bool {
	if k.pending != nil {
		return len(k.pending) > 0
	}
	return k.in.Buffered() > 0
}

// moreFollows reports whether the key just taken has another right behind it,
// which is the only sign of a paste from a terminal that sends no brackets.
// It starts a read, so it is not for a key that ends the entry.
func (k *keyboard) moreFollows() bool {
	if k.waiting() {
		return true
	}
	select {
	case following := <-k.next():
		k.pending <- following
		return true
	case <-time.After(pasteGap):
		return false
	}
}

// takeTab takes the next key if it is Tab. moreFollows must have reported one.
func (k *keyboard) takeTab() bool {
	if k.pending == nil {
		if following, _ := k.in.Peek(1); following[0] != '\t' {
			return false
		}
	}
	following := <-k.next()
	if following.name() != tab {
		k.pending <- following
		return false
	}
	k.taken()
	return true
}

// withRest adds to the key just taken, if it is text, the text that came with it.
// An edit costs as much as the entry is long, so a paste must not make one for each character.
func (k *keyboard) withRest(first key) key {
	if first.pasted || first.name() != "" {
		return first
	}
	arrived, _ := k.in.Peek(k.in.Buffered())
	n := bytes.IndexFunc(arrived, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) })
	if n < 0 {
		n = len(arrived)
	}
	first.text += string(arrived[:n])
	_, _ = k.in.Discard(n)
	return first
}

func (k *keyboard) read() key {
	inBurst := k.in.Buffered() > 0
	if err := k.divertEscapes(); err != nil {
		return key{err: err}
	}
	text, err := k.readUntil(isWholeKey)
	if text == "\r" && k.in.Buffered() > 0 {
		if following, _ := k.in.Peek(1); following[0] == '\n' { // one line end, not two
			_, _ = k.in.Discard(1)
		}
	}
	if text != pasteStart {
		return key{text: text, inBurst: inBurst || k.in.Buffered() > 0, err: err}
	}
	text, err = k.readUntil(func(s string) bool { return strings.HasSuffix(s, pasteEnd) })
	return key{text: strings.TrimSuffix(text, pasteEnd), pasted: true, err: err}
}

// divertEscapes returns once the input begins with something other than a wanted Esc.
func (k *keyboard) divertEscapes() error {
	for {
		first, err := k.in.Peek(1)
		if err != nil {
			return err
		}
		alone := first[0] == '\x1b' && k.in.Buffered() == 1
		if !alone || !k.wantsEscape.Load() {
			return nil
		}
		timer := time.AfterFunc(escapeGap, func() {
			select {
			case k.escapes <- struct{}{}:
			default:
			}
		})
		_, err = k.in.Peek(2)
		beginsSequence := timer.Stop()
		if beginsSequence || err != nil {
			return err
		}
		_, _ = k.in.Discard(1) // it has been peeked at
	}
}

func (k *keyboard) readUntil(whole func(string) bool) (string, error) {
	var text strings.Builder
	for {
		r, _, err := k.in.ReadRune()
		if err != nil {
			return "", err
		}
		text.WriteRune(r)
		if whole(text.String()) {
			return text.String(), nil
		}
	}
}

// isWholeKey reports whether s is a character or a finished escape sequence.
func isWholeKey(s string) bool {
	rest := strings.TrimLeft(s, "\x1b")
	switch rest {
	case s:
		return true
	case "", "[", "O":
		return false
	}
	last := rest[len(rest)-1]
	return rest[0] != '[' || last < ' ' || last > '?'
}
