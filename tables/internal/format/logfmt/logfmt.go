// Package logfmt reads lines of key=value pairs. Start at Open.
//
// A text is read twice: survey finds its keys, and then a source puts each value in its
// key's column. parse.go and commas.go split one line, and line.go adds what a log's lines
// may have around the pairs.
package logfmt

import (
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/structlog"
	"github.com/weir/weir/tables/internal/work"
)

// Format gives the format.
func Format() codec.Format {
	always := func(codec.Job, []byte) bool { return true }
	return codec.Format{Name: "logfmt", Extensions: []string{"logfmt"}, Read: read, Open: openAlone, Follow: follow, RejectsInvalid: always}
}

func read(job codec.Job, text []byte) (codec.Table, error) {
	t, err := grid.Opener(Open).Read(job, text)
	log, _ := recognise(text[lines.Skip(text, job.SkipRows):])
	t.Fields = structlog.WithAliases(t.Fields, log.Aliases(column.Names(t.Fields)))
	return t, err
}

func recognise(text []byte) (log *structlog.Log, records int) {
	return structlog.Recognise(new(lineReader), text)
}

// Open is a grid.Opener.
func Open(job codec.Job, text []byte) (grid.Grid, error) {
	log, _ := recognise(text[lines.Skip(text, job.SkipRows):])
	found, err := survey(job, log, text, job.SkipRows, false)
	return found.grid(log, text), err
}

// surveyed is a text in pieces, and its keys in order of first appearance.
type surveyed struct {
	pieces []lines.Piece
	names  []string
}

func (s surveyed) grid(log *structlog.Log, text []byte) grid.Grid {
	places := make(map[string]int, len(s.names))
	for i, name := range s.names {
		places[name] = i
	}
	return grid.Grid{Source: newSource(log, text, s.pieces, places, len(s.names)), Names: s.names, Implied: log.Implied()}
}

// survey reads the lines after the first skip. Too many keys are an error, unless they come late in a stream.
func survey(job codec.Job, log *structlog.Log, text []byte, skip int, isLate bool) (s surveyed, err error) {
	if err := lines.CheckOptions(job.Options, "logfmt"); err != nil {
		return s, err
	}
	s.pieces, err = lines.Cut(job, text, skip)
	if err != nil {
		return s, err
	}
	if log != nil {
		s.pieces = startAtRecords(log, text, s.pieces)
	}
	found := make([][]key, len(s.pieces))
	err = job.Run.Tasks(len(s.pieces), func(_ *work.Worker, i int) error {
		var r lineReader
		p := &s.pieces[i]
		p.Lines = 0
		for _, err := range r.records(log, text[p.Start:p.End]) {
			if err == nil {
				p.Lines++
			}
			isPastLimit := errors.Is(err, errManyKeys) || len(r.keys) > cells.MaxColumns
			if isPastLimit && !isLate {
				return errManyKeys
			}
		}
		found[i] = r.keys
		return nil
	})
	seen := map[string]bool{}
	for _, keys := range found {
		for _, k := range keys {
			if !seen[k.name] {
				seen[k.name] = true
				s.names = append(s.names, k.name)
			}
		}
		if !isLate && len(s.names) > cells.MaxColumns {
			return surveyed{}, errManyKeys
		}
	}
	return s, err
}

// startAtRecords moves the start of each piece but the first to a dated record.
func startAtRecords(log *structlog.Log, text []byte, pieces []lines.Piece) (moved []lines.Piece) {
	var r lineReader
	for _, p := range pieces {
		if len(moved) > 0 {
			p.Start += log.NextDated(&r, text[p.Start:p.End])
			moved[len(moved)-1].End = p.Start
		}
		if p.Start < p.End {
			moved = append(moved, p)
		}
	}
	return moved
}

// IsLog reports whether the first records of a text show it to be a log.
func IsLog(text []byte) bool {
	log, _ := recognise(text)
	return log != nil
}
