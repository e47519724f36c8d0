package logline

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Limits that keep the cost of a line linear.
const (
	mostPairs        = 256
	mostObjectStarts = 4
)

// setMessage takes line[at:] as the message, less the JSON object or the pairs at its end.
func (l *Layout) setMessage(line []byte, at int, r *Record) {
	at = min(at, len(line))
	r.Whole = span(at, len(line))
	r.Cells[l.Msg] = r.Whole
	text := line[:max(at, skipBack(line, len(line), isBlank))]
	cut := objectStart(text, at)
	if cut >= 0 {
		r.Object = span(cut, len(text))
	} else {
		cut = r.readPairs(text, at)
	}
	if cut < 0 {
		return
	}
	r.Cells[l.Msg] = span(at, max(at, skipBack(line, cut, isBlank)))
	if line[cut] == '[' {
		r.Cells[l.Msg] = r.unwrapped(line, r.Cells[l.Msg], '[', ']')
		r.Cells[l.Msg] = r.unwrapped(line, r.Cells[l.Msg], '"', '"')
	}
	if cut == at {
		r.fillFromPairs(line, &r.Cells[l.Msg], "msg", "message")
	}
	if cut == at && r.Cells[l.Level].IsNull() {
		r.fillFromPairs(line, &r.Cells[l.Level], "level", "lvl", "severity")
	}
}

// unwrapped gives what is inside s, if s is wholly one quotation or one group in brackets.
func (r *Record) unwrapped(line []byte, s Span, opener, closer byte) Span {
	start := int(s.Start)
	end := int(s.End)
	if s.In != InLine || end-start < 2 || line[start] != opener || line[end-1] != closer {
		return s
	}
	switch {
	case opener == '"' && closingQuote(line, start) == end-1:
		return r.unescaped(line, start+1, end-1)
	case opener != '"' && (groupEnd(line, start) == end || line[start+1] == '"' && closingQuote(line, start+1) == end-2):
		return span(start+1, end-1)
	}
	return s
}

// fillFromPairs gives a cell the value of the first of keys that has one. The
// first key is the cell's own name, so that pair is not kept as well.
func (r *Record) fillFromPairs(line []byte, cell *Span, keys ...string) {
	for k, key := range keys {
		i := slices.IndexFunc(r.Pairs, func(p Pair) bool { return string(r.Text(line, p.Key)) == key })
		if i < 0 {
			continue
		}
		*cell = r.Pairs[i].Value
		if k == 0 {
			r.Pairs = slices.Delete(r.Pairs, i, i+1)
		}
		return
	}
}

// objectStart gives the start of the JSON object, with at least one key, that ends text[at:], or -1.
func objectStart(text []byte, at int) int {
	if byteAt(text, len(text)-1) != '}' {
		return -1
	}
	start := find(text, at, '{')
	for tries := 0; start >= 0 && tries < mostObjectStarts; tries++ {
		startsWord := start == at || isBlank(text[start-1])
		hasKey := byteAt(text, skip(text, start+1, isBlank)) == '"'
		if startsWord && hasKey && json.Valid(text[start:]) {
			return start
		}
		start = find(text, start+1, '{')
	}
	return -1
}

// readPairs reads the run of pairs that ends text[at:], and gives its start, or -1.
// Of a key that comes twice, the first stays in the message.
func (r *Record) readPairs(text []byte, at int) int {
	if find(text, at, '=') < 0 {
		return -1
	}
	message := at
	for at < len(text) {
		pair, end := pairAt(text, at)
		if end == 0 || len(r.Pairs) == mostPairs {
			r.Pairs = r.Pairs[:0]
			at = skip(text, max(end, plainEnd(text, at)), isBlank)
			continue
		}
		key := r.Text(text, pair.Key)
		earlier := slices.IndexFunc(r.Pairs, func(p Pair) bool { return bytes.Equal(r.Text(text, p.Key), key) })
		r.Pairs = append(slices.Delete(r.Pairs, 0, earlier+1), pair)
		at = skip(text, end, isBlank)
	}
	hasValue := slices.ContainsFunc(r.Pairs, func(p Pair) bool { return p.Quoted || p.Value.End > p.Value.Start })
	if !hasValue { // such as the padding of base64
		r.Pairs = r.Pairs[:0]
		return -1
	}
	for i, pair := range r.Pairs {
		if pair.Quoted {
			r.Pairs[i].Value = r.unescaped(text, int(pair.Value.Start), int(pair.Value.End))
		}
	}
	start := int(r.Pairs[0].Key.Start)
	if endsInsideSQL(text[:start]) {
		r.Pairs = r.Pairs[:0]
		return -1
	}
	if byteAt(text, start-1) == '[' && start > message {
		return start - 1
	}
	return start
}

