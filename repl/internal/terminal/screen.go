package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/chzyer/readline"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

const (
	// eraseStart begins every write with which readline erases the line.
	eraseStart = "\x1b[J\x1b[2K"
	// eraseDown erases the cursor's row and those below. It starts from the second column:
	// tmux takes an erase from the top left corner for a cleared screen, and saves that in its history.
	eraseDown = "\r\x1b[C\x1b[J\r\x1b[K"
	// paintEnd ends what Paint returns. What readline adds after it is dropped.
	paintEnd = "\ufdd1"
)

// A screen is readline's painter and its output. It moves the cursor itself,
// because readline steps back one column for each character, however wide.
type screen struct {
	out          *os.File
	continuation string

	mu     sync.Mutex
	indent int // the width of the prompt
	row    int // of the cursor, below the prompt
	closed bool
}

func (s *screen) setPrompt(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.indent = twwidth.Width(text)
}

// close drops further output: readline erases the line some time after it is closed.
func (s *screen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

// Paint draws the line after its prompt and leaves the cursor at pos.
func (s *screen) Paint(line []rune, pos int) []rune {
	s.mu.Lock()
	defer s.mu.Unlock()
	text := strings.ReplaceAll(string(line), string(editMark), "")
	if strings.HasSuffix(text, "\n") { // submitted, so it can take its true shape
		s.row = 0
		return []rune(strings.ReplaceAll(text, string(newlineMark), "\n"+s.continuation) + paintEnd)
	}
	width := Width(s.out)
	cursor := place{s.indent / width, s.indent % width}.after(line[:pos], width)
	end := cursor.after(line[pos:], width)
	if end.column == 0 {
		text += " \r" // a terminal wraps only when there is more to show
	}
	if end.row > cursor.row {
		text += fmt.Sprintf("\x1b[%dA", end.row-cursor.row)
	}
	if end != cursor {
		text += fmt.Sprintf("\x1b[%dG", cursor.column+1)
	}
	s.row = cursor.row
	return []rune(text + paintEnd)
}

func (s *screen) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return len(b), nil
	}
	text, _, _ := strings.Cut(string(b), paintEnd)
	if strings.HasPrefix(text, eraseStart) {
		text = eraseDown
		if s.row > 0 {
			text = fmt.Sprintf("\x1b[%dA", s.row) + text
		}
		s.row = 0
	}
	_, err := s.out.WriteString(text)
	return len(b), err
}

// A place is a cell of the screen, relative to the start of the prompt.
type place struct{ row, column int }

// after is where the cursor ends when text is shown from p, on a screen so wide.
func (p place) after(text []rune, width int) place {
	for _, r := range text {
		var cells []int
		switch r {
		case editMark:
		case '\t': // readline shows it as spaces
			cells = slices.Repeat([]int{1}, readline.TabWidth)
		default:
			cells = []int{twwidth.WidthWithOptions(string(r), twwidth.Options{})}
		}
		for _, w := range cells {
			if p.column+w > width { // a wide character moves down whole
				p = place{p.row + 1, 0}
			}
			if p.column += w; p.column >= width {
				p = place{p.row + 1, 0}
			}
		}
	}
	return p
}
