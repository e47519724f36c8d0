package header

import "strings"

// A Row is the shape of one of the first rows that are not empty.
type Row struct {
	Width    int    // cells, empty ones included
	Filled   int    // cells that are not empty
	Figures  int    // cells that look like numbers or dates
	First    string // the first cell
	AfterGap bool   // an empty row comes before it
}

// Add notes the row's next cell.
func (r *Row) Add(cell string) {
	r.Width++
	if r.Width == 1 {
		r.First = strings.Clone(cell)
	}
	if cell != "" {
		r.Filled++
	}
	if IsFigure(cell) {
		r.Figures++
	}
}

// IsFigure reports whether a cell looks like a number or a date.
func IsFigure(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789+-.,:/ TZ$€£%") == ""
}

// Find gives the index of the header among the first rows of a sheet. It is 0
// unless all that comes before a later row is plainly a title for it.
func Find(rows []Row) int {
	const longestTitle = 50
	for at := min(len(rows)-2, longestTitle); at > 0; at-- {
		if heads(rows[at], rows[at+1:]) && titles(rows[:at], rows[at], rows[at+1:]) {
			return at
		}
	}
	return 0
}

// heads reports whether row could name the columns of body. Figures, such as
// years, may be names, but not in the first column.
func heads(row Row, body []Row) bool {
	alike := 0
	for _, r := range body {
		if r.Width == row.Width || r.Width == row.Width+1 && r.Filled <= row.Width {
			alike++
		}
	}
	return row.Filled >= 2 && 2*row.Filled > row.Width && !IsFigure(row.First) && 2*alike >= len(body)
}

// titles reports whether the rows above head are a title, and not a header
// with short rows under it. The more they resemble one, the more proof it takes.
func titles(above []Row, head Row, body []Row) bool {
	wordsOverFigures := head.Figures == 0 && body[0].Figures > 0
	setApart := head.AfterGap && !body[0].AfterGap
	proof := wordsOverFigures || setApart
	top := above[0]
	if top.Filled > 1 && len(above) > len(body) && !setApart {
		return false
	}
	for _, r := range above {
		var title bool
		switch {
		case strings.HasPrefix(r.First, "#") && r.Width != head.Width && head.Figures == 0:
			title = proof || len(r.First) > 1 && r.Filled < head.Filled
		case r.Filled == 1 && r.Width == 1:
			title = proof || head.Figures == 0 && head.Width > 2 || strings.Contains(r.First, " ") && (head.Figures == 0 || head.Width > 2)
		case r.Filled == 1:
			title = r.First != "" && (proof || head.Figures == 0 && head.Filled > 2)
		case r.Width < head.Width:
			title = proof && head.Figures == 0
		case r.Filled < head.Filled:
			title = wordsOverFigures && (setApart || top.Filled == 1)
		default:
			title = wordsOverFigures && setApart && r.Width > head.Width
		}
		if !title {
			return false
		}
	}
	return true
}
