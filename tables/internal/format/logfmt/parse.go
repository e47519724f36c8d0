package logfmt

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/lines"
)

var (
	errNotPairs   = errors.New("it is not key=value pairs")
	errOpenQuote  = errors.New("a quote opens and never closes")
	errStrayQuote = errors.New("text follows a closing quote, so a quote may be missing or not escaped")
)

// A token is a key or a value: a range of its line, within any quotes.
type token struct {
	start, end      int
	quoted, escaped bool
	single          bool // its quotes are single ones
}

// A pair is key=value, or a bare key.
type pair struct {
	key, value token
	bare       bool
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// parse appends the pairs of a line.
func parse(line []byte, pairs []pair) ([]pair, error) {
	if bytes.IndexByte(line, ',') >= 0 {
		if all, ok := parseCommas(line, pairs); ok {
			return all, nil
		}
	}
	return parseSpaces(line, pairs)
}

// parseSpaces reads pairs with space between them. Any words would pass for bare keys,
// so they must look like names, and be no more than the pairs if they come first.
func parseSpaces(line []byte, pairs []pair) (_ []pair, err error) {
	bare := 0
	for at := 0; at < len(line); {
		if isSpace(line[at]) {
			at++
			continue
		}
		var p pair
		p.key, at, err = scanKey(line, at)
		if err != nil {
			return pairs, errNotPairs
		}
		key := line[p.key.start:p.key.end]
		p.bare = at == len(line) || line[at] != '='
		if len(key) == 0 {
			return pairs, errNotPairs
		}
		if p.bare {
			if p.key.quoted || !isName(key) {
				return pairs, errNotPairs
			}
			bare++
		} else {
			p.value, at, err = scanValue(line, at+1)
			if err != nil {
				return pairs, err
			}
		}
		pairs = append(pairs, p)
		if len(pairs) > cells.MaxColumns {
			return pairs, errManyKeys
		}
	}
	switch {
	case len(pairs) == 0:
		return pairs, lines.ErrBlank
	case pairs[0].bare && 2*bare > len(pairs):
		return pairs, errNotPairs
	}
	return pairs, nil
}

// scanKey reads a token that ends at a space or an equals sign, and gives where it ends.
func scanKey(line []byte, at int) (token, int, error) {
	if line[at] != '"' {
		end := at
		for end < len(line) && line[end] != '=' && !isSpace(line[end]) {
			end++
		}
		return token{start: at, end: end}, end, nil
	}
	t, next, err := scanQuoted(line, at)
	if err == nil && next < len(line) && line[next] != '=' && !isSpace(line[next]) {
		err = errStrayQuote
	}
	return t, next, err
}

// scanValue reads a token that ends at a space, and gives where it ends. A comma may follow
// a closing quote. A single quote that does not close in that way is only text.
func scanValue(line []byte, at int) (token, int, error) {
	if at < len(line) && isQuote(line[at]) {
		t, next, err := scanQuoted(line, at)
		if err == nil && next < len(line) && line[next] == ',' {
			next++
		}
		if err == nil && next < len(line) && !isSpace(line[next]) {
			err = errStrayQuote
		}
		if err == nil || !t.single {
			return t, next, err
		}
	}
	end := at
	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	return token{start: at, end: end}, end, nil
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// scanQuoted reads the token whose quote is at an offset, and gives what follows the closing
// one. A single quote with a letter after it is an apostrophe.
func scanQuoted(line []byte, at int) (token, int, error) {
	quote := line[at]
	t := token{start: at + 1, quoted: true, single: quote == '\''}
	for t.end = t.start; t.end < len(line); t.end++ {
		switch next := t.end + 1; line[t.end] {
		case '\\':
			t.escaped = true
			t.end++
		case quote:
			if !t.single || next == len(line) || !isLetter(line[next]) {
				return t, next, nil
			}
		case '=':
			opensAnother := t.single && next+1 < len(line) && line[next] == quote && !isSpace(line[next+1]) && line[next+1] != ','
			if opensAnother {
				return t, 0, errOpenQuote
			}
		}
	}
	return t, 0, errOpenQuote
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// isName reports whether a key looks like a name, and not like any word of a text.
func isName(key []byte) bool {
	first, _ := utf8.DecodeRune(key)
	startsWell := unicode.IsLetter(first) || first == '_' || first == '@'
	return startsWell && !bytes.ContainsFunc(key, isNeverInName)
}

func isNeverInName(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-./@#", r)
}

// Recognises reports whether a line is plainly logfmt: it starts with a name,
// and has few bare keys.
func Recognises(line []byte) bool {
	line = charset.DropColours(charset.SkipZeros(line), new([]byte))
	pairs, err := parse(line, nil)
	if err != nil {
		return false
	}
	bare := len(pairs) - countValued(pairs)
	first := pairs[0]
	hasFewBare := 2*bare <= len(pairs)
	if first.bare {
		hasFewBare = 2*bare < len(pairs)-1
	}
	return hasFewBare && isName(line[first.key.start:first.key.end])
}
