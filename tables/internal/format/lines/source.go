package lines

import (
	"errors"
	"slices"

	"github.com/weir/weir/tables/internal/format/cells"
)

// ErrBlank is what a Splitter gives for a line that is neither row nor reject.
var ErrBlank = errors.New("the line is blank")

// A Splitter puts the cells of the line b.Text[start:end] in row, which is all
// null, or says why the line is a reject.
type Splitter func(b *cells.Batch, start, end int, row []cells.Span) error

// A Scanner adds the records of one piece, whose text is rows.Batch.Text, until Add gives false.
type Scanner func(piece int, rows *Rows)

// A Source is an infer.Source of the pieces of a text.
type Source struct {
	text    []byte
	pieces  []Piece
	width   int
	scan    Scanner
	rejects [][]cells.Reject // by piece
}

// NewSource gives a source with a row for each line that splits. It asks for a splitter
// for each scan of a piece.
func NewSource(text []byte, pieces []Piece, width int, newSplitter func(piece int) Splitter) *Source {
	return NewScannedSource(text, pieces, width, func(piece int, rows *Rows) {
		split := newSplitter(piece)
		for start, end := range All(rows.Batch.Text) {
			row := rows.Next()
			clear(row)
			if err := split(rows.Batch, start, end, row); err != nil {
				rows.Reject(start, end, err)
				continue
			}
			if !rows.Add(start, end) {
				return
			}
		}
	})
}

// NewScannedSource gives a source for a format that finds its own records.
func NewScannedSource(text []byte, pieces []Piece, width int, scan Scanner) *Source {
	return &Source{text: text, pieces: pieces, width: width, scan: scan, rejects: make([][]cells.Reject, len(pieces))}
}

// Size implements infer.Source.
func (s *Source) Size() int { return len(s.text) }

// Room implements infer.Source.
func (s *Source) Room() []int {
	room := make([]int, len(s.pieces))
	for i, p := range s.pieces {
		room[i] = p.Lines
	}
	return room
}

// Scan implements infer.Source.
func (s *Source) Scan(piece int, b *cells.Batch, yield func() bool) error {
	p := s.pieces[piece]
	rows := Rows{Batch: b, width: s.width, offset: p.Start, yield: yield}
	rows.room = b.Reset(s.text[p.Start:p.End], max(s.width, 1))
	s.scan(piece, &rows)
	if !rows.isStopped {
		s.rejects[piece] = rows.rejects
		yield()
	}
	return nil
}

// Rejects gives the lines that Scan left out of the pieces it finished.
func (s *Source) Rejects() []cells.Reject { return slices.Concat(s.rejects...) }

// Rows takes the records of a piece, and hands on each batch as it fills.
type Rows struct {
	Batch *cells.Batch

	width, room int
	offset      int // of the piece
	yield       func() bool
	isStopped   bool
	rejects     []cells.Reject
}

// Next gives the cells of the row to come. They hold old values, so each must be set.
func (r *Rows) Next() []cells.Span {
	spans := r.Batch.Spans
	return spans[len(spans) : len(spans)+r.width]
}

// Add keeps what Next gave as the row of Batch.Text[start:end], and reports whether more are wanted.
func (r *Rows) Add(start, end int) bool {
	b := r.Batch
	b.Spans = b.Spans[:len(b.Spans)+r.width]
	b.Records = append(b.Records, r.record(start, end))
	if len(b.Records) < r.room {
		return true
	}
	r.isStopped = !r.yield()
	if !r.isStopped {
		b.Reset(b.Text, b.Width)
	}
	return !r.isStopped
}

// Reject leaves out Batch.Text[start:end], and notes why unless that is ErrBlank.
func (r *Rows) Reject(start, end int, why error) {
	if !errors.Is(why, ErrBlank) {
		r.rejects = append(r.rejects, cells.Reject{Record: r.record(start, end), Reason: why.Error()})
	}
}

func (r *Rows) record(start, end int) cells.Record {
	return cells.Record{Start: r.offset + start, End: r.offset + end}
}
