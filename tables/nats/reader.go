package nats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/source/broker"
)

const fetchBytes, mostInFetch = 1 << 20, 2000

// A reader pulls from a stream through a consumer that is not durable. It keeps
// its own place, and makes a new consumer there after any doubt.
type reader struct {
	*link
	notice    func(string)
	config    jetstream.StreamConfig
	route     route
	created   time.Time
	newest    time.Time // of the messages that the stream is known to have had
	next, end uint64    // sequences in the stream
	// Any sequence from wholeFrom on that does not come was removed, and was on the subject.
	wholeFrom uint64
	// The sequences from next up to passed seem to be on other subjects.
	passed uint64

	consumer   *consumer
	unanswered string // the name of a consumer that may exist, though the server did not say so

	unstored       *plainReader // nil while the stream takes every followed subject
	unstoredDenied bool
}

func newReader(ctx context.Context, a broker.Address, recent bool, notice func(string)) (broker.Reader, error) {
	l, stream, err := open(ctx, a)
	if err != nil {
		return nil, err
	}
	var name string
	if stream != nil {
		name = stream.CachedInfo().Config.Name
	} else {
		name = l.findRenamingStream(ctx)
	}
	if name == "" {
		notice("no JetStream stream holds this subject, so messages sent before now, or while the connection is down, are missed")
		return &plainReader{link: l, notice: notice, wants: func(*nats.Msg) bool { return true }}, nil
	}
	r := &reader{link: l, notice: notice}
	err = l.attempt(ctx, func(ctx context.Context) error { return r.start(ctx, name, recent) })
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// start finds the reader's first place in a stream.
func (r *reader) start(ctx context.Context, name string, recent bool) error {
	stream, err := r.js.Stream(ctx, name)
	if err != nil {
		return err
	}
	info := stream.CachedInfo()
	if err := r.adopt(info); err != nil {
		return err
	}
	r.next = max(info.State.FirstSeq, 1)
	if recent {
		from, err := r.recentStart(ctx, stream)
		if err != nil {
			return err
		}
		r.next = max(r.next, from)
	}
	if !r.holds() {
		return nil
	}
	if err := r.replaceConsumer(ctx); err != nil {
		return err
	}
	// What the stream dropped before it had the consumer was never the reader's to lose.
	info, err = stream.Info(ctx)
	if err != nil {
		return err
	}
	r.next = max(r.next, info.State.FirstSeq)
	r.wholeFrom = 0
	return r.adopt(info)
}

// recentStart gives a sequence a little before the subject's last message.
func (r *reader) recentStart(ctx context.Context, stream jetstream.Stream) (uint64, error) {
	var latest uint64
	for _, filter := range r.route.filters {
		last, err := stream.GetLastMsgForSubject(ctx, filter)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			continue
		} else if err != nil {
			return 0, err
		}
		latest = max(latest, last.Sequence)
	}
	if latest == 0 {
		return r.end + 1, nil
	}
	return latest - min(latest, broker.RecentMessages), nil
}

// adopt takes the stream's end, and its settings, which may change at any time.
func (r *reader) adopt(info *jetstream.StreamInfo) error {
	if info.Config.Retention == jetstream.WorkQueuePolicy {
		return fmt.Errorf("the stream %s is a work queue, which cannot be read without taking its messages", info.Config.Name)
	}
	route, err := routeOf(r.address.Topic, info.Config)
	if err != nil {
		return err
	}
	if !slices.Equal(route.filters, r.route.filters) || info.Config.Retention != r.config.Retention {
		r.doubtConsumer()
	}
	if !route.alone {
		r.wholeFrom = 0
	} else if r.wholeFrom == 0 {
		r.wholeFrom = info.State.LastSeq + 1
	}
	r.config = info.Config
	r.route = route
	r.created = info.Created
	r.end = info.State.LastSeq
	r.noteTime(info.State.LastTime)
	return nil
}

func (r *reader) noteTime(t time.Time) {
	if t.After(r.newest) {
		r.newest = t
	}
}

