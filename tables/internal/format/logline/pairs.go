package logline

import (
	"bytes"
	"slices"
)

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
		r.Pairs = slices.Delete(r.Pairs, 0, earlier+1)
		r.Pairs = append(r.Pairs, pair)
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
	startsKey := isLetter(text[at]) || text[at] == '_'
	if !startsKey || byteAt(text, equals) != '=' {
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
		if closing < 0 || !isBlankOrEnd(text, end) {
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
	if closing == 0 || byteAt(text, closing) != ']' || !isBlankOrEnd(text, closing+1) {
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
