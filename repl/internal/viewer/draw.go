package viewer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/repl/internal/viewer/layout"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/secret"
)

// stripHeight is the least height at which a log gets a strip.
const stripHeight = 14

// Draw implements watch.View. Its error is that of Config.Table; a table that a
// step made may fail too, but can be undone.
func (v *Viewer) Draw(ctx context.Context, room watch.Room) (watch.Picture, error) {
	v.collectJob()
	canvas := layout.Canvas{Width: room.Width, Colour: v.config.Colour}
	height := max(room.Height-1, 0) // above the status line
	var picture watch.Picture
	body, again := v.drawBody(ctx, canvas, height, !room.Unfocused)
	s := v.sheet()
	if len(s.steps) == 0 && s.failure != nil {
		return picture, s.failure
	}

	picture.Lines = make([]string, height, height+1)
	copy(picture.Lines, body)
	messages := v.messages(canvas)
	messages = messages[:min(len(messages), height)]
	copy(picture.Lines[height-len(messages):], messages)
	picture.Lines = append(picture.Lines, canvas.Status(v.chain(), v.position()))

	picture.Keys = v.hint()
	picture.Again = again
	picture.Prompt = v.prompt()
	switch {
	case v.input != nil:
		picture.Footer = canvas.Input(prompts[v.input.kind], v.input.text(), len(v.input.before))
	case v.job != nil:
		picture.Footer = canvas.Hint(v.job.status())
		picture.Again = progressPeriod
	case v.notice != "":
		picture.Footer = canvas.Hint(v.notice)
	}
	return picture, nil
}

func (v *Viewer) drawBody(ctx context.Context, canvas layout.Canvas, height int, focused bool) (lines []string, again time.Duration) {
	s := v.sheet()
	hasStrip := func() bool { return s.isLog() && height >= stripHeight }
	rows := func() int {
		if hasStrip() {
			return height - layout.HeadLines - layout.StripLines
		}
		return max(height-layout.HeadLines, 1)
	}
	v.refresh(ctx, rows())
	if s.cursor.rows != rows() { // it has turned out to be a log
		v.refresh(ctx, rows())
	}
	switch {
	case v.popup != nil:
		return v.popup.draw(canvas, height, v.search), 0
	case s.frame == nil:
		return nil, 0
	case s.described && len(s.frame.Rows) > 0:
		s.description.update(fieldsOf(s.frame))
		return s.description.draw(canvas, height, ""), 0
	case hasStrip():
		lines, again = v.drawStrip(canvas)
	}
	grid, fades := v.drawGrid(canvas, focused)
	return slices.Concat(lines, grid), cmp.Or(fades, again)
}

// fieldsOf gives the first row.
func fieldsOf(f *host.Frame) []host.Field {
	fields := make([]host.Field, len(f.Columns))
	for i, column := range f.Columns {
		fields[i] = host.Field{Column: column, Cell: f.Rows[0][i]}
	}
	return fields
}

func (v *Viewer) drawGrid(canvas layout.Canvas, focused bool) (lines []string, again time.Duration) {
	s := v.sheet()
	f := layout.Frame{
		Columns:     s.frame.Columns,
		Rows:        s.frame.Rows,
		Roles:       s.roles(),
		Arrangement: s.arrangement,
		Row:         -1,
		Column:      s.column,
		Search:      v.search,
		Sorted:      s.sorted,
		Descending:  s.descending,
	}
	if a := s.strip.activity; a != nil {
		f.SpansYears = a.First.Year() != a.Last.Year()
	}
	if focused {
		f.Row = s.line()
	}
	if s.isLog() {
		f.Severity = func(row int) string { return s.frame.Severities[row] }
	} else {
		f.Changed, again = s.changes.Note(&s.frame.Page, s.frame.From, time.Now())
	}
	if s.hasCounts() {
		f.Bars = s.frame.Columns[1].Name
		f.Most = s.largestCount()
	}
	return s.grid.Draw(canvas, f), again
}

// largestCount is of the rows seen since the first row was, so bars keep their scale as they scroll.
func (s *sheet) largestCount() float64 {
	if s.frame.From == 0 {
		s.largest = 0
	}
	for _, row := range s.frame.Rows {
		if count, err := strconv.ParseFloat(row[1].Text, 64); err == nil {
			s.largest = max(s.largest, count)
		}
	}
	return s.largest
}

// messages gives the lines that go over the bottom of the grid.
func (v *Viewer) messages(canvas layout.Canvas) (lines []string) {
	if v.input != nil && len(v.input.candidates) > 0 {
		for line := range strings.Lines(complete.Result{Candidates: v.input.candidates}.Listing(canvas.Width)) {
			lines = append(lines, canvas.Hint(strings.TrimSuffix(line, "\n")))
		}
		return lines
	}
	problem := v.problem
	if failure := v.sheet().failed(); problem == nil && failure != nil {
		problem = fmt.Errorf("failed, and u undoes the step: %w", failure)
	}
	if problem == nil {
		return nil
	}
	for line := range strings.SplitSeq(secret.Redact(problem.Error()), "\n") {
		for _, part := range wrap(line, canvas.Width) {
			lines = append(lines, canvas.Problem(part))
		}
	}
	return lines
}

// failed gives the failure of a table that steps made.
func (s *sheet) failed() error {
	switch {
	case len(s.steps) == 0:
		return nil
	case s.failure == nil && s.follower.finished():
		return s.follower.err
	}
	return s.failure
}

// wrap breaks a line at spaces, into parts of at most width bytes where it can.
func wrap(line string, width int) (parts []string) {
	for len(line) > width {
		space := strings.LastIndexByte(line[:width+1], ' ')
		if space <= 0 {
			break
		}
		parts = append(parts, line[:space])
		line = line[space+1:]
	}
	return append(parts, line)
}

// position gives the right of the status line.
func (v *Viewer) position() string {
	s := v.sheet()
	if p := v.popup; p != nil && len(p.lines) > p.height {
		return fmt.Sprintf("lines %d-%d of %d", p.top+1, p.top+p.height, len(p.lines))
	}
	f := s.frame
	if f == nil {
		return "reading"
	}
	parts := []string{"no rows"}
	if f.Size > 0 {
		parts[0] = fmt.Sprintf("row %d of %d", min(s.cursor.position+1, f.Size), f.Size)
	}
	if f.Rejected > 0 {
		parts = append(parts, fmt.Sprint(f.Rejected, " rejected"))
	}
	switch {
	case f.Loading != nil:
		parts = append(parts, "loading"+percent(" ", *f.Loading))
	case !s.cursor.sameRequest(s.shown):
		parts = append(parts, "reading")
	case f.Live && s.cursor.following:
		parts = append(parts, "following")
	case f.Live && s.isLog():
		parts = append(parts, "paused")
	case f.Live:
		parts = append(parts, "live")
	}
	return strings.Join(parts, " · ")
}

// hint names the keys that are likeliest to be wanted.
func (v *Viewer) hint() string {
	s := v.sheet()
	switch {
	case v.popup != nil && v.popup.fields != nil:
		return "Esc goes back · ↑ ↓ scroll · x neighbours · ? keys"
	case v.popup != nil || s.described:
		return "Esc goes back"
	case s.hasCounts():
		return "? keys · Enter goes to this value's rows · Esc goes back"
	case s.amongNeighbours:
		return "? keys · Esc goes back to the filter · Enter record"
	case len(s.steps) > 0:
		return "? keys · u undo · x neighbours · c count · Enter record"
	case s.isLog():
		return "? keys · / search · e error · w filter · c count · Enter record"
	}
	return "? keys · / search · w filter · s sort · c count · Enter record"
}
