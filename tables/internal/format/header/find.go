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
		if couldBeHeader(rows[at], rows[at+1:]) && areTitles(rows[:at], rows[at], rows[at+1:]) {
			return at
		}
	}
	return 0
}

// couldBeHeader reports whether row could name the columns of body. Figures, such as
// years, may be names, but not in the first column.
func couldBeHeader(row Row, body []Row) bool {
	alike := 0
	for _, r := range body {
		hasEmptyExtraCell := r.Width == row.Width+1 && r.Filled <= row.Width
		if r.Width == row.Width || hasEmptyExtraCell {
			alike++
		}
	}
	isMostlyFilled := row.Filled >= 2 && 2*row.Filled > row.Width
	return isMostlyFilled && !IsFigure(row.First) && 2*alike >= len(body)
}

// areTitles reports whether the rows above head are a title, and not a header
// with short rows under it. The more they resemble one, the more proof it takes.
func areTitles(above []Row, head Row, body []Row) bool {
	headIsWords := head.Figures == 0
	wordsOverFigures := headIsWords && body[0].Figures > 0
	setApart := head.AfterGap && !body[0].AfterGap
	proof := wordsOverFigures || setApart
	top := above[0]
	if top.Filled > 1 && len(above) > len(body) && !setApart {
		return false
	}
	for _, r := range above {
		var isTitle bool
		switch {
		case strings.HasPrefix(r.First, "#") && r.Width != head.Width && headIsWords:
			isShortComment := len(r.First) > 1 && r.Filled < head.Filled
			isTitle = proof || isShortComment
		case r.Filled == 1 && r.Width == 1:
			headIsWide := head.Width > 2
			isPhrase := strings.Contains(r.First, " ")
			if isPhrase {
				isTitle = proof || headIsWords || headIsWide
			} else {
				isTitle = proof || headIsWords && headIsWide
			}
		case r.Filled == 1:
			headIsManyWords := headIsWords && head.Filled > 2
			isTitle = r.First != "" && (proof || headIsManyWords)
		case r.Width < head.Width:
			isTitle = proof && headIsWords
		case r.Filled < head.Filled:
			isTitle = wordsOverFigures && (setApart || top.Filled == 1)
		default:
			isTitle = wordsOverFigures && setApart && r.Width > head.Width
		}
		if !isTitle {
			return false
		}
	}
	return true
}
