package state

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Target is where a sink's rows go.
type Target struct {
	// Name is the same in every run. Only its hash is saved.
	Name string
	// Label is for errors, and holds no secret.
	Label string
	// Path is absolute, and is "" unless the rows go to a regular file.
	Path string
	// Options is the key of all that decides how rows are written.
	Options string
	Columns []string
}

// A Sink is one AppendTo.
type Sink struct {
	// File is nil unless the target is one.
	File *File

	run    *Run
	key    string
	target Target
	step   *Step
	steps  []*Step   // step, and all those behind it
	query  string    // the key of its calls and options
	tables string    // the digest of its static tables
	last   savedSink // zero if it is new

	// The rest is guarded by run.mu.
	seen     int64 // rows of this run, skipped or not
	outbox   Outbox
	unsent   *Blob       // as last saved
	live     func() bool // see Start; nil until then
	wake     func()
	lastLive *cut // the last at which it was live
}

// Prepare checks that a step's rows may go to a target, and finishes the last run's write to that.
// The caller then opens the target, gives it the first rows, and calls Start or else Abandon.
func (r *Run) Prepare(ctx context.Context, step *Step, target Target) (*Sink, error) {
	if r.folder == nil {
		return nil, r.Err()
	}
	s := &Sink{run: r, target: target, step: step, steps: step.lineage(), query: Key(step.Key, target.Options)}
	var digests []string
	for _, behind := range s.steps {
		if !behind.isStatic() {
			continue
		}
		digest, err := behind.Digest(ctx)
		if err != nil {
			return nil, err
		}
		digests = append(digests, digest)
	}
	s.tables = Key(digests)

	r.mu.Lock()
	defer r.mu.Unlock()
	if err := s.prepare(); err != nil {
		r.refused = true
		return nil, fmt.Errorf("%s: %w", target.Label, err)
	}
	r.prepared = append(r.prepared, s)
	return s, nil
}

// prepare is the part of Prepare that needs the Run's lock.
func (s *Sink) prepare() error {
	r := s.run
	if r.failure != nil {
		return r.failure
	}
	for _, step := range s.steps {
		if step.Refusal != nil {
			return step.Refusal
		}
	}
	sharing := 0 // the earlier sinks with the same target
	for _, other := range r.prepared {
		if s.target.Path != "" && other.target.Path == s.target.Path {
			return errors.New("with a state folder, a file takes only one AppendTo")
		}
		if other.target.Name == s.target.Name {
			sharing++
		}
	}
	s.key = Key(s.target.Name, sharing)
	withThis := append(slices.Clip(r.prepared), s)
	if err := checkAllRepeatable(withThis); err != nil {
		return err
	}
	last, known := r.saved.Sinks[s.key]
	s.last = last
	if err := s.checkSame(known); err != nil {
		return err
	}
	if err := checkNoneReleased(withThis); err != nil {
		return err
	}
	if s.target.Path == "" {
		return nil
	}
	s.File = &File{folder: r.folder}
	if last.End == nil {
		return nil
	}
	return r.folder.finishWrite(s.target.Path, *last.End, last.Pending)
}

// checkSame refuses a sink that could not go on as if it had been there all along.
// Known is set if the last run had it.
func (s *Sink) checkSame(known bool) error {
	r := s.run
	resumes := slices.ContainsFunc(s.steps, r.resumes)
	switch {
	case known && s.last.Query != s.query:
		return r.changed("its calls, options or captured values are not those of the last run")
	case !known && resumes && r.saved.Sealed:
		return r.changed("the last run did not have this output, and its source has moved on")
	case s.last.Tables != "" && s.last.Tables != s.tables:
		return r.changed("a static table in it has other rows than in the last run, from other calls or other data")
	case s.last.Ambiguous:
		return errors.New("a restart would read rows again that depend on the clock or on chance, " +
			"since another AppendTo of their source stopped early; " + startAfresh)
	}
	return nil
}

