package repl

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/opening"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/host/secret"
)

// previewDelay is how long a load may take before a preview is worth its while.
const previewDelay = 150 * time.Millisecond

const ctrlC = "\x03"

// A preview shows a sample of the data, or that there is none yet, while the variable t
// is made. It then hands its screen and the keys pressed in the sample to the viewer.
//
// Its goroutine alone uses its fields until stop returns.
type preview struct {
	out       *output
	interrupt func() // stops the load
	cancel    context.CancelFunc
	running   sync.WaitGroup

	screen    *replayingScreen // nil unless it is on the terminal
	resume    func()           // the output that was held back meanwhile
	dismissed bool             // q asked for the prompt
	abandoned bool             // q stopped a load that had no rows to show

	note atomic.Pointer[string] // the latest output that was held back, which any goroutine may set
}

// startPreview gives a preview that must be stopped and closed.
func startPreview(ctx context.Context, out *output, request opening.Request, interrupt func()) *preview {
	p := &preview{out: out, interrupt: interrupt}
	ctx, p.cancel = context.WithCancel(ctx)
	p.running.Go(func() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(previewDelay):
		}
		sample := request.Sample()
		if sample == nil {
			p.show(ctx, func(screen watch.Screen) { p.awaitRows(ctx, screen, request.Paths) })
			return
		}
		defer sample.Close()
		p.show(ctx, func(screen watch.Screen) { p.browse(ctx, screen, sample) })
	})
	return p
}

// show gives run the full screen. It gives up at any error, since the load does not depend on it.
func (p *preview) show(ctx context.Context, run func(watch.Screen)) {
	p.out.progress.hide()
	defer p.out.progress.show(nil)
	screen, err := p.out.fullScreen(ctx)
	if err != nil {
		return
	}
	p.screen = &replayingScreen{Screen: screen, close: sync.OnceValue(screen.Close)}
	p.resume = p.out.divert(func(text string) { p.note.Store(&text) })
	run(screen)
	if ctx.Err() == nil || p.dismissed {
		p.close()
	}
}

func (p *preview) browse(ctx context.Context, screen watch.Screen, sample *opening.Sample) {
	table := tables.Inspect(sample.Table)
	view := &previewView{View: presenter{out: p.out}.tableView(ctx, table, sample.Title), of: p}
	_, _ = watch.New(screen, p.out.stdoutDevice).Run(ctx, table, view)
}

// awaitRows says what is awaited. Rows may never come, so q stops the load, and no key is kept.
func (p *preview) awaitRows(ctx context.Context, screen watch.Screen, paths []string) {
	wake := make(chan struct{}, 1)
	redraw := time.AfterFunc(progressPeriod, func() {
		select {
		case wake <- struct{}{}:
		default:
		}
	})
	defer redraw.Stop()
	for {
		if err := screen.Draw(p.waitingFrame(screen, paths)); err != nil {
			return
		}
		redraw.Reset(progressPeriod)
		key, err := screen.Next(ctx, wake)
		if err != nil {
			return
		}
		if watch.Quits(key) {
			p.abandoned = key != ctrlC
			p.interrupt()
			return
		}
	}
}

func (p *preview) waitingFrame(screen watch.Screen, paths []string) []string {
	width, height := screen.Size()
	fit := func(text string) string {
		return display.Clip(escape.Text(secret.Redact(strings.TrimSpace(text)), ""), width)
	}
	lines := []string{fit("waiting for the first rows of " + strings.Join(paths, ", ")), p.out.progress.current(width)}
	if note := p.note.Load(); note != nil {
		lines = append(lines, fit(*note))
	}
	frame := make([]string, max(height, 1))
	copy(frame, lines)
	frame[len(frame)-1] = p.out.stdoutDevice.Paint(display.Dim, fit("q returns"))
	return frame
}

// stop leaves the last frame on the screen.
func (p *preview) stop() {
	p.cancel()
	p.running.Wait()
}

// handOver calls open, in which the first use of the full screen gets the preview's.
func (p *preview) handOver(open func() error) error {
	if p.screen != nil {
		usual := p.out.fullScreen
		defer func() { p.out.fullScreen = usual }()
		p.out.fullScreen = func(context.Context) (watch.Screen, error) { return p.screen, nil }
	}
	return open()
}

// close gives the terminal back, unless that has been done.
func (p *preview) close() {
	if p.screen == nil {
		return
	}
	err := p.screen.Close()
	p.screen = nil
	p.resume()
	if err != nil {
		p.out.fail(err)
	}
}

// A previewView lets the cursor move, and keeps every key for the whole table.
type previewView struct {
	watch.View
	of      *preview
	waiting string // the keys from the first that needs the whole table
}

func (v *previewView) Press(key string) (used bool) {
	switch {
	case key == ctrlC:
		v.of.interrupt()
		return false
	case v.waiting == "" && watch.Quits(key):
		v.of.dismissed = true
		return false
	case v.waiting == "" && movesCursor(key):
		v.View.Press(key)
	default:
		v.waiting += key
	}
	v.of.screen.keys = append(v.of.screen.keys, key)
	return true
}

func movesCursor(key string) bool {
	isSequence := strings.HasPrefix(key, "\x1b") && !strings.HasPrefix(key, "\x1b[200~") // which begins a paste
	return isSequence || slices.Contains([]string{"h", "j", "k", "l", "g", "G", "b", " ", "0", "$"}, key)
}

func (v *previewView) Draw(ctx context.Context, room watch.Room) (watch.Picture, error) {
	picture, err := v.View.Draw(ctx, room)
	parts := []string{"loading"}
	if progress := v.of.out.progress.current(room.Width); progress != "" {
		parts = append(parts, progress)
	}
	if v.waiting == "" {
		parts = append(parts, "Ctrl-C cancels")
	} else {
		parts = append(parts, "these keys wait for it: "+escape.Text(v.waiting, ""))
	}
	picture.Footer = display.Clip(strings.Join(parts, " · "), room.Width)
	picture.Again = progressPeriod
	return picture, err
}

// A replayingScreen gives keys that were pressed earlier, before any others.
type replayingScreen struct {
	watch.Screen
	keys  []string
	close func() error
}

func (s *replayingScreen) Next(ctx context.Context, wake <-chan struct{}) (key string, _ error) {
	if len(s.keys) == 0 {
		return s.Screen.Next(ctx, wake)
	}
	key = s.keys[0]
	s.keys = s.keys[1:]
	return key, nil
}

func (s *replayingScreen) Close() error { return s.close() }
