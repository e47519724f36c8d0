// Package watch shows tables and charts as they change. Start at [Watcher.Run],
// which draws a [View] on a [Screen] and gives it the keys. A [Dashboard] is a View of several.
package watch

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

// ErrLeft is what a Screen's Next gives once its user has left. It ends a watch as q does.
var ErrLeft = errors.New("the screen was left")

// A Screen is a whole terminal, in this process or another.
type Screen interface {
	Size() (width, height int)
	// Draw shows lines from the top, and may keep them.
	Draw(lines []string) error
	// Next gives the next key, or "" after a resize or when wake is ready.
	Next(ctx context.Context, wake <-chan struct{}) (string, error)
	Close() error
}

// A promptKeeper is a Screen that may outlive its view, as a client's does if the server goes.
type promptKeeper interface {
	// KeepPrompt is given Picture.Prompt before each Draw.
	KeepPrompt(prompt string)
}

// A Watcher runs one view on a full screen.
//
// Run's goroutine alone uses the screen and the view. A second one waits for changes.
// That, and any caller of Note, only sets the fields that mu guards, and wakes the first.
type Watcher struct {
	screen Screen
	device display.Device
	wake   chan struct{}

	mu      sync.Mutex
	message string // the last line that anything else printed
	ended   bool
	failure error
}

// New gives a watcher that draws nothing until Run.
func New(screen Screen, device display.Device) *Watcher {
	return &Watcher{screen: screen, device: device, wake: make(chan struct{}, 1)}
}

// Note shows the last line of text, which any goroutine printed meanwhile.
func (w *Watcher) Note(text string) {
	text = strings.TrimRight(text, "\n")
	w.update(func() { w.message = text[strings.LastIndexByte(text, '\n')+1:] })
}

func (w *Watcher) update(change func()) {
	w.mu.Lock()
	change()
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Run draws v until q or Ctrl-C, and gives what v leaves for the prompt. A
// failure stays on the screen until then, and is returned.
func (w *Watcher) Run(ctx context.Context, of host.Changing, v View) (prompt string, err error) {
	following, stop := context.WithCancel(ctx)
	var follower sync.WaitGroup
	v.Start(following, w.redraw)
	defer func() {
		stop()
		follower.Wait()
		prompt = v.Close()
	}()
	follower.Go(func() { w.follow(following, of) })
	return "", w.interact(ctx, v)
}

func (w *Watcher) interact(ctx context.Context, v View) error {
	later := time.AfterFunc(time.Hour, w.redraw)
	defer later.Stop()
	var picture Picture
	for {
		width, height := w.screen.Size()
		fresh, err := v.Draw(ctx, Room{Width: width, Height: height - 1})
		if err == nil {
			picture = fresh
		} else if ctx.Err() == nil {
			w.fail(err)
		}
		if fresh.Again > 0 {
			later.Reset(fresh.Again)
		}
		frame := make([]string, height)
		copy(frame, picture.Lines)
		status := w.status(picture, width)
		copy(frame[max(height-len(status), 0):], status)
		if keeper, ok := w.screen.(promptKeeper); ok {
			keeper.KeepPrompt(picture.Prompt)
		}
		if err := w.screen.Draw(frame); err != nil {
			return err
		}
		key, err := w.screen.Next(ctx, w.wake)
		if errors.Is(err, ErrLeft) {
			return w.firstFailure()
		}
		if err != nil {
			return errors.Join(err, w.firstFailure())
		}
		if key == "" {
			continue
		}
		w.mu.Lock()
		w.message = ""
		w.mu.Unlock()
		used := v.Press(key)
		if !used && Quits(key) {
			return w.firstFailure()
		}
	}
}

func (w *Watcher) redraw() { w.update(func() {}) }

func (w *Watcher) follow(ctx context.Context, of host.Changing) {
	err := Follow(ctx, of, w.redraw)
	if ctx.Err() == nil {
		w.fail(err)
		w.update(func() { w.ended = true })
	}
}

// fail notes err unless something has failed already.
func (w *Watcher) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failure = cmp.Or(w.failure, err)
}

func (w *Watcher) firstFailure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failure
}

// status gives the last lines of the screen.
func (w *Watcher) status(picture Picture, width int) (lines []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	parts := []string{"q returns"}
	if w.ended && w.failure == nil {
		parts[0] = "no more changes · q returns"
	}
	switch {
	case w.failure != nil:
		lines = failureLines(w.device, w.failure, width)
	case w.message != "":
		parts = append(parts, escape.Text(w.message, ""))
	case picture.Keys != "":
		for key := range strings.SplitSeq(picture.Keys, " · ") {
			longer := append(parts, key)
			if twwidth.WidthNoCache(strings.Join(longer, " · ")) > width {
				break
			}
			parts = longer
		}
	}
	if picture.Footer != "" {
		return append(lines, picture.Footer)
	}
	return append(lines, w.device.Paint(display.Dim, display.Clip(strings.Join(parts, " · "), width)))
}

// failureLines gives the lines that show err.
func failureLines(device display.Device, err error, width int) (lines []string) {
	for line := range strings.SplitSeq("failed: "+err.Error(), "\n") {
		line = display.Clip(escape.Text(line, ""), width)
		lines = append(lines, device.Paint(display.Red, line))
	}
	return lines
}
