package aligned

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/weir/weir/tables/host/lazyregexp"
)

var (
	// nameWord is a word of a header, such as PORT(S), %CPU, Use%, 1K-blocks or the bar in NET I/O.
	nameWord = lazyregexp.New(`^(?:[%#(]?\d{0,4}-?\pL[\pL\pM\pN_%#/().:+-]*|[/#%])$`)
	level    = lazyregexp.New(`^(?i:trace|debug|info|notice|warn|warning|error|fatal|critical|panic)$`)
)

// Recognises reports whether text, after skip lines, is an aligned table. It takes a header
// made of names, and rows that stand under them and are unlike them.
func Recognises(text []byte, skip int) bool {
	s := takeSample(text, skip)
	if !bytes.Contains(bytes.TrimSpace(s.heading), []byte("  ")) || s.hasGap {
		return false
	}
	l, err := s.layout()
	if err != nil || !l.hasNames() {
		return false
	}
	isCapitals := bytes.ContainsFunc(s.heading, unicode.IsUpper) && !bytes.ContainsFunc(s.heading, unicode.IsLower)
	if len(s.rows) == 0 {
		return isCapitals && len(l.columns) > 2
	}
	e := l.evidenceOf(s.rows)
	hasNumbers := slices.ContainsFunc(l.columns, func(c column) bool { return c.isNumeric })
	isUnlikeRows := hasNumbers && (len(l.columns) > 2 || len(s.rows) > 1)
	if isCapitals {
		isUnlikeRows = hasNumbers || e.hasSmallLetters
	}
	mostLineUp := 2*(e.inPlace+e.gapped) >= len(s.rows) || e.inPlace >= 10
	rowsFit := e.inPlace > 0 && mostLineUp && 10*e.rejects <= len(s.rows)
	return isUnlikeRows && e.repeatedNames == 0 && rowsFit
}

func (l *layout) hasNames() bool {
	const mostWords = 3
	for _, word := range l.words {
		if !nameWord.MatchString(word) || strings.HasSuffix(word, ".") || strings.HasSuffix(word, ":") {
			return false
		}
	}
	for _, name := range l.names {
		if strings.Count(name, " ") >= mostWords {
			return false
		}
	}
	return !level.MatchString(l.words[0])
}

// evidence counts rows by how they split.
type evidence struct {
	inPlace, gapped, rejects int
	repeatedNames            int // cells that equal their column's name, as happens if the header is just a row
	hasSmallLetters          bool
}

func (l *layout) evidenceOf(rows [][]byte) (e evidence) {
	s := l.splitter()
	for _, row := range rows {
		if s.isHeader(row) {
			continue
		}
		switch s.findCells(row) {
		case splitByPlace:
			isPlainlyAligned := len(l.columns) > 2 || bytes.Contains(bytes.TrimSpace(row), []byte("  "))
			if len(s.found) > 1 && isPlainlyAligned {
				e.inPlace++
			}
		case splitByGaps:
			e.gapped++
		case splitByWords:
		case notSplit:
			e.rejects++
			continue
		}
		e.hasSmallLetters = e.hasSmallLetters || bytes.ContainsFunc(row, unicode.IsLower)
		for i, cell := range s.cells {
			if name := l.names[i]; len(name) > 1 && string(row[cell.start:cell.end]) == name {
				e.repeatedNames++
			}
		}
	}
	return e
}
