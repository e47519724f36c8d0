package pattern

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
)

const noMatch = "it does not match the pattern"

// A source is a grid.Source with a row for each record.
type source struct {
	pattern     *Pattern
	text        []byte
	linesBefore int
	pieces      []lines.Piece    // of whole records
	rejects     [][]cells.Reject // by piece

	isGrowing bool
	// resumed, if not nil, has the cells of the row for the lines that continue a record
	// before text. Those that are nil are null.
	resumed [][]byte
}

// Open is a grid.Opener.
func (p *Pattern) Open(job codec.Job, text []byte) (grid.Grid, error) {
	s, err := p.source(job, text)
	return grid.Grid{Source: s, Names: p.names}, err
}

func (p *Pattern) source(job codec.Job, text []byte) (*source, error) {
	pieces, err := lines.Cut(job, text, job.SkipRows)
	if err != nil {
		return nil, err
	}
	if len(p.tails) > 0 {
		pieces = p.reader().keepRecordsWhole(text, pieces)
	}
	return &source{pattern: p, text: text, pieces: pieces, rejects: make([][]cells.Reject, len(pieces))}, nil
}

func (s *source) Size() int { return len(s.text) }

func (s *source) Room() []int {
	room := make([]int, len(s.pieces))
	for i, p := range s.pieces {
		room[i] = p.Lines
	}
	return room
}

func (s *source) Rejects() []cells.Reject { return slices.Concat(s.rejects...) }

func (s *source) Scan(piece int, b *cells.Batch, yield func() bool) error {
	p := s.pieces[piece]
	text := s.text[p.Start:p.End]
	width := len(s.pattern.names)
	room := b.Reset(text, width)
	sc := scan{source: s, reader: s.pattern.reader(), batch: b, offset: p.Start, tail: -1}
	if piece == 0 && s.resumed != nil {
		sc.resume()
	}
	for start, end := range lines.All(text) {
		line := text[start:end]
		found := sc.matcher.Find(line)
		if found == nil && sc.tail >= 0 && !sc.isEntry(line) {
			sc.continuedTo = end
			continue
		}
		if err := sc.closeRecord(); err != nil {
			return err
		}
		if found == nil {
			sc.rejected = append(sc.rejected, cells.Reject{Record: sc.record(start, end), Reason: noMatch})
			continue
		}
		if len(b.Records) == room {
			if !yield() {
				return nil
			}
			b.Reset(text, width)
		}
		sc.addRecord(start, end, found)
	}
	if err := sc.closeRecord(); err != nil {
		return err
	}
	s.rejects[piece] = sc.rejected
	yield()
	return nil
}

// A scan is one reading of a piece. Its places are in the batch's Text.
type scan struct {
	*source
	reader
	batch    *cells.Batch
	offset   int // of the piece
	rejected []cells.Reject

	// Of the batch's last row:
	tail        int // where the cell that later lines join starts, or -1 if there is none
	continuedTo int // where the last such line ends, or 0
}

func (sc *scan) record(start, end int) cells.Record {
	return cells.Record{Start: sc.offset + start, End: sc.offset + end}
}

// addRow gives the cells of a new row, which the caller must set.
func (sc *scan) addRow(start, end int) []cells.Span {
	b := sc.batch
	b.Records = append(b.Records, sc.record(start, end))
	b.Spans = b.Spans[:len(b.Spans)+b.Width]
	return b.Spans[len(b.Spans)-b.Width:]
}

func (sc *scan) addRecord(start, end int, found []int) {
	text := sc.batch.Text
	row := sc.addRow(start, end)
	if !sc.fillUntrimmed(row, text[start:end], start, found) {
		sc.fillTrimmed(row, text, start, found)
	}
	if at := sc.tailStart(text[start:end], found); at >= 0 {
		sc.tail = start + at
	}
}

// fillUntrimmed is fillTrimmed for the usual line: one with a group for each column, and
// nothing to trim. It reports false for any other.
func (p *Pattern) fillUntrimmed(row []cells.Span, line []byte, start int, found []int) bool {
	groups := p.groups
	if len(groups) != len(row) {
		return false
	}
	for i := range row {
		slot := 2 * groups[i].number
		from := found[slot]
		to := found[slot+1]
		if from == to {
			row[i] = cells.Span{}
			continue
		}
		if !isVisible(line[from]) || !isVisible(line[to-1]) {
			return false
		}
		row[i] = cells.Span{Start: uint32(start + from), End: uint32(start + to)}
	}
	return true
}

// fillTrimmed gives each cell the first of its groups that is not blank. The line is at text[start].
func (p *Pattern) fillTrimmed(row []cells.Span, text []byte, start int, found []int) {
	clear(row)
	for _, g := range p.groups {
		from := start + found[2*g.number]
		to := start + found[2*g.number+1]
		switch cell := &row[g.column]; {
		case from == to || cell.Start != cell.End:
		case isVisible(text[from]) && isVisible(text[to-1]):
			*cell = cells.Span{Start: uint32(from), End: uint32(to)}
		default:
			*cell = trimmed(text, from, to)
		}
	}
}

// resume opens a row for the first lines, if they continue a record and are not all blank.
func (sc *scan) resume() {
	text := sc.batch.Text
	sc.tail = 0
	if len(bytes.TrimSpace(text[:sc.continuation(text)])) == 0 {
		return
	}
	row := sc.addRow(0, 0)
	clear(row)
	for i, cell := range sc.resumed {
		if len(cell) > 0 {
			row[i] = sc.batch.Add(cell)
		}
	}
}

// closeRecord joins to the last row the lines that continue it.
func (sc *scan) closeRecord() error {
	start := sc.tail
	end := sc.continuedTo
	sc.tail = -1
	sc.continuedTo = 0
	if end == 0 || len(sc.batch.Records) == 0 {
		return nil
	}
	return sc.join(start, end)
}

func (sc *scan) join(start, end int) error {
	b := sc.batch
	last := len(b.Records) - 1
	record := &b.Records[last]
	record.End = sc.offset + end
	if record.End-record.Start > cells.MaxRecordBytes {
		if !sc.isGrowing {
			return fmt.Errorf("line %d: %w", sc.linesBefore+1+charset.Lines(sc.text[:record.Start]), cells.ErrLongRecord)
		}
		sc.rejected = append(sc.rejected, cells.Reject{Record: *record, Reason: cells.ErrLongRecord.Error()})
		b.Records = b.Records[:last]
		b.Spans = b.Spans[:last*b.Width]
		return nil
	}
	cell := trimmed(b.Text, start, end)
	if joined := b.Text[cell.Start:cell.End]; bytes.IndexByte(joined, '\r') >= 0 {
		joined = bytes.ReplaceAll(joined, []byte("\r\n"), []byte("\n"))
		cell = b.Add(bytes.ReplaceAll(joined, []byte("\r"), []byte("\n")))
	}
	b.Spans[last*b.Width+sc.tails[0].column] = cell
	return nil
}

func isVisible(c byte) bool { return c > ' ' && c < utf8.RuneSelf }

func trimmed(text []byte, start, end int) cells.Span {
	cell := bytes.TrimLeftFunc(text[start:end], unicode.IsSpace)
	start = end - len(cell)
	return cells.Span{Start: uint32(start), End: uint32(start + len(bytes.TrimSpace(cell)))}
}
