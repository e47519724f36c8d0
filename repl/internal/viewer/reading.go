package viewer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
)

// quickRead is how long a read of the rows in view may hold up the screen.
const quickRead = 200 * time.Millisecond

// A reading is the rows around a cursor.
type reading struct {
	asked, placed cursor
	frame         *host.Frame
	took          time.Duration
}

// refresh reads the rows in view. If that is slow, the old rows stay until a task has the new.
func (v *Viewer) refresh(ctx context.Context, rows int) {
	s := v.sheet()
	s.cursor.rows = rows
	if !s.slow && s.reading == nil {
		limited, cancel := context.WithTimeout(ctx, quickRead)
		defer cancel()
		r, err := read(limited, s.table, s.cursor)
		s.slow = err != nil && errors.Is(limited.Err(), context.DeadlineExceeded)
		if !s.slow {
			s.take(r, err)
			return
		}
		s.outdated.Store(true)
	}
	v.refreshSlowly(s)
}

func (v *Viewer) refreshSlowly(s *sheet) {
	if s.reading.finished() {
		r := s.reading.result
		err := s.reading.err
		s.reading = nil
		s.slow = r.took > quickRead/2
		if r.asked.sameRequest(s.cursor) {
			s.take(r, err)
		}
	}
	changed := s.outdated.Load() || !s.cursor.sameRequest(s.shown)
	if s.reading == nil && changed {
		s.outdated.Store(false)
		asked := s.cursor
		s.reading = start(s.ctx, v, func(ctx context.Context) (reading, error) { return read(ctx, s.table, asked) })
	}
}

func read(ctx context.Context, table host.Explorer, asked cursor) (r reading, err error) {
	began := time.Now()
	r.asked = asked
	around := func(c cursor) {
		r.frame, err = table.Frame(ctx, c.anchor, func(size, anchor int) host.Span {
			r.placed = c.placed(size, anchor)
			return host.Span{From: r.placed.top, To: min(r.placed.top+c.rows, size)}
		})
	}
	around(asked)
	if err == nil && asked.undecided && r.frame.Size > 0 {
		asked.undecided = false
		asked.following = opensAtEnd(r.frame)
		r.placed.undecided = false
		if asked.following {
			around(asked)
		}
	}
	r.took = time.Since(began)
	return r, err
}

// opensAtEnd reports whether a table is a log, and has not been sorted out of the order of time.
func opensAtEnd(first *host.Frame) bool {
	if !first.Roles.IsLog() {
		return false
	}
	if first.Last.Name != string(host.SortMethod) {
		return true
	}
	var times []time.Time
	for row := range first.Rows {
		if t := timeOf(first, row); !t.IsZero() {
			times = append(times, t)
		}
	}
	return slices.IsSortedFunc(times, time.Time.Compare)
}

// timeOf gives the time of one of a frame's rows, or zero.
func timeOf(f *host.Frame, row int) time.Time {
	column := columnIndex(f, f.Roles.Time)
	if column < 0 || row < 0 {
		return time.Time{}
	}
	t, err := time.Parse(time.RFC3339Nano, f.Rows[row][column].Text)
	if err != nil {
		return time.Time{}
	}
	return t
}

func columnIndex(f *host.Frame, name string) int {
	return slices.IndexFunc(f.Columns, func(c host.Column) bool { return c.Name == name })
}

// take makes a reading the one on the screen.
func (s *sheet) take(r reading, err error) {
	s.failure = err
	if err != nil {
		s.shown = s.cursor
		return
	}
	if s.wantedColumn == "" { // a new column may come before the cursor's
		s.wantedColumn = s.columnName()
	}
	keepsOrder := s.onVacantColumn() // or columns would move under the cursor
	s.frame = r.frame
	s.cursor = r.placed
	if !keepsOrder {
		s.arrangement.Note(s.frame.Columns, s.frame.Rows, s.roles())
	}
	if s.cursor.holdsRow {
		s.cursor.anchor = s.row()
	}
	s.shown = s.cursor
	names := s.columnNames()
	if i := slices.Index(names, s.wantedColumn); i >= 0 {
		s.column = i
	}
	s.column = max(min(s.column, len(names)-1), 0)
	s.wantedColumn = ""
}
