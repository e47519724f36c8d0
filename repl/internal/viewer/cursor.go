package viewer

import "github.com/weir/weir/tables/host"

// A cursor is a row, and the rows in view around it.
type cursor struct {
	position int
	top      int // the position of the first row in view
	rows     int // that fit
	moves    int // counts the keys that have moved it

	following bool // it stays on the last row
	undecided bool // it follows if the first rows turn out to be a log's

	// Once the user has chosen a row, the cursor stays on it as other rows come and go.
	holdsRow bool
	anchor   host.Row // that row, if it has been read
	centred  bool     // if the row is out of view, it goes to the middle
}

// sameRequest reports whether rows that were read for c will do for other.
func (c cursor) sameRequest(other cursor) bool { return c.moves == other.moves && c.rows == other.rows }

// placed gives c within a table of some size, where its anchor has a position or -1.
func (c cursor) placed(size, anchor int) cursor {
	switch {
	case c.following:
		c.position = size - 1
	case anchor >= 0:
		if c.top > 0 { // a table that is seen from its first row stays so
			c.top += anchor - c.position
		}
		c.position = anchor
	}
	c.position = max(min(c.position, size-1), 0)
	inView := c.position >= c.top && c.position < c.top+c.rows
	if c.centred && !inView {
		c.top = c.position - c.rows/2
	}
	c.centred = false
	c.top = max(min(c.top, c.position, size-c.rows), c.position-c.rows+1, 0)
	return c
}

// moveTo puts the cursor on a position, which the next read brings within the table.
func (s *sheet) moveTo(position int) {
	c := &s.cursor
	*c = cursor{position: max(position, 0), top: c.top, rows: c.rows, moves: c.moves + 1, holdsRow: true}
	c.anchor = s.row()
}

// move goes down by some rows, or up if they are negative. The view scrolls by some too.
func (s *sheet) move(rows, scroll int) {
	if s.cursor.following && rows > 0 {
		return
	}
	s.moveTo(s.cursor.position + rows)
	s.cursor.top = max(s.cursor.top+scroll, 0)
}

func (s *sheet) moveToStart() {
	s.moveTo(0)
	s.cursor.holdsRow = false
	s.cursor.anchor = nil
}

func (s *sheet) follow() {
	c := &s.cursor
	*c = cursor{position: c.position, top: c.top, rows: c.rows, moves: c.moves + 1, following: true}
}

// pause keeps the cursor on its row.
func (s *sheet) pause() { s.moveTo(s.cursor.position) }

func (s *sheet) jump(to *host.Found) {
	s.moveTo(to.Position)
	s.cursor.anchor = to.Row
	s.cursor.centred = true
	if to.Column != "" {
		s.wantedColumn = to.Column
	}
}

func (s *sheet) moveAcross(columns int) {
	s.column = max(min(s.column+columns, len(s.columnNames())-1), 0)
}
