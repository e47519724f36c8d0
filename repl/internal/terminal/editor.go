package terminal

import (
	"io"
	"strings"
	"unicode"

	"github.com/weir/weir/repl/internal/terminal/block"
	"github.com/weir/weir/repl/internal/terminal/syntax"
)

// An editor is the state of one entry, and what each key does to it.
type editor struct {
	t       *Terminal
	display *display
	block   block.Block
	recall  *block.Recall

	column   int  // that Up and Down aim for, or -1 if the last key was neither
	indented bool // the margin of the cursor's line is automatic
}

// handle acts on a key, and reports whether it has ended the entry, and with what error.
func (e *editor) handle(k key) (ended bool, err error) {
	name := k.name()
	if e.t.line.searching() {
		used := e.search(k)
		if used {
			return false, nil
		}
	}
	if name != up && name != down {
		e.column = -1
	}
	if name != "" && name != tab { // the cursor may leave the line
		e.indented = false
	}
	start, end := e.block.Line()
	switch name {
	case "":
		e.insert(k)
	case enter:
		if e.t.language.Finished(e.block.Text) {
			return true, nil
		}
		e.breakLine()
	case altEnter:
		e.breakLine()
	case tab:
		e.tab(k)
	case ctrlC:
		return true, ErrInterrupt
	case ctrlD:
		if e.block.Text == "" {
			return true, io.EOF
		}
		if start > 0 && strings.TrimSpace(e.block.Text[start:]) == "" { // run it as it is, to learn what it lacks
			e.block = block.AtEnd(e.block.Text[:start-1])
			return true, nil
		}
		e.deleteForward()
	case deleteKey:
		e.deleteForward()
	case up:
		e.move(e.block.Up, e.recall.Older)
	case down:
		e.move(e.block.Down, e.recall.Newer)
	case pageUp:
		e.block = e.recall.Older(e.block)
	case pageDown:
		e.block = e.recall.Newer(e.block)
	case ctrlA, ctrlE, ctrlT, ctrlU:
		e.edit(start, end, name)
	case ctrlK, altD:
		if e.block.Cursor == end {
			e.deleteForward()
		} else {
			e.edit(start, end, name)
		}
	case ctrlW:
		if e.block.Cursor == start {
			e.edit(0, end, backspace)
		} else {
			e.edit(start, e.block.Cursor, name) // at the first word, readline would drop the rest too
		}
	case left, right, altB, altF, backspace, ctrlY, ctrlR, ctrlS:
		e.edit(0, len(e.block.Text), name)
	case ctrlL:
		e.display.clear()
	case ctrlZ:
		e.suspend()
	}
	return false, nil
}

// suspend gives the terminal back until the process is resumed.
func (e *editor) suspend() {
	e.display.above("")
	_ = e.t.exitRaw() // a terminal that has hung up ends the next read
	suspend()
	_ = e.t.enterRaw()
	e.display.forget()
	e.display.draw(e.block, "")
}

// edit has readline apply a key to a part of the block that holds the cursor.
func (e *editor) edit(start, end int, key string) {
	part := block.Block{Text: e.block.Text[start:end], Cursor: e.block.Cursor - start}
	e.block = e.block.Replace(start, end, e.t.line.edit(part, key))
}

// deleteForward spares readline a Ctrl-D on no text, which it takes for the end of input.
func (e *editor) deleteForward() {
	if e.block.Cursor < len(e.block.Text) {
		e.edit(0, len(e.block.Text), ctrlD)
	}
}

// search gives a key to the search under way. Any that it has no use for ends it.
func (e *editor) search(k key) (used bool) {
	var keys string
	switch name := k.name(); name {
	case "":
		keys = strings.NewReplacer("\n", string(newlineMark), "\t", "").Replace(clean(k.text))
	case ctrlR, ctrlS, ctrlG, ctrlC, backspace:
		keys = name
	default:
		e.t.line.endSearch()
		e.recall.Found(e.block)
		return false
	}
	for _, r := range keys {
		found := e.t.line.press(string(r))
		if found.Text != e.block.Text { // so it is from the history, and as that is stored
			e.block.Text = decode(found.Text)
			found.Cursor = len(decode(found.Text[:found.Cursor]))
		}
		e.block.Cursor = found.Cursor
	}
	return true
}

// move goes to another line, or from the block's edge to another entry.
func (e *editor) move(toLine func(column int) (block.Block, bool), toEntry func(block.Block) block.Block) {
	if e.column < 0 {
		e.column = e.block.Column()
	}
	if moved, ok := toLine(e.column); ok {
		e.block = moved
		return
	}
	recalled := toEntry(e.block)
	if recalled != e.block {
		e.block = recalled
		e.column = -1
	}
}

// breakLine adds a line. It leaves the margin to any text that is already on its way.
func (e *editor) breakLine() {
	if e.t.keyboard.moreFollows() {
		e.block = e.block.Insert("\n")
		e.indented = false
	} else {
		e.block, e.indented = e.block.Break()
	}
}

// insert adds text. What is pasted, with brackets or without, keeps its own margins.
func (e *editor) insert(k key) {
	text := clean(k.text)
	typed := !k.pasted && !k.inBurst
	bringsMargin := !typed && syntax.Margin(text) != ""
	if bringsMargin && e.indented && e.block.InMargin() {
		start, _ := e.block.Line()
		e.block = e.block.Replace(start, e.block.Cursor, block.Block{})
		e.indented = false
	}
	e.indented = e.indented && !k.pasted
	if typed || e.indented {
		e.block = e.block.Type(text)
	} else {
		e.block = e.block.Insert(text)
	}
}

// tab indents in a margin, stays a tab in a paste, and otherwise completes.
func (e *editor) tab(k key) {
	k.inBurst = e.t.keyboard.moreFollows()
	for k.inBurst && e.t.keyboard.takeTab() { // a double tap may arrive at once, and is no paste
		k.text += "\t"
		k.inBurst = e.t.keyboard.moreFollows()
	}
	if k.inBurst || e.block.InMargin() {
		e.insert(k)
		return
	}
	completed, listing := e.t.language.Complete(e.block.Text[:e.block.Cursor], Width(e.t.out))
	if listing != "" {
		e.display.above(listing)
	}
	e.block = e.block.Replace(0, e.block.Cursor, block.AtEnd(completed))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// clean makes line ends plain, and drops the control characters that are not layout.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && r != '\n' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, lineEnds.Replace(text))
}
