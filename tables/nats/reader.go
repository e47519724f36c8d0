package nats

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/source/broker"
)

// A reader pulls from a stream through a consumer that is not durable. It keeps
// its own place, and makes a new consumer there after any doubt.
type reader struct {
	*link
	notice  func(string)
	config  jetstream.StreamConfig
	route   route
	created time.Time // of the stream
	newest  time.Time // of the messages that the stream is known to have had
	next    uint64    // the sequence from which to read on
	end     uint64    // the stream's last sequence, as of the mark
	// From wholeFrom on, the stream has taken only the followed subject. So any sequence
	// that does not come was removed. It is 0 if the stream takes other subjects.
	wholeFrom uint64
	// The sequences from next up to passed seem to be on other subjects.
	passed uint64

	consumer   *consumer
	unanswered string // the name of a consumer that may exist, though the server did not say so

	unstored       *plainReader // nil while the stream takes every followed subject
	unstoredDenied bool         // the user may not subscribe to the others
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
	if err := r.update(info); err != nil {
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
	if !r.retainsByInterest() {
		return nil
	}
	if err := r.replaceConsumer(ctx); err != nil {
		return err
	}
	// What the stream dropped before it had the consumer does not count as lost.
	info, err = stream.Info(ctx)
	if err != nil {
		return err
	}
	r.next = max(r.next, info.State.FirstSeq)
	r.wholeFrom = 0
	return r.update(info)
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

// update takes the stream's end, and its settings, which may change at any time.
func (r *reader) update(info *jetstream.StreamInfo) error {
	if info.Config.Retention == jetstream.WorkQueuePolicy {
		return fmt.Errorf("the stream %s is a work queue, which cannot be read without taking its messages", info.Config.Name)
	}
	route, err := routeOf(r.address.Topic, info.Config)
	if err != nil {
		return err
	}
	if !slices.Equal(route.filters, r.route.filters) || info.Config.Retention != r.config.Retention {
		r.invalidateConsumer()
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
		if err := r.update(stream.CachedInfo()); err != nil {
			return err
		}
		if r.retainsByInterest() && r.needsConsumer() {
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
		r.invalidateConsumer()
		r.next = min(r.next, end+1)
		r.passed = 0
	case !info.Created.Equal(r.created):
		r.invalidateConsumer()
	}
}

// wasMadeAnew reports whether the stream is another than the one that was read.
//
// Created alone does not tell, as that can change when a server restarts, a cluster changes
// leader or a backup is restored. A new stream also uses old sequences again, and has no
// message as old as those that were seen.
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
	var got batch
	err = r.attempt(ctx, func(ctx context.Context) (err error) {
		got, err = r.readOn(ctx)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return got.messages, got.next <= r.end, nil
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
