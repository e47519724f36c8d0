package logline

import (
	"iter"
	"strings"

	"github.com/weir/weir/tables/internal/cell/severity"
)

const levelLetters = "TVDINWEFCA"

// A form is a way of writing a level. An earlier one is better evidence.
type form uint8

const (
	noForm       form = iota
	capitalsForm      // INFO
	enclosedForm      // [info]
	wordForm          // info
	partForm          // app.INFO, [core:info]
	letterForm        // I, [I]
	forms
)

// A mention is a token that may hold the line's level.
type mention struct {
	token
	level      Span
	form       form
	index      int  // among the tokens on its side of the time
	afterProse bool // a plain word stands before it
}

// How far to look for a level.
const (
	mostTokens     = 9
	mostProseWords = 2
)

// mentions gives the tokens of text[at:] that may hold a level, up to where the message has plainly begun.
func mentions(text []byte, at int) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		proseWords := 0
		for index := 0; index < mostTokens && at < len(text) && proseWords <= mostProseWords; index++ {
			m := mention{token: tokenAt(text, at), index: index, afterProse: proseWords > 0}
			m.level, m.form = levelIn(text, m.token)
			if m.form != noForm && !yield(m) {
				return
			}
			if m.isProse(text) {
				proseWords++
			}
			at = m.next
		}
	}
}

func levelIn(text []byte, t token) (Span, form) {
	start := t.start
	end := t.end
	enclosed := t.bracketed || end-start > 2 && text[start] == '*' && text[end-1] == '*'
	if enclosed {
		start = skip(text[:end-1], start+1, isBlank)
		end = max(start, skipBack(text, end-1, isBlank))
	}
	word := text[start:end]
	switch {
	case len(word) == 1 && isOneOf(word[0], levelLetters):
		return span(start, end), letterForm
	case !severity.IsWord(word) && !isCompanion(word):
		return levelPart(text, start, end, enclosed)
	case enclosed:
		return span(start, end), enclosedForm
	case isCapitals(word):
		return span(start, end), capitalsForm
	}
	return span(start, end), wordForm
}

// levelPart finds a level that is the first or last part of text[start:end].
func levelPart(text []byte, start, end int, enclosed bool) (Span, form) {
	if hasValueOrQuote(text[start:end]) {
		return Span{}, noForm
	}
	if byteAt(text, end-1) == ']' { // util.py[DEBUG]
		inner := skipBack(text, end-1, isUpper)
		if inner > start && text[inner-1] == '[' && isFirmWord(text[inner:end-1]) {
			return span(inner, end-1), partForm
		}
	}
	const constantPrefix = "LOG_" // as in syslog.h
	if name := start + len(constantPrefix); hasAt(text[:end], start, constantPrefix) && isFirmWord(text[name:end]) {
		return span(name, end), partForm
	}
	last := max(start, skipBack(text, end, isLetter))
	lastWord := text[last:end]
	isName := byteAt(text, last-1) != ':' && !isCapitals(lastWord) && !consistsOf(lastWord, isLower)
	if last > start && isOneOf(text[last-1], ":/.") && isFirmWord(lastWord) && !isName && text[start] != '/' {
		return span(last, end), partForm
	}
	if enclosed && last > start+1 && text[last-1] == '#' && consistsOf(lastWord, isLower) && isFirmWord(lastWord) { // [shop.App#info]
		return span(last, end), partForm
	}
	slash := skip(text[:end], start, isLower)
	isLabel := byteAt(text, slash) == '/' && isUpper(byteAt(text, slash+1)) && byteAt(text, end) == ':'
	if isLabel && isFirmWord(text[start:slash]) { // warning/ApiListener:
		return span(start, slash), partForm
	}
	first := skip(text[:end], start, isUpper)
	if enclosed && first < end && isOneOf(text[first], ":/ ") && isFirmWord(text[start:first]) {
		return span(start, first), partForm
	}
	return Span{}, noForm
}

func isCapitals(word []byte) bool { return len(word) > 1 && isUpper(word[0]) && isUpper(word[1]) }

