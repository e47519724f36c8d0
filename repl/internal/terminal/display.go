package terminal

import (
	"os"
	"slices"
	"strings"

	"github.com/weir/weir/repl/internal/terminal/block"
	"github.com/weir/weir/repl/internal/terminal/layout"
	"github.com/weir/weir/repl/internal/terminal/syntax"
)

// colours are from the terminal's own palette, so they suit its background.
var colours = [...]string{
	syntax.Keyword: "35", syntax.String: "32", syntax.Number: "36", syntax.Comment: "2",
	syntax.Builtin: "34", syntax.Column: "33", syntax.Command: "1",
}

// bracketStyle is no colour, so NO_COLOR leaves it.
const bracketStyle = "1;4"

// A display keeps one entry on the screen, and prints other text above it.
type display struct {
	out      *os.File
	config   Config
	language Language
	prompt   string

	frame   layout.Frame
	erased  bool   // the frame is not on the screen, and the cursor is on an empty row
	partial string // what has come of a message's last line
}

func (d *display) draw(b block.Block, status string) {
	entry := d.entry(b, true)
	entry.Status = status
	erase := d.erase()
	width, height := size(d.out)
	d.frame = d.frame.Next(entry, width, height)
	d.erased = false
	d.write(erase + d.frame.Draw())
}

// leave shows the whole entry for the last time, and then a mark such as ^C.
func (d *display) leave(b block.Block, mark string) {
	d.write(d.erase() + d.entry(b, false).Whole() + mark + "\n")
}

func (d *display) entry(b block.Block, matchBrackets bool) layout.Entry {
	entry := layout.Entry{Prompt: d.prompt, Continuation: d.config.Continuation, Text: b.Text, Cursor: b.Cursor}
	highlight := d.language.Highlight(b.Text)
	var brackets []int
	if matchBrackets && d.config.Emphasis {
		brackets = highlight.Brackets(b.Cursor)
	}
	entry.Style = func(offset int) string {
		switch {
		case slices.Contains(brackets, offset):
			return bracketStyle
		case d.config.Colour:
			return colours[highlight.Classes[offset]]
		}
		return ""
	}
	return entry
}

// announce prints the whole lines of text, and keeps the rest until its line ends.
func (d *display) announce(text string) {
	end := strings.LastIndexByte(text, '\n') + 1
	if end > 0 {
		d.above(d.partial + text[:end])
		d.partial = ""
	}
	d.partial += text[end:]
}

// above prints whole lines in the entry's place. draw puts it back below them.
func (d *display) above(lines string) { d.write(d.erase() + lines) }

func (d *display) clear() { d.above("\x1b[H\x1b[2J") }

// forget is for when another program has had the screen.
func (d *display) forget() {
	d.frame = layout.Frame{}
	d.erased = false
}

// erase gives what removes the frame, which the caller must write.
func (d *display) erase() string {
	if d.erased {
		return ""
	}
	d.erased = true
	return d.frame.Erase(Width(d.out))
}

// write ignores failure: a terminal that has gone ends the next read.
func (d *display) write(text string) { _, _ = d.out.WriteString(text) }
