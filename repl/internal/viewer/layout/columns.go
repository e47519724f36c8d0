package layout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/host"
)

const (
	gutter = 2 // for the marks of the cursor's row and of errors
	// edge is kept free for the sign that more columns follow.
	edge = 2
	// narrowestPart is the least room in which the start of a column is worth showing.
	narrowestPart = 8
	// widestText bounds what is measured of a value.
	widestText = 400
	// severityWidth is the room for a level's name after its number.
	severityWidth = len(" error")
)

// A placed column is one that is in view.
type placed struct {
	position int // in the order shown
	index    int // in the frame's columns
	width    int
}

// measure widens a column, if it must, to hold the rows in view, and gives its width.
func (d *drawing) measure(index int) int {
	column := d.Columns[index]
	known := d.grid.widths[column]
	if d.measured[index] {
		return known
	}
	d.measured[index] = true
	width := 1
	for _, row := range d.Rows {
		cell := d.shown(row, index)
		isDot := cell.Null && d.Roles.isLog()
		if !isDot {
			width = max(width, cellWidth(cell, widestText))
		}
	}
	if d.namesLevels(index) {
		width += severityWidth
	}
	width = max(width, cellWidth(host.Cell{Text: column.Name}, widestText))
	outgrown := known > 0 && width > known
	if outgrown && !column.Numeric {
		width += width / 8 // so that it seldom grows again
	}
	d.grid.widths[column] = max(known, width)
	return d.grid.widths[column]
}

// namesLevels reports whether a column holds levels as numbers, which are shown with their names.
func (d *drawing) namesLevels(index int) bool {
	return index == d.level && d.Columns[index].Numeric && d.Severity != nil
}

// wanted is the width that shows all of a column.
func (d *drawing) wanted(index int) int {
	column := d.Columns[index]
	if index == d.time && d.timeLayout != "" {
		return len(d.timeLayout)
	}
	width := d.measure(index)
	if column.Name == d.Sorted {
		width = max(width, cellWidth(host.Cell{Text: column.Name}, widestText)+1)
	}
	return width
}

// share is the width that a column gets while others compete for room.
func (d *drawing) share(index int) int {
	column := d.Columns[index]
	width := d.wanted(index)
	switch {
	case column.Numeric || column.Type == "time" || column.Type == "date": // a part would mislead
		return width
	case index == d.message:
		return min(width, max(d.Width/2, 60))
	case index == d.level:
		return min(width, 8)
	}
	return min(width, max(d.Width/3, 12), 48)
}

// place chooses the columns in view and their widths, scrolling to the cursor.
func (d *drawing) place() []placed {
	room := d.Width - gutter
	if d.bars >= 0 {
		room -= d.Width / 4
	}
	var pinned []placed
	if d.time >= 0 && d.share(d.time) <= room/2 {
		pinned = []placed{{0, d.time, d.share(d.time)}}
		room -= pinned[0].width + d.gapWidth
	}
	first := len(pinned)
	last := len(d.order) - 1
	if first > last {
		return pinned
	}
	left := min(max(d.grid.left, first), d.leftmost(last, first, room))
	if cursor := min(d.Column, last); cursor >= first {
		left = min(max(left, d.leftmost(cursor, first, room)), cursor)
	} else if cursor >= 0 {
		left = first
	}
	d.grid.left = left
	d.scrolled = left > first
	return append(pinned, d.fill(left, room)...)
}

// leftmost gives the earliest position, from first, at which a view can start and still show the column at position.
func (d *drawing) leftmost(position, first, room int) int {
	if position < len(d.order)-1 {
		room -= edge
	}
	index := d.order[position]
	if index == d.message {
		room -= min(d.share(index), room/2) // it takes what is left
	} else {
		room -= d.share(index)
	}
	for ; position > first; position-- {
		room -= d.gapWidth + d.share(d.order[position-1])
		if room < 0 {
			break
		}
	}
	return position
}

// fill places columns from the position left until room runs out, and always one.
func (d *drawing) fill(left, room int) (columns []placed) {
	for position := left; position < len(d.order); position++ {
		if position == d.firstVacant && d.Column < position { // vacant columns get only what no other wants
			unused := d.widen(columns, room+d.gapWidth-edge)
			room = unused - d.gapWidth + edge
		}
		index := d.order[position]
		free := room
		if position < len(d.order)-1 {
			free -= edge
		}
		if d.messageEndsLine(position, free) {
			return append(columns, placed{position, index, free})
		}
		width := d.share(index)
		if width > free {
			canBeCut := position < d.firstVacant && !d.Columns[index].Numeric && free >= narrowestPart
			if canBeCut || position == left || position == d.Column {
				return append(columns, placed{position, index, max(free, 1)})
			}
			return columns
		}
		columns = append(columns, placed{position, index, width})
		room -= width + d.gapWidth
	}
	d.widen(columns, room+d.gapWidth)
	return columns
}

// messageEndsLine reports whether the column at position is a message that takes all the room.
// Where kinds of record are mixed and their columns do not fit, each row's own fields say more.
func (d *drawing) messageEndsLine(position, room int) bool {
	if d.order[position] != d.message || !d.grid.mixed || d.Column > position || room < narrowestPart {
		return false
	}
	for _, index := range d.order[position:d.firstVacant] {
		room -= d.share(index) + d.gapWidth
		if room < -d.gapWidth {
			return true
		}
	}
	return false
}

// widen gives spare room to the columns that are cut: to the message first, then evenly.
func (d *drawing) widen(columns []placed, spare int) (unused int) {
	if i := slices.IndexFunc(columns, func(p placed) bool { return p.index == d.message }); i >= 0 {
		more := min(spare, d.wanted(d.message)-columns[i].width)
		columns[i].width += more
		spare -= more
	}
	for before := -1; spare != before; {
		before = spare
		for i, p := range columns {
			if spare > 0 && p.width < d.wanted(p.index) {
				columns[i].width++
				spare--
			}
		}
	}
	return spare
}

// chooseTimeLayout shortens a log's times, with fractions of a second once any were seen.
func (d *drawing) chooseTimeLayout() {
	if d.time < 0 || d.Columns[d.time].Type != "time" {
		return
	}
	hasFraction := func(row []host.Cell) bool { return strings.Contains(row[d.time].Text, ".") }
	d.grid.fractions = d.grid.fractions || slices.ContainsFunc(d.Rows, hasFraction)
	d.noteYears()
	d.timeLayout = timeLayout(d.Width, d.grid.fractions, d.grid.years || d.SpansYears)
}

func (d *drawing) noteYears() {
	for _, row := range d.Rows {
		if t, err := time.Parse(time.RFC3339Nano, row[d.time].Text); err == nil {
			d.grid.year = cmp.Or(d.grid.year, t.Year())
			d.grid.years = d.grid.years || t.Year() != d.grid.year
		}
	}
}