// Mark implements broker.Reader.
func (r *reader) Mark(ctx context.Context) error {
	err := r.attempt(ctx, func(ctx context.Context) error {
		stream, err := r.js.Stream(ctx, r.config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = r.findStream(ctx)
			if err == nil && stream == nil {
				err = fmt.Errorf("the stream %s is gone", r.config.Name)
			}
		}
		if err != nil {
			return err
		}
		r.checkPlace(stream.CachedInfo())
		if err := r.adopt(stream.CachedInfo()); err != nil {
			return err
		}
		if r.holds() && r.needsConsumer() {
			return r.replaceConsumer(ctx)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.markUnstored(ctx)
}

// checkPlace moves the reader back if the stream no longer has what was read.
func (r *reader) checkPlace(info *jetstream.StreamInfo) {
	end := info.State.LastSeq
	reached := max(r.next, r.passed)
	switch {
	case r.wasMadeAnew(info):
		r.notice("the stream was made anew, and is read from its start; what was unread in the old one is lost")
		_ = r.deleteConsumer() // it went with its stream
		r.next = 1
		r.passed = 0
		r.wholeFrom = 0
		r.newest = time.Time{}
	case end+1 < reached:
		r.notice(fmt.Sprintf("the stream went back from sequence %d to %d: the server lost messages; reading on from there", reached-1, end))
		r.doubtConsumer()
		r.next = min(r.next, end+1)
		r.passed = 0
	case !info.Created.Equal(r.created):
		r.doubtConsumer()
	}
}

// wasMadeAnew does not go by Created alone, as that can change when a server restarts,
// a cluster changes leader or a backup is restored. A new stream also uses old
// sequences again, and has no message as old as those that were seen.
func (r *reader) wasMadeAnew(info *jetstream.StreamInfo) bool {
	if info.Config.Name != r.config.Name {
		return true
	}
	state := info.State
	hasOldMessage := state.Msgs > 0 && !state.FirstTime.After(r.newest)
	reusesSequences := max(state.FirstSeq, 1) <= max(r.end, r.next-1)
	return !info.Created.Equal(r.created) && reusesSequences && !hasOldMessage
}

// Next implements broker.Reader.
func (r *reader) Next(ctx context.Context) (messages []broker.Message, more bool, err error) {
	if r.unstored != nil && r.unstored.left > 0 {
		messages, _, err = r.unstored.Next(ctx)
		return messages, err == nil, err
	}
	if r.next > r.end {
		return nil, false, nil
	}
	err = r.attempt(ctx, func(ctx context.Context) error {
		fresh := r.needsConsumer()
		got, err := r.fetch(ctx, fresh)
		if err != nil && !fresh && ctx.Err() == nil { // an idle consumer expires
			fresh = true
			got, err = r.fetch(ctx, fresh)
		}
		if err == nil {
			err = r.tellRemoved(ctx, got.messages, got.next)
		}
		if err != nil {
			r.doubtConsumer()
			return err
		}
		messages = got.messages
		more = got.next <= r.end
		// Only a new consumer's count of what is pending is exact: an older one's lags
		// behind the stream. So the place is kept, for what it may yet deliver.
		if len(messages) == 0 && !fresh {
			r.passed = got.next
		} else {
			r.next = got.next
		}
		if r.holds() && got.last != nil {
			r.acknowledge(ctx, got.last)
		}
		return nil
	})
	return messages, more, err
}

// A batch is what one fetch gives.
type batch struct {
	messages []broker.Message
	next     uint64    // the sequence from which to go on
	last     *nats.Msg // nil if there are no messages
}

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
	} else if info.Delivered.Consumer != r.consumer.delivered || info.NumPending == 0 && !fresh && r.wholeFrom != 0 {
		return batch{}, errSkipped
	} else if info.NumPending == 0 {
		return batch{next: r.end + 1}, nil
	}
	count := min(int(min(info.NumPending, mostInFetch)), cmp.Or(info.Config.MaxRequestBatch, mostInFetch))
	if r.holds() && info.Config.MaxAckPending > 0 {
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
		value := message.Data
		if value == nil {
			value = []byte{}
		}
		if meta.Sequence.Stream >= next {
			messages = append(messages, broker.Message{Log: log, Number: int64(meta.Sequence.Stream), Value: value})
			next = meta.Sequence.Stream + 1
			r.noteTime(meta.Timestamp)
		}
	}
	if len(messages) == 0 { // a new consumer counts what is pending afresh
		return batch{}, errSkipped
	}
	return batch{messages: messages, next: next, last: pulled[len(pulled)-1]}, nil
}

// tellRemoved looks into the sequences before next that did not come. Those of
// other subjects never do, so only the ones that the stream has dropped count.
func (r *reader) tellRemoved(ctx context.Context, got []broker.Message, next uint64) error {
	if next-r.next == uint64(len(got)) || next <= r.passed {
		return nil
	}
	if r.holds() && r.wholeFrom == 0 { // such a stream drops other subjects' messages all the time
		return nil
	}
	stream, err := r.js.Stream(ctx, r.config.Name)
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
		r.notice(fmt.Sprintf("messages were removed from the stream %s before they were read: %d, from sequence %d on", r.config.Name, removed, first))
	}
	return nil
}

// Close implements broker.Reader.
func (r *reader) Close() {
	r.deleteUnanswered()
	_ = r.deleteConsumer()
	if r.unstored != nil {
		r.unstored.Close()
	}
	r.link.Close()
}
