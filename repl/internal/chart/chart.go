// Package chart draws a table's columns, as text for a terminal and as images.
// Start at [Print] and [Image]. Both lay out the same lines (lines.go), bars
// (bars.go) and axes (axis.go).
package chart

import (
	"context"
	"io"
	"math"
	"strings"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/host/plural"
)

// The size of a printed chart.
const (
	plainWidth  = 72 // off a terminal
	widestPrint = 120
	printHeight = 17
	printedBars = 40
	mostBins    = 20
)

// Print writes c as text. Off a terminal, that depends only on c's points.
func Print(ctx context.Context, w io.Writer, c host.Chart, device display.Device) error {
	points, err := c.Points(ctx, printedBars)
	if err != nil {
		return err
	}
	t := text{device: device, width: plainWidth, height: printHeight, bins: mostBins}
	if device.Width != nil {
		t.width = min(device.Width(), widestPrint)
	}
	_, err = io.WriteString(w, strings.Join(t.draw(points), "\n")+"\n")
	return err
}

// A View is a chart that fills a screen. It implements watch.View.
type View struct {
	Chart  host.Chart
	Device display.Device
}

// Start does nothing: only a change of the table changes the chart.
func (View) Start(context.Context, func()) {}

// Draw implements watch.View.
func (v View) Draw(ctx context.Context, room watch.Room) (watch.Picture, error) {
	bars := max(room.Height-barFrame, 1)
	points, err := v.Chart.Points(ctx, bars)
	if err != nil {
		return watch.Picture{}, err
	}
	t := text{device: v.Device, width: room.Width, height: room.Height, bins: min(bars, mostBins), confined: true}
	lines := t.draw(points)
	return watch.Picture{Lines: lines[:min(len(lines), max(room.Height, 0))]}, nil
}

// Press uses no key: the whole chart is in view.
func (View) Press(string) bool { return false }

// Close leaves nothing at the prompt.
func (View) Close() string { return "" }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// An extent is the least and greatest of some finite values.
type extent struct {
	lo, hi float64
	n      int
}

func (e *extent) add(v float64) {
	if !finite(v) {
		return
	}
	if e.n == 0 || v < e.lo {
		e.lo = v
	}
	if e.n == 0 || v > e.hi {
		e.hi = v
	}
	e.n++
}

func extentOf(values []float64) (e extent) {
	for _, v := range values {
		e.add(v)
	}
	return e
}

// footer gives the size of the table, and says what is not drawn.
func footer(p *host.Points) []string {
	parts := []string{plural.Count(p.Size, "row")}
	if p.Rejected > 0 {
		parts = append(parts, plural.Count(p.Rejected, "rejected line"))
	}
	if p.Kind == host.Bars {
		if more := p.Size - len(p.Labels); more > 0 {
			parts = append(parts, "the last "+plural.Count(more, "bar")+" left out")
		}
		return parts
	}
	if len(p.By) > 0 && len(p.Keys) > mostKeys(p) {
		parts = append(parts, "the "+plural.Count(len(p.Keys)-mostKeys(p), "key")+" with the fewest rows left out")
	}
	for _, s := range append([]host.Series{p.X}, p.Y...) {
		if what := undrawable(s); what != "" {
			parts = append(parts, what+" left out of "+printable(s.Name))
		}
	}
	return parts
}

func undrawable(s host.Series) string {
	nans := -s.Nulls
	infinities := 0
	for _, v := range s.Values {
		if math.IsNaN(v) {
			nans++
		} else if !finite(v) {
			infinities++
		}
	}
	var parts []string
	note := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, plural.Irregular(n, one, many))
		}
	}
	note(s.Nulls, "null", "nulls")
	note(nans, "NaN", "NaNs")
	note(infinities, "infinity", "infinities")
	return strings.Join(parts, ", ")
}

func printable(s string) string { return escape.Text(s, "") }

// flow joins items into as few lines as fit. One that is too long has a line to itself.
func flow(items []string, separator string, fits func(line string) bool) (lines []string) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && fits(lines[last]+separator+item) {
			lines[last] += separator + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}
