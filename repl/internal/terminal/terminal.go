// Package terminal is the console's editor. readline edits the text and keeps
// the history; this package reads the keys, adds what a block of lines needs, and draws.
//
// Start at [Terminal.ReadLine]; editor.go says what each key does.
//
// During ReadLine only its goroutine writes to the screen: others hand it their text.
// At other times any goroutine may write, and does so holding Terminal.mu.
package terminal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"time"

	"github.com/chzyer/readline"
	"golang.org/x/term"

	"github.com/weir/weir/repl/internal/terminal/block"
	"github.com/weir/weir/repl/internal/terminal/syntax"
)

// ErrInterrupt is returned by ReadLine for Ctrl-C.
var ErrInterrupt = readline.ErrInterrupt

const (
	pasteOn  = "\x1b[?2004h"
	pasteOff = "\x1b[?2004l"
)

// A Config says how a Terminal looks, and where it keeps its history.
type Config struct {
	Continuation string // the prompt of each line after an entry's first
	HistoryFile  string // or "" to keep none
	Colour       bool
	Emphasis     bool // the terminal can underline, as for matching brackets
}

// A Language is what the editor must know about the text.
type Language interface {
	// Finished reports whether Enter runs entry.
	Finished(entry string) bool
	Highlight(entry string) syntax.Highlight
	// Complete is given the text before the cursor and the screen's width. It
	// returns that text as it should be, and any whole lines to show above the prompt.
	Complete(before string, width int) (completed, listing string)
}

// A Terminal reads edited entries, and writes text without disturbing them.
// Write and Prefill may be called from any goroutine; the other methods from one at a time.
type Terminal struct {
	in, out  *os.File
	config   Config
	language Language
	cooked   *readline.State
	keyboard *keyboard
	line     *lineEditor
	history  []string // oldest first

	mu      sync.Mutex
	prompt  *prompt // nil unless ReadLine is running
	midLine bool    // the last text written had no final newline
	prefill string

	columnUnknown bool // a child process wrote last
}

// A prompt is one call of ReadLine.
type prompt struct {
	messages chan string   // text to go above the entry
	ended    chan struct{} // closed when text may be written directly again
}

// Width is the number of columns of the terminal f.
func Width(f *os.File) int {
	width, _ := size(f)
	return width
}

func size(f *os.File) (width, height int) {
	width, height, _ = term.GetSize(int(f.Fd()))
	if width <= 0 {
		width = 80
	}
	if height <= 0 {
		height = 24
	}
	return width, height
}

// Open starts an editor that draws on out. SetLanguage must come before ReadLine.
func Open(in, out *os.File, config Config) (*Terminal, error) {
	cooked, err := readline.GetState(int(in.Fd()))
	if err != nil {
		return nil, err
	}
	t := &Terminal{in: in, out: out, config: config, cooked: cooked, keyboard: newKeyboard(in)}
	t.line, err = newLineEditor(config.HistoryFile)
	if err != nil {
		return nil, err
	}
	t.history = readHistory(config.HistoryFile)
	t.Remember("") // leaving a search of no history at all would panic
	if config.HistoryFile != "" {
		// readline has just created or rewritten the file for all to read. Should
		// this fail, the directory still keeps others out.
		_ = os.Chmod(config.HistoryFile, 0o600)
	}
	return t, nil
}

// SetLanguage says what is typed here. Call it between entries.
func (t *Terminal) SetLanguage(language Language) { t.language = language }

// Prefill puts text, of any number of lines, on the next prompt, with the cursor at its end.
func (t *Terminal) Prefill(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.prefill = lineEnds.Replace(strings.ToValidUTF8(text, "\ufffd"))
}

func (t *Terminal) enterRaw() error {
	_, err := readline.MakeRaw(int(t.in.Fd()))
	_, _ = t.out.WriteString(pasteOn)
	return err
}

func (t *Terminal) exitRaw() error {
	_, _ = t.out.WriteString(pasteOff)
	return readline.Restore(int(t.in.Fd()), t.cooked)
}

// ReadLine returns the next entry, of any number of lines. The error is io.EOF for Ctrl-D,
// the cause of ctx, or ErrInterrupt, which comes with the text that was discarded.
// The terminal is raw only during the call.
func (t *Terminal) ReadLine(ctx context.Context, promptText string) (string, error) {
	p := &prompt{messages: make(chan string), ended: make(chan struct{})}
	d := &display{out: t.out, config: t.config, language: t.language, prompt: promptText}
	e := &editor{t: t, display: d, recall: block.NewRecall(t.history), column: -1}
	t.mu.Lock()
	t.endLine() // or the prompt would erase it
	t.prompt = p
	e.block = block.AtEnd(t.prefill)
	t.prefill = ""
	t.mu.Unlock()

	_ = t.enterRaw() // a terminal that has hung up ends the first read
	t.line.begin()
	err := t.edit(ctx, e, p.messages)
	t.line.end()
	mark := ""
	if errors.Is(err, ErrInterrupt) {
		mark = "^C"
	}
	d.leave(e.block, mark)
	_ = t.exitRaw()

	t.mu.Lock()
	defer t.mu.Unlock()
	t.prompt = nil
	close(p.ended)
	_, writeErr := t.write(d.partial)
	return e.block.Text, cmp.Or(err, writeErr)
}

// edit handles keys, messages and resizes until the entry ends.
func (t *Terminal) edit(ctx context.Context, e *editor, messages <-chan string) error {
	resized := make(chan os.Signal, 1)
	notifyResize(resized)
	defer signal.Stop(resized)
	deferDraw := false
	for {
		var pause <-chan time.Time
		if deferDraw { // draw once the keys that have arrived are handled
			pause = time.After(pasteGap)
		} else {
			e.display.draw(e.block, t.line.search)
		}
		deferDraw = false
		select {
		case k := <-t.keyboard.next():
			t.keyboard.taken()
			if k.err != nil {
				return io.EOF // a terminal that has hung up gives EIO
			}
			ended, err := e.handle(t.keyboard.withRest(k))
			if ended {
				return err
			}
			deferDraw = t.keyboard.waiting()
		case text := <-messages:
			e.display.announce(text)
		case <-resized:
		case <-pause:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Write prints b. During ReadLine it goes above the prompt, in whole lines.
func (t *Terminal) Write(b []byte) (int, error) {
	for {
		t.mu.Lock()
		p := t.prompt
		if p == nil {
			defer t.mu.Unlock()
			return t.write(string(b))
		}
		t.mu.Unlock()
		select {
		case p.messages <- string(b):
			return len(b), nil
		case <-p.ended:
		}
	}
}

// EndLine moves to a new line unless the text written so far has ended one.
func (t *Terminal) EndLine() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endLine()
}

func (t *Terminal) endLine() {
	if t.columnUnknown {
		t.startLine()
	}
	if t.midLine {
		_, _ = t.write("\n")
	}
}

func (t *Terminal) write(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	t.columnUnknown = false
	t.midLine = !strings.HasSuffix(text, "\n")
	return t.out.WriteString(text)
}

// Close releases the editor. Write still works.
func (t *Terminal) Close() error {
	t.EndLine()
	return t.line.rl.Close()
}
