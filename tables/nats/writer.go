package nats

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/source/broker"
)

// headerBytes is more than a message's id adds to it.
const headerBytes = 96

// isTemporary reports whether the server may yet take a request that it refused with e.
func isTemporary(e *jetstream.APIError) bool {
	const (
		unavailable     = 10008
		storeFailed     = 10077
		offline         = 10118
		idInProcess     = 10158
		tooManyRequests = 10167
	)
	switch e.ErrorCode {
	case unavailable, offline, idInProcess, tooManyRequests:
		return true
	case storeFailed: // also the code of a full stream
		return e.Description == "store is closed"
	}
	return false
}

// A writer gives each message an id, by which the stream drops one that is sent again.
type writer struct {
	*link
	stream string
	// storedAs matches the subject that the messages have in the stream.
	storedAs string
	limit    int
	prefix   string // of the ids
	sent     int    // the messages that have been acknowledged, which numbers the next id
	unsure   bool   // the latest attempt failed
	// Among the ids below gappedTo, the stream may have missed one and taken a later one.
	gappedTo int
}

func newWriter(ctx context.Context, a broker.Address, notice func(string)) (broker.Writer, error) {
	if patternOf(a.Topic).hasWildcard() {
		return nil, errors.New("a subject with a wildcard can be followed, but not sent to")
	}
	l, stream, err := open(ctx, a)
	if err != nil {
		return nil, err
	}
	if stream == nil {
		notice("no JetStream stream holds this subject, so only those who listen at the time get a row, and one sent as the connection breaks may be lost or doubled")
		return plainWriter{l}, nil
	}
	config := stream.CachedInfo().Config
	limit := int(l.conn.MaxPayload())
	if config.MaxMsgSize > 0 {
		limit = min(limit, int(config.MaxMsgSize))
	}
	if config.Retention == jetstream.InterestPolicy && stream.CachedInfo().State.Consumers == 0 {
		notice("the stream " + config.Name + " keeps messages only for its consumers, and has none: rows are dropped until it has one")
	}
	storedAs := a.Topic
	if config.SubjectTransform != nil {
		storedAs = transformOf(config.SubjectTransform).rename(a.Topic)
	}
	return &writer{link: l, stream: config.Name, storedAs: storedAs, limit: max(limit-headerBytes, 0), prefix: rand.Text() + "-"}, nil
}

// Limit implements broker.Writer.
func (w *writer) Limit() int { return w.limit }

// Send implements broker.Writer.
func (w *writer) Send(ctx context.Context, messages [][]byte) (acknowledged int, err error) {
	err = w.attempt(ctx, func(ctx context.Context) (err error) {
		if w.unsure {
			acknowledged, err = w.stored(ctx)
			if err != nil || acknowledged > 0 {
				acknowledged = min(acknowledged, len(messages))
				return err
			}
			messages = messages[:1] // a stream that is just starting could miss one and take the next
		}
		acknowledged, err = w.publish(ctx, messages)
		return err
	})
	w.sent += acknowledged
	w.unsure = err != nil
	if w.unsure {
		w.Close() // so that nothing of this attempt comes after the next
	}
	return acknowledged, err
}

// stored gives the number of unacknowledged messages that the stream is seen to have.
// The stream drops duplicates only for a time, which an outage may have outlasted.
func (w *writer) stored(ctx context.Context) (int, error) {
	stream, err := w.js.Stream(ctx, w.stream)
	if err != nil {
		return 0, err
	}
	last, err := stream.GetLastMsgForSubject(ctx, w.storedAs)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	id, ours := strings.CutPrefix(last.Header.Get(jetstream.MsgIDHeader), w.prefix)
	mayHaveGap := w.sent < w.gappedTo
	if !ours || mayHaveGap {
		return 0, nil
	}
	if n, err := strconv.Atoi(id); err == nil {
		return max(n+1-w.sent, 0), nil
	}
	return 0, nil
}

func (w *writer) publish(ctx context.Context, messages [][]byte) (int, error) {
	futures := make([]jetstream.PubAckFuture, len(messages))
	for i, message := range messages {
		id := w.prefix + strconv.Itoa(w.sent+i)
		var err error
		futures[i], err = w.js.PublishAsync(w.address.Topic, message, jetstream.WithMsgID(id), jetstream.WithRetryAttempts(0))
		if err != nil {
			return 0, err
		}
	}
	for i, future := range futures {
		select {
		case <-future.Ok():
		case err := <-future.Err():
			refused, answered := errors.AsType[*jetstream.APIError](err)
			if answered && !isTemporary(refused) {
				return i, broker.Refusal{Reason: fmt.Errorf("the stream %s refused a message: %s", w.stream, refused.Description)}
			}
			w.gappedTo = max(w.gappedTo, w.sent+len(messages))
			return i, err
		case <-ctx.Done():
			return i, ctx.Err()
		}
	}
	return len(messages), nil
}
