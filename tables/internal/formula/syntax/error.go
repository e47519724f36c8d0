package syntax

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// An Error is a fault at some place in a formula.
type Error struct {
	Message string
	Formula string // as typed
	Pos     int    // an offset in Formula
}

// Errorf gives an *Error at an offset in formula.
func Errorf(formula string, pos int, format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Formula: formula, Pos: pos}
}

var clockTime = lazyregexp.New(`\b(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?`)

// parseError gives an *Error, which advises quotes if its place is within a time such as 04:50.
func parseError(formula string, pos int, message string) error {
	for _, match := range clockTime.FindAllStringIndex(formula, -1) {
		from := match[0]
		to := match[1]
		isSlice := strings.HasSuffix(formula[:from], "[")
		if from <= pos && pos < to && !isSlice {
			problem, _, _ := strings.Cut(message, "; ")
			message = problem + "; a time needs quotes, as in '" + formula[from:to] + "'"
		}
	}
	return &Error{Message: message, Formula: formula, Pos: pos}
}

// Error gives the message, then the formula with a caret under the place.
func (e *Error) Error() string {
	before, after := e.excerpt()
	indent := strings.Repeat(" ", displaywidth.String(oneLine(before)))
	return e.Message + "\n    " + oneLine(before+after) + "\n    " + indent + "^"
}

// excerpt cuts the formula at the place, and keeps only the nearby part of one
// that would fill the screen.
func (e *Error) excerpt() (before, after string) {
	const longest, nearby = 400, 35
	before = e.Formula[:e.Pos]
	after = e.Formula[e.Pos:]
	if len(e.Formula) <= longest {
		return before, after
	}
	if runes := []rune(before); len(runes) > nearby {
		before = "..." + string(runes[len(runes)-nearby:])
	}
	if runes := []rune(after); len(runes) > nearby {
		after = string(runes[:nearby]) + "..."
	}
	return before, after
}

// oneLine blanks control characters, which would move the caret or drive the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Quote gives the way to write any column's name in a formula.
func Quote(name string) string { return "col('" + strings.ReplaceAll(name, "'", "''") + "')" }

// IsBare reports whether a formula can name a column without Quote.
func IsBare(name string) bool {
	n, err := Parse(name)
	if err != nil {
		return false
	}
	path, ok := n.Path()
	return ok && path == name
}
