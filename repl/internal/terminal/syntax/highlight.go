package syntax

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// A Class is the part that a byte plays in the code.
type Class uint8

// The classes. Column is any name in a formula that is not called.
const (
	Plain Class = iota
	Keyword
	String
	Number
	Comment
	Builtin
	Column
	Command
)

// A Highlight is how some code is to be shown.
type Highlight struct {
	Classes  []Class // one for each byte
	src      string
	partners map[int]int // from each paired bracket to the other
}

// Go highlights the code that starts at src[from:]. What comes before is a command's name.
func Go(src string, from int) Highlight {
	h := Highlight{Classes: make([]Class, len(src)), src: src, partners: map[int]int{}}
	h.fill(0, from, Command)
	code := src[from:]
	lexemes, _ := scan(code)
	var brackets []int
	var calls callStack
	for i, l := range lexemes {
		start := from + l.start
		end := from + l.end
		h.fill(start, end, classOf(code, lexemes, i))
		calls.follow(code, lexemes, i)
		switch {
		case l.opens() || l.closes():
			brackets = append(brackets, start)
		case l.token == token.STRING && calls.takesFormulas():
			h.formula(start, end)
		}
	}
	h.pair(brackets)
	return h
}

// Text highlights only the command's name that ends at src[name].
func Text(src string, name int) Highlight {
	h := Highlight{Classes: make([]Class, len(src)), src: src}
	h.fill(0, name, Command)
	return h
}

// Brackets gives the bracket under or just before the cursor, and its partner.
func (h Highlight) Brackets(cursor int) []int {
	for _, at := range []int{cursor, cursor - 1} {
		if partner, ok := h.partners[at]; ok {
			return []int{at, partner}
		}
	}
	return nil
}

func (h Highlight) fill(start, end int, class Class) {
	for i := start; i < end; i++ {
		h.Classes[i] = class
	}
}

// pair matches the brackets at the offsets. One of the wrong kind gets no partner.
func (h Highlight) pair(brackets []int) {
	var open []int
	for _, at := range brackets {
		kind := strings.IndexByte(")]}", h.src[at])
		if kind < 0 {
			open = append(open, at)
		} else if last := len(open) - 1; last >= 0 && h.src[open[last]] == "([{"[kind] {
			h.partners[at] = open[last]
			h.partners[open[last]] = at
			open = open[:last]
		}
	}
}

func classOf(src string, lexemes []lexeme, i int) Class {
	l := lexemes[i]
	switch l.token {
	case token.STRING, token.CHAR:
		return String
	case token.INT, token.FLOAT, token.IMAG:
		return Number
	case token.COMMENT:
		return Comment
	case token.IDENT:
		selected := i > 0 && lexemes[i-1].token == token.PERIOD
		if !selected && types.Universe.Lookup(src[l.start:l.end]) != nil {
			return Builtin
		}
	}
	if l.token.IsKeyword() {
		return Keyword
	}
	return Plain
}

// formulaMethods are the methods of a table whose strings are formulas.
var formulaMethods = []string{"Where", "Select", "View", "Update", "UpdateView", "Agg", "Rollup", "Window",
	"By", "CountBy", "FirstBy", "LastBy", "HeadBy", "TailBy", "PartitionBy"}

// A callStack says, for each open bracket, whether the strings directly inside it are formulas.
type callStack []bool

func (s callStack) takesFormulas() bool { return len(s) > 0 && s[len(s)-1] }

func (s *callStack) follow(src string, lexemes []lexeme, i int) {
	if lexemes[i].closes() && len(*s) > 0 {
		*s = (*s)[:len(*s)-1]
	}
	if !lexemes[i].opens() {
		return
	}
	name := ""
	if i > 0 {
		name = src[lexemes[i-1].start:lexemes[i-1].end]
	}
	isMethod := i > 1 && lexemes[i-2].token == token.PERIOD
	wraps := name == "Sprintf" || name == "string" // the second as in []string{"X = 1"}
	takesFormulas := name == "Formula" || isMethod && slices.Contains(formulaMethods, name)
	*s = append(*s, takesFormulas || wraps && s.takesFormulas())
}

// formulaToken matches a token of a formula, as it is spelled inside a Go string.
var formulaToken = lazyregexp.New(`(?s)(?P<string>'[^']*'?|\\".*?(?:\\"|$)|"[^"]*"?|` + "`[^`]*`?" + `)` +
	`|(?P<comment>/\*.*?(?:\*/|$))|(?P<number>\d[\w.]*)|(?P<name>\$?[\pL_][\pL\pM\d_.]*)|(?P<bracket>[][(){}])|\\.`)

// formula highlights the inside of the string literal at src[start:end].
func (h Highlight) formula(start, end int) {
	quote := h.src[start : start+1]
	start++
	text := strings.TrimSuffix(h.src[start:end], quote)
	h.fill(start, start+len(text), Plain)
	var brackets []int
	for _, match := range formulaToken.FindAllStringSubmatchIndex(text, -1) {
		is := func(group string) bool { return match[2*formulaToken.SubexpIndex(group)] >= 0 }
		from := start + match[0]
		to := start + match[1]
		switch {
		case is("string"):
			h.fill(from, to, String)
		case is("comment"):
			h.fill(from, to, Comment)
		case is("number"):
			h.fill(from, to, Number)
		case is("name"):
			h.fill(from, to, nameClass(h.src[from:to], text[match[1]:]))
		case is("bracket"):
			brackets = append(brackets, from)
		}
	}
	h.pair(brackets)
}

func nameClass(name, after string) Class {
	called := strings.HasPrefix(strings.TrimLeftFunc(after, unicode.IsSpace), "(")
	if called || name == "true" || name == "false" || name == "nil" {
		return Builtin
	}
	return Column
}
