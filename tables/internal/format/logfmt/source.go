package logfmt

import (
	"errors"
	"iter"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/structlog"
)

var errInvalid = errors.New(charset.InvalidLine)

// records reads each line of a text that is not blank, or in a log each run of lines
// that are not pairs. It gives nil with a record whose pairs the reader then has.
func (r *lineReader) records(log *structlog.Log, text []byte) iter.Seq2[cells.Record, error] {
	return func(yield func(cells.Record, error) bool) {
		mayBeInvalid := charset.Invalid(text) >= 0
		var runs *structlog.Runs
		if log != nil {
			runs = log.Runs(new(lineReader), text)
		}
		next := 0
		for start, end := range lines.All(text) {
			if start < next {
				continue
			}
			record := cells.Record{Start: start, End: end}
			line := text[start:end]
			if mayBeInvalid && charset.Invalid(line) >= 0 {
				if !yield(record, errInvalid) {
					return
				}
				continue
			}
			err := r.parseLine(line)
			if errors.Is(err, lines.ErrBlank) {
				continue
			}
			var run structlog.Run
			isRun := false
			if runs != nil && r.mayStartRun(err) {
				run, isRun = runs.At(start)
			}
			if isRun {
				r.makeRun(log, run)
				record = run.Record
				next = run.Next
				err = nil
			}
			if err == nil {
				r.numberKeys(r.line)
			}
			if !yield(record, err) {
				return
			}
		}
	}
}

// mayStartRun reports whether the line that parseLine gave err for may be none of a log's records.
func (r *lineReader) mayStartRun(err error) bool {
	if err != nil {
		return !errors.Is(err, errManyKeys)
	}
	return r.hasPrefix || r.MayBeText()
}

// newSource gives the rows of a text's records. The values of keys that have no
// place go in the last cell, as a JSON object.
func newSource(log *structlog.Log, text []byte, pieces []lines.Piece, places map[string]int, width int) *lines.Source {
	return lines.NewScannedSource(text, pieces, max(width, 1), func(_ int, rows *lines.Rows) {
		split := splitter{places: places}
		for record, err := range split.records(log, rows.Batch.Text) {
			if err != nil {
				rows.Reject(record.Start, record.End, err)
				continue
			}
			split.fill(rows.Batch, record.Start, rows.Next())
			if !rows.Add(record.Start, record.End) {
				return
			}
		}
	})
}

// A splitter puts values in the columns of their keys.
type splitter struct {
	lineReader
	places  map[string]int
	columns []int // by key, or -1
	extra   []byte
}

// fill gives a row the values of the current record, which starts at b.Text[start].
func (s *splitter) fill(b *cells.Batch, start int, row []cells.Span) {
	for _, k := range s.keys[len(s.columns):] {
		place, isKnown := s.places[k.name]
		if !isKnown {
			place = -1
		}
		s.columns = append(s.columns, place)
	}
	clear(row)
	s.extra = s.extra[:0]
	for i, p := range s.pairs {
		k := s.keyOf[i]
		cell := s.cell(b, start, p)
		if c := s.columns[k]; c >= 0 {
			row[c] = cell
		} else {
			s.extra = appendMember(s.extra, s.keys[k].name, b, cell)
		}
	}
	if len(s.extra) > 0 {
		s.extra = append(s.extra, '}')
		s.extra[0] = '{'
		row[len(row)-1] = b.Add(s.extra)
	}
}

var jsonLiteral = lazyregexp.New(`^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?)$`)

// appendMember adds a comma and a member of a JSON object.
func appendMember(object []byte, name string, b *cells.Batch, cell cells.Span) []byte {
	object = append(object, ',')
	object = column.AppendJSON(object, name, nil)
	object = append(object, ':')
	switch value := b.At(cell); {
	case b.IsNull(cell):
		return append(object, "null"...)
	case jsonLiteral.MatchString(value):
		return append(object, value...)
	default:
		return column.AppendJSON(object, value, nil)
	}
}
