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

// A candidate is a token that may hold the line's level.
type candidate struct {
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

// candidates gives the tokens of text[at:] that may hold a level, up to where the message has plainly begun.
func candidates(text []byte, at int) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		proseWords := 0
		for index := 0; index < mostTokens && at < len(text) && proseWords <= mostProseWords; index++ {
			m := candidate{token: tokenAt(text, at), index: index, afterProse: proseWords > 0}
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

// levelIn gives the level that a token holds and its form, or noForm.
func levelIn(text []byte, t token) (Span, form) {
	start := t.start
	end := t.end
	isStarred := end-start > 2 && text[start] == '*' && text[end-1] == '*'
	enclosed := t.bracketed || isStarred
	if enclosed {
		start = skip(text[:end-1], start+1, isBlank)
		end = max(start, skipBack(text, end-1, isBlank))
	}
	word := text[start:end]
	switch {
	case len(word) == 1 && isOneOf(word[0], levelLetters):
		return span(start, end), letterForm
	case !severity.IsWord(word) && !isPostgresLabel(word):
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
		if inner > start && text[inner-1] == '[' && isSureLevel(text[inner:end-1]) {
			return span(inner, end-1), partForm
		}
	}
	const constantPrefix = "LOG_" // as in syslog.h
	if name := start + len(constantPrefix); hasAt(text[:end], start, constantPrefix) && isSureLevel(text[name:end]) {
		return span(name, end), partForm
	}
	last := max(start, skipBack(text, end, isLetter))
	lastWord := text[last:end]
	isName := byteAt(text, last-1) != ':' && !isCapitals(lastWord) && !consistsOf(lastWord, isLower)
	isLastPart := last > start && isOneOf(text[last-1], ":/.") && text[start] != '/' // app.INFO, and not a path
	if isLastPart && !isName && isSureLevel(lastWord) {
		return span(last, end), partForm
	}
	followsHash := enclosed && last > start+1 && text[last-1] == '#' // [shop.App#info]
	if followsHash && consistsOf(lastWord, isLower) && isSureLevel(lastWord) {
		return span(last, end), partForm
	}
	slash := skip(text[:end], start, isLower)
	isLabel := byteAt(text, slash) == '/' && isUpper(byteAt(text, slash+1)) && byteAt(text, end) == ':'
	if isLabel && isSureLevel(text[start:slash]) { // warning/ApiListener:
		return span(start, slash), partForm
	}
	first := skip(text[:end], start, isUpper)
	if enclosed && first < end && isOneOf(text[first], ":/ ") && isSureLevel(text[start:first]) {
		return span(start, first), partForm
	}
	return Span{}, noForm
}

func isCapitals(word []byte) bool { return len(word) > 1 && isUpper(word[0]) && isUpper(word[1]) }

// isPostgresLabel reports whether word is one that PostgreSQL writes in the place of a level.
func isPostgresLabel(word []byte) bool {
	switch string(word) {
	case "DETAIL", "HINT", "STATEMENT", "CONTEXT", "QUERY", "LOCATION":
		return true
	}
	return false
}

// vagueWords are levels in a few logs, but in more they name a component or an outcome.
var vagueWords = strings.Fields("log config system success fail fine war verb assert")

// isSureLevel reports whether word is a level, and is seldom anything else.
func isSureLevel(word []byte) bool {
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

func (m candidate) word(text []byte) []byte { return text[m.level.Start:m.level.End] }

// isPlain reports whether m, taken alone, is plainly a level.
func (m candidate) isPlain(text []byte) bool {
	word := m.word(text)
	if m.form == letterForm {
		startsSentence := m.index == 0 && m.gap == spaceGap && !m.bracketed && !isCapitals(text[m.next:])
		return !m.afterProse && !startsSentence
	}
	isDividedWord := m.form == wordForm && m.gap == dividerGap
	endsBrackets := m.bracketed && text[m.level.Start-1] == ':' // [core:info]
	isMarked := isCapitals(word) || m.form == enclosedForm || isDividedWord || endsBrackets
	return isMarked && isSureLevel(word) && !m.afterProse
}

// customLevel gives the first token of a lead if it is a word in capitals. In a log whose
// level opens the line, that is a level of the program's own, such as CONNECT.
func customLevel(lead []byte) (candidate, bool) {
	t := tokenAt(lead, leadStart(lead))
	word := lead[t.start:t.end]
	return candidate{token: t, level: span(t.start, t.end), form: capitalsForm}, len(word) > 2 && consistsOf(word, isUpper)
}

// leadingLevel gives the first token of text[at:] if it is plainly a level.
func leadingLevel(text []byte, at int) (candidate, bool) {
	if at >= len(text) {
		return candidate{}, false
	}
	m := candidate{token: tokenAt(text, at)}
	m.level, m.form = levelIn(text, m.token)
	isWhole := m.form == capitalsForm || m.form == enclosedForm
	return m, isWhole && m.isPlain(text)
}

// redisLevel names the mark at text[at], in a line that starts as Redis's do, with "pid:role ".
func redisLevel(text []byte, timeStart, at int) string {
	role := skip(text, 0, isDigit) + 1
	if role == 1 || role+len("M ") != timeStart {
		return ""
	}
	hasRole := text[role-1] == ':' && isOneOf(text[role], "MSCX")
	if !hasRole || byteAt(text, at+1) != ' ' {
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
