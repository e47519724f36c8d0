package pattern

import (
	"bytes"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
)

// A stream is the codec.Stream of a text that is still growing.
type stream struct {
	lines.Stream
	pattern *Pattern
	schema  *infer.Schema
	isTime  []bool // by column
	// times has the last record's times, by column, if that record is open. Otherwise it is nil.
	times [][]byte
}

// follow needs a line that matches, unless Types declares every group.
func (p *Pattern) follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	s := stream{Stream: lines.Stream{SkipRows: job.SkipRows}, pattern: p}
	text = text[:s.Whole(text)]
	if !s.Skipped(text) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	rows, err := p.source(job, text)
	if err != nil {
		return nil, codec.Table{}, err
	}
	rows.isGrowing = true
	var t infer.Table
	s.schema, t, err = infer.Fix(job.Run, rows, p.names, job.Typing)
	if err != nil {
		return nil, codec.Table{}, err
	}
	if t.Rows == 0 && slices.ContainsFunc(p.names, func(name string) bool { return !job.Typing.Declares(name) }) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	for _, f := range t.Fields {
		s.isTime = append(s.isTime, f.Type.Temporal())
	}
	return s.after(text[lines.Skip(text, job.SkipRows):]), grid.Table(rows, t), nil
}

// after gives the stream for what follows text.
func (s stream) after(text []byte) *stream {
	if len(s.pattern.tails) == 0 {
		return &s
	}
	r := s.pattern.reader()
	first, isOpen := r.lastStart(text)
	if first.Start >= 0 {
		s.times = nil
	}
	if !isOpen {
		return &s
	}
	line := bytes.Clone(text[first.Start:first.End])
	found := r.matcher.Find(line)
	s.times = make([][]byte, len(r.names))
	for _, g := range r.groups {
		start := found[2*g.number]
		end := found[2*g.number+1]
		if s.isTime[g.column] && start < end && len(s.times[g.column]) == 0 {
			s.times[g.column] = bytes.TrimSpace(line[start:end])
		}
	}
	return &s
}

// Settled implements codec.Joiner.
func (s *stream) Settled(text []byte) int {
	if len(s.pattern.tails) == 0 {
		return len(text)
	}
	switch first, isOpen := s.pattern.reader().lastStart(text); {
	case isOpen:
		return first.Start
	case first.Start < 0 && s.times != nil:
		return 0
	}
	return len(text)
}

func (s *stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	job.SkipRows = 0
	if s.times != nil { // the lines that continue the last record must be in one piece
		job.PieceBytes = max(job.PieceBytes, s.pattern.reader().continuation(text))
	}
	rows, err := s.pattern.source(job, text)
	if err != nil {
		return codec.Table{}, err
	}
	rows.isGrowing = true
	rows.resumed = s.times
	t, err := s.schema.Columns(job.Run, rows, s.pattern.names, job.Typing.History)
	table := grid.Table(rows, t)
	table.Next = s.after(text)
	return table, err
}

func (s *stream) Restart(text []byte) (codec.Stream, int, error) {
	next := *s
	next.times = nil
	start, err := s.Start(text)
	return &next, start, err
}
