package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A Rereader is a Reader whose messages a later process can read again.
type Rereader interface {
	Reader
	// CanReread is false if the broker does not keep all the messages that have been read.
	CanReread() bool
	// Place says how far Next has got.
	Place() Place

	// The last three methods are called only before the first Mark.

	// Check gives a Refusal unless the broker has the same logs as at a place, and
	// still has the messages of each from its number in oldest on.
	Check(ctx context.Context, place Place, oldest map[string]int64) error
	// Reread gives a log's first few messages from a number on, and the number to go on from.
	Reread(ctx context.Context, log string, from int64) (messages []Message, next int64, err error)
	// Seek has Next start at a place that has been checked.
	Seek(place Place)
}

// A Place is how far a reader has got. It is part of a state folder's format. Nobody may write one.
type Place struct {
	// Next has for each log the number before which nothing is still to come, or Unknown.
	Next map[string]int64
	// Own is what the client knows the topic or stream by.
	Own json.RawMessage
}

// Unknown is the place in a log that has yet to be reached.
const Unknown = -1

// Equal reports whether two places are the same.
func (p Place) Equal(other Place) bool {
	return maps.Equal(p.Next, other.Next) && slices.Equal(p.Own, other.Own)
}

// A Run is messages of one log that came one after another.
type Run struct {
	Log         string
	First, Last int64
	Count       int64 // less than the numbers span, if some had no message for the reader
}

// AppendRun adds to runs one that came next.
func AppendRun(runs []Run, run Run) []Run {
	if len(runs) == 0 {
		return append(runs, run)
	}
	last := &runs[len(runs)-1]
	continuesLast := last.Log == run.Log && last.Last < run.First
	if !continuesLast {
		return append(runs, run)
	}
	last.Last = run.Last
	last.Count += run.Count
	return runs
}

// CannotResume gives the Refusal for a fault that keeps a restart from going on.
func CannotResume(format string, arguments ...any) error {
	const advice = "; to start afresh, remove the state folder and move the outputs away"
	return Refusal{Reason: errors.New(fmt.Sprintf(format, arguments...) + advice)}
}

// Replay gives a reader of the runs, in their order, and then of all that follows
// the place. Logs take turns by chance, so only this gives each row its old number.
func Replay(r Rereader, runs []Run, place Place) Rereader {
	return &replay{Rereader: r, runs: slices.Clone(runs), place: place, logs: map[string]*readAhead{}}
}

type replay struct {
	Rereader
	runs  []Run // what is left of them
	place Place
	logs  map[string]*readAhead
	over  bool // the runs have all been given, and the Rereader has taken over
}

// A readAhead is what one Reread gave that no run has taken yet.
type readAhead struct {
	messages []Message
	next     int64
}

// Mark implements Reader.
func (r *replay) Mark(ctx context.Context) error {
	if r.over {
		return r.Rereader.Mark(ctx)
	}
	oldest := maps.Clone(r.place.Next)
	for _, run := range slices.Backward(r.runs) {
		oldest[run.Log] = run.First
	}
	return r.Check(ctx, r.place, oldest)
}

// Place implements Rereader. The runs that are left come before it.
func (r *replay) Place() Place {
	if r.over {
		return r.Rereader.Place()
	}
	return r.place
}

// Next implements Reader.
func (r *replay) Next(ctx context.Context) (messages []Message, more bool, err error) {
	const enoughBytes, messageOverhead = 1 << 20, 32
	if r.over {
		return r.Rereader.Next(ctx)
	}
	if len(r.runs) == 0 {
		r.over = true
		r.logs = nil
		r.Seek(r.place)
		return nil, true, r.Mark(ctx)
	}
	for size := 0; size < enoughBytes && len(r.runs) > 0; {
		run := &r.runs[0]
		message, err := r.take(ctx, run)
		if err != nil {
			return messages, false, err
		}
		messages = append(messages, message)
		size += len(message.Value) + messageOverhead
		run.First = message.Number + 1
		run.Count--
		if run.Count == 0 {
			r.runs = r.runs[1:]
		}
	}
	return messages, true, nil
}

// take gives a run's first message.
func (r *replay) take(ctx context.Context, run *Run) (Message, error) {
	log := r.logs[run.Log]
	if log == nil {
		log = &readAhead{}
		r.logs[run.Log] = log
	}
	for {
		for len(log.messages) > 0 && log.messages[0].Number < run.First {
			log.messages = log.messages[1:]
		}
		if len(log.messages) > 0 || log.next > run.Last {
			break
		}
		messages, next, err := r.Reread(ctx, run.Log, max(log.next, run.First))
		if err != nil {
			return Message{}, err
		}
		*log = readAhead{messages, next}
	}
	isThere := len(log.messages) > 0 && log.messages[0].Number <= run.Last
	isLast := isThere && log.messages[0].Number == run.Last
	shouldBeLast := run.Count == 1
	if !isThere || isLast != shouldBeLast {
		return Message{}, CannotResume("messages up to %d of %s, which the last run had not finished with, have been removed or changed", run.Last, run.Log)
	}
	return log.messages[0], nil
}
