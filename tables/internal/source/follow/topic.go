package follow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/source/reject"
)

// A topic is the input for a broker's topic or subject. Each message is one record.
type topic struct {
	*shared
	format   *codec.Format
	poller   *poller
	stream   codec.Stream // nil until the columns are known
	history  infer.History
	verifier *verifier
	journal  *journal // nil unless there may be a restart
	sampled  schema   // the columns that the journal's samples show
}

func openTopic(s *shared, client broker.Client, address broker.Address) (input, error) {
	format, err := s.chooseFormat(address.String())
	if err != nil {
		return nil, err
	}
	s.out.unit = unit{noun: "message", place: messagePlace}
	t := &topic{shared: s, format: format, poller: newPoller(address)}
	startsAtEnd := s.options.FromEnd && s.saved == nil
	opened, err := client.Read(s.env.IO.Ctx, address, startsAtEnd, t.poller.notice)
	if err != nil {
		return nil, address.Explain(err)
	}
	reader, err := t.keepJournal(opened)
	if err != nil {
		opened.Close()
		return nil, err
	}
	t.poller.start(reader, t.journal != nil, s.env.Period)
	if t.journal != nil {
		return resumableTopic{t, t.journal}, nil
	}
	return t, nil
}

func messagePlace(r reject.Reject) string { return fmt.Sprint("message ", r.Line) }

func (t *topic) load(ctx context.Context) (backlog bool, err error) {
	findColumns := t.findColumns
	if t.saved != nil {
		findColumns = t.restoreColumns
	}
	if err := findColumns(ctx); err != nil {
		return false, err
	}
	if !t.options.Blink {
		err = t.loadRest(ctx, t.readMarked)
	}
	t.verifier = nil
	if err != nil {
		return false, err
	}
	if t.options.Blink {
		backlog = t.poller.awaitMarked(ctx)
	}
	return backlog, t.poller.firstFailure()
}

// findColumns waits for a message that shows them. With FromEnd, those of the
// first poll are only a sample.
func (t *topic) findColumns(ctx context.Context) error {
	sample := &messages{}
	skip := t.options.FromEnd
	waiting := waitingNotice{shared: t.shared, due: time.Now().Add(time.Second)}
	for limit := t.sampleBytes(); ; limit += sample.size {
		if skip {
			limit = math.MaxInt / 2
		}
		t.gather(ctx, sample, limit)
		waiting.note(sample.rejects)
		if err := errors.Join(ctx.Err(), t.poller.firstFailure()); err != nil {
			return err
		}
		if err := t.trySample(sample, skip); err != nil {
			return err
		}
		if t.stream != nil {
			return nil
		}
		readAll := sample.size < limit
		if readAll && sample.binary > 0 {
			return errors.New("no message is a JSON object: " + binaryReason)
		}
		if skip {
			sample = &messages{}
			skip = false
		}
		for arrived := false; !arrived && ctx.Err() == nil; {
			arrived = t.poller.awaitAny(ctx, time.After(time.Second))
			waiting.giveIfDue()
		}
		t.poller.mark()
	}
}

// gather adds the marked messages to a sample, until that has about limit bytes.
func (t *topic) gather(ctx context.Context, sample *messages, limit int) {
	for sample.size < limit && t.poller.awaitMarked(ctx) {
		m := t.poller.next()
		sample.add(m)
		if m.notice != "" {
			t.env.Notice(m.notice)
		}
	}
}

// trySample sets the stream if the sample shows the columns, and unless
// skip is set takes in what can be read of it.
func (t *topic) trySample(sample *messages, skip bool) error {
	stream, table, err := t.format.Follow(t.nextJob(), sample.lines)
	if errors.Is(err, codec.ErrNoRecord) {
		rejects := sample.rejects
		sample.rejects = nil
		if skip {
			return nil
		}
		return t.reject(rejects)
	} else if err != nil {
		return err
	}
	t.stream = stream
	if skip {
		t.noteOpening(sample.lines, nil, table)
		return t.emit(&messages{reached: sample.reached}, withoutRows(table))
	}
	witnessed := t.out.evidence.withWitnesses("", sample.lines, stream)
	if witnessed != nil {
		return t.reopen(witnessed, sample)
	}
	t.verifier = t.out.evidence.verifier("", sample.lines, stream, table)
	t.noteOpening(sample.lines, nil, table)
	return t.emit(sample, table)
}

