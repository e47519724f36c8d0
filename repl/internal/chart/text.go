package chart

import (
	"math"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

const (
	// barFrame is the lines around bars: a heading, an axis, its labels and a footer of two.
	barFrame = 5
	// narrowest is the fewest columns in which data is worth drawing.
	narrowest = 8
	nothing   = "nothing to draw"
)

// text draws in characters. The height is that of a line chart.
type text struct {
	device              display.Device
	width, height, bins int
	confined            bool // the height cannot be exceeded
}

func (t text) draw(p *host.Points) (lines []string) {
	notes := flow(footer(p), " · ", func(line string) bool { return widthOf(line) <= t.width })
	switch p.Kind {
	case host.Lines:
		lines = t.lines(p, t.height-len(notes))
	case host.Bars:
		lines = t.bars(barsOf(p))
	case host.Histogram:
		_, bins := histogram(p.X, t.bins)
		lines = t.bars(bins)
	}
	for _, note := range notes {
		lines = append(lines, t.device.Paint(display.Dim, t.clip(note)))
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

func (t text) clip(s string) string { return display.Clip(s, t.width) }

func (t text) tooNarrow() []string { return []string{t.clip("too narrow for the chart")} }

func widthOf(s string) int { return twwidth.WidthNoCache(s) }

func widest(all ...string) (width int) {
	for _, s := range all {
		width = max(width, widthOf(s))
	}
	return width
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func alignRight(s string, width int) string {
	s = display.Clip(s, width)
	return spaces(width-widthOf(s)) + s
}

func labelRoom(label string) float64 { return float64(widthOf(label) + 3) }

// ruler gives an axis of so many cells, whose corner is at indent, and its labels.
// The corner is cell 0.
func (t text) ruler(indent, cells int, ticks []tick, cellOf func(v float64) int) []string {
	rule := []rune("└" + strings.Repeat("─", cells))
	labels := ""
	for _, tick := range ticks {
		cell := cellOf(tick.at)
		width := widthOf(tick.label)
		rule[cell] = '┬'
		if cell == 0 {
			rule[cell] = '├'
		}
		start := min(max(indent+cell-width/2, 0), t.width-width)
		if gap := start - widthOf(labels); gap > 0 || gap == 0 && labels == "" {
			labels += spaces(gap) + tick.label
		}
	}
	return []string{spaces(indent) + string(rule), labels}
}

// bars gives a line to each: its label, its amount and the bar.
func (t text) bars(b bars) []string {
	measure := printable(b.measure.Name)
	if len(b.labels) == 0 {
		return []string{t.clip(measure + " by " + b.name + ": " + nothing)}
	}
	amountWidth := max(widest(b.amounts...), min(widthOf(measure), t.width/5))
	labelWidth := max(widest(b.labels...), widthOf(b.name), 1)
	labelWidth = min(labelWidth, max(t.width-amountWidth-4-max(t.width/3, narrowest), 1))
	indent := labelWidth + 2 + amountWidth + 1
	cells := t.width - indent - 1
	if cells < narrowest {
		return t.tooNarrow()
	}
	a := spaced(float64(cells), labelRoom, b.axis)
	if steps := len(a.ticks) - 1; steps > 0 {
		cells -= cells % steps // so that each tick is on a cell
	}
	cellOf := func(v float64) int { return pixel(a.position(v), cells+1) }
	lines := []string{t.device.Paint(display.Bold, alignRight(b.name, labelWidth)+"  "+alignRight(measure, amountWidth))}
	for i, v := range b.measure.Values {
		bar := "│"
		if len(a.ticks) > 0 {
			length := 0.0
			if finite(v) && v != 0 {
				length = math.Abs(a.position(v)-a.position(0)) * float64(cells)
				length = math.Copysign(max(length, 1.0/8), v) // any amount but zero shows
			}
			bar = t.bar(cellOf(0), length)
		}
		lines = append(lines, alignRight(b.labels[i], labelWidth)+"  "+alignRight(b.amounts[i], amountWidth)+" "+bar)
	}
	return append(lines, t.ruler(indent, cells, a.ticks, cellOf)...)
}

// bar draws the zero line at a cell, and so many cells to its right or left.
func (t text) bar(zero int, length float64) string {
	eighths := int(math.Round(math.Abs(length) * 8))
	blocks := strings.Repeat("█", eighths/8)
	rest := eighths % 8
	switch {
	case length == 0:
		return spaces(zero) + "│"
	case length > 0:
		return spaces(zero) + "│" + t.device.Paint(seriesStyle(0), blocks+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[rest])
	}
	blocks = []string{"", "▕", "▕", "▐", "▐", "▐", "█", "█"}[rest] + blocks // fewer blocks lean right
	return spaces(zero-widthOf(blocks)) + t.device.Paint(seriesStyle(1), blocks) + "│"
}