// plainEnd gives the end of a word of the message. A quotation is one word.
func plainEnd(text []byte, at int) int {
	if text[at] == '"' {
		at = max(at, closingQuote(text, at))
	}
	return wordEnd(text, at)
}

func isKeyByte(c byte) bool { return isAlnum(c) || c == '_' || c == '.' || c == '-' || c == '/' }

// pairAt reads key=value, and gives its end or 0. A comma may part it from the next.
func pairAt(text []byte, at int) (Pair, int) {
	if text[at] == '[' {
		return bracketedPairAt(text, at)
	}
	equals := skip(text, at+1, isKeyByte)
	if !isLetter(text[at]) && text[at] != '_' || byteAt(text, equals) != '=' {
		return Pair{}, 0
	}
	pair := Pair{Key: span(at, equals)}
	start := equals + 1
	if quote := byteAt(text, start); quote == '"' || quote == '\'' {
		closing := closingQuote(text, start)
		end := closing + 1
		if byteAt(text, end) == ',' {
			end++
		}
		if closing < 0 || end < len(text) && !isBlank(text[end]) {
			return Pair{}, 0
		}
		pair.Value = span(start+1, closing)
		pair.Quoted = true
		return pair, end
	}
	end := bareValueEnd(text, start)
	pair.Value = span(start, end)
	if end > start && end < len(text) && text[end-1] == ',' {
		pair.Value.End--
	}
	return pair, end
}

// bracketedPairAt reads [key=value], as TiDB writes it.
func bracketedPairAt(text []byte, at int) (Pair, int) {
	equals := skip(text, at+1, isKeyByte)
	if !isLetter(byteAt(text, at+1)) || byteAt(text, equals) != '=' {
		return Pair{}, 0
	}
	pair := Pair{Key: span(at+1, equals), Quoted: byteAt(text, equals+1) == '"'}
	closing := skip(text, equals+1, func(c byte) bool { return !isBlank(c) && c != ']' })
	pair.Value = span(equals+1, closing)
	if pair.Quoted {
		closing = closingQuote(text, equals+1) + 1
		pair.Value = span(equals+2, closing-1)
	}
	if closing == 0 || byteAt(text, closing) != ']' || closing+1 < len(text) && !isBlank(text[closing+1]) {
		return Pair{}, 0
	}
	return pair, closing + 1
}

// startsBracketedPairs reports whether text[at:] starts with [key=value] and may end with one.
func startsBracketedPairs(text []byte, at int) bool {
	if text[at] != '[' || text[len(text)-1] != ']' {
		return false
	}
	_, end := bracketedPairAt(text, at)
	return end > 0
}

// bareValueEnd gives the end of a value with no quotes, which may have blanks inside brackets.
// It gives 0 if the value closes a bracket or quote that the message opened, or if it is
// the "<" with which klog opens a value of several lines.
func bareValueEnd(text []byte, at int) int {
	opensLines := byteAt(text, at) == '<' && at == len(text)-1
	if byteAt(text, at) == '=' || opensLines {
		return 0
	}
	for ; at < len(text) && !isBlank(text[at]); at++ {
		switch text[at] {
		case '[', '(', '{':
			end := groupEnd(text, at)
			if end == 0 {
				return 0
			}
			at = end - 1
		case ']', ')', '}', '"':
			return 0
		}
	}
	return at
}
