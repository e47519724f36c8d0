package follow

import (
	"context"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/source/broker"
)

// A resumableTopic is a topic that is also a state.Source.
type resumableTopic struct {
	*topic
	*journal
}

// keepJournal starts a journal if there may be a restart, and gives the reader to poll.
func (t *topic) keepJournal(reader broker.Reader) (_ broker.Reader, err error) {
	rereader, canReread := reader.(broker.Rereader)
	canReread = canReread && rereader.CanReread()
	switch {
	case t.saved != nil && !canReread:
		return nil, broker.CannotResume("a stream kept all these messages in the last run, and none does now")
	case t.saved != nil:
		t.journal, err = restoreJournal(t.saved)
		if err != nil {
			return nil, err
		}
		return broker.Replay(rereader, t.journal.pending, t.journal.place), nil
	case t.resumable && canReread:
		t.journal = &journal{}
	}
	return reader, nil
}

// restoreColumns is findColumns for a restart. It takes the columns from the last run's samples.
func (t *topic) restoreColumns(ctx context.Context) error {
	for _, sample := range t.journal.samples {
		var table codec.Table
		var err error
		if t.stream == nil {
			t.stream, table, err = t.trial(sample.Bytes())
		} else {
			table, err = t.stream.Decode(trialJob(t.nextJob()), sample.Bytes())
		}
		if err != nil {
			return err
		}
		if table.Next != nil {
			t.stream = table.Next
		}
		t.sampled.add(table.Fields)
		table.Notices = nil // the run that had the text gave them
		if err := t.emit(&messages{}, withoutRows(table)); err != nil {
			return err
		}
	}
	t.poller.awaitMarked(ctx) // the first poll checks that the broker still has what is needed
	return t.poller.firstFailure()
}

// noteOpening keeps as much of the first messages as shows the same columns.
func (t *topic) noteOpening(lines, witnesses []byte, table codec.Table) {
	if t.journal == nil {
		return
	}
	t.sampled.add(table.Fields)
	t.journal.addSample(shortest(lines, witnesses, t.stream, table, func(text []byte) (codec.Table, error) {
		_, table, err := t.trial(text)
		return table, err
	}))
}

// noteColumns keeps messages that have brought a column. It is called before the stream moves on.
func (t *topic) noteColumns(lines []byte, table codec.Table) {
	if t.journal == nil {
		return
	}
	grew := t.sampled.add(table.Fields)
	if !grew {
		return
	}
	t.journal.addSample(shortest(lines, nil, t.stream, table, func(text []byte) (codec.Table, error) {
		return t.stream.Decode(trialJob(t.nextJob()), text)
	}))
}
