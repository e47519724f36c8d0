package logfmt

import (
	"bytes"

	"github.com/weir/weir/tables/internal/format/cells"
)

// parseCommas appends the pairs of a line, if it has several and a comma between each two.
// A value with no quotes may then hold spaces, and commas that no key follows.
func parseCommas(line []byte, pairs []pair) (_ []pair, ok bool) {
	for at := skipSpace(line, 0); at < len(line); {
		length := keyLength(line[at:])
		if length == 0 || len(pairs) == cells.MaxColumns {
			return nil, false
		}
		p := pair{key: token{start: at, end: at + length}}
		p.value, at, ok = scanListedValue(line, at+length+1)
		if !ok {
			return nil, false
		}
		pairs = append(pairs, p)
	}
	return pairs, len(pairs) > 1
}

// scanListedValue also gives where the next pair starts.
func scanListedValue(line []byte, start int) (t token, next int, ok bool) {
	if start < len(line) && isQuote(line[start]) {
		t, next, err := scanQuoted(line, start)
		if err != nil {
			return t, 0, false
		}
		next = skipSpace(line, next)
		if next == len(line) {
			return t, next, true
		}
		return t, skipSpace(line, next+1), line[next] == ','
	}
	hasEquals := false
	hasSpace := false
	for end := start; end < len(line); end++ {
		switch c := line[end]; {
		case c == '=' && hasSpace: // a pair follows with no comma
			return t, 0, false
		case c == '=':
			hasEquals = true
		case isSpace(c):
			hasSpace = true
		case c == ',':
			next = skipSpace(line, end+1)
			if keyLength(line[next:]) > 0 {
				isOneValue := hasEquals && next == end+1 // as in dn=cn=a,dc=b
				return trimmed(line, start, end), next, !isOneValue
			}
		}
	}
	return trimmed(line, start, len(line)), len(line), true
}

func trimmed(line []byte, start, end int) token {
	return token{start: start, end: start + len(bytes.TrimRight(line[start:end], " \t"))}
}

func skipSpace(line []byte, at int) int {
	for at < len(line) && isSpace(line[at]) {
		at++
	}
	return at
}

// keyLength gives the length of the name that text starts with, if an equals sign follows it, or 0.
func keyLength(text []byte) int {
	end := 0
	for end < len(text) && text[end] != '=' && text[end] != ',' && !isSpace(text[end]) {
		end++
	}
	if end == len(text) || text[end] != '=' || !isName(text[:end]) {
		return 0
	}
	return end
}
