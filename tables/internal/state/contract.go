// Package state lets a run go on where an earlier one stopped. It saves offsets, not operators.
//
// Each call of a live query is a Step (step.go). After every cycle a Run (run.go) takes a cut,
// which says how far each step has got. From the cuts, a schedule works out where each source
// must start again, and how many rows each Sink must then skip. That is the checkpoint, which
// the Run writes to its folder. This file has the interfaces that sources, operators and
// destinations implement. Start with Run.AfterCycle.
//
// These hold throughout:
//   - A row is in a checkpoint before it is in a file. A restart finishes the write, so
//     nothing is ever cut from a file.
//   - A file is synced before a checkpoint leaves out the rows that it was given.
//   - Nothing is written until every sink of the last checkpoint has been made again, with
//     the same query.
//   - After a failure, no checkpoint is written and no file grows.
//
// # Concurrency
//
// The package starts no goroutine. The script makes sinks, the sinks' steps give them rows
// during a cycle, and checkpoints are written between cycles.
//   - The Run's lock guards all that changes in the Run, its started Sinks, their Steps and
//     the folder. It is held while a checkpoint is written.
//   - Sources, Journals, Keepers and Outboxes may be called with that lock held, so they
//     must not call the Run.
//   - The last run's checkpoint never changes, and is read without the lock.
//   - A File has no lock. Its sink writes it during a cycle, and a checkpoint empties it between two.
package state

import "encoding/json"

// A Source can be read again. It numbers the rows of this run from 0. Any goroutine may call it.
type Source interface {
	// Position says where to start so that this row comes next, and later ones in the order that they have now.
	Position(row int64) (Position, error)
	Journal
}

// A Journal is what a source or closed windows note about their input rows, so that a restart can repeat them.
type Journal interface {
	// Release says that no earlier row will be asked for. Any goroutine may call it.
	Release(row int64)
	// NotedBytes gives about how much memory the journal takes. It is called between cycles.
	NotedBytes() int
}

// A Position is where a source starts.
type Position struct {
	// Data is the source's own. It holds no password.
	Data json.RawMessage
	// Samples are the texts from which the columns came.
	Samples []*Blob `json:",omitempty"`
	// Skip is the number of rows to drop after starting at Data.
	Skip int64 `json:",omitempty"`
}

// A Keeper is an operator that needs only the later rows of its input, as closed windows do.
type Keeper interface {
	// Progress is called between cycles, on any goroutine.
	Progress() Progress
}

// Progress is how far a Keeper has got.
type Progress struct {
	// Taken counts the input rows of this run.
	Taken int64
	// Oldest is the first of them that is still needed, or Taken if none is.
	Oldest int64
	// State is the operator's own, such as its watermark.
	State []byte
	// LoadEnd counts the input rows that the operator took for a first load. It is nil until that has ended.
	LoadEnd *int64
	// Mark is the operator's watermark.
	Mark int64
	// Raises are the earlier watermarks that its rows alone would not give. Nobody may write them.
	Raises []Raise
}

// A Raise says that a watermark had got to Mark after so many input rows.
type Raise struct{ Row, Mark int64 }

// A Resume is what a Keeper starts from. It is zero in a first run.
type Resume struct {
	// State is that of the last Progress. Nothing that had been given by then is to be given again.
	State []byte `json:",omitempty"`
	// Replayed counts the first input rows, which had been taken by then.
	Replayed int64 `json:",omitempty"`
	// LoadEnd is that of the latest Progress, counted from the first row that comes again. State may be older.
	LoadEnd *int64 `json:",omitempty"`
	// Raises are those since State, counted in the same way. The last is the latest watermark.
	Raises []Raise `json:",omitempty"`
}

// An Outbox is a destination that queues messages until the far end has them.
type Outbox interface {
	// Unsent gives the messages that have not been acknowledged, oldest first. Any
	// goroutine may call it, even once the destination is closed.
	Unsent() [][]byte
	// Resend queues those of the last run, before any other. It does not wait.
	Resend(messages [][]byte)
}
