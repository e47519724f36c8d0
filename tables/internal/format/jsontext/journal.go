package jsontext

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"
)

// journald writes a message that has control characters as a list of its bytes. Where those
// are UTF-8, the token is that of an escaped string whose quotes are the list's brackets.

const journalMessage, journalTime = "MESSAGE", "__REALTIME_TIMESTAMP"

// retypeJournalMessage makes such a token, if the current record is journald's.
func (p *parser) retypeJournalMessage() {
	isJournalTime := func(t token) bool { return p.names[t.name] == journalTime }
	i := slices.IndexFunc(p.tokens, func(t token) bool { return t.kind.has(kindList) && p.names[t.name] == journalMessage })
	if i < 0 || !slices.ContainsFunc(p.tokens, isJournalTime) {
		return
	}
	list := p.tokens[i]
	t := newToken(list.name, kindString|kindEscaped, int(list.Start), int(list.End))
	text, areBytes := appendListedBytes(nil, p.text[t.Start:t.End])
	if areBytes && utf8.Valid(text) {
		p.tokens[i] = t
	}
}

// appendListedBytes appends the elements between a list's brackets, and reports whether all are bytes.
func appendListedBytes(b, elements []byte) ([]byte, bool) {
	for element := range bytes.SplitSeq(elements, []byte(",")) {
		n, err := strconv.ParseUint(string(bytes.TrimSpace(element)), 10, 8)
		if err != nil {
			return b, false
		}
		b = append(b, byte(n))
	}
	return b, true
}

// appendString appends the text of an escaped string's token.
func (p *parser) appendString(b []byte, t token) []byte {
	written := p.text[t.Start:t.End]
	if p.text[t.Start-1] == '[' {
		b, _ = appendListedBytes(b, written)
		return b
	}
	return appendUnescaped(b, written)
}
