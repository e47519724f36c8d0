package nats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/weir/weir/tables/internal/source/broker"
)

// These bound one fetch.
const (
	fetchBytes  = 1 << 20
	mostInFetch = 2000
)

// A batch is what one fetch gives.
type batch struct {
	messages []broker.Message
	next     uint64    // the sequence from which to go on
	last     *nats.Msg // nil if there are no messages
}

// readOn fetches a batch, and moves the reader's place past it.
func (r *reader) readOn(ctx context.Context) (batch, error) {
	fresh := r.needsConsumer()
	got, err := r.fetch(ctx, fresh)
	if err != nil && !fresh && ctx.Err() == nil { // an idle consumer expires
		fresh = true
		got, err = r.fetch(ctx, fresh)
	}
	if err == nil {
		err = r.reportRemoved(ctx, got.messages, got.next)
	}
	if err != nil {
		r.invalidateConsumer()
		return batch{}, err
	}
	// Only a new consumer's count of what is pending is exact: an older one's lags
	// behind the stream. So the place is kept, for what it may yet deliver.
	if len(got.messages) == 0 && !fresh {
		r.passed = got.next
	} else {
		r.next = got.next
	}
	if r.retainsByInterest() && got.last != nil {
		r.acknowledge(ctx, got.last)
	}
	return got, nil
}

// fetch pulls the consumer's next messages. If fresh is set, it first replaces the consumer.
func (r *reader) fetch(ctx context.Context, fresh bool) (batch, error) {
	if fresh {
		if err := r.replaceConsumer(ctx); err != nil {
			return batch{}, err
		}
	}
	// Asking first finds an expired consumer, which would leave a fetch unanswered.
	info, err := r.consumer.Info(ctx)
	if err != nil {
		return batch{}, err
	}
	lostOnTheWay := info.Delivered.Consumer != r.consumer.delivered
	// If the stream has only this subject, messages were expected. A new consumer will tell for sure.
	countMayLag := info.NumPending == 0 && !fresh && r.wholeFrom != 0
	if lostOnTheWay || countMayLag {
		return batch{}, errSkipped
	}
	if info.NumPending == 0 {
		return batch{next: r.end + 1}, nil
	}
	count := int(min(info.NumPending, mostInFetch))
	count = min(count, cmp.Or(info.Config.MaxRequestBatch, mostInFetch))
	if r.retainsByInterest() && info.Config.MaxAckPending > 0 {
		count = min(count, info.Config.MaxAckPending)
	}
	pulled, err := r.pull(ctx, info, count, fetchBytes)
	if err == nil && len(pulled) == 0 { // the first may be larger than that
		pulled, err = r.pull(ctx, info, 1, 0)
	}
	if err != nil {
		return batch{}, err
	}
	return r.accept(pulled)
}

var errSkipped = errors.New("messages went missing on the way from the server")

// accept checks that the messages are the consumer's next.
func (r *reader) accept(pulled []*nats.Msg) (batch, error) {
	var messages []broker.Message
	log := r.log()
	next := r.next
	for _, message := range pulled {
		meta, err := message.Metadata()
		r.consumer.delivered++
		if err != nil || meta.Sequence.Consumer != r.consumer.delivered {
			return batch{}, errSkipped
		}
		if meta.Sequence.Stream >= next {
			messages = append(messages, broker.Message{Log: log, Number: int64(meta.Sequence.Stream), Value: valueOf(message)})
			next = meta.Sequence.Stream + 1
			r.noteTime(meta.Timestamp)
		}
	}
	if len(messages) == 0 { // a new consumer counts what is pending afresh
		return batch{}, errSkipped
	}
	return batch{messages: messages, next: next, last: pulled[len(pulled)-1]}, nil
}

// reportRemoved gives a notice of the sequences before next that did not come. Those of
// other subjects never do, so only the ones that the stream has dropped count.
func (r *reader) reportRemoved(ctx context.Context, got []broker.Message, next uint64) error {
	allCame := next-r.next == uint64(len(got))
	if allCame || next <= r.passed {
		return nil
	}
	if r.retainsByInterest() && r.wholeFrom == 0 { // such a stream drops other subjects' messages all the time
		return nil
	}
	stream, err := r.js.Stream(ctx, r.config.Name)
	if err != nil {
		return err
	}
	kept := stream.CachedInfo().State.FirstSeq
	var removed, first uint64
	from := r.next
	gapEnds := append(slices.Clip(got), broker.Message{Number: int64(next)})
	for _, message := range gapEnds {
		from = max(from, r.passed)
		to := uint64(message.Number)
		if r.wholeFrom == 0 || from < r.wholeFrom {
			to = min(to, kept)
		}
		if to > from {
			if removed == 0 {
				first = from
			}
			removed += to - from
		}
		from = uint64(message.Number) + 1
	}
	if removed > 0 {
		r.notice(fmt.Sprintf("messages were removed from the stream %s before they were read: %d, from sequence %d on", r.config.Name, removed, first))
	}
	return nil
}
