// Package plain reads text as one column of lines, exactly as they are. It is the format
// of a text that no other format recognizes.
package plain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/work"
)

// Column names the one column.
const Column = "Line"

// Format gives the format, which no extension means.
func Format() codec.Format {
	return codec.Format{Name: "text", Read: read, Open: open, Follow: follow}
}

func checkOptions(job codec.Job) error {
	for _, d := range job.Typing.Types {
		if !strings.EqualFold(d.Name, Column) || d.Type != column.String {
			return fmt.Errorf("plain text has only the string column %s, so Types cannot declare %q as %s; Format or Pattern reads it another way", Column, d.Name, d.Type)
		}
	}
	if job.DecimalComma {
		return errors.New("plain text has no numbers for DecimalComma to read")
	}
	return lines.CheckOptions(job.Options, "plain text")
}

func checkRows(rows int) error {
	if rows > column.MaxRows {
		return fmt.Errorf("there are more lines than the limit of %d rows", column.MaxRows)
	}
	return nil
}

func read(job codec.Job, text []byte) (codec.Table, error) {
	if err := checkOptions(job); err != nil {
		return codec.Table{}, err
	}
	pieces, err := lines.Cut(job, text, job.SkipRows)
	if err != nil {
		return codec.Table{}, err
	}
	v := &column.Vector{Type: column.String}
	firsts := make([]int, len(pieces))
	for i, p := range pieces {
		firsts[i] = v.N
		v.N += p.Lines
	}
	if err := checkRows(v.N); err != nil {
		return codec.Table{}, err
	}
	v.Strs = make([]string, v.N)
	if len(job.Nulls) > 0 {
		v.Nulls = make([]bool, v.N)
	}
	records := make([]cells.Extents, len(pieces))
	// Lines seldom repeat, so they share one copy of their piece and no dictionary.
	err = job.Run.Tasks(len(pieces), func(w *work.Worker, i int) error {
		piece := text[pieces[i].Start:pieces[i].End]
		row := firsts[i]
		kept := string(piece)
		for start, end := range lines.All(piece) {
			v.Strs[row] = kept[start:end]
			if slices.Contains(job.Nulls, v.Strs[row]) {
				v.Nulls[row] = true
			}
			records[i].Add(cells.Record{Start: start, End: end})
			row++
		}
		w.Rows += pieces[i].Lines
		return nil
	})
	t := codec.Table{Fields: []column.Field{{Name: Column, Type: column.String, Data: v}}, Rows: v.N}
	for i, p := range pieces {
		records[i].Shift(p.Start)
		t.Records.AddBlocks(records[i].Blocks()...)
	}
	return t, err
}

type stream struct{ lines.Stream }

func follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	s := stream{lines.Stream{SkipRows: job.SkipRows}}
	text = text[:s.Whole(text)]
	if !s.Skipped(text) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	t, err := read(job, text)
	return s, t, err
}

func (stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	job.SkipRows = 0
	return read(job, text)
}

func (s stream) Restart(text []byte) (codec.Stream, int, error) {
	start, err := s.Start(text)
	return s, start, err
}
