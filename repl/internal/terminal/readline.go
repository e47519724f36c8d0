package terminal

import (
	"io"
	"unicode/utf8"

	"github.com/chzyer/readline"

	"github.com/weir/weir/repl/internal/terminal/block"
	"github.com/weir/weir/tables/host/lazyregexp"
)

// A lineEditor is readline, given one key at a time. It edits, keeps what was
// killed, and stores and searches the history. It draws nothing, since it
// cannot show a second line and steps back one column for any character.
//
// readline's goroutines touch the fields only between a send on keys and the
// answer on edited, while the caller of press waits.
type lineEditor struct {
	rl     *readline.Instance
	keys   chan string
	edited chan block.Block
	ended  chan struct{} // Readline has returned

	replacement *block.Block // for readline's buffer, after the key under way
	search      string       // the line that describes a search under way, or ""
}

func newLineEditor(historyFile string) (*lineEditor, error) {
	l := &lineEditor{keys: make(chan string), edited: make(chan block.Block), ended: make(chan struct{})}
	nothing := func() error { return nil }
	var err error
	l.rl, err = readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(l),
		Stdout:                 l,
		Listener:               l,
		FuncIsTerminal:         func() bool { return false },
		FuncGetWidth:           func() int { return 80 }, // it will not search without one
		FuncOnWidthChanged:     func(func()) {},
		FuncMakeRaw:            nothing,
		FuncExitRaw:            nothing,
		HistoryFile:            historyFile,
		HistoryLimit:           historyLimit,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true,
	})
	return l, err
}

// begin starts an entry. end must follow.
func (l *lineEditor) begin() {
	go func() {
		_, _ = l.rl.Readline() // the caller has the text already
		l.ended <- struct{}{}
	}()
}

func (l *lineEditor) end() {
	l.endSearch()
	l.press(ctrlC)
	<-l.ended
}

// edit gives what one of readline's keys makes of b.
func (l *lineEditor) edit(b block.Block, key string) block.Block {
	l.replacement = &b
	l.press(ctrlG) // which by itself does nothing
	return l.press(key)
}

func (l *lineEditor) searching() bool { return l.search != "" }

// endSearch keeps what the search has found.
func (l *lineEditor) endSearch() {
	if l.searching() {
		l.press(ctrlE)
	}
}

func (l *lineEditor) press(key string) block.Block {
	l.keys <- key
	return <-l.edited
}

// Read gives readline its next key.
func (l *lineEditor) Read(b []byte) (int, error) { return copy(b, <-l.keys), nil }

var searchLine = lazyregexp.New(`(?:failing )?(?:bck|fwd)-i-search: [^\x1b]*`)

// Write takes readline's output, which is the only place that it tells how a search stands.
func (l *lineEditor) Write(b []byte) (int, error) {
	if line := searchLine.Find(b); line != nil {
		l.search = string(line)
	}
	return len(b), nil
}

// OnChange is called by readline after each key, and with key 0 as a line starts.
func (l *lineEditor) OnChange(line []rune, pos int, key rune) (_ []rune, _ int, replaced bool) {
	if key == 0 {
		return nil, 0, false
	}
	if key == readline.CharLineEnd || !l.rl.Operation.IsSearchMode() {
		l.search = ""
	}
	if b := l.replacement; b != nil {
		line = []rune(b.Text)
		pos = utf8.RuneCountInString(b.Text[:b.Cursor])
		replaced = true
		l.replacement = nil
	}
	l.edited <- block.Block{Text: string(line), Cursor: len(string(line[:pos]))}
	return line, pos, replaced
}
