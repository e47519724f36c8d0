package logs

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logline"
)

var errInvalid = errors.New(charset.InvalidLine)

// isDirect reports whether each line is a record with just the layout's columns, or a
// reject. Its cells then go straight to infer, with no block between.
func (s *scheme) isDirect() bool {
	return len(s.layouts()) == 1 && !s.hasMessages() && s.firstW3CLayout() == nil
}

// directGrid gives the grid of a text that is at an offset of its file.
func (l *log) directGrid(text []byte, pieces []lines.Piece, fileOffset int) grid.Grid {
	layout := l.layouts()[0]
	names := l.namesOf(nil)
	notRecord := errors.New(notInLayout(layout))
	source := lines.NewScannedSource(text, pieces, len(names), func(piece int, rows *lines.Rows) {
		d := &directScanner{
			reader:    l.newReader(nil),
			times:     timeSpeller{zone: l.typing.Zone, years: l.years},
			catalog:   l.catalog,
			notRecord: notRecord,
			offset:    fileOffset + pieces[piece].Start,
		}
		d.layout = layout
		for i, c := range layout.Columns {
			if c.Optional {
				d.unseen = append(d.unseen, i)
			}
		}
		d.scan(rows)
	})
	return grid.Grid{Source: source, Names: names}
}

// A directScanner splits the lines of one piece.
type directScanner struct {
	*reader
	times     timeSpeller
	catalog   *catalog
	notRecord error
	offset    int   // of the piece in its file
	unseen    []int // the optional columns that have been null so far

	// The last time as it was written, and its cell. Written is empty if the cell cannot be shared.
	written []byte
	time    cells.Span
}

func (d *directScanner) scan(rows *lines.Rows) {
	b := rows.Batch
	triesUsual := tuning.Fast && d.layout.IsAccess()
	line := lines.NewCursor(b.Text)
	for line.Next() {
		if !line.IsASCII && !utf8.Valid(b.Text[line.Start:line.End]) {
			rows.Reject(line.Start, line.End, errInvalid)
			continue
		}
		row := rows.Next()
		isSplit := false
		if triesUsual && line.IsPlain {
			isSplit = d.splitUsual(b, line, row)
		}
		if !isSplit {
			if err := d.split(b, line, row); err != nil {
				rows.Reject(line.Start, line.End, err)
				continue
			}
		}
		row[d.layout.Time] = d.time
		if hasAny(row, d.unseen) {
			d.noteSeen(row)
		}
		if !rows.Add(line.Start, line.End) {
			return
		}
	}
}

// splitUsual is split for a plain line of an access log. It gives false for one that needs more care.
func (d *directScanner) splitUsual(b *cells.Batch, line *lines.Cursor, row []cells.Span) bool {
	if !logline.SplitUsualAccess(b.Text[:line.End], line.Start, line.Quotes(), row) {
		return false
	}
	time := row[d.layout.Time]
	if d.sharesTime(b, b.Text[time.Start:time.End]) {
		return true
	}
	d.parsed = b.Text[line.Start:line.End]
	isTime := d.layout.ParseAccessTime(d.parsed, int(time.Start)-line.Start, int(time.End)-line.Start, &d.record)
	if !isTime {
		return false
	}
	return d.addTime(b, line.Start) == nil
}

// split sets d.time and the other cells of a line's row, or says why it has none.
func (d *directScanner) split(b *cells.Batch, line *lines.Cursor, row []cells.Span) error {
	start := line.Start
	end := line.End
	body := charset.SkipZeros(b.Text[start:end])
	d.record.NoBackslashes = line.IsPlain
	if !line.IsPlain {
		body = charset.DropColours(body, &d.plain)
	}
	if !d.layout.Parse(body, &d.record) {
		if len(bytes.TrimSpace(body)) == 0 {
			return lines.ErrBlank
		}
		return d.notRecord
	}
	d.parsed = body
	if err := d.addTime(b, start); err != nil {
		return err
	}
	clear(row)
	if len(body) == end-start && len(d.record.Made) == 0 {
		shift(row, d.record.Cells, uint32(start))
	} else {
		d.addCells(b, row)
	}
	return nil
}

// shift gives row the cells of a line that starts at an offset. A null becomes an empty range.
func shift(row []cells.Span, spans []logline.Span, offset uint32) {
	row = row[:len(spans)]
	for i := range spans {
		row[i] = cells.Span{Start: offset + uint32(spans[i].Start), End: offset + uint32(spans[i].End)}
	}
}

// addCells is for a record whose cells are not all in the text as it stands.
func (d *directScanner) addCells(b *cells.Batch, row []cells.Span) {
	for i, s := range d.record.Cells {
		if value := d.cell(s); len(value) > 0 {
			row[i] = b.Add(value)
		}
	}
}

// sharesTime reports whether d.time is the cell for a time. Rows of one batch share it for as long as it is the same.
func (d *directScanner) sharesTime(b *cells.Batch, written []byte) bool {
	return len(b.Records) > 0 && len(written) > 0 && bytes.Equal(written, d.written)
}

// addTime sets the cell for the record's time.
func (d *directScanner) addTime(b *cells.Batch, start int) error {
	written := d.cell(d.record.Cells[d.layout.Time])
	if d.sharesTime(b, written) {
		return nil
	}
	spelled := d.times.timeOf(d.reader, d.offset+start)
	if spelled == nil {
		return errors.New(d.unreadTime())
	}
	d.time = b.Add(spelled)
	d.written = d.written[:0]
	if !d.record.Stamp.Yearless {
		d.written = append(d.written, written...)
	}
	return nil
}

// hasAny reports whether a row has a value in one of some columns.
func hasAny(row []cells.Span, columns []int) bool {
	var lengths uint32
	for _, c := range columns {
		lengths |= row[c].End - row[c].Start
	}
	return lengths != 0
}

// noteSeen tells the catalog of the optional columns that a row is the first to have.
func (d *directScanner) noteSeen(row []cells.Span) {
	var unseen []int
	for _, c := range d.unseen {
		if row[c].Start < row[c].End {
			d.catalog.note(d.layout.Columns[c].Name, present|shown)
		} else {
			unseen = append(unseen, c)
		}
	}
	d.unseen = unseen
}
