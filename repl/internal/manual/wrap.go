package manual

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host/escape"
)

const columnGap = "  "

// A run is painted text, and the cells that it takes on the screen.
type run struct {
	text  string
	width int
}

// words parts a line of Markdown at its spaces.
func (l layout) words(line string) []run {
	words := []run{{}}
	spans(line, func(text string, standsOut bool) {
		for i, piece := range strings.Split(escape.Text(text, ""), " ") {
			if i > 0 {
				words = append(words, run{})
			}
			last := &words[len(words)-1]
			last.width += displaywidth.String(piece)
			if standsOut && piece != "" {
				piece = l.device.Paint(display.Bold, piece)
			}
			last.text += piece
		}
	})
	return slices.DeleteFunc(words, func(w run) bool { return w.text == "" })
}

// fill puts as many words on each line as fit, and at least one.
func (l layout) fill(line string, width int) (lines []run) {
	for _, word := range l.words(line) {
		if last := len(lines) - 1; last >= 0 && lines[last].width+1+word.width <= width {
			lines[last] = run{lines[last].text + " " + word.text, lines[last].width + 1 + word.width}
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func (l layout) wrap(line string, width int) (lines []string) {
	for _, r := range l.fill(line, width) {
		lines = append(lines, r.text)
	}
	return lines
}

// hanging wraps text beside a label, which is ASCII.
func (l layout) hanging(label, text string) []string {
	lines := l.wrap(text, l.width-len(label))
	for i := range lines {
		lines[i] = label + lines[i]
		label = strings.Repeat(" ", len(label))
	}
	return lines
}

// table aligns cells under their header, wrapping them within their columns.
func (l layout) table(rows [][]string) (lines []string) {
	widths, fits := l.columnWidths(rows)
	if !fits {
		return l.records(rows)
	}
	for i, row := range rows {
		cells := make([][]run, len(row))
		height := 0
		for j, cell := range row {
			cells[j] = l.fill(cell, widths[j])
			height = max(height, len(cells[j]))
		}
		for y := range height {
			var line strings.Builder
			for j, cell := range cells {
				var r run
				if y < len(cell) {
					r = cell[y]
				}
				line.WriteString(r.text + strings.Repeat(" ", widths[j]-r.width) + columnGap)
			}
			lines = append(lines, strings.TrimRight(line.String(), " "))
		}
		if i == 0 {
			var rules []string
			for _, width := range widths {
				rules = append(rules, strings.Repeat("─", width))
			}
			lines = append(lines, l.device.Paint(display.Dim, strings.Join(rules, columnGap)))
		}
	}
	return lines
}

// columnWidths narrows the widest columns until the table fits, but none below its longest word.
func (l layout) columnWidths(rows [][]string) (widths []int, fits bool) {
	widths = make([]int, len(rows[0]))
	least := make([]int, len(widths))
	for _, row := range rows {
		for j, cell := range row {
			whole := -1
			for _, word := range l.words(cell) {
				whole += 1 + word.width
				least[j] = max(least[j], word.width)
			}
			widths[j] = max(widths[j], whole)
		}
	}
	excess := len(columnGap)*(len(widths)-1) - l.width
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0; excess-- {
		widest := -1
		for j, width := range widths {
			if width > least[j] && (widest < 0 || width > widths[widest]) {
				widest = j
			}
		}
		if widest < 0 {
			return nil, false
		}
		widths[widest]--
	}
	return widths, true
}

// records lists the rows of a table that is too wide to align.
func (l layout) records(rows [][]string) (lines []string) {
	for _, row := range rows[1:] {
		lines = append(lines, l.wrap(row[0], l.width)...)
		for j := 1; j < len(row); j++ {
			if row[j] != "" {
				lines = append(lines, l.hanging(indent, rows[0][j]+": "+row[j])...)
			}
		}
	}
	return lines
}
