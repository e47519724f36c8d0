package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/internal/format/codec"
)

// An inputState is whether an input has more than it gave to a sample.
type inputState int

const (
	caughtUp  inputState = iota // it has given all that it has now
	hasMore                     // it has more
	exhausted                   // it will never have more
)

// A sample is the text from which a source takes its first columns.
type sample struct {
	*decoder
	// declares is set if the options may settle the columns of an input that is still empty.
	declares bool
	texts    []*text
	tried    int // the bytes that it had when it was last tried
}

func (d *decoder) newSample(trustsTypes bool) *sample {
	o := d.options
	return &sample{decoder: d, declares: strings.EqualFold(o.Format, "text") || trustsTypes && len(o.Types) > 0}
}

func (s *sample) add(b block) {
	isNew := b.part != nil && b.part.text == nil
	t, _ := s.receive(b)
	if isNew && t != nil {
		s.texts = append(s.texts, t)
	}
}

// load calls gather, and wait between calls, until the columns are known. It then
// decodes the sample. Its error is codec.ErrNoRecord if the input ended first.
func (s *sample) load(ctx context.Context, gather func() (inputState, error), wait func(context.Context)) (inputState, error) {
	began := time.Now()
	told := false
	for {
		state, err := gather()
		if err == nil {
			err = s.findColumns(state)
		}
		if err == nil {
			return state, s.decodeAll(state)
		}
		if !errors.Is(err, codec.ErrNoRecord) || state == exhausted {
			return state, err
		}
		s.skip = false // what comes from now on is new
		if !told && time.Since(began) > time.Second {
			told = true
			s.reportWaiting()
		}
		if state == caughtUp {
			wait(ctx)
		}
		if ctx.Err() != nil {
			return state, ctx.Err()
		}
	}
}

func (s *sample) reportWaiting() {
	for _, notice := range s.out.queue.takeNotices() {
		s.env.Notice(notice)
	}
	s.env.Notice(s.out.label + ": waiting for a first record, from which to take the columns")
}

// worthTrying reports whether to look for the columns now. Each try reads all that has come,
// so in a flood of text with no record it waits until there is half as much again.
func (s *sample) worthTrying(state inputState) bool {
	size := 0
	for _, t := range s.texts {
		size += len(t.pending)
	}
	inFlood := state == hasMore && size >= pipeBytes && size <= s.tried+s.tried/2
	hasNewText := size > s.tried && !inFlood
	mayDeclare := size == 0 && s.declares
	worth := state == exhausted || hasNewText || mayDeclare
	if worth {
		s.tried = size
	}
	return worth
}

// findColumns opens each log that has a record, and gives the table their columns.
func (s *sample) findColumns(state inputState) error {
	if !s.worthTrying(state) {
		return codec.ErrNoRecord
	}
	if len(s.texts) == 0 {
		return s.declare()
	}
	opened, err := s.openLogs(state)
	if err != nil {
		return err
	}
	for _, t := range opened {
		s.out.schema.add(t.opening.fields())
		s.out.schema.widen(t.opening.table.Fields)
	}
	for _, t := range opened {
		if err := s.matchTypes(t, s.isAll(t, state)); err != nil {
			return s.named(t, err)
		}
		t.log.stream = t.opening.stream
	}
	return nil
}

// isAll reports whether t has all that its input has of it now.
func (s *sample) isAll(t *text, state inputState) bool {
	return state != hasMore || t != s.texts[len(s.texts)-1]
}

func (s *sample) named(t *text, err error) error {
	if s.many {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	return err
}

// openLogs gives the first text with a record of each log. It leaves out files
// that cannot be followed, unless all are such.
func (s *sample) openLogs(state inputState) (opened []*text, _ error) {
	isOpen := map[*logState]bool{}
	var failed []*text
	var causes []error
	for _, t := range s.texts {
		if isOpen[t.log] || t.leftOut {
			continue
		}
		var err error
		t.opening, err = s.open(t, s.isAll(t, state))
		switch {
		case err == nil:
			isOpen[t.log] = true
			opened = append(opened, t)
		case errors.Is(err, codec.ErrNoRecord):
		case !s.mayLeaveOut():
			return nil, s.named(t, err)
		default:
			failed = append(failed, t)
			causes = append(causes, err)
		}
	}
	if len(failed) == len(s.texts) && state != hasMore {
		return nil, s.named(failed[0], causes[0])
	}
	for i, t := range failed {
		s.tried -= len(t.pending)
		s.leaveOut(t, causes[i])
	}
	if len(opened) == 0 {
		return nil, codec.ErrNoRecord
	}
	return opened, nil
}

// declare takes the columns from the options alone.
func (s *sample) declare() error {
	nothing := &text{part: onlyPart("")}
	format := s.format
	if format == nil {
		format = s.env.Formats.Sniff(nil, s.options)
	}
	stream, table, err := format.Follow(s.jobFor(nothing), nil)
	if err != nil {
		return err
	}
	if s.format != nil || !s.many {
		s.declared = stream
	}
	if s.readOrder != nil {
		s.readOrder.declared = true
	}
	nothing.name = s.out.label
	return s.emit(nothing, nil, table)
}

func (s *sample) decodeAll(state inputState) error {
	kept := slices.DeleteFunc(s.texts, func(t *text) bool { return t.leftOut })
	for _, t := range kept {
		if err := s.advance(t); err != nil {
			return err
		}
	}
	if state == hasMore {
		return nil
	}
	return s.releaseWhole()
}

// readWhole reads the sample as Read would. It is for an input of one text that ended before its first record.
func (s *sample) readWhole() error {
	t := s.texts[0]
	content := replaceInvalid(t.pending)
	format, err := s.formatOf(t, content)
	if err != nil {
		return err
	}
	t.log.history = nil
	table, err := format.Read(s.jobFor(t), content)
	if err != nil {
		return err
	}
	return s.emit(t, content, table)
}
