package layout

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host"
)

// HeadLines is how many lines a grid draws above its rows.
const HeadLines = 1

// A Frame is the rows in view, and what stands out among them.
type Frame struct {
	Columns []host.Column // in the table's order
	Rows    [][]host.Cell
	Roles   Roles // zero for a table that is no log

	Arrangement Arrangement
	SpansYears  bool // the log's times are known to be in several years

	Row    int // the cursor's index in Rows, or -1
	Column int // the cursor's index in the Arrangement's order

	Search   string                     // marked in any case
	Severity func(row int) string       // as the formula function names it; may be nil
	Changed  func(row, column int) bool // by index in Rows and Columns; may be nil

	Bars string  // the column of counts to draw as bars
	Most float64 // the count that fills a bar; 0 for the largest in Rows

	Sorted     string // the column that gets an arrow
	Descending bool
}

// A Grid draws one table, frame after frame. Its columns only grow, so that
// they stand still as rows go by. The zero value is ready to use.
type Grid struct {
	widths    map[host.Column]int
	left      int  // the position of the first column that scrolls
	fractions bool // some time had a fraction of a second
	year      int  // of the first time seen, or 0
	years     bool // some time was in another
	mixed     bool // some row had no message
}

// A drawing is the work on one frame.
type drawing struct {
	Canvas
	Frame
	grid   *Grid
	needle *host.Needle // nil for no search

	order                      []int
	time, level, message, bars int   // indexes in Columns, or -1
	firstVacant                int   // a position in order
	request                    []int // indexes in Columns of what stands in for a missing message
	timeLayout                 string
	gap                        string // between columns
	gapWidth                   int
	measured                   []bool // by index in Columns

	inView   []placed
	scrolled bool  // columns are out of view on the left
	beyond   []int // the indexes of those out of view on the right
}

// Draw gives the heading, and then a line for each row.
func (g *Grid) Draw(c Canvas, f Frame) []string {
	lines := make([]string, HeadLines+len(f.Rows))
	if len(f.Columns) == 0 {
		lines[0] = c.Hint("no columns")
		return lines
	}
	d := g.begin(c, f)
	lines[0] = d.heading()
	for i := range f.Rows {
		lines[HeadLines+i] = d.row(i)
	}
	return lines
}

func (g *Grid) begin(c Canvas, f Frame) *drawing {
	if g.widths == nil {
		g.widths = map[host.Column]int{}
	}
	d := &drawing{
		Canvas:   c,
		Frame:    f,
		grid:     g,
		needle:   needle(f.Search),
		time:     indexOf(f.Columns, f.Roles.Time),
		level:    indexOf(f.Columns, f.Roles.Level),
		message:  indexOf(f.Columns, f.Roles.Message),
		bars:     indexOf(f.Columns, f.Bars),
		request:  requestColumns(f.Columns),
		measured: make([]bool, len(f.Columns)),
	}
	d.order, d.firstVacant = f.Arrangement.Order(f.Columns, f.Roles)
	lacksMessage := func(row []host.Cell) bool { return d.message >= 0 && row[d.message].Null }
	g.mixed = g.mixed || slices.ContainsFunc(f.Rows, lacksMessage)
	switch {
	case f.Roles.isLog() && c.Width < 100:
		d.gap = " "
	case f.Roles.isLog() || c.Width < 60:
		d.gap = "  "
	default:
		d.gap = " │ "
	}
	d.gapWidth = widthOf(d.gap)
	if d.bars >= 0 && d.Most == 0 {
		for i := range d.Rows {
			d.Most = max(d.Most, d.count(i))
		}
	}
	d.chooseTimeLayout()
	d.inView = d.place()
	d.beyond = d.order[d.inView[len(d.inView)-1].position+1:]
	return d
}

func (d *drawing) heading() string {
	l := d.line()
	if d.scrolled {
		l.put(bold.and(underline), "‹")
	}
	l.padTo(underline, gutter)
	for i, p := range d.inView {
		if i > 0 {
			l.put(underline, blanks(d.gapWidth))
		}
		s := bold.and(underline)
		if p.position == d.Column && len(d.Rows) == 0 {
			s = reverse
		} else if p.position == d.Column && d.Row >= 0 {
			s = s.and(d.colour(cyan, plain))
		}
		d.putCell(l, s, p, d.title(p))
	}
	if len(d.beyond) > 0 {
		l.padTo(underline, d.Width-1)
		l.put(bold.and(underline), "›")
	}
	l.padTo(underline, d.Width)
	return l.String()
}

func (d *drawing) title(p placed) []span {
	name := d.Columns[p.index].Name
	if name != d.Sorted || name == "" {
		return cellSpans(host.Cell{Text: name}, nil, p.width)
	}
	arrow := "↑"
	if d.Descending {
		arrow = "↓"
	}
	return append(cellSpans(host.Cell{Text: name}, nil, p.width-1), span{arrow, ordinary})
}

