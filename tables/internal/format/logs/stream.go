package logs

import (
	"maps"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/work"
)

// A stream is a log that grows. A column takes its type from the first lines that have it.
type stream struct {
	lines.Stream
	format format
	// scheme is learnt from sample, which starts as whatever there was when the stream
	// opened. It is learnt again each time that doubles, until it is a full one.
	*scheme
	sample      []byte
	learntBytes int
	isSampled   bool // it has been full, and is no longer kept
	carry       carry
	schema      *infer.Schema
	// columns has the traits with which each column came. Streams share it.
	columns map[string]traits
}

func (f format) follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	s := &stream{Stream: lines.Stream{SkipRows: job.SkipRows}, format: f}
	text = text[:codec.WholeLines(text)]
	if !s.Skipped(text) {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	start := lines.Skip(text, job.SkipRows)
	if err := s.learnFrom(job, text[start:]); err != nil {
		return nil, codec.Table{}, err
	}
	t, err := s.decode(job, text[:start+s.Whole(text[start:])], start)
	return s, t, err
}

// learnFrom adds text to the sample, and learns from that. The stream must not be shared yet.
func (s *stream) learnFrom(job codec.Job, text []byte) error {
	isLearnt := s.scheme != nil && s.isLearnt()
	isFinal := isLearnt && s.isSampled
	if isFinal || s.carry.w3cLayout != nil {
		return nil
	}
	all := slices.Concat(s.sample, text[:lineFrom(text, 2*sampleBytes)])
	s.sample = sampleOf(all)
	isFull := len(s.sample) < len(all)
	if isLearnt && !isFull && len(s.sample) < 2*s.learntBytes {
		return nil
	}
	learnt, err := s.format.learnScheme(job, s.sample, rangesOf(text), 0, len(text))
	if err != nil {
		return err
	}
	if !isLearnt || learnt.canReplace(s.scheme) {
		s.scheme = learnt
		s.carry.w3cLayout = s.firstW3CLayout()
	}
	s.learntBytes = len(s.sample)
	s.isSampled = isFull
	if isFull {
		s.sample = nil
	}
	return nil
}

// canReplace reports whether a stream's columns would keep their meaning under s in place of old.
func (s *scheme) canReplace(old *scheme) bool {
	return s.records >= old.records && s.wrapper == old.wrapper && (s.timeDoubt == "") == (old.timeDoubt == "")
}

// isLearnt is false until some line has shown what the log is like.
func (s *stream) isLearnt() bool {
	return s.records > 0 || s.wrapper != unwrapped || s.carry.w3cLayout != nil
}

// Whole implements codec.Stream.
func (s *stream) Whole(text []byte) int {
	text = text[:codec.WholeLines(text)]
	w := s.wrapper
	if !s.isLearnt() {
		w, _ = findWrapper(sampleOf(text))
	}
	return newUnwrapper(w, false).finished(text)
}

// Settled implements codec.Joiner.
func (s *stream) Settled(text []byte) int {
	if !s.isLearnt() {
		return learn(string(s.format), sampleOf(text), s.typing).settled(text)
	}
	return s.settled(text)
}

// Stalled implements codec.Staller. A line whose last part never came is read as it is.
func (s *stream) Stalled(text []byte) int { return codec.WholeLines(text) }

// Restart implements codec.Stream.
func (s *stream) Restart(text []byte) (codec.Stream, int, error) {
	start, err := s.Start(text)
	return s, start, err
}

// Decode implements codec.Stream.
func (s *stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	next := *s
	if err := next.learnFrom(job, text); err != nil {
		return codec.Table{}, err
	}
	t, err := next.decode(job, text, 0)
	t.Next = &next
	return t, err
}

// decode reads text[start:], and moves the stream past it. The stream must not be shared yet.
func (s *stream) decode(job codec.Job, text []byte, start int) (codec.Table, error) {
	l, err := s.newLog(job, rangesOf(text), start, len(text))
	if err != nil {
		return codec.Table{}, err
	}
	pieces := l.cut(text, start, job.PieceBytes, s.carry)
	blocks := make([]*block, len(pieces))
	carries := make([]carry, len(pieces))
	err = job.Run.Tasks(len(pieces), func(_ *work.Worker, i int) (err error) {
		p := l.newParser(pieces[i])
		p.splitsLong = true
		blocks[i], carries[i], err = l.parse(p)
		return err
	})
	if err != nil {
		return codec.Table{}, err
	}
	if len(carries) > 0 {
		s.carry = carries[len(carries)-1]
	}
	t, err := s.table(job, l, blocks)
	t.Notices = append(s.notices(), t.Notices...)
	if s.infersDates() {
		t.Notices = append(t.Notices, inferredInBatches)
	}
	return t, err
}

// table types the blocks' cells. It has the columns that they have, and at first the declared ones.
func (s *stream) table(job codec.Job, l *log, blocks []*block) (codec.Table, error) {
	names, extra := s.admit(l, l.namesOf(blocks))
	source := newBlockSource(blocks, names)
	source.extra = extra
	var implied []infer.Declaration
	for _, h := range l.fixed { // a layout's whole numbers will never have a fraction
		isWhole := h.traits.class() == infer.Numbers && l.catalog.class(h.name) == infer.Numbers
		if isWhole && slices.Contains(names, h.name) && !job.Typing.Declares(h.name) {
			implied = append(implied, infer.Declaration{Name: h.name, Type: column.Int})
		}
	}
	var typed infer.Table
	var err error
	if s.schema == nil {
		job.Typing = l.options(job.Typing)
		job.Typing.Types = slices.Concat(job.Typing.Types, implied)
		s.schema, typed, err = infer.Begin(job.Run, source, names, job.Typing)
	} else {
		s.schema, typed, err = s.schema.WithClasses(l.catalog.class).Grow(job.Run, source, names, job.Typing.History, implied...)
	}
	t := grid.Table(source, typed)
	for i, f := range t.Fields {
		t.Fields[i].Hidden = s.columns[f.Name].isHidden()
	}
	t.Fields = pick(t.Fields, hiddenLast(t.Fields))
	return t, err
}

// admit gives those of names that rows have and that get columns, and those past the limit.
func (s *stream) admit(l *log, names []string) (admitted []string, extra map[string]bool) {
	columns := map[string]traits{}
	maps.Copy(columns, s.columns)
	extra = map[string]bool{}
	for _, name := range names {
		_, isKnown := columns[name]
		switch t := l.catalog.of(name); {
		case t&present == 0:
		case isKnown:
			admitted = append(admitted, name)
		case len(columns) >= column.MostKeys && !s.typing.Declares(name):
			extra[name] = true
		default:
			columns[name] = t
			admitted = append(admitted, name)
		}
	}
	s.columns = columns
	if len(extra) > 0 {
		admitted = append(admitted, column.Extra)
	}
	return admitted, extra
}
