package host

import (
	"context"
	"time"
)

// An Explorer is a table that a viewer can question. Any goroutine may call its
// methods, several at once. They work on the caller's goroutine and the compute
// pool, and stop when ctx is cancelled.
type Explorer interface {
	Table
	// Frame reads the rows that pick chooses. Pick is given the number of rows and
	// the position that anchor has now: -1 if it has left, is nil or is another table's.
	Frame(ctx context.Context, anchor Row, pick func(size, anchor int) Span) (*Frame, error)
	// Apply gives the table that the steps make, as the same calls would at the
	// prompt. A live result updates for as long as something refers to it.
	Apply(ctx context.Context, steps []Step, report Report) (Explorer, error)
	// Drop ends the updates of what Apply made for this table, and of whatever was made
	// from that. It does not wait. It does nothing to a table that Apply did not give.
	Drop()
	// Steps gives the calls that ask a question about a column. It never waits.
	Steps(q Question, column string) ([]Step, error)
	// Find gives the row that s looks for, or nil.
	Find(ctx context.Context, s Search, report Report) (*Found, error)
	// Locate finds a row that was read from a table above or below this one in a
	// chain of steps. It gives nil if the row is not here.
	Locate(ctx context.Context, row Row) (*Found, error)
	// Activity counts rows and errors in at most so many equal spans of time.
	// It gives nil if the table has no times. It may read every row.
	Activity(ctx context.Context, spans int) (*Activity, error)
	// Hold calls f while no cycle runs, so that all that f reads with its context,
	// from any table of the engine, is as of one cycle.
	Hold(ctx context.Context, f func(ctx context.Context) error) error
}

// A Report is given a function that any goroutine may call for the progress of the
// work in hand. A later one replaces it. A Report may be nil.
type Report func(progress func() Progress)

// A Question is something to ask about a column.
type Question uint8

// The questions.
const (
	SortUp   Question = iota
	SortDown          // nulls are last either way
	Count             // gives the value and then its count, largest first
	Describe
	Hide
)

// A Frame is a page of consecutive rows, with what a viewer needs to act on them.
type Frame struct {
	Page
	From    int   // the position of the first row
	Handles []Row // one for each of Rows
	// Severities has, for each of Rows, trace, debug, info, warn, error, fatal or "".
	// It goes by the level, or else by an HTTP status, of which 5xx is an error.
	Severities []string
	Roles      Roles
	// AppendOnly is set if the table is live, and rows only ever join it at the end.
	AppendOnly bool
}

// Roles name the shown columns that have a meaning in a log. Each is "" if there is none.
type Roles struct{ Time, Level, Message, Status string }

// IsLog reports whether the table reads as a log.
func (r Roles) IsLog() bool {
	describesEvent := r.Level != "" || r.Message != "" || r.Status != ""
	return r.Time != "" && describesEvent
}

// A Row is a row as it was when read, whatever its table has done since.
type Row interface {
	// Record gives every shown field, then any remarks on a rejected cell, then the hidden fields that are not null.
	Record(ctx context.Context) ([]Field, error)
	// Filter gives the Where that keeps exactly the rows with this row's value in a
	// column or, unless keep is set, exactly the others.
	Filter(ctx context.Context, column string, keep bool) (Step, error)
	// Is reports whether other is the same row of the same table, read at any time.
	Is(other Row) bool
}

// A Field is one cell of a record.
type Field struct {
	Column
	Cell
	Hidden bool
}

// A Target is a kind of row to look for.
type Target uint8

// The targets.
const (
	// Match is a row that search(Text) would keep.
	Match Target = iota
	// Failure is a row whose severity is error or fatal.
	Failure
	// Moment is the row with the earliest time at or after Text, or else with the
	// latest time. Text is a date or a time; a time of day such as 10:05, on the day of
	// row From or the nearest day that the table covers; or a span from the time of row
	// From, such as -15m or +1h.
	Moment
)

// A Search looks at row From and then at those after it, or those before if Backward
// is set. At an end it goes on from the other end, so From may be -1 or the size.
type Search struct {
	Target   Target
	Text     string
	From     int
	Backward bool
}

// Found is a row that was looked for.
type Found struct {
	Row      Row // an anchor for Frame
	Position int
	Column   string // the first that holds a Match
	Wrapped  bool   // the search passed an end
}

// Activity counts rows over time. Span i begins at Start plus i times Width.
type Activity struct {
	Start        time.Time // in the engine's zone
	Width        time.Duration
	Rows, Errors []int
	First, Last  time.Time // the earliest and latest times
}