func (d *drawing) row(row int) string {
	severity := ""
	if d.Severity != nil {
		severity = d.Severity(row)
	}
	l := d.line()
	if row == d.Row {
		l.put(bold.and(d.colour(cyan, plain)), ">")
	}
	l.padTo(plain, gutter-1)
	if isError(severity) {
		l.put(bold.and(d.colour(red, plain)), "!")
	}
	l.padTo(plain, gutter)
	for i, p := range d.inView {
		if i > 0 {
			d.putGap(l)
		}
		s := d.style(row, p, severity)
		spans := d.value(row, p, severity)
		endsLineOrIsNull := i == len(d.inView)-1 || d.Rows[row][p.index].Null
		if p.index == d.message && endsLineOrIsNull {
			d.putMessage(l, s, p, spans, d.Rows[row])
		} else {
			d.putCell(l, s, p, spans)
		}
	}
	if d.bars >= 0 {
		l.put(plain, " ")
		l.put(d.colour(cyan, plain), bar(d.count(row)/d.Most, min(l.room(), 80)))
	}
	return l.String()
}

func (d *drawing) putGap(l *line) {
	if strings.TrimSpace(d.gap) == "" {
		l.put(plain, d.gap)
	} else {
		l.put(dim, d.gap)
	}
}

func (d *drawing) style(row int, p placed, severity string) style {
	level, message := d.severityStyles(severity)
	s := plain
	switch {
	case row == d.Row && p.position == d.Column:
		return reverse
	case d.Changed != nil && d.Changed(row, p.index):
		return d.colour(bold.and(yellow), underline)
	case p.index == d.level:
		s = level
	case p.index == d.message, d.message < 0 && p.index != d.time:
		s = message
	}
	if row == d.Row {
		s = s.and(bold)
	}
	return s
}

func (d *drawing) value(row int, p placed, severity string) []span {
	cell := d.shown(d.Rows[row], p.index)
	switch {
	case cell.Null && d.Roles.isLog(): // most of a log's fields are in few of its records
		return []span{{"·", aside}}
	case p.index == d.time && d.timeLayout != "":
		return cellSpans(shortTime(cell, d.timeLayout), d.needle, p.width)
	case d.namesLevels(p.index):
		name := span{fmt.Sprintf(" %-*s", severityWidth-1, severity), ordinary}
		return cutSpans(append(cellSpans(cell, d.needle, widestText), name), p.width)
	case d.Columns[p.index].Numeric:
		return cutSpans(cellSpans(cell, d.needle, widestText), p.width)
	}
	return cellSpans(cell, d.needle, p.width)
}

// putCell adds spans, padded to the width of their column.
func (d *drawing) putCell(l *line, s style, p placed, spans []span) {
	end := l.width + p.width
	padding := s
	showsOnBlanks := s == reverse || strings.Contains(string(s), string(underline))
	if !showsOnBlanks {
		padding = plain
	}
	if d.Columns[p.index].Numeric {
		l.padTo(padding, end-spansWidth(spans))
	}
	d.putSpans(l, s, spans)
	l.padTo(padding, end)
}

// putMessage adds a message, and in the room that it leaves, the fields that are out of view.
func (d *drawing) putMessage(l *line, s style, p placed, spans []span, row []host.Cell) {
	end := l.width + p.width
	room := p.width - spansWidth(spans)
	var fields []span
	for _, index := range d.beyond {
		standsIn := row[d.message].Null && slices.Contains(d.request, index)
		if standsIn || !informs(row, index, d.time) || room < narrowestPart {
			continue
		}
		name := cellSpans(host.Cell{Text: d.Columns[index].Name}, nil, room)
		field := slices.Concat([]span{{" ", ordinary}}, name, []span{{"=", ordinary}})
		left := room - spansWidth(field)
		value := cellSpans(row[index], d.needle, max(min(left, 40), narrowestPart))
		if d.Columns[index].Numeric {
			value = cellSpans(row[index], d.needle, widestText)
		}
		if spansWidth(value) > left {
			break
		}
		fields = slices.Concat(fields, field, value)
		room = left - spansWidth(value)
	}
	if len(fields) == 0 {
		d.putCell(l, s, p, spans)
		return
	}
	d.putCell(l, s, placed{index: p.index, width: max(spansWidth(spans), 1)}, spans)
	d.putSpans(l, dim, cutSpans(fields, end-l.width))
	l.padTo(plain, end)
}

// count gives 0 for a cell that is no finite, positive number.
func (d *drawing) count(row int) float64 {
	n, err := strconv.ParseFloat(d.Rows[row][d.bars].Text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return max(n, 0)
}

// bar fills a share of room. Any share above zero shows.
func bar(share float64, room int) string {
	if math.IsNaN(share) || share <= 0 || room <= 0 {
		return ""
	}
	eighths := max(int(min(share, 1)*float64(8*room)), 1)
	partBlocks := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return strings.Repeat("█", eighths/8) + partBlocks[eighths%8]
}
