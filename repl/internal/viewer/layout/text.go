package layout

import (
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

const ellipsis = "…"

func widthOf(text string) int {
	_, width := fitting(text, 2*len(text))
	return width
}

// fitting gives the longest start of escaped text that fits room, and its width.
func fitting(text string, room int) (start string, width int) {
	room = max(room, 0)
	if isASCII(text[:min(len(text), room+1)]) {
		width = min(len(text), room)
		return text[:width], width
	}
	end := 0
	for characters := displaywidth.StringGraphemes(text); characters.Next(); {
		next := width + characters.Width()
		if next > room {
			break
		}
		width = next
		end += len(characters.Value())
	}
	return text[:end], width
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func firstCharacter(text string) string {
	characters := displaywidth.StringGraphemes(text)
	characters.Next()
	return characters.Value()
}

// cut shortens escaped text to room, marking the loss.
func cut(text string, room int) string {
	if start, _ := fitting(text, room); start == text || room <= 0 {
		return start
	}
	start, _ := fitting(text, room-1)
	return start + ellipsis
}

// cutStart is like cut, but keeps the end.
func cutStart(text string, room int) string {
	excess := widthOf(text) - room
	if excess <= 0 {
		return text
	}
	if room <= 0 {
		return ""
	}
	lost, width := fitting(text, excess+1)
	text = text[len(lost):]
	if width <= excess { // a wide character lies across the cut
		text = text[len(firstCharacter(text)):]
	}
	return ellipsis + text
}

// head gives about the first n bytes of raw text, without splitting a character.
func head(text string, n int) string { return text[:boundary(text, n)] }

// boundary gives the start of the character at an offset, or the nearer end of text.
func boundary(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for i := offset; i >= 0 && i > offset-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			return i
		}
	}
	return max(offset, 0)
}

// A span is escaped text that is drawn in one way.
type span struct {
	text string
	kind spanKind
}

type spanKind int

const (
	ordinary spanKind = iota
	matched
	aside // said about a value, and no part of it
)

// needle gives nil if there is nothing to look for.
func needle(search string) *host.Needle {
	if search == "" {
		return nil
	}
	return host.NewNeedle(search)
}

// mark escapes raw text, and sets apart the matches of search, which may be nil.
func mark(text string, search *host.Needle) (spans []span) {
	done := 0
	if search != nil {
		for _, m := range search.Matches(text) {
			before := escape.Text(text[done:m.From], "")
			match := escape.Text(text[m.From:m.To], "")
			spans = append(spans, span{before, ordinary}, span{match, matched})
			done = m.To
		}
	}
	return append(spans, span{escape.Text(text[done:], ""), ordinary})
}

func spansWidth(spans []span) (width int) {
	for _, s := range spans {
		width += widthOf(s.text)
	}
	return width
}

// cutSpans is cut for spans. The ellipsis is marked if it hides a match.
func cutSpans(spans []span, room int) []span {
	if spansWidth(spans) <= room {
		return spans
	}
	if room <= 0 {
		return nil
	}
	room--
	var kept []span
	last := span{ellipsis, ordinary}
	for _, s := range spans {
		start, width := fitting(s.text, room)
		kept = append(kept, span{start, s.kind})
		room -= width
		if start != s.text {
			room = 0
			if s.kind == matched {
				last.kind = matched
			}
		}
	}
	return append(kept, last)
}
