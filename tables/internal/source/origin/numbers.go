package origin

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
)

// A counter gives the lines of offsets in a text. It is quick if they ascend.
type counter struct {
	text         []byte
	offset, line int
}

func (c *counter) lineAt(offset int) int {
	if offset >= c.offset {
		c.line += charset.Lines(c.text[c.offset:offset])
	} else {
		c.line -= charset.Lines(c.text[offset:c.offset])
	}
	c.offset = offset
	return c.line
}

// numbersOf gives the lines on which records start, in a text that starts on firstLine.
func numbersOf(text []byte, firstLine int, records *cells.Extents) column.Vector {
	v := column.Vector{Type: column.Int, N: records.Len(), Ints: make([]int64, records.Len())}
	c := counter{text: text, line: firstLine}
	lines := v.Ints[:0]
	for _, block := range records.Blocks() {
		first := c.lineAt(block.First.Start)
		ahead := c
		last := ahead.lineAt(block.Last.Start)
		if last-first == block.N-1 && startLines(text, block) {
			for line := first; line <= last; line++ {
				lines = append(lines, int64(line))
			}
			c = ahead
			continue
		}
		for r := range block.All() {
			lines = append(lines, int64(c.lineAt(r.Start)))
		}
	}
	return v
}

// startLines reports whether each record of a block, after the first, starts a later line than the one before.
func startLines(text []byte, block cells.Block) bool {
	before := -1
	for r := range block.All() {
		isFirst := before < 0
		if !isFirst && (r.Start <= before || text[r.Start-1] != '\n') {
			return false
		}
		before = r.Start
	}
	return true
}

// runs has a value for each row, in run-length encoding.
type runs struct {
	starts []int32 // the first row of each
	values []int64
	rows   int
}

// add appends n rows that have one value.
func (r *runs) add(value int64, n int) {
	if n == 0 {
		return
	}
	if len(r.values) == 0 || r.values[len(r.values)-1] != value {
		r.starts = append(r.starts, int32(r.rows))
		r.values = append(r.values, value)
	}
	r.rows += n
}

// each calls f with the value of each of rows, by its position among them.
func (r *runs) each(rows column.Rows, f func(position, row int, value int64)) {
	var start, end int
	var value int64
	for i := range rows.N {
		row := rows.At(i)
		if row < start || row >= end {
			next, _ := slices.BinarySearch(r.starts, int32(row)+1)
			run := next - 1
			value = r.values[run]
			start = int(r.starts[run])
			end = r.rows
			if next < len(r.starts) {
				end = int(r.starts[next])
			}
		}
		f(i, row, value)
	}
}

// A numbering is the line of each row, kept as its distance from the row's own number.
type numbering struct{ runs }

// count appends n rows that are on successive lines.
func (m *numbering) count(firstLine, n int) { m.add(int64(firstLine-m.rows), n) }

// countRecords appends the rows of a whole text. If no two of them share a line, most
// blocks need only their line ends counted.
func (m *numbering) countRecords(text []byte, records *cells.Extents, mayShareLines bool) {
	c := counter{text: text, line: 1}
	for _, block := range records.Blocks() {
		first := c.lineAt(block.First.Start)
		ahead := c
		oneToALine := false
		if !mayShareLines {
			last := ahead.lineAt(block.Last.Start)
			oneToALine = last-first == block.N-1
		}
		if oneToALine {
			m.count(first, block.N)
			c = ahead
			continue
		}
		for r := range block.All() {
			m.count(c.lineAt(r.Start), 1)
		}
	}
}

func (m *numbering) read(s *column.Scratch, rows column.Rows) column.Vector {
	v := s.Vector(column.Int, rows.N)
	m.each(rows, func(position, row int, distance int64) { v.Ints[position] = int64(row) + distance })
	return v
}
