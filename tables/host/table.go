package host

import (
	"context"
	"io"
	"math"
	"time"
)

// A Table is a table as a display sees it. Reads happen on the calling
// goroutine, between two cycles, and evaluate only the cells asked for.
type Table interface {
	Changing
	// AwaitInput returns once standard input has ended, if it feeds the table
	// and the host is not interactive. Call it before printing.
	AwaitInput(ctx context.Context) error
	// Page reads the spans that pick chooses, given the number of rows.
	Page(ctx context.Context, pick func(size int) []Span) (*Page, error)
	// Encode writes the first n rows, or all if n < 0, as csv, tsv, json,
	// jsonl, markdown or records.
	Encode(ctx context.Context, w io.Writer, format string, n int) error
}

// Screenful, as the number of rows to Show, asks for the first rows that fit. A
// format that programs read gives every row, as for any negative number.
const Screenful = math.MinInt

// Changing is something whose changes can be waited for.
type Changing interface {
	// Changed returns once the version is not seen, or the sources have ended,
	// or with the table's failure. On a manual clock it runs the cycles.
	Changed(ctx context.Context, seen int64) (State, error)
}

// EachChange calls show now and after each change, until the sources have ended.
func EachChange(ctx context.Context, of Changing, show func() error) error {
	seen := int64(-1)
	for {
		state, err := of.Changed(ctx, seen)
		if err == nil && state.Version != seen {
			seen = state.Version
			err = show()
		}
		if err != nil || state.Ended {
			return err
		}
	}
}

// A State is how far a table has come.
type State struct {
	Version int64 // from 0, rising with each change
	Ended   bool  // it will change no more
}

// A Span is the half-open range of rows [From, To).
type Span struct{ From, To int }

// A Page is some rows of a table, with what a footer says about the whole.
type Page struct {
	Columns  []Column
	Rows     [][]Cell // the rows of each span, one span after another
	Size     int
	Live     bool
	Rejected int // lines that the table's sources could not read
	Last     Operation
	// Loading is set while a source is still reading what was there when it opened.
	// Its parts are bytes, and its Total is 0 if there is no telling.
	Loading *Progress
	// Place names where the table is, if its rows had to be fetched. They are then
	// not counted: Size goes no further than the spans, and More is set if the table does.
	Place string
	More  bool
}

// A Column is a column's name and the name of its type.
type Column struct {
	Name, Type string
	Numeric    bool
}

// A Cell is a value as text. Control characters are not escaped.
type Cell struct {
	Text string
	Null bool
}

// An Operation is the latest work done to make a table.
type Operation struct {
	Name       string   // such as "Sort"
	Goroutines []string // sorted
	Time       time.Duration
}
