package delimited

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
)

var (
	// logOpening is in the first cell of a log's line, and not of a header.
	logOpening = lazyregexp.New(`\d:\d\d|^\[|^(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b`)
	oneWord    = lazyregexp.New(`^[\pL_][\pL\pN\pM_-]*$`)
)

// NamesSeparator reports whether text opens with Excel's sep= line.
func NamesSeparator(text []byte) bool {
	_, separator := preamble(text, Options{})
	return separator != ""
}

// Recognises reports whether text is a table, and not prose or a log with
// commas in it. The less its first row looks like names, the more regular the
// rest must be. Declared tells of the names that the user expects.
func Recognises(text []byte, o Options, declared func(name string) bool) bool {
	start, _ := preamble(text, o)
	t := findSeparator(text, start, o)
	if len(t.rows) == 0 {
		return false
	}
	head := t.rows[t.head]
	body := t.rows[t.head+1:]
	score := t.score()
	names, line := t.headerIn(text)
	words := 0 // in the longest name
	for _, name := range names {
		words = max(words, len(strings.Fields(name)))
	}
	hasFigures := slices.ContainsFunc(body, func(r header.Row) bool { return r.Figures > 0 })
	isSpacedAsSentence := strings.Contains(",;", t.separator) && strings.Count(line, t.separator+" ") >= head.Width-1
	switch {
	case slices.ContainsFunc(names, declared):
		return true
	case head.Width == 1:
		return isColumn(head, body)
	case head.Figures == head.Filled:
		return score >= 0.9
	case logOpening.MatchString(head.First):
		return false
	case head.Filled == 1: // "Dear Ada," or a column beside an index
		return hasFigures && score >= 0.9
	case isSpacedAsSentence:
		looksLikeNames := words == 1 || words <= 3 && hasFigures
		return len(body) > 0 && score >= 0.75 && looksLikeNames
	case words == 1 && t.head == 0:
		return true
	case words <= 4:
		return score >= 0.5 || hasFigures && head.AfterGap
	}
	return len(body) > 0 && score >= 0.9
}

// headerIn gives the header's cells and its text.
func (t *sample) headerIn(text []byte) (names []string, line string) {
	s := newScanner(text[t.starts[t.head]:], t.separator)
	b := cells.Batch{Text: s.text}
	spans, _ := s.wholeRecord(&b, nil) // it was read once already
	return fieldsOf(&b, spans), string(s.text[:s.end])
}

// isColumn reports whether rows are a name over figures, or a word over words.
func isColumn(head header.Row, body []header.Row) bool {
	figures := 0
	words := 0
	for _, r := range body {
		if r.Figures == r.Width {
			figures++
		}
		if r.Width == 1 && !strings.Contains(r.First, " ") {
			words++
		}
	}
	isNameOverFigures := head.Figures == 0 && 2*figures > len(body) && !logOpening.MatchString(head.First)
	isWordOverWords := oneWord.MatchString(head.First) && words == len(body)
	return isNameOverFigures || isWordOverWords && !logOpening.MatchString(head.First) ||
		oneWord.MatchString(head.First) && words == len(body)
}
