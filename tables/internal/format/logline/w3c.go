package logline

import (
	"bytes"
	"slices"
	"strings"
)

// w3cFields is what the directives of a W3C extended log have said.
type w3cFields struct {
	count      int
	date, time int  // places among the fields
	local      bool // times are not in UTC, as the standard would have them
}

const mostW3CFields = 1024

func newW3C() *Layout {
	return newLayout("w3c", []Column{{Name: "time", Kind: Time}}, splitW3C)
}

// Directive reports whether line is a comment of a W3C log, and gives the layout of the lines after it.
func (l *Layout) Directive(line []byte) (next *Layout, isComment bool) {
	if l.Name != "w3c" || byteAt(line, 0) != '#' {
		return l, false
	}
	name, value, _ := strings.Cut(string(line[1:]), ":")
	switch name {
	case "Fields":
		return l.withFields(strings.Fields(value)), true
	case "Time Format":
		changed := *l
		changed.fields.local = strings.TrimSpace(value) == "Local"
		return &changed, true
	}
	return l, true
}

// withFields gives a layout whose first column is the time, and whose last has the fields that were not named.
// It takes no line unless the names include a date and a time.
func (l *Layout) withFields(names []string) *Layout {
	next := newW3C()
	next.fields = w3cFields{date: slices.Index(names, "date"), time: slices.Index(names, "time"), local: l.fields.local}
	if next.fields.date < 0 || next.fields.time < 0 || len(names) > mostW3CFields {
		return next
	}
	next.fields.count = len(names)
	taken := map[string]bool{"time": true, "_rest": true}
	for i, name := range names {
		if i == next.fields.date || i == next.fields.time {
			continue
		}
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		next.Columns = append(next.Columns, Column{Name: name, Kind: Guess})
	}
	next.Columns = append(next.Columns, Column{Name: "_rest", Optional: true})
	return next
}

// learnW3C follows the directives before a sample's first record.
func learnW3C(sample [][]byte) *Layout {
	l := newW3C()
	for _, line := range sample {
		next, isComment := l.Directive(line)
		if !isComment && len(line) > 0 {
			break
		}
		l = next
	}
	return l
}

func splitW3C(l *Layout, line []byte, r *Record) bool {
	if l.fields.count == 0 || byteAt(line, 0) == '#' {
		return false
	}
	separator := byte(' ')
	if bytes.IndexByte(line, '\t') >= 0 {
		separator = '\t'
	}
	var day, clock Span
	at := 0
	column := 1
	for i := range l.fields.count {
		if at > len(line) {
			return false
		}
		cell, end := r.w3cField(line, at, separator)
		switch i {
		case l.fields.date:
			day = cell
		case l.fields.time:
			clock = cell
		default:
			r.Cells[column] = cell
			column++
		}
		at = end + 1
		for separator == ' ' && byteAt(line, at) == ' ' {
			at++
		}
	}
	if at < len(line) {
		r.Cells[column] = span(at, len(line))
	}
	start := len(r.Made)
	r.Made = append(r.Made, r.Text(line, day)...)
	r.Made = append(r.Made, ' ')
	r.Made = append(r.Made, r.Text(line, clock)...)
	r.Cells[0] = r.madeSince(start)
	var ok bool
	r.Stamp, ok = ParseStamp(r.Made[start:], l.Order)
	r.Stamp.Wall = r.Stamp.Wall && l.fields.local
	return ok && r.Stamp.Zone.IsNull()
}

// w3cField reads one field, and gives its end. In a quoted one, two quotes stand for one.
func (r *Record) w3cField(line []byte, at int, separator byte) (Span, int) {
	if byteAt(line, at) == '"' {
		start := len(r.Made)
		for i := at + 1; i < len(line); i++ {
			if hasAt(line, i, `""`) {
				i++
			} else if line[i] == '"' && (i+1 == len(line) || line[i+1] == separator) {
				return r.madeSince(start), i + 1
			}
			r.Made = append(r.Made, line[i])
		}
		r.Made = r.Made[:start]
	}
	end := find(line, at, separator)
	if end < 0 {
		end = len(line)
	}
	return unlessDash(line, at, end), end
}
