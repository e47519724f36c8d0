package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	number
	quoted // text is the string's value
	symbol
)

type token struct {
	kind tokenKind
	pos  int
	text string
}

func (t token) is(text string) bool { return t.kind == symbol && t.text == text }

// lex gives the tokens of text, of which the last is an end.
func lex(text string) ([]token, error) {
	var tokens []token
	for pos := 0; ; {
		rest := strings.TrimLeftFunc(text[pos:], unicode.IsSpace)
		pos = len(text) - len(rest)
		if rest == "" {
			return append(tokens, token{kind: end, pos: pos}), nil
		}
		if strings.HasPrefix(rest, "/*") {
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return nil, Errorf(text, pos, "this comment has no closing */")
			}
			pos += len("/**/") + len(comment)
			continue
		}
		if strings.HasPrefix(rest, "//") { // more often Python's division than a comment
			return nil, Errorf(text, pos, "unexpected \"//\"; div(a, b) divides and truncates, and a comment is written /* so */")
		}
		t, size, problem := firstToken(rest)
		if problem != "" {
			return nil, parseError(text, pos, problem)
		}
		t.pos = pos
		tokens = append(tokens, t)
		pos += size
	}
}

func firstToken(s string) (t token, size int, problem string) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == '\'':
		return singleQuoted(s)
	case r == '"' || r == '`':
		literal, err := strconv.QuotedPrefix(s)
		if err != nil {
			return t, 0, "this text has no closing quote, or has a bad escape; in 'single quotes' a backslash is itself"
		}
		value, _ := strconv.Unquote(literal)
		return token{kind: quoted, text: value}, len(literal), ""
	case startsNumber(s):
		t.kind = number
		size = numberSize(s)
	case r == '_' || unicode.IsLetter(r):
		t.kind = word
		size = len(s) - len(strings.TrimLeftFunc(s, inWord))
	default:
		t.kind = symbol
		for _, long := range [...]string{"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "&^", "<>", "**", "..."} {
			if strings.HasPrefix(s, long) {
				size = len(long)
			}
		}
	}
	t.text = s[:size]
	return t, size, ""
}

func singleQuoted(s string) (t token, size int, problem string) {
	for i := 1; i < len(s); i++ {
		if s[i] != '\'' {
			continue
		}
		if i+1 == len(s) || s[i+1] != '\'' {
			return token{kind: quoted, text: strings.ReplaceAll(s[1:i], "''", "'")}, i + 1, ""
		}
		i++
	}
	return t, 0, "this text has no closing quote"
}

// startsNumber reports whether s begins with a digit, or with a point and then a digit.
func startsNumber(s string) bool {
	s = strings.TrimPrefix(s, ".")
	return s != "" && isDigit(s[0])
}

// numberSize takes in trailing letters too, so that 5m is one bad number.
func numberSize(s string) int {
	exponent := "eE"
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		exponent = "pP"
	}
	for i, r := range s {
		signed := (r == '+' || r == '-') && strings.IndexByte(exponent, s[i-1]) >= 0
		if !inWord(r) && r != '.' && !signed {
			return i
		}
	}
	return len(s)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