// reopen takes the columns from a text that has a sample and its witnesses, and then takes in the sample.
func (t *topic) reopen(text []byte, sample *messages) error {
	stream, table, err := t.trial(text)
	if err != nil {
		return err
	}
	t.stream = stream
	t.history = infer.History{}
	t.noteOpening(sample.lines, text[len(sample.lines):], table)
	t.verifier = t.out.evidence.verifier("", sample.lines, stream, table)
	if err := t.emit(&messages{}, withoutRows(table)); err != nil {
		return err
	}
	return t.decode(sample)
}

// trial is the topic's opener.
func (t *topic) trial(text []byte) (codec.Stream, codec.Table, error) {
	return t.format.Follow(trialJob(t.nextJob()), text)
}

func (t *topic) nextJob() codec.Job {
	job := t.job
	job.Run = t.env.Compute
	job.Typing.History = &t.history
	job.Date = time.Unix(0, t.env.Now())
	return job
}

func (t *topic) read() (int, error) {
	m := t.poller.next()
	if m == nil {
		return 0, t.poller.firstFailure()
	}
	if m.notice != "" {
		t.out.queue.notice(m.notice)
	}
	size := max(m.size, 1)
	if len(m.lines) == 0 {
		return size, t.emit(m, codec.Table{})
	}
	return size, t.decode(m)
}

func (t *topic) decode(m *messages) error {
	table, err := t.verifier.decode(t.stream, t.nextJob(), m.lines, t.trial)
	if err != nil {
		return err
	}
	t.noteColumns(m.lines, table)
	return t.emit(m, table)
}

// emit passes on the table of m's lines.
func (t *topic) emit(m *messages, table codec.Table) error {
	if table.Next != nil {
		t.stream = table.Next
	}
	for _, notice := range table.Notices {
		t.out.notice(t.out.label, notice)
	}
	rejects := m.rejects
	for _, r := range file.Locate("", 1, m.lines, table.Rejects) {
		at := m.places[r.Line-1]
		r.File = t.out.label + " " + at.log
		r.Line = int(at.number)
		rejects = append(rejects, r)
	}
	if err := t.reject(rejects); err != nil {
		return err
	}
	if err := t.journal.note(m, table.Rows); err != nil {
		return err
	}
	t.out.rows(table)
	return nil
}

// reject is output.reject in a broker's words.
func (t *topic) reject(rejects []reject.Reject) error {
	if len(rejects) == 0 || t.out.evidence.isStale() {
		return nil
	}
	first := rejects[0]
	where := fmt.Sprintf("message %d of%s", first.Line, strings.TrimPrefix(first.File, t.out.label))
	if t.options.Strict {
		return fmt.Errorf("%s: %s", where, first.Reason)
	}
	if !t.out.warned {
		t.out.warned = true
		t.out.queue.notice(fmt.Sprintf("%s: %s rejected: %.200s; see Rejects()", t.out.label, where, first.Reason))
	}
	return t.out.reject(rejects)
}

func (t *topic) wait(ctx context.Context) { t.poller.awaitAny(ctx, time.After(t.env.Period)) }

func (t *topic) isCurrent() bool { return t.poller.isCurrent() }

func (t *topic) mark() error {
	t.poller.mark()
	return nil
}

func (t *topic) readMarked(ctx context.Context) (int, error) {
	if !t.poller.awaitMarked(ctx) {
		return 0, nil
	}
	return t.read()
}

func (t *topic) unfinished() []string { return nil }

func (t *topic) close() { t.poller.close() }

// A waitingNotice says why Follow has not returned. The warning of rejects cannot,
// as that waits for the table.
type waitingNotice struct {
	*shared
	due    time.Time
	reason string // for which the first message was rejected
	given  bool
}

func (w *waitingNotice) note(rejects []reject.Reject) {
	if w.reason == "" && len(rejects) > 0 {
		w.reason = rejects[0].Reason
		w.given = false
	}
}

func (w *waitingNotice) giveIfDue() {
	if w.given || time.Now().Before(w.due) {
		return
	}
	w.given = true
	notice := w.out.label + ": waiting for a first record, from which to take the columns"
	if w.reason != "" {
		notice += fmt.Sprintf("; all messages so far were rejected, the first because %.200s", w.reason)
	}
	w.env.Notice(notice)
}
