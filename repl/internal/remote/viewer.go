package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/repl/internal/watch"
)

// quitTimeout is how long the server may take over a key that quits, before the client leaves by itself.
const quitTimeout = 3 * time.Second

// A Viewer is the client's end of Screens. Its methods may be called from any goroutine.
type Viewer struct {
	Link *Link[Request, Reply]
	Open func(context.Context) (watch.Screen, error)
	// Failed is told why a view could not be shown.
	Failed func(error)

	mu      sync.Mutex
	allowed bool
	id      int
	notice  string // for the next view
	view    *view  // nil unless one has been opened
}

// A view is one opening of the screen. Its goroutine alone uses the screen, and never
// takes Viewer.mu, so close may wait for it with that held.
type view struct {
	state  atomic.Pointer[View]
	notice string // covers the last line until a key is pressed
	wake   chan struct{}
	cancel context.CancelFunc
	ended  chan struct{}
	// quitting is set from a key that quits until the server has used it for something else.
	quitting atomic.Bool
}

// Allow lets views have the terminal until the returned function is called, which gives it back.
func (v *Viewer) Allow() (forbid func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.allowed = true
	return func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.allowed = false
		v.close()
	}
}

// Show brings the screen up to date. If that closes it, it is closed on return.
func (v *Viewer) Show(state View) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case state.ID > v.id:
		v.close()
		v.id = state.ID
		v.open()
	case state.ID < v.id || v.view == nil:
	case state.Closed:
		v.close()
	default:
		v.view.state.Store(&state)
		signal(v.view.wake)
	}
}

// Announce has the next view show text on its last line, until a key is pressed.
func (v *Viewer) Announce(text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.notice = text
}

// Latest gives what is on the screen, if there is one, and whether its user has asked to leave it.
func (v *Viewer) Latest() (shown View, quitting bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.view == nil {
		return View{}, false
	}
	return *v.view.state.Load(), v.view.quitting.Load()
}

func (v *Viewer) open() {
	quit := Request{Input: &Input{View: v.id, Left: true}}
	if !v.allowed || v.Open == nil {
		_ = v.Link.Send(quit) // here and below, Receive finds a broken link
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	opened := &view{notice: v.notice, wake: make(chan struct{}, 1), cancel: cancel, ended: make(chan struct{})}
	opened.state.Store(new(View))
	v.view = opened
	v.notice = ""
	go func() {
		defer close(opened.ended)
		screen, err := v.Open(ctx)
		if err == nil {
			err = errors.Join(v.run(ctx, quit.Input.View, opened, screen), screen.Close())
		}
		if err != nil {
			v.Failed(err)
		}
		_ = v.Link.Send(quit)
	}()
}

// run draws what the server sends, and sends it the keys.
func (v *Viewer) run(ctx context.Context, id int, shown *view, screen watch.Screen) error {
	var told Input
	var key string
	sent := 0 // keys, so far
	for {
		width, height := screen.Size()
		in := Input{View: id, Width: width, Height: height, Key: key}
		if in != told {
			_ = v.Link.Send(Request{Input: &in})
			told = Input{View: id, Width: width, Height: height}
		}
		if key != "" {
			sent++
		}
		if watch.Quits(key) {
			staysOpen := shown.awaitKeys(ctx, sent)
			if !staysOpen {
				return nil
			}
		}
		lines := shown.state.Load().Lines
		lines = lines[:min(len(lines), height)]
		if shown.notice != "" && sent == 0 && len(lines) > 0 {
			lines = append(slices.Clone(lines[:len(lines)-1]), banner(shown.notice, width))
		}
		err := screen.Draw(lines)
		if err == nil {
			key, err = screen.Next(ctx, shown.wake)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// awaitKeys waits to hear whether the view has taken so many keys without
// closing. No key is read meanwhile: those after a q that quits are the prompt's.
func (v *view) awaitKeys(ctx context.Context, keys int) (staysOpen bool) {
	v.quitting.Store(true)
	silence := time.After(quitTimeout)
	for v.state.Load().Keys < keys {
		select {
		case <-v.wake:
		case <-silence:
			return false
		case <-ctx.Done():
			return false
		}
	}
	v.quitting.Store(false)
	return true
}

func (v *Viewer) close() {
	if v.view != nil {
		v.view.cancel()
		<-v.view.ended
		v.view = nil
	}
}
