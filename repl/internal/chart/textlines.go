package chart

import (
	"fmt"
	"math"
	"strings"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

// colours is how many series can be told apart by colour alone.
const colours = 6

func seriesStyle(series int) display.Style {
	return [colours]display.Style{"36", "33", "35", "32", "31", "34"}[series%colours]
}

// A cell is a character of a line chart: a braille pattern two dots wide and four high.
type cell struct {
	dots   uint8
	series int // the last to be drawn here
}

// paint gives a cell's character. A series that has no colour of its own has a mark instead.
func (t text) paint(c cell) string {
	const blankBraille, marks = 0x2800, "*+ox#@%=abcdefghijklmnpqrstuvwyz"
	switch {
	case c.dots == 0:
		return " "
	case c.series == 0 || t.device.Colour && c.series < colours:
		return t.device.Paint(seriesStyle(c.series), string(blankBraille+rune(c.dots)))
	}
	return t.device.Paint(seriesStyle(c.series), string(marks[(c.series-1)%len(marks)]))
}

// legend gives the heading, and then names each line beside a sample of it, in at most so many rows.
func (t text) legend(heading string, all []line, most int) []string {
	const sampleDots, keyWidth, gap = 0x12, 3, "   "
	rows := []string{""}
	used := 0
	heading = t.clip(heading)
	if heading != "" {
		rows[0] = t.device.Paint(display.Bold, heading) + gap
		used = widthOf(heading) + len(gap)
	}
	for i, l := range all {
		name := display.Clip(l.name, t.width-keyWidth)
		needed := keyWidth + widthOf(name)
		if len(rows) == most && i < len(all)-1 {
			needed += widthOf(fmt.Sprintf("%s+%d more", gap, len(all)))
		}
		if used > 0 && used+needed > t.width {
			if len(rows) == most {
				rows[most-1] += t.device.Paint(display.Dim, clipOrDrop(fmt.Sprintf("+%d more", len(all)-i), t.width-used))
				break
			}
			rows = append(rows, "")
			used = 0
		}
		rows[len(rows)-1] += strings.Repeat(t.paint(cell{sampleDots, i}), 2) + " " + name + gap
		used += keyWidth + widthOf(name) + len(gap)
	}
	return rows
}

func clipOrDrop(s string, width int) string {
	if width < 1 {
		return ""
	}
	return display.Clip(s, width)
}

func (t text) lines(p *host.Points, height int) (lines []string) {
	all := linesOf(p)
	xs, ys, measure := lineExtents(p, all)
	if ys.n == 0 {
		names := make([]string, len(p.Y))
		for i, s := range p.Y {
			names[i] = s.Name
		}
		return []string{t.clip(printable(strings.Join(names, ", ")+" by "+p.X.Name) + ": " + nothing)}
	}
	lines = []string{t.device.Paint(display.Bold, t.clip(printable(measure.Name)))}
	if hasLegend(p) {
		most := len(all) + 1
		if t.confined {
			most = max(height/3, 1)
		}
		lines = t.legend(printable(measure.Name), all, most)
	}
	const below = 3 // the x axis, its labels and its name
	if !t.confined && len(p.By) > 0 {
		height += len(lines) - 1 // a long legend takes no room from the lines
	}
	rows := max(height-len(lines)-below, 3)
	y := roundAxis(measure, ys, min((rows-1)/2, 10))
	rows -= (rows - 1) % (len(y.ticks) - 1) // so that each tick is on a row
	labels := make([]string, rows)
	for _, tick := range y.ticks {
		labels[pixel(1-y.position(tick.at), rows)] = tick.label
	}
	indent := widest(labels...) + 1
	cells := t.width - indent - 1
	if cells < narrowest {
		return t.tooNarrow()
	}
	x := spaced(float64(cells), labelRoom, func(steps int) axis { return tightAxis(p.X, xs, steps) })
	for i, row := range plot(all, &x, &y, rows, cells) {
		var line strings.Builder
		if labels[i] == "" {
			line.WriteString(spaces(indent) + "│")
		} else {
			line.WriteString(alignRight(labels[i], indent-1) + " ┤")
		}
		for _, c := range row {
			line.WriteString(t.paint(c))
		}
		lines = append(lines, line.String())
	}
	cellOf := func(v float64) int { return 1 + pixel(x.position(v), 2*cells)/2 }
	lines = append(lines, t.ruler(indent, cells, x.ticks, cellOf)...)
	name := t.clip(x.name)
	nameStart := min(indent+1+(cells-widthOf(name))/2, t.width-widthOf(name))
	return append(lines, spaces(nameStart)+t.device.Paint(display.Bold, name))
}

// plot gives the rows of cells, from the top.
func plot(lines []line, x, y *axis, rows, cells int) [][]cell {
	grid := make([][]cell, rows)
	for i := range grid {
		grid[i] = make([]cell, cells)
	}
	bits := [4][2]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	dot := func(s sample) (across, down float64) { // a tick is level with its row's second dot
		return float64(pixel(x.position(s.x), 2*cells)), float64(1 + pixel(1-y.position(s.y), 4*rows-3))
	}
	for series, l := range lines {
		for _, stroke := range strokes(l, x, 2*cells) {
			for i := range stroke {
				x0, y0 := dot(stroke[max(i-1, 0)])
				x1, y1 := dot(stroke[i])
				steps := max(math.Abs(x1-x0), math.Abs(y1-y0), 1)
				for k := 0.0; k <= steps; k++ {
					across := int(x0 + (x1-x0)*k/steps + 0.5)
					down := int(y0 + (y1-y0)*k/steps + 0.5)
					c := &grid[down/4][across/2]
					*c = cell{c.dots | bits[down%4][across%2], series}
				}
			}
		}
	}
	return grid
}
