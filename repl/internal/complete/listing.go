package complete

import (
	"fmt"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/tables/host/escape"
)

const (
	maxRows = 12
	gap     = 2
)

// Listing gives the whole lines to show above the prompt.
func (r Result) Listing(width int) string {
	if r.Signature != "" {
		return printable(r.Signature) + "\n"
	}
	return inColumns(r.Candidates, width)
}

// inColumns lays candidates out in columns, downwards, for a screen so wide. What
// does not fit in a few rows is only counted.
func inColumns(candidates []string, width int) string {
	var cells []string
	widest := 0
	columns := 1
	for _, name := range candidates {
		cell := printable(name)
		if cellWidth(cell) > width {
			cell = cut(cell, width-1) + "…"
		}
		w := max(widest, cellWidth(cell))
		fit := max(1, (width+gap)/(w+gap))
		if len(cells) >= fit*maxRows {
			break
		}
		cells = append(cells, cell)
		widest = w
		columns = fit
	}
	var b strings.Builder
	rows := (len(cells) + columns - 1) / columns
	for row := range rows {
		for i := row; i < len(cells); i += rows {
			b.WriteString(cells[i])
			if i+rows < len(cells) {
				b.WriteString(strings.Repeat(" ", widest+gap-cellWidth(cells[i])))
			}
		}
		b.WriteByte('\n')
	}
	if more := len(candidates) - len(cells); more > 0 {
		fmt.Fprintf(&b, "… and %d more\n", more)
	}
	return b.String()
}

func cellWidth(s string) int { return twwidth.WidthWithOptions(s, twwidth.Options{}) }

// cut gives as much of s as fits in width.
func cut(s string, width int) string {
	for i, r := range s {
		width -= cellWidth(string(r))
		if width < 0 {
			return s[:i]
		}
	}
	return s
}

// printable spells out control characters.
func printable(s string) string { return escape.Text(s, "") }
