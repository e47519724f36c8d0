// Package complete works out what Tab does to half-typed input. It runs none of
// that input, and reads no data from the disk: only the names of files and packages.
//
// Start at [Completer.Complete]. Each kind of place gives an offer, and offer.go
// turns that into a change to the input.
package complete

import (
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/tables/host"
)

// A Completer completes the entries of one session.
type Completer struct {
	Script host.Vocabulary
	// Commands maps each command's name to its argument as usage spells it, such as FILE.
	Commands map[string]string
	// Topics lists what a command's NAME may be.
	Topics func() []string
	// Declared lists what :edit can open.
	Declared func() []string
}

// A Result is a change to the end of the input, and the candidates to show.
type Result struct {
	Erase      int // bytes, all on the last line
	Insert     string
	Signature  string   // of the call whose argument starts here
	Candidates []string // unescaped; none if there was one and it is inserted
}

// Complete is given an entry from its first line up to the cursor.
func (c Completer) Complete(entry string) Result {
	if command := strings.TrimLeftFunc(entry, unicode.IsSpace); strings.HasPrefix(command, ":") {
		return c.command(command).resolve(entry)
	}
	return c.code(entry).resolve(entry)
}

// Formula is given a formula, which is in no Go string, up to the cursor.
func (c Completer) Formula(text string, columns []string) Result {
	return c.formula(text, columns, c.Script.Functions().Plain, "").resolve(text)
}

// TakesGoName reports whether a command's NAME is one in the script, and not a topic.
func TakesGoName(command string) bool { return command == ":doc" || command == ":edit" }

func (c Completer) command(entry string) offer {
	end := strings.IndexFunc(entry, unicode.IsSpace)
	if end < 0 {
		o := offer{typed: entry}
		for name, argument := range c.Commands {
			command := choice{name: name}
			if argument != "" {
				command.suffix = " "
			}
			o.choices = append(o.choices, command)
		}
		slices.SortFunc(o.choices, func(a, b choice) int { return strings.Compare(a.name, b.name) })
		return o
	}
	argument := strings.TrimLeftFunc(entry[end:], unicode.IsSpace)
	if entry[:end] == ":edit" {
		return offer{typed: argument, choices: plain(c.Declared())}
	}
	if TakesGoName(entry[:end]) {
		return c.code(argument)
	}
	switch strings.Trim(c.Commands[entry[:end]], "[]") {
	case "", "TEXT", "MODULE":
		return offer{}
	case "DIR":
		o := paths(argument, true)
		o.choices = slices.DeleteFunc(o.choices, func(c choice) bool { return !strings.HasSuffix(c.name, "/") })
		return o
	case "FILE":
		if text, ok := scan(argument).openString(); ok && text.offset == 0 {
			return paths(text.value, true).within(text)
		}
		return paths(argument, true)
	case "NAME":
		return offer{typed: argument, choices: plain(c.Topics())}
	}
	return c.code(argument)
}

func (c Completer) code(src string) offer {
	tokens := scan(src)
	if text, ok := tokens.openString(); ok {
		if tokens.inImport() {
			return importPaths(text.value, c.Script.ImportPaths()).within(text)
		}
		return c.argument(tokens, text).within(text)
	}
	word := trailing(src, inWord)
	if tokens.endsInLiteralOrComment() {
		return offer{}
	}
	before := src[:len(src)-len(word)]
	previous := scan(before).last().token
	if word == "" && (previous == token.LPAREN || previous == token.COMMA) {
		if signature := c.Script.Signature(before); signature != "" {
			return offer{signature: signature}
		}
	}
	if previous == token.LBRACE || previous == token.COMMA {
		fields := c.fields(before, word)
		beginsField := len(fields.matching(hasPrefixFold)) > 0
		if beginsField && !c.beginsVariable(before, fields) {
			return fields
		}
	}
	var names []string
	for _, name := range c.Script.NamesAfter(before) {
		names = append(names, name.Text)
	}
	if previous != token.PERIOD {
		for t := token.BREAK; t.IsKeyword(); t++ {
			names = append(names, t.String())
		}
		slices.Sort(names)
	}
	return offer{typed: word, choices: plain(names)}
}

// fields offers the keys of a struct literal.
func (c Completer) fields(before, word string) offer {
	o := offer{typed: word}
	for _, name := range c.Script.Fields(before) {
		o.choices = append(o.choices, choice{name: name, suffix: ": "})
	}
	return o
}

// beginsVariable reports whether the typed word fits a variable better than any
// field, as in a literal without keys.
func (c Completer) beginsVariable(before string, fields offer) bool {
	variables := offer{typed: fields.typed, choices: scope(c.Script.NamesAfter(before)).ofKind(host.Variable)}
	return len(fields.matching(strings.HasPrefix)) == 0 && len(variables.matching(strings.HasPrefix)) > 0
}

// inWord reports whether r may be part of a name.
func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// trailing gives the longest end of s whose characters all pass the test.
func trailing(s string, test func(rune) bool) string {
	return s[len(strings.TrimRightFunc(s, test)):]
}

func startsName(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r == '_' || unicode.IsLetter(r)
}