// Columns gives the names of those that the sink's table had when it first started.
func (s *Sink) Columns() []string {
	if s.last.Columns != nil {
		return s.last.Columns
	}
	return s.target.Columns
}

// Use has each checkpoint save an outbox's unsent messages. It gives the outbox those of the last run.
func (s *Sink) Use(outbox Outbox) error {
	s.outbox = outbox
	if s.last.Pending == nil {
		return nil
	}
	var content bytes.Buffer
	if err := s.run.folder.copyBlob(&content, s.last.Pending); err != nil {
		return s.run.named(err)
	}
	var messages [][]byte
	if err := json.Unmarshal(content.Bytes(), &messages); err != nil {
		return s.run.named(damaged(err.Error()))
	}
	outbox.Resend(messages)
	return nil
}

// Repeats gives how many of the next n rows an earlier run has written. Only the sink's step may call it.
func (s *Sink) Repeats(n int) int {
	left := max(s.last.Skip-s.seen, 0)
	return int(min(left, int64(n)))
}

// Took notes that n more rows have been skipped, or wholly appended.
func (s *Sink) Took(n int) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.seen += int64(n)
	s.accept()
}

func (s *Sink) accept() {
	if s.File != nil {
		s.File.accept()
	}
}

// Start puts the sink in the checkpoints, and writes one. No cycle may be running. Live reports
// whether the sink has had every row so far, and wake asks for its step.
func (s *Sink) Start(live func() bool, wake func()) error {
	r := s.run
	r.mu.Lock()
	defer r.mu.Unlock()
	s.accept() // a header
	s.live = live
	s.wake = wake
	r.sinks = append(r.sinks, s)
	r.lastStart = time.Now()
	// Rows that depend on chance cannot be skipped by their number, and released ones cannot be read again.
	cannotRestartFromFirstRow := hasChance(s.steps) || hasReleased(s.steps)
	r.sealed = r.sealed || cannotRestartFromFirstRow
	r.cuts = r.cuts[:1] // the later cuts do not have this sink
	for _, sink := range r.sinks {
		sink.lastLive = r.cuts[0]
	}
	r.addCut()
	return r.commit()
}

// Abandon is for a sink that will not be started.
func (s *Sink) Abandon() {
	r := s.run
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refused = true
	r.prepared = slices.DeleteFunc(r.prepared, func(other *Sink) bool { return other == s })
	if s.File != nil {
		_ = s.File.close() // the output was given nothing
	}
}

// save gives the sink's part of a checkpoint in which its rows start again after a cut.
func (s *Sink) save(start *cut) (saved savedSink, err error) {
	saved = savedSink{Label: s.target.Label, Query: s.query, Columns: s.Columns()}
	saved.Skip = max(s.last.Skip, s.seen) - start.sinks[s]
	if hasChance(s.steps) {
		saved.Ambiguous = s.File != nil && saved.Skip > 0
		saved.Skip = 0 // so each row comes at least once
	}
	fileNeedsOldRows := s.File != nil && slices.ContainsFunc(s.steps, (*Step).rereadsAny)
	if saved.Skip > 0 || fileNeedsOldRows {
		saved.Tables = s.tables
	}
	switch {
	case s.File != nil:
		saved.End, saved.Pending, err = s.File.stage()
	case s.outbox != nil:
		saved.Pending, err = s.saveUnsent()
	}
	return saved, err
}

// saveUnsent gives the outbox's messages as a blob, or nil. It gives the same blob while they stay the same.
func (s *Sink) saveUnsent() (*Blob, error) {
	messages := s.outbox.Unsent()
	if len(messages) == 0 {
		s.unsent = nil
		return nil, nil
	}
	data, err := json.Marshal(messages)
	if s.unsent == nil || !bytes.Equal(s.unsent.data, data) {
		s.unsent = NewBlob(data)
	}
	return s.unsent, err
}
