package display

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

const (
	ellipsis = "…"
	nullText = "null"
	// cellFrame is the border and padding that each column adds to a line.
	cellFrame = 3
	// narrowestText is how far text is cut before whole columns are left out.
	narrowestText = 20
)

// A column is one column as drawn.
type column struct {
	host.Column     // escaped
	index       int // in the page; -1 stands for the columns left out
	width       int
	least       int // the width below which it is better left out
}

// CellText is what a cell shows, escaped, before it is cut to fit.
func CellText(c host.Cell) string {
	switch {
	case c.Null:
		return nullText
	case c.Text == nullText:
		return `"` + nullText + `"`
	}
	return escape.Text(c.Text, "")
}

// measure gives every column the width that shows all of it.
func measure(page *host.Page) []column {
	columns := make([]column, len(page.Columns))
	for i, c := range page.Columns {
		c.Name = escape.Text(c.Name, "")
		c.Type = escape.Text(c.Type, "")
		heading := max(1, twwidth.Width(c.Name), twwidth.Width(c.Type))
		width := heading
		for _, row := range page.Rows {
			width = max(width, twwidth.WidthNoCache(CellText(row[i])))
		}
		least := width // part of a number is a wrong number
		if !c.Numeric {
			least = min(width, max(heading, narrowestText))
		}
		columns[i] = column{Column: c, index: i, width: width, least: least}
	}
	return columns
}

// fit narrows the widest text, and then leaves out middle columns, until a line takes at most limit.
func fit(columns []column, limit int) []column {
	room := limit - 1 // the last border
	if need(columns) > room {
		columns = outermost(columns, room)
	}
	spare := room - need(columns)
	wanted := make([]int, len(columns))
	for i := range columns {
		wanted[i] = columns[i].width
		columns[i].width = columns[i].least
	}
	if spare < 0 { // even the first column alone is too wide
		columns[0].width = max(1, columns[0].width+spare)
	}
	for grew := true; grew; {
		grew = false
		for i := range columns {
			if spare > 0 && columns[i].width < wanted[i] {
				columns[i].width++
				spare--
				grew = true
			}
		}
	}
	return columns
}

// need gives the least room in which columns can be drawn.
func need(columns []column) int {
	total := 0
	for _, c := range columns {
		total += c.least + cellFrame
	}
	return total
}

// outermost takes columns from both ends in turn while they fit, and always the first.
func outermost(columns []column, room int) []column {
	if len(columns) == 1 {
		return columns
	}
	gap := []column{{Column: host.Column{Name: ellipsis}, index: -1, width: 1, least: 1}}
	room -= need(gap) + need(columns[:1])
	left := 1
	right := len(columns)
	fits := func(i int) bool { return left < right && need(columns[i:i+1]) <= room }
	for fits(right-1) || fits(left) {
		if fits(right - 1) {
			right--
			room -= need(columns[right : right+1])
		}
		if fits(left) {
			room -= need(columns[left : left+1])
			left++
		}
	}
	return slices.Concat(columns[:left], gap, columns[right:])
}

// cut shortens text to the column's width, marking the loss.
func (c column) cut(text string) string {
	if twwidth.WidthNoCache(text) <= c.width {
		return text
	}
	return twwidth.Truncate(text, c.width-1) + ellipsis
}

// fill makes text exactly as wide as the column.
func (c column) fill(text string) string {
	text = c.cut(text)
	padding := strings.Repeat(" ", c.width-twwidth.Width(text))
	if c.Numeric {
		return padding + text
	}
	return text + padding
}

// Clip cuts a line of plain text to a width, marking the loss.
func Clip(text string, width int) string { return column{width: max(width, 1)}.cut(text) }
