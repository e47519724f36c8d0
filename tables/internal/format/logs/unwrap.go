package logs

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/lines"
)

// partGap is the most text of the other stream that may lie between two parts of a line.
const partGap = 1 << 20

// An unwrapper gives the lines that a program wrote, with their parts joined, in the
// order in which they start. It is for one goroutine.
type unwrapper struct {
	first, later peeler // of a line's first part, and of its others
	line, part   line   // what those give
	whole, plain []byte // the joined parts, and the same without colors

	// reach is the end of the last part of the lines before the current line. It is past
	// the text's end if one of them may have parts yet to come.
	reach int
}

func newUnwrapper(w wrapper, isTimed bool) *unwrapper {
	p := peeler{wrapper: w, isTimed: isTimed}
	return &unwrapper{first: p, later: p}
}

// lines gives the lines of text from an offset on. Each is valid until the next.
func (u *unwrapper) lines(text []byte, from int) iter.Seq[*line] {
	return func(yield func(*line) bool) {
		u.reach = from
		joinedTo := map[string]int{} // by stream: the end of the last part that was joined
		for start, end := range lines.All(text[from:]) {
			l := &u.line
			u.first.peel(charset.SkipZeros(text[from+start:from+end]), l)
			l.start = from + start
			l.end = from + end
			l.next = lines.PastEnd(text, l.end)
			isJoined := l.start < u.reach && l.start < joinedTo[string(l.labels[0])]
			if isJoined { // it is a part of a line that has been given
				continue
			}
			reach := l.end
			l.isInvalid = !utf8.Valid(text[l.start:l.end])
			if l.isPart {
				reach = u.join(text, l)
				// CRI may split a character between two parts, so only its joined line counts.
				isInvalidJSON := l.isInvalid && l.log != nil
				l.isInvalid = isInvalidJSON || !utf8.Valid(l.body)
				joinedTo[string(l.labels[0])] = l.end
			}
			if l.log != nil {
				l.log = l.body
				l.body = charset.DropColours(bytes.TrimRight(l.body, "\r\n"), &u.plain)
			}
			if !yield(l) {
				return
			}
			u.reach = max(u.reach, reach)
		}
	}
}

// join adds its later parts to l, and gives its reach.
func (u *unwrapper) join(text []byte, l *line) int {
	u.whole = append(u.whole[:0], l.body...)
	l.body = u.whole
	for start, end := range lines.All(text[l.next:]) {
		if l.next+start-l.end > partGap || len(l.body) > cells.MaxRecordBytes {
			return l.end
		}
		u.later.peel(charset.SkipZeros(text[l.next+start:l.next+end]), &u.part)
		if !bytes.Equal(u.part.labels[0], l.labels[0]) {
			continue
		}
		u.whole = append(u.whole, u.part.body...)
		l.body = u.whole
		l.end = l.next + end
		if !u.part.isPart {
			return l.end
		}
	}
	return len(text) + 1
}

// finished gives the length of the whole lines of text that have all their parts.
func (u *unwrapper) finished(text []byte) int {
	if !u.first.wrapper.mayHaveParts(text) {
		return len(text)
	}
	length := 0
	for l := range u.lines(text, 0) {
		if l.start >= u.reach {
			length = l.start
		}
	}
	if u.reach > len(text) {
		return length
	}
	return len(text)
}

// lineFrom gives the start of the first line that starts at or after an offset.
func lineFrom(text []byte, offset int) int {
	switch {
	case offset <= 0:
		return 0
	case offset >= len(text):
		return len(text)
	}
	return lines.NextStart(text, offset-1)
}
