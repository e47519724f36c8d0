package repl

import (
	"context"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/remote"
	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/host/secret"
)

// An output is standard output and standard error. Neither is buffered, so what
// is written to the two keeps its order.
type output struct {
	stdout, stderr             *stream
	stdoutDevice, stderrDevice display.Device
	screen                     *os.File           // one of them that is a terminal, or nil
	redirection                *redirection       // nil unless standard output is a file
	editor                     *terminal.Terminal // nil unless it shares the screen
	progress                   *progressLine
	record                     *recorder
	watched                    atomic.Bool // the statement under way has called Watch
	// fullScreen takes over standard output. It is nil unless that is a terminal that can move its cursor.
	fullScreen func(context.Context) (watch.Screen, error)
	// remoteWatching, if set, tells a client of the start and the end of a watch.
	remoteWatching func(remote.Watching)
	// remoteOffer takes the place of offer if the prompt is a client's.
	remoteOffer func(code string)
}

// newOutput calls readerGone when a write finds that either is a closed pipe.
func newOutput(stdout, stderr io.Writer, readerGone func()) *output {
	o := &output{
		progress:     newProgressLine(stderr),
		stdoutDevice: deviceOf(stdout),
		stderrDevice: deviceOf(stderr),
		screen:       asTerminal(stdout),
		redirection:  redirectionOf(stdout),
	}
	o.stdout = newStream(o, stdout, readerGone)
	o.stderr = newStream(o, stderr, readerGone)
	if f := o.screen; f != nil && os.Getenv("TERM") != "dumb" {
		o.fullScreen = func(context.Context) (watch.Screen, error) { return terminal.OpenFullScreen(f, o.editor) }
	}
	if o.screen == nil {
		o.screen = asTerminal(stderr)
	}
	return o
}

// asTerminal returns the file behind a reader or writer, if it is a terminal.
func asTerminal(stream any) *os.File {
	if f, ok := stream.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return f
	}
	return nil
}

func deviceOf(w io.Writer) display.Device {
	f := asTerminal(w)
	if f == nil {
		return display.Device{}
	}
	return display.Device{
		Width:  func() int { return terminal.Width(f) },
		Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// height gives the lines of the screen, or the usual number for a remote console's.
func (o *output) height() int {
	if o.screen != nil {
		if _, height, err := term.GetSize(int(o.screen.Fd())); err == nil && height > 0 {
			return height
		}
	}
	return 24
}

// share sends what is bound for the screen through editor. Nothing may be writing yet.
func (o *output) share(editor *terminal.Terminal) {
	o.editor = editor
	for _, s := range []*stream{o.stdout, o.stderr} {
		if asTerminal(s.w) != nil {
			s.w = editor
		}
	}
}

// render prints what depends on the device. It calls draw for standard output,
// and again as a replay would if a transcript is being recorded.
func (o *output) render(draw func(io.Writer, display.Device) error) error {
	err := draw(unrecorded{o.stdout}, o.stdoutDevice)
	if err != nil || o.record == nil {
		return err
	}
	return draw(o.record, display.Device{Width: func() int { return transcriptWidth }})
}

// offer leaves code on the next prompt, ready to edit, or prints it if there is no editor.
func (o *output) offer(code string) {
	switch {
	case o.remoteOffer != nil:
		o.remoteOffer(code)
	case o.editor != nil:
		o.editor.Prefill(escape.Text(code, "\n\t"))
	default:
		_, _ = io.WriteString(unrecorded{o.stdout}, escape.Text(code, "\n\t")+"\n")
	}
}

// notice prints a message, which may hold anyone's text, from any goroutine.
func (o *output) notice(message string) {
	_, _ = io.WriteString(o.stderr, sanitize(message)+"\n")
}

// fail prints the error of a statement or of the run.
func (o *output) fail(err error) {
	if o.editor != nil {
		o.editor.EndLine()
	}
	message := sanitize(err.Error())
	o.record.text([]byte(message + "\n"))
	_, _ = io.WriteString(unrecorded{o.stderr}, o.stderrDevice.Paint(display.Red, message)+"\n")
}

func (o *output) interrupted() {
	if o.editor != nil {
		_, _ = io.WriteString(o.editor, "\n") // the terminal has echoed ^C
	}
	o.notice("interrupted")
}

// sanitize hides a message's secrets, and escapes whatever a terminal would obey.
func sanitize(message string) string {
	return escape.Text(strings.TrimSuffix(secret.Redact(message), "\n"), "\n\t")
}