// isCompanion reports whether word is one that PostgreSQL writes in the place of a level.
func isCompanion(word []byte) bool {
	switch string(word) {
	case "DETAIL", "HINT", "STATEMENT", "CONTEXT", "QUERY", "LOCATION":
		return true
	}
	return false
}

// vagueWords are levels in a few logs, but in more they name a component or an outcome.
var vagueWords = strings.Fields("log config system success fail fine war verb assert")

// isFirmWord reports whether word is a level, and is seldom anything else.
func isFirmWord(word []byte) bool {
	if !severity.IsWord(word) {
		return false
	}
	for _, vague := range vagueWords {
		if len(word) == len(vague) && strings.EqualFold(string(word), vague) {
			return string(word) == "LOG"
		}
	}
	return true
}

func (m mention) word(text []byte) []byte { return text[m.level.Start:m.level.End] }

// isPlain reports whether m, taken alone, is plainly a level.
func (m mention) isPlain(text []byte) bool {
	word := m.word(text)
	if m.form == letterForm {
		startsSentence := m.index == 0 && m.gap == spaceGap && !m.bracketed && !isCapitals(text[m.next:])
		return !m.afterProse && !startsSentence
	}
	isMarked := isCapitals(word) || m.form == enclosedForm || m.form == wordForm && m.gap == ruleGap || m.bracketed && text[m.level.Start-1] == ':'
	return isMarked && isFirmWord(word) && !m.afterProse
}

// A slot is where the lines of a log have their level.
type slot struct {
	form        form // noForm if they have none
	beforeTime  bool
	usual, last int // the commonest and the greatest index
}

// opensLine reports whether the level is a word in capitals at the start of a line.
func (s slot) opensLine() bool { return s.beforeTime && s.form == capitalsForm && s.last == 0 }

// customLevel gives the first token of a lead if it is a word in capitals. In a log whose
// level opens the line, that is a level of the program's own, such as CONNECT.
func customLevel(lead []byte) (mention, bool) {
	t := tokenAt(lead, leadStart(lead))
	word := lead[t.start:t.end]
	return mention{token: t, level: span(t.start, t.end), form: capitalsForm}, len(word) > 2 && consistsOf(word, isUpper)
}

// find gives the mention in text[at:] that fills the slot.
func (s slot) find(text []byte, at int) (mention, bool) {
	for m := range mentions(text, at) {
		if m.index > s.last+1 {
			break
		}
		if m.form != s.form {
			continue
		}
		isMarked := m.gap != spaceGap && m.form == capitalsForm
		if m.index == s.usual || isMarked || m.index <= s.last && m.isPlain(text) {
			return m, true
		}
	}
	return mention{}, false
}

// leadingLevel gives the first token of text[at:] if it is plainly a level.
func leadingLevel(text []byte, at int) (mention, bool) {
	if at >= len(text) {
		return mention{}, false
	}
	m := mention{token: tokenAt(text, at)}
	m.level, m.form = levelIn(text, m.token)
	isWhole := m.form == capitalsForm || m.form == enclosedForm
	return m, isWhole && m.isPlain(text)
}

// redisLevel names the mark at text[at], in a line that starts as Redis's do, with "pid:role ".
func redisLevel(text []byte, timeStart, at int) string {
	role := skip(text, 0, isDigit) + 1
	if role == 1 || role+2 != timeStart || text[role-1] != ':' || !isOneOf(text[role], "MSCX") || byteAt(text, at+1) != ' ' {
		return ""
	}
	switch text[at] {
	case '.':
		return "debug"
	case '-':
		return "verbose"
	case '*':
		return "notice"
	case '#':
		return "warning"
	}
	return ""
}

// ciscoLevel gives the digit of a tag such as %LINK-3-UPDOWN, if text[at:] starts with one.
func ciscoLevel(text []byte, at int) Span {
	if byteAt(text, at) != '%' {
		return Span{}
	}
	digit := skip(text, at+1, func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' }) + 1
	if byteAt(text, digit-1) != '-' || !isOneOf(byteAt(text, digit), "01234567") || byteAt(text, digit+1) != '-' {
		return Span{}
	}
	return span(digit, digit+1)
}
