package logfmt

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// A stream has the keys that it has met, and those that are declared. Its slices and
// its map are shared with the streams before it, and never written.
type stream struct {
	lines.Stream
	schema *infer.Schema
	names  []string
	places map[string]int // by key

	log     *structlog.Log
	records int // how many have been looked at to tell whether it is a log
	aliases []structlog.Alias
}

func follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	s := &stream{Stream: lines.Stream{SkipRows: job.SkipRows}, places: map[string]int{}}
	text = text[:s.Whole(text)]
	if !s.Skipped(text) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	rest := text[lines.Skip(text, job.SkipRows):]
	s.log, s.records = recognise(rest)
	found, err := survey(job, s.log, text, job.SkipRows, false)
	if err != nil {
		return nil, codec.Table{}, err
	}
	if len(found.names) == 0 && len(job.Typing.Types) == 0 {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	s.add(found.names, cells.MaxColumns)
	typing := job.Typing.Implying(s.log.Implied())
	typing.Types = slices.DeleteFunc(slices.Clone(typing.Types), func(d infer.Declaration) bool { return d.Name == column.Extra })
	for _, d := range typing.Types {
		if !slices.ContainsFunc(s.names, func(name string) bool { return strings.EqualFold(name, d.Name) }) {
			s.add([]string{d.Name}, cells.MaxColumns)
		}
	}
	source := newSource(s.log, text, found.pieces, s.places, len(s.names))
	schema, typed, err := infer.Begin(job.Run, source, s.names, typing)
	s.schema = schema
	return s, s.finish(grid.Table(source, typed), rest), err
}

// add gives columns to new keys while there are fewer than most, and reports whether
// that was enough. The stream must not be shared yet.
func (s *stream) add(keys []string, most int) (allFit bool) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, isKnown := s.places[key]
		return isKnown
	})
	room := min(max(most-len(s.names), 0), len(keys))
	if room == 0 {
		return len(keys) == 0
	}
	taken := map[string]bool{column.Extra: true}
	for _, name := range s.names {
		taken[name] = true
	}
	for _, a := range s.aliases {
		taken[a.Role.Alias()] = true
	}
	s.names = slices.Clip(s.names)
	s.places = maps.Clone(s.places)
	for _, key := range keys[:room] {
		name := key
		for n := 2; taken[name]; n++ {
			name = key + "_" + strconv.Itoa(n)
		}
		taken[name] = true
		s.places[key] = len(s.names)
		s.names = append(s.names, name)
	}
	return room == len(keys)
}

// finish adds the aliases to the table of a text, and readies the stream for what follows that.
func (s *stream) finish(t codec.Table, text []byte) codec.Table {
	t.NoLine = true
	names := slices.Clone(s.names)
	for _, a := range s.aliases {
		names = append(names, a.Role.Alias())
	}
	s.aliases = slices.Concat(s.aliases, s.log.Aliases(names))
	s.log = s.log.After(new(lineReader), text)
	t.Fields = structlog.WithAliases(t.Fields, s.aliases)
	return t
}

func (s *stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	next := *s
	if s.log == nil && s.records < structlog.HeadRecords {
		log, records := recognise(text)
		next.log = log
		next.records += records
	}
	found, err := survey(job, next.log, text, 0, true)
	if err != nil {
		return codec.Table{}, err
	}
	allFit := next.add(found.names, column.MostKeys)
	names := next.names
	implied := next.log.Implied()
	var notices []string
	if !allFit {
		names = append(slices.Clip(names), column.Extra)
		implied = append(implied, infer.Declaration{Name: column.Extra, Type: column.String})
		notices = []string{structlog.ExtraNotice()}
	}
	source := newSource(next.log, text, found.pieces, next.places, len(names))
	schema, typed, err := s.schema.Grow(job.Run, source, names, job.Typing.History, implied...)
	if err != nil {
		return codec.Table{}, err
	}
	next.schema = schema
	t := next.finish(grid.Table(source, typed), text)
	t.Notices = append(t.Notices, notices...)
	t.Next = &next
	return t, nil
}

// Settled implements codec.Joiner.
func (s *stream) Settled(text []byte) int { return s.log.Settled(new(lineReader), text) }

func (s *stream) Restart(text []byte) (codec.Stream, int, error) {
	start, err := s.Start(text)
	return s, start, err
}
