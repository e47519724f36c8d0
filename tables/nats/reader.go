package nats

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/broker"
)

const (
	fetchBytes, mostInFetch   = 1 << 20, 2000
	idleConsumer, partingTime = 30 * time.Second, 500 * time.Millisecond
)

// A reader pulls from a stream through a consumer that is not durable. It keeps
// its own place, and makes a new consumer there after any doubt.
type reader struct {
	*link
	notice    func(string)
	name      string
	created   time.Time
	next, end uint64 // sequences in the stream
	// Any sequence from wholeFrom on that does not come was removed, and was on the subject.
	wholeFrom uint64
	// The sequences from next up to passed seem to be on other subjects.
	passed uint64

	consumer  jetstream.Consumer // nil if in doubt
	askedFor  string             // the name of the latest, which may exist even if no answer came
	madeOn    *nats.Conn
	delivered uint64 // by the consumer
}

func newReader(ctx context.Context, a broker.Address, recent bool, notice func(string)) (broker.Reader, error) {
	l, stream, err := open(ctx, a)
	if err != nil {
		return nil, err
	}
	if stream == nil {
		notice("no JetStream stream holds this subject, so messages sent before now, or while the connection is down, are missed")
		return &plainReader{link: l, notice: notice}, nil
	}
	info := stream.CachedInfo()
	r := &reader{link: l, notice: notice, name: info.Config.Name, created: info.Created, next: max(info.State.FirstSeq, 1)}
	if slices.Equal(info.Config.Subjects, []string{a.Topic}) {
		r.wholeFrom = info.State.LastSeq + 1
	}
	if info.Config.Retention == jetstream.WorkQueuePolicy {
		err = fmt.Errorf("the stream %s is a work queue, which cannot be read without taking its messages", r.name)
	} else if recent {
		err = l.attempt(ctx, func(ctx context.Context) error {
			last, err := stream.GetLastMsgForSubject(ctx, a.Topic)
			if err == nil {
				r.next = max(r.next, last.Sequence-min(last.Sequence, broker.RecentMessages))
			} else if errors.Is(err, jetstream.ErrMsgNotFound) {
				r.next, err = info.State.LastSeq+1, nil
			}
			return err
		})
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return r, nil
}

// Mark implements broker.Reader.
func (r *reader) Mark(ctx context.Context) error {
	return r.attempt(ctx, func(ctx context.Context) error {
		stream, err := r.js.Stream(ctx, r.name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			if stream, err = r.findStream(ctx); err == nil && stream == nil {
				err = fmt.Errorf("the stream %s is gone", r.name)
			}
		}
		if err != nil {
			return err
		}
		info := stream.CachedInfo()
		if r.end = info.State.LastSeq; !info.Created.Equal(r.created) || info.Config.Name != r.name {
			r.notice("the stream was made anew, and is read from its start; what was unread in the old one is lost")
			r.name, r.created, r.next, r.consumer, r.wholeFrom, r.passed = info.Config.Name, info.Created, 1, nil, 0, 0
		} else if reached := max(r.next, r.passed); r.end+1 < reached {
			r.notice(fmt.Sprintf("the stream went back from sequence %d to %d: the server lost messages; reading on from there", reached-1, r.end))
			r.next, r.consumer, r.passed = min(r.next, r.end+1), nil, 0
		}
		return nil
	})
}

// Next implements broker.Reader.
func (r *reader) Next(ctx context.Context) (messages []broker.Message, more bool, err error) {
	if r.next > r.end {
		return nil, false, nil
	}
	err = r.attempt(ctx, func(ctx context.Context) error {
		fresh := r.consumer == nil || r.madeOn != r.conn
		got, next, err := r.fetch(ctx, fresh)
		if err != nil && !fresh && ctx.Err() == nil { // an idle consumer expires
			fresh = true
			got, next, err = r.fetch(ctx, fresh)
		}
		if err == nil {
			err = r.tellRemoved(ctx, got, next)
		}
		if err != nil {
			r.consumer = nil
			return err
		}
		// Only a new consumer's count of what is pending is exact: an older one's lags
		// behind the stream. So the place is kept, for what it may yet deliver.
		if messages, more = got, next <= r.end; len(got) == 0 && !fresh {
			r.passed = next
		} else {
			r.next = next
		}
		return nil
	})
	return messages, more, err
}

// fetch gives messages, and the sequence from which to go on.
func (r *reader) fetch(ctx context.Context, fresh bool) (messages []broker.Message, next uint64, err error) {
	if fresh {
		r.deleteConsumer()
		r.askedFor, r.madeOn, r.delivered = "weir-"+rand.Text(), r.conn, 0
		r.consumer, err = r.js.CreateConsumer(ctx, r.name, jetstream.ConsumerConfig{
			Name: r.askedFor, FilterSubject: r.address.Topic, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: r.next,
			AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: idleConsumer,
		})
		if err != nil {
			return nil, 0, err
		}
	}
	// Asking first finds an expired consumer, which would leave a fetch unanswered.
	info, err := r.consumer.Info(ctx)
	if err != nil {
		return nil, 0, err
	} else if info.Delivered.Consumer != r.delivered || info.NumPending == 0 && !fresh && r.wholeFrom != 0 {
		return nil, 0, errSkipped
	} else if info.NumPending == 0 {
		return nil, r.end + 1, nil
	}
	count := min(int(min(info.NumPending, mostInFetch)), cmp.Or(info.Config.MaxRequestBatch, mostInFetch))
	pulled, err := r.pull(ctx, info, count, fetchBytes)
	if err == nil && len(pulled) == 0 { // the first may be larger than that
		pulled, err = r.pull(ctx, info, 1, 0)
	}
	if err != nil {
		return nil, 0, err
	}
	return r.accept(pulled)
}

var errSkipped = errors.New("messages went missing on the way from the server")

// accept checks that the messages are the consumer's next.
func (r *reader) accept(pulled []*nats.Msg) (messages []broker.Message, next uint64, err error) {
	log := "stream " + r.name
	next = r.next
	for _, message := range pulled {
		meta, err := message.Metadata()
		if r.delivered++; err != nil || meta.Sequence.Consumer != r.delivered {
			return nil, 0, errSkipped
		}
		value := message.Data
		if value == nil {
			value = []byte{}
		}
		if meta.Sequence.Stream >= next {
			messages = append(messages, broker.Message{Log: log, Number: int64(meta.Sequence.Stream), Value: value})
			next = meta.Sequence.Stream + 1
		}
	}
	if len(messages) == 0 { // a new consumer counts what is pending afresh
		return nil, 0, errSkipped
	}
	return messages, next, nil
}

// tellRemoved looks into the sequences before next that did not come. Those of
// other subjects never do, so only the ones that the stream has dropped count.
func (r *reader) tellRemoved(ctx context.Context, got []broker.Message, next uint64) error {
	if next-r.next == uint64(len(got)) || next <= r.passed {
		return nil
	}
	stream, err := r.js.Stream(ctx, r.name)
	if err != nil {
		return err
	}
	kept := stream.CachedInfo().State.FirstSeq
	var removed, first uint64
	from := r.next
	for _, message := range append(slices.Clip(got), broker.Message{Number: int64(next)}) {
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
		r.notice(fmt.Sprintf("messages were removed from the stream %s before they were read: %d, from sequence %d on", r.name, removed, first))
	}
	return nil
}

func (r *reader) deleteConsumer() {
	if r.askedFor != "" && !r.conn.IsClosed() {
		ctx, cancel := context.WithTimeout(context.Background(), partingTime)
		defer cancel()
		_ = r.js.DeleteConsumer(ctx, r.name, r.askedFor) // or else it expires
	}
}

// Close implements broker.Reader.
func (r *reader) Close() {
	r.deleteConsumer()
	r.link.Close()
}
