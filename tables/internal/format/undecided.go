package format

import (
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logs"
	"github.com/weir/weir/tables/internal/format/plain"
)

// An undecided stream has declared columns and no lines yet. JSON lines, logfmt
// and a log then all have those columns, so the choice can wait.
type undecided struct {
	lines.Stream
	json, logfmt, log codec.Stream
}

// declaresOnlyLine reports whether Types asks for plain text.
func declaresOnlyLine(job codec.Job) bool {
	return len(job.Typing.Types) == 1 && job.Typing.Declares(plain.Column)
}

func (s Set) followUndecided(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	if declaresOnlyLine(job) {
		return s.named("text").Follow(job, text)
	}
	u := undecided{Stream: lines.Stream{SkipRows: job.SkipRows}}
	logfmt, t, err := s.named("logfmt").Follow(job, text)
	if err != nil {
		return nil, t, err
	}
	u.logfmt = logfmt
	u.json, _, err = s.named("jsonl").Follow(job, text)
	if err != nil {
		return nil, t, err
	}
	u.log, _, err = s.named("log").Follow(job, text)
	return u, t, err
}

// choose gives the stream for a text, or nil if it does not tell.
func (u undecided) choose(text []byte) codec.Stream {
	switch v := countVotes(text); {
	case logs.Recognise(text) != logs.Unlike:
		return u.log
	case v.json > v.logfmt:
		return u.json
	case v.logfmt > 0:
		return u.logfmt
	}
	return nil
}

func (u undecided) Decode(job codec.Job, text []byte) (codec.Table, error) {
	chosen := u.choose(text)
	if chosen == nil {
		t, err := u.logfmt.Decode(job, text)
		t.Next = nil
		return t, err
	}
	t, err := chosen.Decode(job, text)
	if t.Next == nil {
		t.Next = chosen
	}
	return t, err
}

func (u undecided) Restart(text []byte) (codec.Stream, int, error) {
	if chosen := u.choose(text); chosen != nil {
		return chosen.Restart(text)
	}
	start, err := u.Start(text)
	return u, start, err
}
