// Package window reads a large text a few megabytes of whole records at a time.
//
// The text is divided into slots of equal size, and a segment is the records that
// start in one slot. The first pass finds where those are. Later passes read the
// same bytes again, and check that they are the same. Start at New and Text.Each.
package window

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/source/reject"
)

// ErrRewritten says that a file no longer has the bytes that it had.
var ErrRewritten = errors.New("the file was rewritten after it was opened; Read it again")

// A FileError is an error about one of several files.
type FileError struct {
	Name string
	Err  error
}

func (e *FileError) Error() string { return e.Name + ": " + e.Err.Error() }

func (e *FileError) Unwrap() error { return e.Err }

// A Part is one of the files of a Text.
type Part struct {
	File *io.SectionReader
	// Name is for errors and rejects, and is "" if the file is the only one.
	Name string
	// Start is the offset of the first record.
	Start int
	// Cutter is nil if each line is a record.
	Cutter Cutter
	// MayBeInvalid is set if bytes that are not UTF-8 are for the format to find.
	MayBeInvalid bool
}

// check gives an error if text, which starts on a line, has bytes that the part may not.
func (p *Part) check(text []byte, line int) error {
	if p.MayBeInvalid {
		return nil
	}
	return charset.Check(text, line)
}

// Named gives err as an error about the part.
func (p *Part) Named(err error) error {
	if err == nil || p.Name == "" {
		return err
	}
	return &FileError{Name: p.Name, Err: err}
}

// A Cutter finds the ends of records that may have several lines.
type Cutter interface {
	// Plain reports whether each line is surely a record, if the first starts one.
	// It may be called on several goroutines at once.
	Plain(lines []byte) bool
	// Cut is given the windows that are not plain, one at a time and in order. Each
	// starts a record. It extends the window as it needs, and gives the length of
	// the records that start in what it was given.
	Cut(ctx context.Context, w *Window) (int, error)
}

// A Window is the whole records of one segment.
type Window struct {
	// Text is valid only during the call that is given the window.
	Text    []byte
	Segment int
	File    int // the index of its Part
	Start   int // the offset of Text in the file
	Line    int // the first, from 1
	Lines   int // no fewer than its records

	part   *Part
	buffer *buffer
	pass   *pass // nil outside Each
}

// ErrorAt names the line that holds Text[offset].
func (w *Window) ErrorAt(offset int, err error) error {
	return fmt.Errorf("line %d: %w", w.Line+charset.Lines(w.Text[:offset]), err)
}

// AwaitEarlier blocks until the pass is done with the segments before this one.
func (w *Window) AwaitEarlier() {
	if w.pass != nil {
		w.pass.awaitBefore(w.Segment)
	}
}

// AtEnd reports whether Text runs to the end of its file.
func (w *Window) AtEnd() bool { return w.Start+len(w.Text) == w.buffer.size() }

// Extend adds about n bytes of whole lines to Text, for a Cutter. Text may move.
func (w *Window) Extend(n int) error {
	end, err := w.buffer.endOfLine(w.Start + len(w.Text) + n - 1)
	if err != nil {
		return withLineNumber(w.part.File, err)
	}
	w.Text = w.buffer.at(w.Start, end)
	return nil
}

// Locate gives the rejects found in Text in order and with their lines, and joins
// those of one record.
func (w *Window) Locate(found []cells.Reject) (rejects []reject.Reject) {
	slices.SortStableFunc(found, cells.ByStart)
	at := 0
	line := w.Line
	for len(found) > 0 {
		first := found[0]
		n := 1
		for n < len(found) && found[n].Start == first.Start {
			n++
		}
		others := found[1:n]
		found = found[n:]
		line += charset.Lines(w.Text[at:first.Start])
		at = first.Start
		r := reject.Reject{File: w.part.Name, Line: line, Text: charset.Shown(w.Text[first.Start:first.End]), Reason: first.Reason}
		for _, other := range others {
			r.Reason += "; " + other.Reason
		}
		rejects = append(rejects, r)
	}
	return rejects
}
