// Package layout places an entry on the rows of a terminal, and gives the
// escape sequences that draw and erase it. It breaks rows itself, so that it
// always knows which row the cursor is on.
package layout

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/tables/host/escape"
)

const (
	tabWidth = 4
	// eraseDown erases the cursor's row and those below. It starts from the second column:
	// tmux takes an erase from the top left corner for a cleared screen, and saves that in its history.
	eraseDown = "\r\x1b[C\x1b[J\r\x1b[K"
)

// An Entry is text to show after a prompt.
type Entry struct {
	Prompt, Continuation string // before the first line, and before each other
	Text                 string
	Cursor               int // in bytes
	// Style gives the parameters of the "select graphic rendition" sequence for a byte of Text. It may be nil.
	Style func(offset int) string
	// Status is a line to show below the text, if it is not empty.
	Status string
}

// A cell is one character on the screen.
type cell struct {
	char  rune
	width int
	style string
}

type row []cell

// A Frame is the rows that are on the screen, and the cursor's place among them.
// The zero Frame is an empty screen.
type Frame struct {
	rows        []row
	row, column int
	top         int // how many of the entry's rows are scrolled out above
}

// Width is the number of columns that r takes.
func Width(r rune) int {
	width := 0
	for _, c := range appendCells(nil, r, "") {
		width += c.width
	}
	return width
}

// appendCells adds r as it is shown: a tab as spaces, and a control character as Go spells it.
func appendCells(to row, r rune, style string) row {
	if r >= ' ' && r < utf8.RuneSelf-1 {
		return append(to, cell{r, 1, style})
	}
	shown := strings.Repeat(" ", tabWidth)
	if r != '\t' {
		shown = escape.Text(string(r), "")
	}
	for _, char := range shown {
		to = append(to, cell{char, twwidth.WidthWithOptions(string(char), twwidth.Options{}), style})
	}
	return to
}

func plain(text string) (cells row) {
	for _, r := range text {
		cells = appendCells(cells, r, "")
	}
	return cells
}

// lines gives each line with its prompt, and the cursor's line and its index there.
func (e Entry) lines() (lines []row, cursorLine, cursorIndex int) {
	line := plain(e.Prompt)
	for offset, r := range e.Text + "\n" {
		if offset == e.Cursor {
			cursorLine = len(lines)
			cursorIndex = len(line)
		}
		switch {
		case r == '\n':
			lines = append(lines, line)
			line = plain(e.Continuation)
		case e.Style == nil:
			line = appendCells(line, r, "")
		default:
			line = appendCells(line, r, e.Style(offset))
		}
	}
	return lines, cursorLine, cursorIndex
}

// wrap breaks a line into rows. A wide character moves down whole.
func (r row) wrap(width int) (rows []row) {
	start := 0
	used := 0
	for i, c := range r {
		if used+c.width > width && used > 0 {
			rows = append(rows, r[start:i])
			start = i
			used = 0
		}
		used += c.width
	}
	return append(rows, r[start:])
}

// locate finds cell i of a line among its rows. The end of a line that fills
// its last row is at the start of one more.
func locate(rows []row, i, width int) (y, x int) {
	for y < len(rows)-1 && i >= len(rows[y]) {
		i -= len(rows[y])
		y++
	}
	x = rows[y][:i].width()
	if x >= width {
		return y + 1, 0
	}
	return y, x
}

func (r row) width() (width int) {
	for _, c := range r {
		width += c.width
	}
	return width
}

// Next lays e out in place of f, on a screen of that size. An entry too tall
// for it scrolls no further than it must to show the cursor.
func (f Frame) Next(e Entry, width, height int) Frame {
	var next Frame
	lines, cursorLine, cursorIndex := e.lines()
	for i, line := range lines {
		rows := line.wrap(width)
		if i == cursorLine {
			y, x := locate(rows, cursorIndex, width)
			if y == len(rows) {
				rows = append(rows, nil)
			}
			next.row = len(next.rows) + y
			next.column = x
		}
		next.rows = append(next.rows, rows...)
	}
	var status []row
	if e.Status != "" && height > 1 {
		status = plain(e.Status).wrap(width)[:1]
	}
	room := min(height-len(status), len(next.rows))
	next.top = min(f.top, next.row, len(next.rows)-room)
	next.top = max(next.top, next.row-room+1)
	next.rows = append(next.rows[next.top:next.top+room], status...)
	next.row -= next.top
	return next
}

// Draw shows the frame, starting from the first column of an empty row.
func (f Frame) Draw() string {
	var b strings.Builder
	write(&b, f.rows)
	below := len(f.rows) - 1 - f.row
	if below > 0 {
		fmt.Fprintf(&b, "\x1b[%dA", below)
	}
	if below > 0 || f.column != f.rows[f.row].width() {
		fmt.Fprintf(&b, "\x1b[%dG", f.column+1)
	}
	return b.String()
}

// Erase removes the frame from a screen that is now so wide, and leaves the cursor
// where it began. A screen that has narrowed is taken to have wrapped the rows anew.
func (f Frame) Erase(width int) string {
	up := 0
	for _, r := range f.rows[:f.row] {
		up += len(r.wrap(width))
	}
	if f.column > 0 {
		up += f.cursorWraps(width)
	}
	if up == 0 {
		return eraseDown
	}
	return fmt.Sprintf("\x1b[%dA", up) + eraseDown
}

// cursorWraps counts the breaks that width puts before the cursor in its own row.
func (f Frame) cursorWraps(width int) int {
	rows := f.rows[f.row].wrap(width)
	column := f.column
	for y, r := range rows {
		column -= r.width()
		if column < 0 {
			return y
		}
	}
	return len(rows) - 1
}

// Whole shows all of e. The terminal wraps it, so that it can be copied as it was typed.
func (e Entry) Whole() string {
	var b strings.Builder
	lines, _, _ := e.lines()
	write(&b, lines)
	return b.String()
}

func write(b *strings.Builder, rows []row) {
	style := ""
	setStyle := func(next string) {
		if next != style && style != "" {
			b.WriteString("\x1b[0m")
		}
		if next != style && next != "" {
			b.WriteString("\x1b[" + next + "m")
		}
		style = next
	}
	for y, r := range rows {
		if y > 0 {
			b.WriteByte('\n')
		}
		for _, c := range r {
			setStyle(c.style)
			b.WriteRune(c.char)
		}
		setStyle("")
	}
}
