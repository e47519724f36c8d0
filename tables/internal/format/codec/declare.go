package codec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// Declare applies Types to what a typed format has read. A column is converted through its text, as a CSV
// field would be, and a value that does not fit is an error.
func (job Job) Declare(t Table) (Table, error) {
	declared := map[int]bool{}
	for _, d := range job.Typing.Types {
		i, err := column.Find(t.Fields, d.Name)
		unknown, absent := errors.AsType[*column.UnknownError](err)
		switch {
		case absent:
			i = len(t.Fields)
			t.Fields = append(t.Fields, infer.NullField(d.Name, d.Type, t.Rows))
			t.Notices = append(t.Notices, absentNotice(d, unknown))
		case err != nil:
			return t, err
		case declared[i]:
			return t, fmt.Errorf("column %q is in Types twice", d.Name)
		case !d.Holds(t.Fields[i].Type):
			var notices []string
			t.Fields[i], notices, err = job.convert(t.Fields[i], d, 0)
			if err != nil {
				return t, err
			}
			t.Notices = append(t.Notices, notices...)
		}
		declared[i] = true
	}
	return t, nil
}

func absentNotice(d infer.Declaration, unknown *column.UnknownError) string {
	return fmt.Sprintf("Types declares %q, which is not in the file, so it is all null; %s", d.Name, unknown.Hint())
}

// convert gives a column its declared type. An error numbers its rows from firstRow.
func (job Job) convert(f column.Field, d infer.Declaration, firstRow int) (_ column.Field, notices []string, _ error) {
	source := textSource{f.Data.(*column.Vector), cmp.Or(job.Typing.Zone, time.UTC)}
	if d.Type == column.String {
		v, err := source.strings(job.Run)
		return column.Field{Name: f.Name, Type: v.Type, Data: v}, nil, err
	}
	d.Name = f.Name
	// The file has its own nulls, so no spelling is one.
	options := infer.Options{Types: []infer.Declaration{d}, NullsSet: true, Zone: source.zone}
	t, err := infer.Columns(job.Run, source, []string{f.Name}, options)
	if err != nil {
		return f, nil, err
	}
	if len(t.Misfits) > 0 {
		first := slices.MinFunc(t.Misfits, cells.ByStart)
		return f, nil, fmt.Errorf("row %d: %s", firstRow+first.Start+1, first.Reason)
	}
	return t.Fields[0], t.Notices, nil
}

// A textSource gives a vector's cells as text. A record's Start is its row.
type textSource struct {
	v    *column.Vector
	zone *time.Location
}

const pieceRows = 1 << 16

func (s textSource) Size() int { return 8 * s.v.N }

func (s textSource) Room() (rows []int) {
	for start := 0; start < s.v.N; start += pieceRows {
		rows = append(rows, min(pieceRows, s.v.N-start))
	}
	return rows
}

func (s textSource) Scan(piece int, b *cells.Batch, yield func() bool) error {
	var text []byte
	row := piece * pieceRows
	end := min(row+pieceRows, s.v.N)
	for row < end {
		room := b.Reset(nil, 1)
		for stop := min(row+room, end); row < stop; row++ {
			var cell cells.Span
			if !s.v.IsNull(row) {
				text = s.v.AppendText(text[:0], row, s.zone)
				cell = b.Add(text)
			}
			b.Spans = append(b.Spans, cell)
			b.Records = append(b.Records, cells.Record{Start: row, End: row})
		}
		if !yield() {
			break
		}
	}
	return nil
}

func (s textSource) strings(run *work.Run) (*column.Vector, error) {
	dict := column.NewDictBuilder()
	codes := make([]uint32, s.v.N)
	var text []byte
	err := run.InOrder(s.v.N, func(_ *work.Worker, lo, hi int) error {
		for row := lo; row < hi; row++ {
			text = s.v.AppendText(text[:0], row, s.zone)
			codes[row] = dict.Code(string(text))
		}
		return nil
	})
	return &column.Vector{Type: column.String, N: s.v.N, Codes: codes, Dict: dict.Dict(), Nulls: s.v.Nulls}, err
}
