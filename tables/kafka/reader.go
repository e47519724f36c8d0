package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir/weir/tables/internal/source/broker"
)

const (
	fetchBytes = 1 << 20
	fetchWait  = 500 * time.Millisecond
)

// A reader takes its records from the library's consumer, which fetches ahead,
// follows leaders and finds truncated logs. What the reader adds is the mark: it
// knows where each partition ends, and waits until the consumer is there or the
// partition is found to be stuck. A stuck partition holds up no other.
//
// One goroutine uses a reader. Only its unpacker is shared, with the consumer's goroutines.
type reader struct {
	topic      // for all requests but the consumer's, so that none queues behind a fetch
	address    broker.Address
	notice     func(string)
	consumer   *kgo.Client
	unpacker   *unpacker
	partitions []*partition

	recent bool // it starts near the end
	opened time.Time
	loaded bool // the first mark was reached

	progressed time.Time // when the consumer last came nearer to the mark
	diagnoseAt time.Time // when to ask why it has not since
}

// A partition is what the reader knows of one.
type partition struct {
	index, leader int32
	epoch         int32 // of the latest leader heard of
	staleLeader   bool  // leader is from an earlier epoch than that
	hasPast       bool  // it is older than the reader

	resumed  bool      // it is to be assigned at next, where an earlier run stopped
	assigned bool      // the consumer has it
	next     int64     // nothing before this offset is still to come
	newest   time.Time // the latest timestamp among the records read
	// With recent, the records before newFrom serve only to show the columns.
	newFrom int64

	marked  bool // end is that of the present mark
	end     int64
	awaited bool // the present poll cannot end without it

	fault    error // why the partition gives nothing
	paused   bool  // the consumer does not fetch it
	overdue  bool  // the fault has outlasted one wait, so no later poll waits for the partition
	reported bool  // there has been a notice that it is overdue
}

func (p *partition) log() string { return fmt.Sprint("partition ", p.index) }

func newReader(ctx context.Context, a broker.Address, recent bool, notice func(string)) (broker.Reader, error) {
	t, err := connect(ctx, a, kgo.MaxDecompressBatchBytes(mostUnpacked))
	if err != nil {
		return nil, err
	}
	// The client's own decompressor keeps to that limit, and kgo.DefaultDecompressor does not.
	bounded := t.OptValue(kgo.WithDecompressor).(kgo.Decompressor)
	r := &reader{topic: t, address: a, notice: notice, unpacker: &unpacker{bounded: bounded}, recent: recent, opened: time.Now()}
	r.consumer, err = r.newConsumer()
	if err != nil {
		t.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) newConsumer() (*kgo.Client, error) {
	return newClient(r.address,
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(),                    // a transaction's marker may be the last offset before the mark
		kgo.ConsumeResetOffset(kgo.NoResetOffset()), // the default silently skips or repeats records
		kgo.FetchMaxWait(fetchWait),
		kgo.DisableFetchSessions(),
		kgo.WithDecompressor(r.unpacker),
		kgo.AlwaysRetryEOF(),
	)
}

// Close implements broker.Reader.
func (r *reader) Close() {
	r.consumer.Close()
	r.topic.Close()
}

// Next implements broker.Reader.
func (r *reader) Next(ctx context.Context) (messages []broker.Message, more bool, err error) {
	fetches := r.poll(ctx)
	// A loss comes last among the fetches, but happened before their records.
	fetches.EachError(func(_ string, index int32, err error) {
		loss, lost := errors.AsType[*kgo.ErrDataLoss](err)
		if lost {
			r.goBack(r.partitions[index], loss.ConsumedTo, loss.ResetTo)
		}
	})
	messages = make([]broker.Message, 0, fetches.NumRecords())
	fetches.EachPartition(func(fetched kgo.FetchTopicPartition) {
		if fetched.Partition < 0 { // the poll timed out
			return
		}
		p := r.partitions[fetched.Partition]
		messages = r.appendRecords(messages, p, fetched.Records)
		r.handleError(ctx, p, fetched.Err)
	})
	if r.awaitsAny() && time.Now().After(r.diagnoseAt) {
		if err := r.diagnose(ctx); err != nil {
			return messages, false, err
		}
	}
	if r.awaitsAny() {
		return messages, true, ctx.Err()
	}
	return messages, false, r.endPoll()
}

// poll gives what the consumer has, and waits for it only while the mark is ahead.
func (r *reader) poll(ctx context.Context) kgo.Fetches {
	defer r.unpacker.reset()
	fetches := r.consumer.PollFetches(nil) //nolint:staticcheck // the library's way to poll without waiting
	if len(fetches) > 0 || !r.awaitsAny() {
		return fetches
	}
	ctx, cancel := context.WithDeadline(ctx, r.diagnoseAt)
	defer cancel()
	return r.consumer.PollFetches(ctx)
}

func (r *reader) appendRecords(messages []broker.Message, p *partition, records []*kgo.Record) []broker.Message {
	if len(records) == 0 {
		return messages
	}
	log := p.log()
	for _, record := range records {
		if record.Timestamp.After(p.newest) {
			p.newest = record.Timestamp
		}
		tooLateForColumns := r.loaded && record.Offset < p.newFrom
		if !record.Attrs.IsControl() && !tooLateForColumns {
			messages = append(messages, broker.Message{Log: log, Number: record.Offset, Value: record.Value})
		}
	}
	r.advance(p, records[len(records)-1].Offset+1)
	return messages
}

// advance notes that nothing before next is still to come from p.
func (r *reader) advance(p *partition, next int64) {
	if p.awaited && p.marked {
		r.noteProgress()
	}
	p.next = max(p.next, next)
	if p.marked {
		r.clearFault(p)
		p.awaited = p.next < p.end
	}
}

// noteProgress starts again the wait after which the reader asks why a partition gives nothing.
func (r *reader) noteProgress() {
	r.progressed = time.Now()
	r.diagnoseAt = r.progressed.Add(quietTime)
}

func (r *reader) awaitsAny() bool {
	return slices.ContainsFunc(r.partitions, func(p *partition) bool { return p.awaited })
}
