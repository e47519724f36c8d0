package repl

import (
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

const (
	progressDelay  = 500 * time.Millisecond
	progressPeriod = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// A progressLine tells of the oldest operation under way, on the cursor's line
// while nothing else needs that. A nil one does nothing.
//
// Its methods are for any goroutine, and a timer draws it. mu guards the fields
// below it, and is held while the line is drawn or erased.
type progressLine struct {
	screen io.Writer
	device display.Device

	mu      sync.Mutex
	running []*operation
	timer   *time.Timer // nil while nothing is running
	hidden  int         // calls of hide that have not been undone
	midLine bool        // the cursor's line has other text
	shown   bool
}

type operation struct {
	name     string
	start    time.Time
	progress func() host.Progress
}

// newProgressLine is nil unless stderr is a terminal that can erase a line.
func newProgressLine(stderr io.Writer) *progressLine {
	if asTerminal(stderr) == nil || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &progressLine{screen: stderr, device: deviceOf(stderr)}
}

func (p *progressLine) begin(name string, progress func() host.Progress) (end func()) {
	if p == nil {
		return func() {}
	}
	op := &operation{name, time.Now(), progress}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = append(p.running, op)
	if p.timer == nil {
		p.timer = time.AfterFunc(progressPeriod, p.draw)
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		i := slices.Index(p.running, op)
		p.running = slices.Delete(p.running, i, i+1)
		if i == 0 {
			p.erase()
		}
	}
}

func (p *progressLine) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.running) == 0 {
		p.timer = nil
		return
	}
	p.timer.Reset(progressPeriod)
	op := p.running[0]
	elapsed := time.Since(op.start)
	lineIsFree := p.hidden == 0 && !p.midLine
	if elapsed >= progressDelay && lineIsFree {
		const margin = len("^C") + 1 // a line that wrapped could not be erased
		line := display.Progress(op.name, elapsed, op.progress(), max(p.device.Width()-margin, 1))
		_, _ = io.WriteString(p.screen, eraseLine+p.device.Paint(display.Dim, line))
		p.shown = true
	}
}

// current gives the line as it would be drawn now, or "" if nothing is running.
func (p *progressLine) current(width int) string {
	if p == nil {
		return ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.running) == 0 {
		return ""
	}
	op := p.running[0]
	return display.Progress(op.name, time.Since(op.start), op.progress(), width)
}

func (p *progressLine) erase() {
	if p.shown {
		_, _ = io.WriteString(p.screen, eraseLine)
		p.shown = false
	}
}

// hide keeps the line off the screen until show is called.
func (p *progressLine) hide() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hidden++
		p.erase()
	}
}

// show undoes hide. written is what the screen was given meanwhile.
func (p *progressLine) show(written []byte) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hidden--
		if len(written) > 0 {
			p.midLine = written[len(written)-1] != '\n'
		}
	}
}

// An observer shows operations' progress and, if trace is set, reports each.
type observer struct {
	out   *output
	trace bool
	// line gives the progress line of whoever the calling goroutine works for.
	line func() *progressLine
}

// Begin implements host.Observer.
func (o observer) Begin(name string, progress func() host.Progress) func(host.Outcome) {
	end := o.line().begin(name, progress)
	return func(outcome host.Outcome) {
		end()
		if o.trace {
			_, _ = io.WriteString(unrecorded{o.out.stderr}, display.Outcome(outcome)+"\n")
		}
	}
}
