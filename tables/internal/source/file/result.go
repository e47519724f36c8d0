package file

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/source/reject"
)

// Large is files that are not loaded, but decoded a segment at a time.
type Large struct {
	Source segment.Source
	// Pages have been decoded already.
	Pages []segment.Page
	// Loader may be nil.
	Loader *Loader
}

// Untyped is large text, whose columns are not known until all of it has been seen.
type Untyped struct {
	// Guess is the columns that its start shows, without Data.
	Guess []column.Field
	// Type makes that pass, and gives the notices. Its Result has Large set. It may
	// be called again if it fails, and by several goroutines at once.
	Type func(env Env, keep segment.Keep) (Result, error)
	// Loader may be used in place of Type.
	Loader *Loader
}

// A Result is a file's columns. If Large or Untyped is set, Fields and Rows are not.
type Result struct {
	// Each Data is a *column.Vector, apart from those that package origin gives.
	Fields  []column.Field
	Rows    int
	Rejects []reject.Reject

	Large   *Large
	Untyped *Untyped
}
