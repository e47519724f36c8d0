package flight

import (
	"errors"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	outboxBytes = 1 << 20
	// linger lets a statement's writes go as one message.
	linger = 100 * time.Millisecond
	// patience is how long a client that does not read may hold up script code.
	patience = 10 * time.Second
)

var errNotRead = errors.New("the client has stopped reading the output")

// An outbox holds a script's output until a call's own goroutine sends it.
//
// Any goroutine may Write, and only the call's runs deliver. writer is taken before mu,
// and mu is never held during a wait or a send. Each channel holds at most one signal.
type outbox struct {
	giveUp func(error)
	binary bool          // it holds messages, which go at once and whole
	writer sync.Mutex    // keeps each Write in one piece
	news   chan struct{} // there is text
	urgent chan struct{} // it is full, or closed
	room   chan struct{} // text was taken, or delivery failed

	mu     sync.Mutex // guards what follows
	text   []byte
	closed bool
	err    error
}

// newOutbox calls giveUp if the text cannot be delivered.
func newOutbox(giveUp func(error)) *outbox {
	return &outbox{
		giveUp: giveUp,
		news:   make(chan struct{}, 1),
		urgent: make(chan struct{}, 1),
		room:   make(chan struct{}, 1),
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (o *outbox) Write(b []byte) (int, error) {
	o.writer.Lock()
	defer o.writer.Unlock()
	rest := b
	for {
		var err error
		rest, err = o.put(rest)
		if err != nil {
			return 0, err
		}
		signal(o.news)
		if len(rest) == 0 {
			return len(b), nil
		}
		signal(o.urgent)
		select {
		case <-o.room:
		case <-time.After(patience):
			o.fail(errNotRead)
		}
	}
}

// put adds as much of b as there is room for, and gives the rest.
func (o *outbox) put(b []byte) (rest []byte, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed { // a goroutine of the script's was a moment late
		return nil, o.err
	}
	n := min(len(b), outboxBytes-len(o.text))
	o.text = append(o.text, b[:n]...)
	return b[n:], o.err
}

func (o *outbox) fail(err error) {
	o.mu.Lock()
	o.err = err
	o.mu.Unlock()
	signal(o.room)
	o.giveUp(err)
}

func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	signal(o.news)
	signal(o.urgent)
}

// deliver sends the text until close, and at least once.
func (o *outbox) deliver(send func(text []byte) error) {
	for sent, last := false, false; !last; {
		<-o.news
		if !o.binary {
			select {
			case <-o.urgent:
			case <-time.After(linger):
			}
		}
		var text []byte
		text, last = o.take()
		if len(text) > 0 || last && !sent {
			if err := send(text); err != nil {
				o.fail(err)
				return
			}
			sent = true
		}
	}
}

// take keeps back a character that is cut short, so that each message is text by itself.
func (o *outbox) take() (text []byte, last bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	end := len(o.text)
	if !o.closed && !o.binary {
		end = wholeCharacters(o.text)
	}
	text = o.text[:end]
	o.text = append([]byte(nil), o.text[end:]...)
	signal(o.room)
	return text, o.closed
}

// wholeCharacters gives the length of text without a last character that is cut short.
func wholeCharacters(text []byte) int {
	for start := max(len(text)-utf8.UTFMax, 0); start < len(text); start++ {
		if !utf8.FullRune(text[start:]) {
			return start
		}
	}
	return len(text)
}
