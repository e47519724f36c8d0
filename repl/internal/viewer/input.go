package viewer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An inputKind says what a typed line is for.
type inputKind int

const (
	searchInput inputKind = iota
	formulaInput
	timeInput
	inputKinds
)

var prompts = [inputKinds]string{searchInput: "search: ", formulaInput: "where: ", timeInput: "go to (10:05, -15m): "}

// A History is the lines that have been entered. The zero value is empty.
type History struct{ lines [inputKinds][]string }

func (h *History) add(kind inputKind, line string) {
	others := slices.DeleteFunc(h.lines[kind], func(old string) bool { return old == line })
	h.lines[kind] = append(others, line)
}

// An input is a line being typed.
type input struct {
	kind          inputKind
	before, after string   // the text on each side of the cursor
	recalled      int      // how far back in the history the text is from, or 0
	draft         string   // what was typed before that
	candidates    []string // from the latest Tab
}

func (in *input) text() string { return in.before + in.after }

// edit gives a key to the input. An error stays on the screen while its cause is mended.
func (v *Viewer) edit(key string) {
	in := v.input
	in.candidates = nil
	switch key {
	case esc, ctrlC:
		v.input = nil
		v.problem = nil
	case enter:
		v.submit(in)
	case tab:
		v.complete(in)
	case up, ctrlP:
		in.recall(v.config.History.lines[in.kind], in.recalled+1)
	case down, ctrlN:
		in.recall(v.config.History.lines[in.kind], in.recalled-1)
	default:
		in.edit(key)
	}
}

func (v *Viewer) submit(in *input) {
	if v.job != nil {
		v.problem = errBusy
		return
	}
	v.input = nil
	v.problem = nil
	text := in.text()
	if in.kind != searchInput {
		text = strings.TrimSpace(text)
	}
	if text == "" {
		return
	}
	v.config.History.add(in.kind, text)
	in.recalled = 0
	switch in.kind {
	case searchInput:
		v.searchFor(text)
	case formulaInput:
		v.where(text)
	default:
		v.goToTime(text)
	}
	v.job.typed = in
}

func (v *Viewer) complete(in *input) {
	if in.kind != formulaInput || v.config.Complete == nil {
		return
	}
	result := v.config.Complete(in.before, v.sheet().columnNames())
	in.before = in.before[:len(in.before)-result.Erase] + result.Insert
	in.candidates = result.Candidates
}

// recall shows the line that is so far back in a history.
func (in *input) recall(history []string, back int) {
	if back < 0 || back > len(history) {
		return
	}
	if in.recalled == 0 {
		in.draft = in.text()
	}
	in.recalled = back
	in.before = in.draft
	in.after = ""
	if back > 0 {
		in.before = history[len(history)-back]
	}
}

func (in *input) edit(key string) {
	_, previous := utf8.DecodeLastRuneInString(in.before)
	_, next := utf8.DecodeRuneInString(in.after)
	at := len(in.before)
	switch key {
	case left, ctrlB:
		in.moveTo(at - previous)
	case right, ctrlF:
		in.moveTo(at + next)
	case wordLeft:
		in.moveTo(in.wordStart())
	case wordRight:
		rest := strings.TrimLeftFunc(strings.TrimLeftFunc(in.after, outsideWord), inWord)
		in.moveTo(len(in.text()) - len(rest))
	case home, ctrlA:
		in.moveTo(0)
	case end, ctrlE:
		in.moveTo(len(in.text()))
	case backspace:
		in.before = in.before[:at-previous]
	case deleteKey, ctrlD:
		in.after = in.after[next:]
	case ctrlW:
		in.before = in.before[:in.wordStart()]
	case ctrlU:
		in.before = ""
	case ctrlK:
		in.after = ""
	default:
		in.before += insertion(key)
	}
}

// insertion gives the text that a key types, if any.
func insertion(key string) string {
	if pasted, ok := strings.CutPrefix(key, paste); ok {
		lines := strings.FieldsFunc(pasted, func(r rune) bool { return r == '\r' || r == '\n' })
		return strings.Join(lines, " ")
	}
	if strings.ContainsFunc(key, unicode.IsControl) {
		return ""
	}
	return key
}

func (in *input) moveTo(at int) {
	text := in.text()
	in.before = text[:at]
	in.after = text[at:]
}

func (in *input) wordStart() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(in.before, outsideWord), inWord))
}

func inWord(r rune) bool      { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
func outsideWord(r rune) bool { return !inWord(r) }
