package encode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// Attach gives the text formats among formats their Write, and adds Markdown,
// which is only written.
func Attach(formats []codec.Format) []codec.Format {
	refuse := func(codec.Job, []byte) (codec.Table, error) {
		return codec.Table{}, errors.New("markdown can be written, but not read")
	}
	formats = append(formats, codec.Format{Name: "markdown", Extensions: []string{"md"}, Read: refuse})
	for i, f := range formats {
		if _, err := newLayout(f.Name, nil, style{}); err == nil {
			formats[i].Write = func(job codec.Job, w io.Writer, rows codec.Rows) error { return writeFile(f.Name, job, w, rows) }
		}
	}
	return formats
}

func writeFile(format string, job codec.Job, w io.Writer, rows codec.Rows) error {
	t, err := NewText(format, job)
	if err != nil {
		return err
	}
	head, err := t.Head(rows.Fields)
	if err != nil {
		return err
	}
	if _, err := w.Write(slices.Concat(t.Charset.Mark, head)); err != nil {
		return err
	}
	if err := t.WriteRows(job.Run, w, rows); err != nil {
		return err
	}
	foot, err := t.Charset.Encode(t.layout(nil).foot(nil, rows.N))
	if err == nil {
		_, err = w.Write(foot)
	}
	return err
}

// A Text is a text format with a user's options.
type Text struct {
	Charset Charset

	format string
	style  style
}

// NewText refuses options that the format cannot honour.
func NewText(format string, job codec.Job) (t *Text, err error) {
	t = &Text{format: format, style: style{
		zone:           job.Typing.Zone,
		separator:      cmp.Or(strings.ReplaceAll(job.Delimiter, `\t`, "\t"), usualSeparator(format, job.DecimalComma)),
		decimalComma:   job.DecimalComma,
		noHeader:       job.NoHeader,
		forSpreadsheet: job.ForSpreadsheet,
		marksEmptyRows: true,
		onGuard:        job.OnGuard,
	}}
	if job.Verbatim && job.ForSpreadsheet {
		return nil, errors.New("give ForSpreadsheet or Verbatim, not both")
	}
	for _, o := range []struct {
		name    string
		refused bool
	}{
		{"Delimiter", job.Delimiter != "" && !t.Delimited()},
		{"DecimalComma", job.DecimalComma && !t.Delimited()},
		{"NoHeader", job.NoHeader && !t.Delimited()},
		{"ForSpreadsheet", job.ForSpreadsheet && !t.Delimited()},
	} {
		if o.refused {
			return nil, fmt.Errorf("%s does not apply to writing %s", o.name, format)
		}
	}
	if _, err := newLayout(format, nil, t.style); err != nil {
		return nil, err
	}
	t.Charset, err = lookupCharset(job.Encoding)
	return t, err
}

// Delimited reports whether the format is CSV or TSV.
func (t *Text) Delimited() bool { return t.format == "csv" || t.format == "tsv" }

// Separator gives what comes between the fields of delimited text.
func (t *Text) Separator() string { return t.style.separator }

// UseCRLF makes the lines of delimited text end so.
func (t *Text) UseCRLF() { t.style.crlf = true }

// UseDecimalCommas says, for each column, whether its fractions take a comma.
func (t *Text) UseDecimalCommas(columns []bool) { t.style.commaColumns = columns }

// UseSymbols gives, for each column, the currency or percent sign of its numbers.
func (t *Text) UseSymbols(columns []infer.Symbol) { t.style.symbols = columns }

// UseClocks gives, for each column, the spelling of its durations.
func (t *Text) UseClocks(columns []Clock) { t.style.clocks = columns }

func (t *Text) layout(fields []column.Field) layout {
	l, _ := newLayout(t.format, fields, t.style) // NewText has checked the format
	return l
}

// Head gives what comes before the rows, without a byte-order mark.
func (t *Text) Head(fields []column.Field) ([]byte, error) {
	for _, f := range fields {
		if err := t.checkEncodable([]byte(f.Name)); err != nil {
			return nil, fmt.Errorf("the name of column %q: %w", f.Name, err)
		}
	}
	return t.Charset.Encode(t.layout(fields).head(nil))
}

// WriteRows formats pieces in parallel, and gives each to w in order, whole.
func (t *Text) WriteRows(run *work.Run, w io.Writer, rows codec.Rows) error {
	const chunksPerWorker, bytesPerWorker = 8, 8 << 20
	var texts [][]byte
	mostRows := chunksPerWorker * run.Workers * run.ChunkRows
	mostBytes := run.Buffer(bytesPerWorker * int64(run.Workers))
	for batch, err := range rows.Batches(run, mostRows, mostBytes) {
		if err != nil {
			return err
		}
		texts = slices.Grow(texts[:0], len(batch.Pieces))[:len(batch.Pieces)]
		err := run.Tasks(len(texts), func(_ *work.Worker, k int) (err error) {
			texts[k], err = t.appendRows(texts[k][:0], rows.Fields, batch.Pieces[k])
			return err
		})
		if err != nil {
			return err
		}
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Text) appendRows(b []byte, fields []column.Field, p codec.Piece) (_ []byte, err error) {
	l := t.layout(fields)
	for i := range p.N {
		b = l.row(b, p.Cells, i, p.Start+i == 0)
	}
	mayHaveReplaced := !t.Delimited() && (bytes.Contains(b, []byte(`\ufffd`)) || bytes.ContainsRune(b, '\ufffd'))
	b, err = t.Charset.Encode(b)
	if err == nil && !mayHaveReplaced {
		return b, nil
	}
	// Some cell may not have come through. Find it, for the error.
	var cell []byte
	for i := range p.N {
		for c := range p.Cells {
			cell = p.Cells[c].AppendText(cell[:0], i, t.style.zone)
			if err := t.checkEncodable(cell); err != nil {
				return nil, fmt.Errorf("row %d of column %q: %w", p.Start+i, fields[c].Name, err)
			}
		}
	}
	return b, err
}

// checkEncodable gives an error if text would not come through unchanged. Delimited
// UTF-8 takes any bytes.
func (t *Text) checkEncodable(text []byte) error {
	if !t.Delimited() && !utf8.Valid(text) {
		return errNotUTF8
	}
	_, err := t.Charset.Encode(text)
	return err
}
