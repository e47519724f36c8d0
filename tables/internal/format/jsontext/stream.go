package jsontext

import (
	"errors"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// A stream is the columns of a growing text. Its slices and maps are shared with the
// streams before it, and never written.
type stream struct {
	lines.Stream
	schema         *infer.Schema
	columns        []fixedColumn
	names          []string
	targets        map[key]target
	declaredAbsent map[string]target // the declared columns that no key had at first
	untyped        map[key]string    // the columns that have held only nulls, which are not among the others
	parents        map[string]bool   // the names of flattened objects

	unflattened []string
	log         *structlog.Log
	records     int // how many have been looked at to tell whether it is a log
	aliases     []structlog.Alias
}

// A fixedColumn has a type for good. A list's is String until it is finished.
type fixedColumn struct {
	plan
	typ, element column.Type
}

func (c *fixedColumn) typeName() string {
	switch {
	case !c.isList():
		return c.typ.String()
	case c.element == column.Any:
		return "list"
	}
	return "list of " + c.element.String()
}

func (c *fixedColumn) target(index int) target {
	t := c.plan.target(index)
	switch {
	case c.Declared != nil:
	case c.isList():
		t.accepts = kindList | (fitting(c.element)|kindNull)<<elementShift
	case c.typ == column.String:
		t.accepts = anyKind
	case c.Class == infer.Strings:
		t.accepts = kindString | kindEscaped
	}
	return t
}

func follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	if err := checkOptions(job.Options); err != nil {
		return nil, codec.Table{}, err
	}
	whole := text[:codec.WholeLines(text)]
	start := lines.Skip(whole, job.SkipRows)
	if charset.Lines(whole[:start]) < job.SkipRows {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	if err := refuseDocument(text, start); err != nil {
		return nil, codec.Table{}, err
	}
	s, t, err := open(job, whole, start)
	if err == nil && s.keys() == 0 && Recognises(text[len(whole):]) {
		// A first record that lacks only its line end shows the columns.
		s, t, err = open(job, text, start)
		if err == nil {
			t, err = s.withoutLast(job, t, whole, start)
		}
	}
	if err == nil && len(t.Fields) == 0 {
		err = codec.ErrNoRecord
	}
	if err != nil {
		return nil, codec.Table{}, err
	}
	t.NoLine = true
	return s, t, nil
}

// withoutLast gives the columns and notices of a table whose one record is not yet whole.
func (s *stream) withoutLast(job codec.Job, opened codec.Table, whole []byte, start int) (codec.Table, error) {
	t, err := s.Decode(job, whole[start:])
	if err != nil {
		return t, err
	}
	fields := slices.Clone(opened.Fields)
	for i := range fields {
		fields[i].Data = infer.NullField(fields[i].Name, fields[i].Type, t.Rows).Data
		if at := slices.Index(column.Names(t.Fields), fields[i].Name); at >= 0 {
			fields[i].Data = t.Fields[at].Data
		}
	}
	t.Records.Shift(start)
	return codec.Table{Fields: fields, Rows: t.Rows, Records: t.Records, Rejects: shifted(t.Rejects, start), Notices: opened.Notices}, nil
}

// refuseDocument refuses a text that is plainly not an object to a line.
func refuseDocument(text []byte, start int) error {
	l := lexer{text: text, end: len(text)}
	start = l.padding(start)
	eol := lineEnd(text, start)
	if isArray(text, start) && !mayBecomePrefix(text, start) {
		return errors.New("a JSON array cannot be followed; use Read, or write an object on each line")
	}
	if l.at(start) == '{' && eol < len(text) && l.space(start+1) >= eol {
		return errors.New("JSON objects that span lines cannot be followed; use Read, or write an object on each line, as jq -c does")
	}
	return nil
}

// mayBecomePrefix reports whether a line that starts with a bracket is unfinished, and
// may yet be a log's, as [12 may.
func mayBecomePrefix(text []byte, start int) bool {
	if lineEnd(text, start) < len(text) {
		return false
	}
	l := lexer{text: text, end: len(text)}
	hasObject := l.at(l.space(start+1)) == '{'
	isWholeList := text[len(text)-1] == ']' && slices.Contains(text[start:], ',')
	return !hasObject && !isWholeList
}

func shifted(rejects []cells.Reject, by int) []cells.Reject {
	for i := range rejects {
		rejects[i].Start += by
		rejects[i].End += by
	}
	return rejects
}

// open fixes the columns by the lines of text from start on.
func open(job codec.Job, text []byte, start int) (*stream, codec.Table, error) {
	s := &stream{Stream: lines.Stream{SkipRows: job.SkipRows}, schema: infer.ClassedSchema(job.Typing.Zone), unflattened: unflattenedNames(job.Typing)}
	s.log, s.records = structlog.Recognise(s.newParser(), text[start:])
	src, err := linesSource(job, s.log, text, start)
	if err != nil {
		return nil, codec.Table{}, err
	}
	src.growing = true
	columns, err := src.guess()
	if err == nil {
		columns, err = src.settle(columns)
	}
	if err != nil {
		return nil, codec.Table{}, err
	}
	t, err := src.table(columns)
	s.add(src, columns)
	t.Fields = structlog.WithAliases(t.Fields, s.aliases)
	s.log = s.log.After(s.newParser(), text[start:max(start, codec.WholeLines(text))])
	return s, t, err
}

func (s *stream) newParser() structlog.Parser { return lineParser{newParser(nil, s.unflattened)} }

// keys counts those that have a column.
func (s *stream) keys() int { return len(s.targets) + len(s.untyped) }

// Settled implements codec.Joiner.
func (s *stream) Settled(text []byte) int { return s.log.Settled(s.newParser(), text) }

// Restart implements codec.Stream.
func (s *stream) Restart(text []byte) (codec.Stream, int, error) {
	start, err := s.Start(text)
	return s, start, err
}

// Decode implements codec.Stream.
func (s *stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	next := *s
	if s.log == nil && s.records < structlog.HeadRecords {
		log, records := structlog.Recognise(s.newParser(), text)
		next.log = log
		next.records += records
	}
	src, err := linesSource(job, next.log, text, 0)
	if err != nil {
		return codec.Table{}, err
	}
	src.growing = true
	t, err := s.decodeFixed(src)
	if err != nil {
		return codec.Table{}, err
	}
	if err := next.grow(src, &t); err != nil {
		return codec.Table{}, err
	}
	t.Fields = structlog.WithAliases(t.Fields, next.aliases)
	next.log = next.log.After(s.newParser(), text)
	t.Next = &next
	t.NoLine = true
	return t, nil
}

// decodeFixed gives the columns that have types, and so learns all the keys.
func (s *stream) decodeFixed(src *source) (codec.Table, error) {
	ps := &pass{source: src, targets: s.targets, width: max(len(s.columns), 1), stream: s}
	typed, err := s.schema.Columns(src.job.Run, ps, s.names, src.job.Typing.History)
	if err != nil {
		return codec.Table{}, err
	}
	t := codec.Table{
		Fields:  typed.Fields,
		Rows:    typed.Rows,
		Records: typed.Records,
		Rejects: append(src.rejects(), typed.Misfits...),
		Notices: append(typed.Notices, src.stringNotices()...),
	}
	for i := range s.columns {
		if c := &s.columns[i]; c.isList() {
			t.Fields[i], err = decodeLists(src.job.Run, t.Fields[i], c.element)
			if err != nil {
				return codec.Table{}, err
			}
		}
	}
	for _, seen := range src.keysInOrder() {
		at := ps.targetOf(seen.key).column
		if at == nowhere {
			continue
		}
		if notice := s.columns[at].laterNotice(seen.kinds); notice != "" {
			t.Notices = append(t.Notices, notice)
		}
	}
	return t, nil
}
