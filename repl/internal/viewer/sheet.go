package viewer

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/repl/internal/viewer/layout"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host"
)

// A sheet is the table that a chain gives, and the user's place in it.
type sheet struct {
	// These never change, so tasks may read them.
	table  host.Explorer
	steps  []host.Step // the whole chain
	parent *sheet      // the last steps were applied to its table; nil for the first sheet
	meaning

	amongNeighbours bool   // x made it
	searchBefore    string // the viewer's search when it was pushed

	cursor       cursor
	column       int    // the cursor's, in the order on the screen
	wantedColumn string // the name of the column to move to at the next read, or ""
	frame        *host.Frame
	failure      error // of the latest read

	slow     bool           // reads run as tasks
	reading  *task[reading] // may be nil
	shown    cursor         // as it was after the latest read
	outdated atomic.Bool    // the table has changed since the latest task began to read it

	grid        layout.Grid
	arrangement layout.Arrangement
	changes     layout.Changes
	strip       strip
	largest     float64 // the count that fills a bar
	description popup   // shown in place of the grid, if the sheet is described

	// While the sheet is shown, its tasks run in ctx.
	ctx      context.Context
	hide     context.CancelFunc
	follower *task[struct{}]
}

// A meaning is what a sheet's steps have made of its rows.
type meaning struct {
	sorted     string // the column of the latest sort, or ""
	descending bool
	counted    *sheet // whose rows this one counts, or nil
	countedBy  string
	described  bool // its one row describes a column
}

// push shows s until it is undone.
func (v *Viewer) push(s *sheet) {
	if len(v.sheets) > 0 {
		v.sheet().hide()
	}
	s.searchBefore = v.search
	v.sheets = append(v.sheets, s)
	v.show(s)
}

func (v *Viewer) undo() {
	if len(v.sheets) == 1 {
		v.notice = "no step to undo"
		return
	}
	undone := v.sheet()
	undone.hide()
	undone.drop()
	v.sheets = slices.Delete(v.sheets, len(v.sheets)-1, len(v.sheets))
	v.show(v.sheet())
}

// back clears a search that began on this sheet, or else leaves a count or the neighbours of a row.
func (v *Viewer) back() {
	s := v.sheet()
	switch {
	case v.search != "" && v.search != s.searchBefore:
		v.search = ""
	case s.amongNeighbours:
		v.undo()
	case s.counted != nil:
		for v.sheet().counted == s.counted {
			v.undo()
		}
	default:
		v.search = ""
	}
}

// show has the screen redrawn as s changes.
func (v *Viewer) show(s *sheet) {
	v.popup = nil
	s.ctx, s.hide = context.WithCancel(v.ctx)
	s.reading = nil
	s.strip.counting = nil
	s.follower = start(s.ctx, v, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, watch.Follow(ctx, s.table, func() {
			s.outdated.Store(true)
			s.strip.outdated.Store(true)
			v.redraw()
		})
	})
}

// drop stops the tables that were made for s.
func (s *sheet) drop() {
	if s.parent != nil {
		s.table.Drop()
	}
}

// roles gives the columns that come first, if the table is a log.
func (s *sheet) roles() layout.Roles {
	if !s.isLog() {
		return layout.Roles{}
	}
	roles := s.frame.Roles
	return layout.Roles{Time: roles.Time, Level: roles.Level, Message: roles.Message}
}

func (s *sheet) isLog() bool { return s.frame != nil && s.frame.Roles.IsLog() }

// columnNames gives them in the order on the screen.
func (s *sheet) columnNames() (names []string) {
	if s.frame == nil {
		return nil
	}
	order, _ := s.arrangement.Order(s.frame.Columns, s.roles())
	for _, i := range order {
		names = append(names, s.frame.Columns[i].Name)
	}
	return names
}

func (s *sheet) onVacantColumn() bool {
	if s.frame == nil {
		return false
	}
	_, firstVacant := s.arrangement.Order(s.frame.Columns, s.roles())
	return s.column >= firstVacant
}

// columnName gives the cursor's column, or "" if there is none.
func (s *sheet) columnName() string {
	names := s.columnNames()
	if s.column >= len(names) {
		return ""
	}
	return names[s.column]
}

// line gives the cursor's index among the frame's rows, or -1 if it is on none of them.
func (s *sheet) line() int {
	if s.frame == nil {
		return -1
	}
	line := s.cursor.position - s.frame.From
	if line < 0 || line >= len(s.frame.Rows) {
		return -1
	}
	return line
}

// row gives the row under the cursor as the screen has it, or nil.
func (s *sheet) row() host.Row {
	line := s.line()
	if line < 0 {
		return nil
	}
	return s.frame.Handles[line]
}
