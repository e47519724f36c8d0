package logline

import (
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
	if opener == '"' {
		if closingQuote(line, start) == end-1 {
			return r.unescaped(line, start+1, end-1)
		}
		return s
	}
	holdsQuotation := line[start+1] == '"' && closingQuote(line, start+1) == end-2
	if holdsQuotation || groupEnd(line, start) == end {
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
