package sink

import (
	"context"
	"io/fs"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// A Destination takes a table's rows as they arrive. Its errors name it.
type Destination interface {
	// Append returns once the rows have left the process, or are queued to. It
	// formats them on run. Calls do not overlap.
	Append(run *work.Run, rows codec.Rows) error
	// Close is called once. It ends an Append that is waiting, and waits for
	// queued rows no longer than ctx lasts.
	Close(ctx context.Context) error
}

// A FileDestination is a Destination that may be a file, which a table could follow.
type FileDestination interface {
	// File describes the regular file that rows now go to, or is nil.
	File() fs.FileInfo
	// HadRows reports whether the file had more than a header when it was last opened.
	HadRows() bool
}

// A Queue is a Destination whose Append returns once the rows are queued, and whose
// Close returns once they are acknowledged.
type Queue interface {
	Destination
	// OnRefusal has wake called, on any goroutine, once Refusal has an error to give.
	OnRefusal(wake func())
	// Refusal gives what ended the sending, or nil.
	Refusal() error
}
