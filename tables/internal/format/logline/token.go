package logline

import (
	"bytes"

	"github.com/weir/weir/tables/internal/cell/severity"
)

// A gap is what follows a token.
type gap uint8

const (
	spaceGap   gap = iota
	colonGap       // "name: "
	dividerGap     // a tab, a bar, a dash between spaces, or the close of an earlier bracket
)

// A token is a word, or a group in brackets, in the part of a line before the message.
type token struct {
	start, end int
	// afterGap is past the punctuation that touches the token, and the blanks after that.
	// next is also past a divider that stands alone, such as " - ". The message starts at
	// afterGap if that divider is its own.
	afterGap, next int
	gap            gap
	bracketed      bool
}

// tokenAt reads the token that starts at text[at]. Its next is always past at.
func tokenAt(text []byte, at int) token {
	if end := groupEnd(text, at); end > 0 {
		t := tokenOf(text, at, end)
		t.bracketed = true
		return t
	}
	if end := joinedLevelEnd(text, at); end > 0 {
		t := token{start: at, end: end, afterGap: end, gap: colonGap}
		if isOneOf(text[end], ":/!") {
			t.afterGap = skip(text, end+1, isBlank)
		}
		t.next = t.afterGap
		return t
	}
	end := at + 1
	bar := barOf(text)
	for end < len(text) && !isBlank(text[end]) && text[end] != bar && text[end] != ']' {
		if text[end] == '[' || text[end] == '(' {
			end = max(end, groupEnd(text, end)-1)
		}
		end++
	}
	if end-at > 1 && isOneOf(text[end-1], ":,") {
		end--
	}
	return tokenOf(text, at, end)
}

// barOf gives the byte that may part the fields of text. It is a hash only if one both opens and closes text.
func barOf(text []byte) byte {
	if byteAt(text, 0) == '#' && isAlnum(byteAt(text, 1)) && text[len(text)-1] == '#' {
		return '#'
	}
	return '|'
}

// joinedLevelEnd gives the end of a level that touches what follows, as in INFO:root and W/Tag, or 0.
func joinedLevelEnd(text []byte, at int) int {
	if hasAt(text, at, "Fatal error:") { // PHP's
		return at + len("Fatal error")
	}
	end := skip(text, at, isUpper)
	next := byteAt(text, end)
	isLetterLevel := end == at+1 && isOneOf(text[at], levelLetters) && isOneOf(next, "/!") && !hasAt(text, at, "I/O")
	if isLetterLevel || isOneOf(next, ":/[") && severity.IsWord(text[at:end]) {
		return end
	}
	return 0
}

// tokenOf reads the gap after text[start:end].
func tokenOf(text []byte, start, end int) token {
	t := token{start: start, end: end}
	at := end
	if isOneOf(byteAt(text, at), "])>") {
		t.gap = dividerGap
		at++
	}
	switch byteAt(text, at) {
	case ':':
		t.gap = max(t.gap, colonGap)
		at++
	case barOf(text), ';':
		t.gap = dividerGap
		at++
	case ',':
		at++
	}
	t.afterGap = skip(text, at, isBlank)
	if byteAt(text, at) == '\t' || t.afterGap > at && text[t.afterGap-1] == '\t' {
		t.gap = dividerGap
	}
	t.next = skipDivider(text, t.afterGap)
	if t.next > t.afterGap {
		t.gap = dividerGap
	}
	return t
}

// skipDivider skips a divider that stands alone at text[at:], and the blanks after it.
func skipDivider(text []byte, at int) int {
	if byteAt(text, at) == '|' {
		return skip(text, at+1, isBlank)
	}
	if hasAt(text, at, "-- : ") { // Ruby's, with no program name
		return at + len("-- : ")
	}
	end := skip(text, at, func(c byte) bool { return c == '-' || c == ':' || c == '>' })
	if !isBlankOrEnd(text, end) {
		return at
	}
	switch string(text[at:end]) {
	case "-", "--", "---", ":", "::", ">", ">>":
		return skip(text, end, isBlank)
	}
	return at
}

// isProse reports whether t could be a word in the middle of a sentence.
func (t token) isProse(text []byte) bool {
	return t.gap != dividerGap && isPlainWord(text[t.start:t.end])
}

// isPlainWord reports whether word is of small letters, but perhaps for the first.
func isPlainWord(word []byte) bool {
	isSmall := func(c byte) bool { return isLower(c) || c >= 0x80 }
	return (isUpper(word[0]) || isSmall(word[0])) && skip(word, 1, isSmall) == len(word)
}

// A class is a way in which a token shows that it is a field, and not the message.
type class uint8

const (
	noClass      class = iota
	groupClass         // [main]
	dividedClass       // shop.Pool -
	labelClass         // shop.pool:
	sourceClass        // pool.go:41, shop.Pool
	bareClass          // 4711 or shop.pool, which is a field only before another
	classes
)

func (t token) class(text []byte) class {
	word := text[t.start:t.end]
	switch {
	case t.next >= len(text):
		return noClass
	case t.bracketed:
		standsApart := isBlank(text[t.next-1]) || text[t.next] == '[' || t.gap == dividerGap
		if !standsApart || byteAt(word, 1) == '"' || startsBracketedPairs(text, t.next) {
			return noClass
		}
		return groupClass
	case hasValueOrQuote(word):
		return noClass
	case t.gap == dividerGap:
		return dividedClass
	case t.gap == colonGap:
		return labelClass
	case isSource(word):
		return sourceClass
	case consistsOf(word, isDigit) || isModule(word):
		return bareClass
	}
	return noClass
}

func hasValueOrQuote(word []byte) bool {
	return skip(word, 0, func(c byte) bool { return c != '=' && c != '"' && c != '\'' }) < len(word)
}

// isSource reports whether word names a place in a program: pool.go:41, shop.Pool or shop::pool.
func isSource(word []byte) bool {
	dot := bytes.LastIndexByte(word, '.')
	if !isLetter(word[0]) || bytes.Contains(word, []byte("://")) {
		return false
	}
	if dot < 0 {
		return bytes.Contains(word, []byte("::"))
	}
	extensionEnd := skip(word, dot+1, isLower)
	hasLine := extensionEnd > dot+1 && byteAt(word, extensionEnd) == ':' && consistsOf(word[extensionEnd+1:], isDigit)
	isMethod := bytes.Count(word, []byte(".")) > 2 && namesClass(word, bytes.LastIndexByte(word[:dot], '.')+1)
	return hasLine || namesClass(word, dot+1) || isMethod
}

// isModule reports whether word is like shop.pool.
func isModule(word []byte) bool {
	isPart := func(c byte) bool { return isLower(c) || c == '_' || c == '.' }
	return consistsOf(word, isPart) && bytes.IndexByte(word[:len(word)-1], '.') > 0
}

func namesClass(word []byte, at int) bool {
	return isUpper(byteAt(word, at)) && isLower(byteAt(word, at+1))
}
