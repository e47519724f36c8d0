// Package encode writes tables as text: CSV, TSV, JSON, JSON lines, Markdown and records.
// Each of those is a layout. A Writer prints a table with one, a chunk at a time, and a Text
// (text.go) writes a file with one, in parallel and with the user's options.
package encode

import (
	"fmt"
	"io"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
)

// flushBytes bounds what a Writer holds while it works through a chunk.
const flushBytes = 64 << 10

// A layout is one format's way of appending the parts of a table. It serves one
// goroutine at a time.
type layout interface {
	head(b []byte) []byte
	// row appends row i of chunk; first is set for the table's first.
	row(b []byte, chunk []column.Vector, i int, first bool) []byte
	foot(b []byte, rows int) []byte
}

// A style is how cells are spelled. All but the zone concern delimited text alone.
type style struct {
	zone                                   *time.Location
	separator                              string
	decimalComma, noHeader, forSpreadsheet bool
	crlf                                   bool
	// commaColumns, unless nil, says for each column whether it has decimal commas.
	commaColumns []bool
	// symbols, unless nil, has for each column the sign that its numbers take.
	symbols []infer.Symbol
	// clocks, unless nil, has for each column the spelling of its durations.
	clocks []Clock
	// onGuard is as codec.Job.OnGuard.
	onGuard func()
	// marksEmptyRows puts "" in a row of nulls, which Read would otherwise drop.
	marksEmptyRows bool
}

func newLayout(format string, fields []column.Field, s style) (layout, error) {
	switch format {
	case "csv", "tsv":
		return newDelimited(format, fields, s), nil
	case "json", "jsonl":
		return newObjects(format == "json", fields, s.zone), nil
	case "markdown":
		return &markdown{fields: fields, zone: s.zone}, nil
	case "records":
		return newRecords(fields, s.zone), nil
	}
	return nil, fmt.Errorf("unknown text format %q: use csv, tsv, json, jsonl, markdown or records", format)
}

// A Writer prints one table, a chunk of rows at a time. After a failure, every
// call gives the same error.
type Writer struct {
	out     io.Writer
	layout  layout
	fields  []column.Field
	zone    *time.Location
	rows    int
	pending []byte
	err     error

	file    host.Redirected // out, if it leads to a file
	guarded bool            // some text has been guarded, and file is not yet told
}

// NewWriter gives a writer for "csv", "tsv", "json", "jsonl", "markdown" or "records",
// which shows times in zone. Nothing reaches w before the first Write or Close.
// If w is a host.Redirected, text that a spreadsheet would run is guarded.
func NewWriter(w io.Writer, format string, fields []column.Field, zone *time.Location) (*Writer, error) {
	writer := &Writer{out: w, fields: fields, zone: zone}
	s := style{zone: zone}
	if file, redirected := w.(host.Redirected); redirected {
		writer.file = file
		s.onGuard = func() { writer.guarded = true }
	}
	l, err := newLayout(format, fields, s)
	if err != nil {
		return nil, err
	}
	writer.layout = l
	writer.pending = l.head(nil)
	return writer, nil
}

// Write writes rows, given as one vector for each field, and holds none back.
func (w *Writer) Write(chunk []column.Vector, rows int) error {
	for i := 0; i < rows && w.err == nil; i++ {
		w.pending = w.layout.row(w.pending, chunk, i, w.rows+i == 0)
		if len(w.pending) >= flushBytes {
			w.flush()
		}
	}
	w.rows += rows
	w.flush()
	return w.err
}

// Close ends the table. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.pending = w.layout.foot(w.pending, w.rows)
	w.flush()
	return w.err
}

func (w *Writer) flush() {
	if w.err == nil && len(w.pending) > 0 {
		_, w.err = w.out.Write(w.pending)
	}
	w.pending = w.pending[:0]
	if w.guarded && w.err == nil {
		w.guarded = false
		w.file.Guarded(GuardedInStdout)
	}
}
