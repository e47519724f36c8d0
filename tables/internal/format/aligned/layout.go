package aligned

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/lines"
)

const (
	mostColumns = 1000
	// The layout is found from the lines that start within these limits.
	sampleLines, sampleBytes = 500, 256 << 10
)

// A layout is the columns of one file. It never changes.
type layout struct {
	names   []string
	heading []byte   // the header's line
	words   []string // of the header
	columns []column
	// isOneWordEach is set if only the last column was seen to have cells of several words.
	isOneWordEach bool
}

type column struct {
	name [rulers]extent
	// isRight is set if its cells end where its name does, and isNumeric if they start with digits.
	isRight, isNumeric bool
}

// A sample is the first lines of a table that are not blank.
type sample struct {
	heading []byte
	rows    [][]byte
	hasGap  bool // there is a blank line above some row
}

func takeSample(text []byte, skip int) (s sample) {
	first := lines.Skip(text, skip)
	afterBlank := false
	for start, end := range lines.All(text[first:]) {
		if len(s.rows) == sampleLines || start >= sampleBytes {
			break
		}
		plain := charset.DropColours(text[first+start:first+end], new([]byte))
		switch line := bytes.TrimRight(plain, " "); {
		case len(line) == 0:
			afterBlank = s.heading != nil
		case s.heading == nil:
			s.heading = line
		case !isUnderline(line) && !bytes.Equal(line, s.heading):
			s.rows = append(s.rows, line)
			s.hasGap = s.hasGap || afterBlank
		}
	}
	return s
}

// isUnderline reports whether a line only underlines the header.
func isUnderline(line []byte) bool {
	if len(bytes.TrimLeft(line, "-= ")) > 0 {
		return false
	}
	return bytes.Contains(line, []byte("--")) || bytes.Contains(line, []byte("=="))
}

// layout gives no columns if there is no header.
func (s sample) layout() (*layout, error) {
	l := &layout{heading: bytes.Clone(s.heading)}
	var words [rulers][]extent
	for r := range rulers {
		words[r] = appendWords(nil, s.heading, r)
	}
	if len(words[byDisplay]) > mostColumns {
		return nil, fmt.Errorf("the header has more words than the limit of %d for an aligned table", mostColumns)
	}
	rows := make([][]extent, len(s.rows))
	for i, row := range s.rows {
		rows[i] = appendWords(nil, row, byDisplay)
	}
	if len(rows) > 0 && hasLabels(words[byDisplay][0], rows) {
		l.columns = append(l.columns, column{})
	}
	for i, word := range words[byDisplay] {
		l.words = append(l.words, string(s.heading[word.start:word.end]))
		if i == 0 || startsColumn(words[byDisplay][i-1], word, rows) {
			l.columns = append(l.columns, column{})
		}
		c := &l.columns[len(l.columns)-1]
		for r := range rulers {
			c.name[r] = c.name[r].through(words[r][i])
		}
	}
	for i := range l.columns {
		c := &l.columns[i]
		name := c.name[byDisplay]
		c.isRight = isRightAligned(name, rows)
		l.names = append(l.names, string(s.heading[name.start:name.end]))
	}
	l.names = header.Names(l.names)
	l.learnCells(s.rows)
	return l, nil
}

// firstPast gives the first word that ends after a place, or an empty extent.
func firstPast(words []extent, place int) extent {
	i, _ := slices.BinarySearchFunc(words, place+1, func(word extent, place int) int { return word.right - place })
	if i == len(words) {
		return extent{}
	}
	return words[i]
}

// hasLabels reports whether each row starts with a cell that has no name over it, as those of free do.
func hasLabels(name extent, rows [][]extent) bool {
	for _, row := range rows {
		if len(row) < 2 {
			return false
		}
		isBeforeNames := row[0].left == 0 && row[0].right < name.left
		if !isBeforeNames || !row[0].isApart(row[1]) {
			return false
		}
	}
	return true
}

// startsColumn tells the words of PID TTY, which name two columns, from those of CONTAINER ID.
func startsColumn(before, word extent, rows [][]extent) bool {
	if before.isApart(word) {
		return true
	}
	divided := 0
	joined := 0
	for _, row := range rows {
		own := firstPast(row, before.right)
		if own.isEmpty() || own.left >= word.right {
			continue
		}
		startsWithName := own.left == word.left
		endsWithName := own.right == word.right
		isPastPreviousName := own.left > before.right
		previousEndsWithName := firstPast(row, before.right-1).right == before.right
		previousStartsWithName := firstPast(row, before.left).left == before.left
		switch {
		case startsWithName && isPastPreviousName && previousEndsWithName,
			startsWithName && previousStartsWithName,
			endsWithName && isPastPreviousName:
			divided++
		default:
			joined++
		}
	}
	return divided > joined
}

func isRightAligned(name extent, rows [][]extent) bool {
	balance := 0
	for _, row := range rows {
		if last := firstPast(row, name.right-1); !last.isEmpty() && last.right == name.right {
			balance++
		}
		if first := firstPast(row, name.left); !first.isEmpty() && first.left == name.left {
			balance--
		}
	}
	return balance > 0
}

// learnCells notes what the rows that are in place have in common.
func (l *layout) learnCells(rows [][]byte) {
	s := l.splitter()
	numbers := make([]int, len(l.columns))
	filled := make([]int, len(l.columns))
	inPlace := 0
	phrases := 0
	for _, row := range rows {
		isInPlace := s.byPlace(row)
		if !isInPlace {
			continue
		}
		inPlace++
		for i, cell := range s.cells {
			text := row[cell.start:cell.end]
			if len(text) > 0 {
				filled[i]++
			}
			if isNumeric(text) {
				numbers[i]++
			}
			isOneWord := len(text) > 0 && !bytes.ContainsRune(text, ' ')
			if i < len(s.cells)-1 && !isOneWord {
				phrases++
			}
		}
	}
	l.isOneWordEach = inPlace > 0 && phrases == 0
	for i := range l.columns {
		l.columns[i].isNumeric = numbers[i] == filled[i] && 2*filled[i] > inPlace
	}
}

func isNumeric(cell []byte) bool {
	cell = bytes.TrimLeft(cell, "+-")
	return len(cell) > 0 && '0' <= cell[0] && cell[0] <= '9'
}
