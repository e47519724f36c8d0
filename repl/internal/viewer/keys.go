package viewer

import (
	"errors"
	"strings"

	"github.com/weir/weir/repl/internal/viewer/layout"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
)

// Each key is named by one of the sequences that stand for it.
const (
	up        = "\x1b[A"
	down      = "\x1b[B"
	right     = "\x1b[C"
	left      = "\x1b[D"
	home      = "\x1b[H"
	end       = "\x1b[F"
	pageUp    = "\x1b[5~"
	pageDown  = "\x1b[6~"
	deleteKey = "\x1b[3~"
	wordLeft  = "\x1b[1;5D"
	wordRight = "\x1b[1;5C"
	enter     = "\r"
	tab       = "\t"
	esc       = "\x1b"
	backspace = "\x7f"
	ctrlA     = "\x01"
	ctrlB     = "\x02"
	ctrlC     = "\x03"
	ctrlD     = "\x04"
	ctrlE     = "\x05"
	ctrlF     = "\x06"
	ctrlK     = "\x0b"
	ctrlN     = "\x0e"
	ctrlP     = "\x10"
	ctrlU     = "\x15"
	ctrlW     = "\x17"
	paste     = "\x1b[200~" // and then the text
)

var synonyms = map[string]string{
	"\x1bOA": up, "\x1bOB": down, "\x1bOC": right, "\x1bOD": left,
	"\x1bOH": home, "\x1b[1~": home, "\x1b[7~": home,
	"\x1bOF": end, "\x1b[4~": end, "\x1b[8~": end,
	"\x1b[1;3D": wordLeft, "\x1b[1;3C": wordRight,
	"\n": enter, "\b": backspace,
}

var keyList = []layout.Key{
	{Does: "Find"},
	{Keys: "/", Does: "Search all columns"},
	{Keys: "n N", Does: "Next, previous match"},
	{Keys: "e E", Does: "Next, previous error"},
	{Keys: "t", Does: "Go to a time: 10:05, -15m"},
	{Keys: "Enter", Does: "Show the whole record"},
	{Keys: "x", Does: "Show the row with no filter"},
	{Does: "Move"},
	{Keys: "↑ ↓ k j", Does: "By a row; up pauses a log"},
	{Keys: "← → h l", Does: "By a column"},
	{Keys: "0 $", Does: "First, last column"},
	{Keys: "PgUp b", Does: "Up a screen"},
	{Keys: "PgDn Space", Does: "Down a screen"},
	{Keys: "Home g", Does: "First row"},
	{Keys: "End G", Does: "Last row, and follow"},
	{Does: "Ask"},
	{Keys: "w", Does: "Filter by a formula"},
	{Keys: "=", Does: "Keep rows with this value"},
	{Keys: "!", Does: "Leave out rows with it"},
	{Keys: "s S", Does: "Sort up, down"},
	{Keys: "c", Does: "Count by this column"},
	{Keys: "Enter", Does: "Go from a count to its rows"},
	{Keys: "d", Does: "Describe this column"},
	{Keys: "-", Does: "Hide this column"},
	{Keys: "u", Does: "Undo a step"},
	{Does: "Leave"},
	{Keys: "Esc", Does: "Cancel, or go back"},
	{Keys: "q", Does: "To the prompt, with the Go"},
}

// inputKeys are those that open a line to type on.
var inputKeys = map[string]inputKind{"/": searchInput, "w": formulaInput, "t": timeInput}

var errBusy = errors.New("one step runs at a time")

// commands are the keys that begin a job.
var commands = map[string]func(*Viewer) error{
	"n":   func(v *Viewer) error { return v.next(host.Match, 1) },
	"N":   func(v *Viewer) error { return v.next(host.Match, -1) },
	"e":   func(v *Viewer) error { return v.next(host.Failure, 1) },
	"E":   func(v *Viewer) error { return v.next(host.Failure, -1) },
	"=":   func(v *Viewer) error { return v.filter(true) },
	"!":   func(v *Viewer) error { return v.filter(false) },
	"s":   func(v *Viewer) error { return v.sort(host.SortUp) },
	"S":   func(v *Viewer) error { return v.sort(host.SortDown) },
	"c":   (*Viewer).count,
	"d":   (*Viewer).describe,
	"-":   (*Viewer).hide,
	"x":   (*Viewer).neighbours,
	enter: (*Viewer).open,
}

// Press implements watch.View.
func (v *Viewer) Press(key string) (used bool) {
	if name, ok := synonyms[key]; ok {
		key = name
	}
	// The terminal joins Esc to a key that comes right after it.
	rest, escaped := strings.CutPrefix(key, esc)
	if escaped && rest != "" && rest[0] != '[' && rest[0] != 'O' {
		v.Press(esc)
		return v.Press(rest)
	}
	v.notice = ""
	if v.input != nil {
		v.edit(key)
		return true
	}
	v.problem = nil
	cancels := key == esc || key == ctrlC || key == "u"
	switch {
	case cancels && v.job != nil:
		v.cancelJob()
		v.notice = "cancelled"
		return true
	case watch.Quits(key):
		return false
	case v.popup != nil:
		return v.pressInPopup(key)
	case v.sheet().described:
		return v.pressInDescription(key)
	}
	return v.pressInGrid(key)
}

func (v *Viewer) pressInGrid(key string) (used bool) {
	s := v.sheet()
	screenful := s.cursor.rows
	switch key {
	case up, "k":
		s.move(-1, 0)
	case down, "j":
		s.move(1, 0)
	case pageUp, "b":
		s.move(-screenful, -screenful)
	case pageDown, " ":
		s.move(screenful, screenful)
	case home, "g":
		s.moveToStart()
	case end, "G":
		s.follow()
	case left, "h":
		s.moveAcross(-1)
	case right, "l":
		s.moveAcross(1)
	case "0":
		s.column = 0
	case "$":
		s.moveAcross(len(s.columnNames()))
	case "u":
		v.undo()
	case "?":
		v.popup = &popup{}
	case esc:
		v.back()
	default:
		return v.command(key)
	}
	return true
}

func (v *Viewer) command(key string) (used bool) {
	if kind, ok := inputKeys[key]; ok { // even during a job, or the line's letters would be taken for commands
		v.popup = nil
		v.input = &input{kind: kind}
		return true
	}
	run, ok := commands[key]
	switch {
	case !ok:
	case v.job != nil:
		v.problem = errBusy
	default:
		v.popup = nil
		v.problem = run(v)
	}
	return ok
}

// pressInPopup scrolls or closes the popup. A command closes it, and acts on the grid.
func (v *Viewer) pressInPopup(key string) (used bool) {
	scrolled := v.popup.scroll(key)
	isRecord := v.popup.fields != nil
	switch {
	case scrolled:
	case key == "?" && isRecord:
		v.popup = &popup{}
	case key == esc, key == enter, key == "?", key == "u" && isRecord:
		v.popup = nil
	case key == "u":
		v.popup = nil
		v.undo()
	case v.sheet().described:
		return false
	default:
		return v.command(key)
	}
	return true
}

func (v *Viewer) pressInDescription(key string) (used bool) {
	switch key {
	case esc, enter, "u", "d":
		v.undo()
	case "?":
		v.popup = &popup{}
	default:
		return v.sheet().description.scroll(key)
	}
	return true
}
