package remote

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/repl/internal/watch"
)

// quitKey also tells the server that a view has ended for any other reason.
const quitKey = "q"

// A Viewer is the client's end of Screens. Its methods may be called from any goroutine.
type Viewer struct {
	Link *Link[Request, Reply]
	Open func(context.Context) (watch.Screen, error)
	// Failed is told why a view could not be shown.
	Failed func(error)

	mu      sync.Mutex
	allowed bool
	id      int
	view    *view // nil unless one has been opened
}

type view struct {
	lines  atomic.Pointer[[]string]
	wake   chan struct{}
	cancel context.CancelFunc
	ended  chan struct{}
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
		v.view.lines.Store(&state.Lines)
		signal(v.view.wake)
	}
}

func (v *Viewer) open() {
	quit := Request{Input: &Input{View: v.id, Key: quitKey}}
	if !v.allowed || v.Open == nil {
		_ = v.Link.Send(quit) // here and below, Receive finds a broken link
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	opened := &view{wake: make(chan struct{}, 1), cancel: cancel, ended: make(chan struct{})}
	opened.lines.Store(new([]string))
	v.view = opened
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

// run leaves at q without waiting for the server, so that the keys after it are the prompt's.
func (v *Viewer) run(ctx context.Context, id int, shown *view, screen watch.Screen) error {
	var told Input
	for key := ""; !watch.Quits(key); {
		width, height := screen.Size()
		if in := (Input{id, width, height, key}); in != told {
			_ = v.Link.Send(Request{Input: &in})
			told = Input{id, width, height, ""}
		}
		lines := *shown.lines.Load()
		err := screen.Draw(lines[:min(len(lines), height)])
		if err == nil {
			key, err = screen.Next(ctx, shown.wake)
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *Viewer) close() {
	if v.view != nil {
		v.view.cancel()
		<-v.view.ended
		v.view = nil
	}
}
