package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

// A Pane is a view with a title.
type Pane struct {
	Title string
	View  View
	// Version, if set, says that the picture depends only on it and on the room's size.
	Version func() int64
}

// A Dashboard is a View of several panes, all as of one cycle. One that fails says so, and the others go on.
type Dashboard struct {
	tables host.Together
	device display.Device
	panes  []Pane
	drawn  []drawing // the latest of each pane

	focus   int
	zoomed  bool
	failure error
}

type drawing struct {
	Picture
	width, height int
	version       int64
}

// NewDashboard gives the first of one or more panes the focus.
func NewDashboard(tables host.Together, panes []Pane, device display.Device) *Dashboard {
	return &Dashboard{tables: tables, device: device, panes: panes, drawn: make([]drawing, len(panes))}
}

// Err gives the first failure that a pane has shown.
func (d *Dashboard) Err() error { return d.failure }

// Start implements View.
func (d *Dashboard) Start(ctx context.Context, redraw func()) {
	for _, pane := range d.panes {
		pane.View.Start(ctx, redraw)
	}
}

// Press offers the key to the pane in focus first, since that may be taking text.
func (d *Dashboard) Press(key string) (used bool) {
	const shiftTab = "\x1b[Z"
	usedByPane := d.panes[d.focus].View.Press(key)
	if usedByPane {
		return true
	}
	switch n := len(d.panes); key {
	case "\t":
		d.focus = (d.focus + 1) % n
	case shiftTab:
		d.focus = (d.focus + n - 1) % n
	case "z":
		d.zoomed = !d.zoomed
	default:
		return false
	}
	return true
}

// Close gives what the panes leave for the prompt, each on a line.
func (d *Dashboard) Close() (prompt string) {
	var lines []string
	for _, pane := range d.panes {
		if line := pane.View.Close(); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Draw implements View. A screen too small for all the panes has the one in focus.
func (d *Dashboard) Draw(ctx context.Context, room Room) (Picture, error) {
	rows := arrange(len(d.panes), room.Width, room.Height)
	alone := d.zoomed || rows == nil
	if alone {
		rows = [][]tile{{{d.focus, room.Width, room.Height}}}
	}
	tiles := slices.Concat(rows...)
	err := d.tables.Hold(ctx, func(ctx context.Context) error {
		for _, t := range tiles {
			d.drawPane(ctx, t)
		}
		return ctx.Err()
	})
	if err != nil {
		return Picture{}, err
	}
	focused := d.drawn[d.focus]
	picture := Picture{Footer: focused.Footer, Keys: d.keys(focused.Keys)}
	var prompts []string
	for _, pane := range d.drawn {
		if pane.Prompt != "" {
			prompts = append(prompts, pane.Prompt)
		}
	}
	picture.Prompt = strings.Join(prompts, "\n")
	for _, row := range rows {
		picture.Lines = append(picture.Lines, d.join(row, alone)...)
	}
	for _, t := range tiles {
		if again := d.drawn[t.pane].Again; again > 0 {
			picture.Again = min(cmp.Or(picture.Again, again), again)
		}
	}
	return picture, nil
}

func (d *Dashboard) keys(ofPane string) string {
	own := "Tab next pane · z fills the screen"
	switch {
	case len(d.panes) == 1:
		return ofPane
	case d.zoomed:
		own = "Tab next pane · z shows all"
	}
	if ofPane == "" {
		return own
	}
	return own + " · " + ofPane
}

// drawPane brings a pane's drawing up to date.
func (d *Dashboard) drawPane(ctx context.Context, t tile) {
	pane := d.panes[t.pane]
	old := d.drawn[t.pane]
	next := drawing{width: t.width, height: t.height}
	if pane.Version != nil {
		next.version = pane.Version()
		if old.version == next.version && old.width == t.width && old.height == t.height {
			return
		}
	}
	var err error
	next.Picture, err = pane.View.Draw(ctx, Room{Width: t.width, Height: max(t.height-1, 0), Unfocused: t.pane != d.focus})
	if err != nil && ctx.Err() == nil {
		d.failure = cmp.Or(d.failure, err)
		next.Picture = Picture{Lines: failureLines(d.device, err, t.width)}
	}
	d.drawn[t.pane] = next
}

// join gives the lines of panes side by side, under their titles.
func (d *Dashboard) join(row []tile, alone bool) []string {
	lines := make([]string, row[0].height)
	for i, t := range row {
		body := append([]string{d.title(t, alone)}, d.drawn[t.pane].Lines...)
		for y := range lines {
			var line string
			if y < len(body) {
				line = body[y]
			}
			if i < len(row)-1 {
				line += strings.Repeat(" ", max(t.width-twwidth.WidthNoCache(line), 0)) + d.device.Paint(display.Dim, "│")
			}
			lines[y] += line
		}
	}
	return lines
}

// title gives a rule with the pane's title. That of the pane in focus is double, so it needs no color.
func (d *Dashboard) title(t tile, alone bool) string {
	text := escape.Text(d.panes[t.pane].Title, "")
	if alone && len(d.panes) > 1 {
		text += fmt.Sprintf(" (%d of %d)", t.pane+1, len(d.panes))
	}
	rule := "─"
	style := display.Dim
	if t.pane == d.focus {
		const boldCyan = "1;36"
		rule = "═"
		style = boldCyan
	}
	text = display.Clip(rule+rule+" "+text, t.width-1) + " "
	return d.device.Paint(style, text+strings.Repeat(rule, max(t.width-twwidth.WidthNoCache(text), 0)))
}
