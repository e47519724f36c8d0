// Package lines is what the formats with one record to a line have in common.
// A line ends at LF, CRLF or CR. Cut divides a text into pieces for the workers, and a
// Source makes rows of their lines.
package lines

import (
	"bytes"
	"fmt"
	"iter"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// All gives the range of each line of text, without its line end.
func All(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		// One search for CR serves many lines, but a caller that stops early must not pay for all.
		const lookahead = 4 << 10
		noReturnBefore := 0 // the next CR, or as far as the search for one has come
		feed := -1          // the next LF
		for start := 0; start < len(text); {
			if feed < start {
				feed = start + indexOrEnd(text[start:], '\n')
			}
			if noReturnBefore < feed {
				from := max(start, noReturnBefore)
				noReturnBefore = from + indexOrEnd(text[from:min(feed+lookahead, len(text))], '\r')
			}
			end := min(feed, noReturnBefore)
			if !yield(start, end) {
				return
			}
			start = end + 1
			if start == feed {
				start++
			}
		}
	}
}

func indexOrEnd(text []byte, c byte) int {
	if at := bytes.IndexByte(text, c); at >= 0 {
		return at
	}
	return len(text)
}

// Skip gives where the text after the first n lines starts.
func Skip(text []byte, n int) int {
	for start := range All(text) {
		n--
		if n < 0 {
			return start
		}
	}
	return len(text)
}

// A Piece is a run of whole lines, for one worker.
type Piece struct{ Start, End, Lines int }

// Cut divides the text after the first skip lines into pieces. A line past the
// limit for a record is an error.
func Cut(job codec.Job, text []byte, skip int) ([]Piece, error) {
	var pieces []Piece
	for start := Skip(text, skip); start < len(text); {
		end := NextStart(text, min(start+job.PieceBytes-1, len(text)))
		pieces = append(pieces, Piece{Start: start, End: end})
		start = end
	}
	return pieces, job.Run.Tasks(len(pieces), func(_ *work.Worker, i int) error {
		p := &pieces[i]
		for start, end := range All(text[p.Start:p.End]) {
			p.Lines++
			if end-start > cells.MaxRecordBytes {
				line := 1 + charset.Lines(text[:p.Start+start])
				return fmt.Errorf("line %d: %w", line, cells.ErrLongRecord)
			}
		}
		return nil
	})
}

// NextStart gives the start of the line after the one that holds text[at], or the end of the text.
func NextStart(text []byte, at int) int {
	length := bytes.IndexAny(text[at:], "\r\n")
	if length < 0 {
		return len(text)
	}
	return PastEnd(text, at+length)
}

// PastEnd steps over the line end at text[end], unless the text ends there.
func PastEnd(text []byte, end int) int {
	if end+1 < len(text) && text[end] == '\r' && text[end+1] == '\n' {
		return end + 2
	}
	return min(end+1, len(text))
}

// CheckOptions refuses the options that only delimited text can honour.
func CheckOptions(o codec.Options, format string) error {
	switch {
	case o.Delimiter != "":
		return fmt.Errorf("the option Delimiter is for delimited text, not for %s", format)
	case o.NoHeader:
		return fmt.Errorf("the option NoHeader is for delimited text, not for %s", format)
	}
	return nil
}

// A Stream is what the codec.Streams of lines share.
type Stream struct {
	// SkipRows lines are left out at the start of each file.
	SkipRows int
}

// Whole implements codec.Stream.
func (Stream) Whole(text []byte) int { return codec.WholeLines(text) }

// Skipped reports whether text has all the lines that are to be left out.
func (s Stream) Skipped(text []byte) bool {
	return s.SkipRows == 0 || charset.Lines(text) >= s.SkipRows
}

// Start gives where another file's rows start, or codec.ErrNoRecord until it has a line.
func (s Stream) Start(text []byte) (int, error) {
	if len(text) == 0 || !s.Skipped(text) {
		return 0, codec.ErrNoRecord
	}
	return Skip(text, s.SkipRows), nil
}
