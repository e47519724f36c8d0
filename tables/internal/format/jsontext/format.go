// Package jsontext reads and follows JSON. Start at read.
//
// A sample shows the keys and the kinds of their values. The pieces of the text
// are then scanned in parallel, straight into columns, and each scan notes the
// keys and kinds that it meets. Only a column that the sample missed or mistook
// is read again, so the result depends on neither the sample nor the pieces.
//
// From the bottom up:
//   - A lexer checks values, and a parser turns one record into tokens.
//   - A scanner puts the tokens of one piece into rows. It skims the lines whose shape it
//     has seen before, without the parser (shape.go).
//   - A catalog gathers the keys that scanners meet, and gives a plan for each column.
//   - A pass offers the rows of a source, for some plans, to package infer.
//
// A large file is scanned in the same way, a segment at a time (large.go), and so is a
// growing one, a batch at a time (stream.go).
package jsontext

import (
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/structlog"
	"github.com/weir/weir/tables/internal/work"
)

// JSON gives the format that is written as an array. It reads what Lines does.
func JSON() codec.Format {
	return codec.Format{Name: "json", Extensions: []string{"json"}, Read: read, Open: openLarge, Follow: follow, RejectsInvalid: isLogOfLines}
}

// Lines gives the format that is written as an object on each line.
func Lines() codec.Format {
	return codec.Format{Name: "jsonl", Extensions: []string{"jsonl", "ndjson"}, Read: read, Open: openLarge, Follow: follow, RejectsInvalid: isLogOfLines}
}

func checkOptions(o codec.Options) error {
	if o.DecimalComma {
		return errors.New("the option DecimalComma is not for JSON, whose numbers have a point")
	}
	return lines.CheckOptions(o, "JSON")
}

func read(job codec.Job, text []byte) (codec.Table, error) {
	if err := checkOptions(job.Options); err != nil {
		return codec.Table{}, err
	}
	start := lines.Skip(text, job.SkipRows)
	if l := layoutAt(text, start); l != asLines {
		return readDocument(job, text, start, l)
	}
	s, err := linesSource(job, logOf(job, asLines, text[start:]), text, start)
	if err != nil {
		return codec.Table{}, err
	}
	guessed, err := s.guess()
	if err != nil {
		return codec.Table{}, err
	}
	if s.log == nil && hasSequence(text, s.rejects()) {
		return readDocument(job, text, start, asSequence)
	}
	return s.finish(guessed)
}

func readDocument(job codec.Job, text []byte, start int, l layout) (codec.Table, error) {
	d := newDocument(job, text)
	err := job.Run.Tasks(1, func(*work.Worker, int) error { return d.cut(l, start, false) })
	if err != nil {
		return codec.Table{}, err
	}
	s := &source{catalog: newCatalog(job, l, logOf(job, l, text[start:])), text: text, pieces: d.pieces, line: 1}
	t, err := s.readAll()
	t.Rejects = append(t.Rejects, d.rejects...)
	return t, err
}

// readAll gives the table of a source that has not been scanned.
func (s *source) readAll() (codec.Table, error) {
	guessed, err := s.guess()
	if err != nil {
		return codec.Table{}, err
	}
	return s.finish(guessed)
}

// finish gives the table, from the columns that guess has read.
func (s *source) finish(guessed []loadedColumn) (codec.Table, error) {
	columns, err := s.settle(guessed)
	if err != nil {
		return codec.Table{}, err
	}
	t, err := s.table(columns)
	t.Fields = structlog.WithAliases(t.Fields, s.log.Aliases(column.Names(t.Fields)))
	return t, err
}
