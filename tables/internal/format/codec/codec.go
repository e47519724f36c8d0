// Package codec is the contract between a file format and the code that reads,
// follows and writes files. A format sees only bytes: never a path or a line number.
//
// Start at Format, whose functions each take a Job. Reading gives a Table, or for a large
// file an Opened. Following gives a Stream. Writing takes Rows.
package codec

import (
	"errors"
	"io"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/source/reject"
)

// A Format is one kind of file. A function that it lacks is nil.
type Format struct {
	Name       string
	Extensions []string // in lower case, without the dot
	// Magic is how a binary format's files begin. A format with none is text,
	// and is given valid UTF-8 with no byte-order mark.
	Magic []string

	// RejectsInvalid reports whether the text that starts so is a log, in which Read and
	// Open take a line that is not UTF-8, as a reject.
	RejectsInvalid func(job Job, head []byte) bool
	// Read gives all that data holds.
	Read func(job Job, data []byte) (Table, error)
	// Load is Read for a binary format that can fetch each part of a file as it needs it.
	Load func(job Job, file *io.SectionReader) (Table, error)
	// Open is Read for a large file, of which it holds only a little at a time. Its
	// result keeps file, and no Run. It may give ErrLoadWhole.
	Open func(job Job, file *io.SectionReader, keep segment.Keep) (Opened, error)
	// Follow takes its columns from the start of a text that will grow, and
	// gives the rows of text[:stream.Whole(text)], or ErrNoRecord.
	Follow func(job Job, text []byte) (Stream, Table, error)
	// Write writes a whole file.
	Write func(job Job, w io.Writer, rows Rows) error
	// CheckReplace refuses a Write over a file that holds more than the one table.
	CheckReplace func(job Job, old []byte) error
}

// A Plugin carries a format through the public API without showing it.
type Plugin struct{ format Format }

// Wrap hides f.
func Wrap(f Format) Plugin { return Plugin{f} }

// Format gives what Wrap was given.
func (p Plugin) Format() Format { return p.format }

// ErrNoRecord says that a text does not yet show what its columns are.
var ErrNoRecord = errors.New("there is no record yet")

// A Table is decoded rows. Each Data is a *column.Vector that shares no memory
// with the bytes that it came from.
type Table struct {
	Fields []column.Field
	Rows   int
	// Records has the range of a text that each row came from. A binary format gives none.
	Records cells.Extents
	// Numbers, if set, are what a binary format calls the rows, as a workbook does.
	Numbers []int32
	// NoLine is set by a Stream whose records are not worth keeping as they were written.
	NoLine bool
	// Rejects are in any order, and may name a record more than once.
	Rejects []cells.Reject
	Notices []string
	// Next, which only a Stream's Decode sets, is the stream for the text that
	// follows. Nil stands for the same stream.
	Next Stream
}

// ErrLoadWhole says that a file cannot be decoded in segments, and is for Read.
var ErrLoadWhole = errors.New("the file must be loaded whole")

// Opened is a file that can be decoded in segments. Its columns, rejects and notices
// are those that Read would give.
type Opened struct {
	Source segment.Source
	// Records are those of the Source's segments. A binary format gives none.
	Records window.Records
	// Rejects are in the file's order, with their lines but no File.
	Rejects []reject.Reject
	Notices []string
	// Pages are the cells that were asked to be kept, if opening had to decode them.
	Pages []segment.Page
}
