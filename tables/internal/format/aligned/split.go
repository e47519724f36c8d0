package aligned

import (
	"bytes"
	"errors"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/lines"
)

var errOutOfLine = errors.New("its cells do not line up with the header")

// A splitter finds the cells of lines, for one goroutine.
type splitter struct {
	*layout
	found []extent // the line's words
	cells []extent
	plain []byte // the line without its colours, if it has any
}

func (l *layout) splitter() *splitter {
	return &splitter{layout: l, cells: make([]extent, len(l.columns))}
}

// split is a lines.Splitter.
func (s *splitter) split(b *cells.Batch, start, end int, row []cells.Span) error {
	plain := charset.DropColours(b.Text[start:end], &s.plain)
	isCopy := len(plain) < end-start
	line := bytes.TrimRight(plain, " ")
	if len(line) == 0 || isUnderline(line) || s.isHeader(line) {
		return lines.ErrBlank
	}
	method := s.findCells(line)
	if method == notSplit {
		return errOutOfLine
	}
	for i, cell := range s.cells {
		row[i] = cells.Span{Start: uint32(start + cell.start), End: uint32(start + cell.end)}
		if isCopy && !cell.isEmpty() {
			row[i] = b.Add(line[cell.start:cell.end])
		}
	}
	return nil
}

// A method is the way in which a line's cells were found.
type method uint8

const (
	notSplit method = iota
	splitByPlace
	splitByGaps
	splitByWords
)

// findCells sets s.cells by the first method that suits the line.
func (s *splitter) findCells(line []byte) method {
	switch {
	case s.byPlace(line): // it also finds the words, which the others use
		return splitByPlace
	case s.byGaps():
		return splitByGaps
	case s.byWords(line):
		return splitByWords
	}
	return notSplit
}

// isHeader reports whether a line repeats the header, however it is spaced.
func (l *layout) isHeader(line []byte) bool {
	for _, word := range l.words {
		rest, found := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte(word))
		if !found {
			return false
		}
		line = rest
	}
	return len(line) == 0
}

// byPlace puts each word in the column that it stands under. It reports whether each
// cell then starts or ends where its name does.
func (s *splitter) byPlace(line []byte) bool {
	for r := range rulers {
		s.found = appendWords(s.found[:0], line, r)
		if s.place(r) {
			return true
		}
		if isASCII(line) && isASCII(s.heading) {
			break
		}
	}
	return false
}

// place is byPlace for one ruler.
func (s *splitter) place(r ruler) bool {
	clear(s.cells)
	at := 0
	for i, word := range s.found {
		for at+1 < len(s.columns) && s.reaches(&s.columns[at+1], r, i) {
			at++
		}
		c := &s.columns[at]
		cell := s.cells[at]
		isBeforeName := word.right <= c.name[r].left && !c.isRight
		isSecondCell := !cell.isEmpty() && cell.left != c.name[r].left && cell.isApart(word)
		if isBeforeName || isSecondCell {
			return false
		}
		s.cells[at] = s.cells[at].through(word)
	}
	filled := 0
	for i, cell := range s.cells {
		if cell.isEmpty() {
			continue
		}
		if name := s.columns[i].name[r]; cell.left != name.left && cell.right != name.right {
			return false
		}
		filled++
	}
	// A line of one cell is as likely to be a message, unless it is one word.
	return filled > 1 || len(s.found) == 1 || len(s.columns) == 1
}

// reaches reports whether word i belongs to column c or a later one. A right-aligned
// cell such as "12 GB" may have words that stand wholly before its name.
func (s *splitter) reaches(c *column, r ruler, i int) bool {
	name := c.name[r]
	word := s.found[i]
	if word.right > name.left {
		return true
	}
	if !c.isRight || i == 0 || !s.found[i-1].isApart(word) {
		return false
	}
	for s.found[i].right <= name.left && i+1 < len(s.found) && !s.found[i].isApart(s.found[i+1]) {
		i++
	}
	return s.found[i].right == name.right && !s.isAnchored(word, r)
}

// isAnchored reports whether a word starts or ends where some name does.
func (l *layout) isAnchored(word extent, r ruler) bool {
	i, isAtStart := slices.BinarySearchFunc(l.columns, word.left, func(c column, left int) int { return c.name[r].left - left })
	for _, c := range l.columns[max(i-1, 0):min(i+1, len(l.columns))] {
		if c.name[r].right == word.right {
			return true
		}
	}
	return isAtStart
}

// byGaps takes a line whose columns have other widths, as those that kubectl adds while it
// watches do. It needs two spaces or more between cells, and no empty cell.
func (s *splitter) byGaps() bool {
	clear(s.cells)
	at := 0
	for i, word := range s.found {
		if i > 0 && s.found[i-1].isApart(word) {
			at++
		}
		if at == len(s.cells) {
			return false
		}
		s.cells[at] = s.cells[at].through(word)
	}
	return at == len(s.cells)-1
}

// byWords takes a line in which a long value has pushed the later ones along, as in ps. It needs
// a word for each column, and numbers where the other rows have them.
func (s *splitter) byWords(line []byte) bool {
	last := len(s.cells) - 1
	hasNumbers := slices.ContainsFunc(s.columns, func(c column) bool { return c.isNumeric })
	if !s.isOneWordEach || !hasNumbers || len(s.found) <= last {
		return false
	}
	copy(s.cells, s.found)
	s.cells[last] = s.cells[last].through(s.found[len(s.found)-1])
	for i, cell := range s.cells {
		if s.columns[i].isNumeric && !isNumeric(line[cell.start:cell.end]) {
			return false
		}
	}
	return true
}
