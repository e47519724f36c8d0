package terminal

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each key is named by one of the sequences that stand for it, which is one that readline knows if it knows any.
const (
	ctrlA     = "\x01"
	left      = "\x02"
	ctrlC     = "\x03"
	ctrlD     = "\x04"
	ctrlE     = "\x05"
	right     = "\x06"
	ctrlG     = "\x07"
	tab       = "\t"
	ctrlK     = "\x0b"
	ctrlL     = "\x0c"
	enter     = "\r"
	down      = "\x0e"
	up        = "\x10"
	ctrlR     = "\x12"
	ctrlS     = "\x13"
	ctrlT     = "\x14"
	ctrlU     = "\x15"
	ctrlW     = "\x17"
	ctrlY     = "\x19"
	ctrlZ     = "\x1a"
	backspace = "\x7f"
	altB      = "\x1bb"
	altD      = "\x1bd"
	altF      = "\x1bf"
	altEnter  = "\x1b\r"
	deleteKey = "\x1b[3~"
	pageUp    = "\x1b[5~"
	pageDown  = "\x1b[6~"
)

// synonyms gives the name of each other sequence.
var synonyms = map[string]string{
	"\n": enter, "\x1b\n": altEnter, "\x0f": altEnter, "\b": backspace, "\x1b\x7f": ctrlW,
	"\x1b[A": up, "\x1bOA": up, "\x1b[B": down, "\x1bOB": down,
	"\x1b[C": right, "\x1bOC": right, "\x1b[D": left, "\x1bOD": left,
	"\x1b[H": ctrlA, "\x1bOH": ctrlA, "\x1b[1~": ctrlA, "\x1b[7~": ctrlA,
	"\x1b[F": ctrlE, "\x1bOF": ctrlE, "\x1b[4~": ctrlE, "\x1b[8~": ctrlE,
	"\x1b[1;5D": altB, "\x1b[1;3D": altB, "\x1b[1;5C": altF, "\x1b[1;3C": altF,
}

// A key is one keystroke as the terminal sent it, or one bracketed paste.
type key struct {
	text    string
	pasted  bool
	inBurst bool // it came together with another, as in a paste without brackets
	err     error
}

// name gives the key's name, or "" if it is text to insert.
func (k key) name() string {
	first, _ := utf8.DecodeRuneInString(k.text)
	if k.pasted || !unicode.IsControl(first) {
		return ""
	}
	if name, ok := synonyms[k.text]; ok {
		return name
	}
	switch k.text {
	case altB, altD, altF, altEnter:
		return k.text
	}
	if rest, ok := strings.CutPrefix(k.text, "\x1b"); ok && utf8.RuneCountInString(rest) == 1 { // a stray Esc
		return key{text: rest}.name()
	}
	return k.text
}
