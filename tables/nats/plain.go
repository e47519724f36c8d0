package nats

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/weir/weir/tables/internal/source/broker"
)

// A plainReader follows a subject that no stream holds. Nothing holds its
// publishers back, so the library drops what passes its buffer's limit.
type plainReader struct {
	*link
	notice       func(string)
	wants        func(*nats.Msg) bool
	subscription *nats.Subscription
	left         int // messages before the mark
	dropped      int // by the library, as of the last notice
	received     int64
}

// Mark implements broker.Reader.
func (r *plainReader) Mark(ctx context.Context) error {
	return r.attempt(ctx, func(ctx context.Context) (err error) {
		if !r.subscription.IsValid() {
			r.subscription, err = r.conn.SubscribeSync(r.address.Topic)
			if err != nil {
				return err
			}
			r.dropped = 0
		}
		if err := r.flush(ctx); err != nil {
			return err
		}
		r.reportDropped()
		r.left, _, err = r.subscription.Pending()
		return err
	})
}

func (r *plainReader) reportDropped() {
	dropped, err := r.subscription.Dropped()
	if err == nil && dropped > r.dropped {
		r.notice(fmt.Sprintf("%d messages were dropped, as they came faster than they were read", dropped-r.dropped))
		r.dropped = dropped
	}
}

// Next implements broker.Reader.
func (r *plainReader) Next(ctx context.Context) (messages []broker.Message, more bool, err error) {
	for size := 0; r.left > 0 && size < fetchBytes; {
		message, err := r.subscription.NextMsgWithContext(ctx)
		switch {
		case errors.Is(err, nats.ErrSlowConsumer): // Mark reports it
			continue
		case errors.Is(err, nats.ErrNoResponders): // the library's name for an empty message with "Status: 503"
			message = &nats.Msg{Subject: r.address.Topic}
		case err != nil:
			return messages, false, err
		}
		r.left--
		if !r.wants(message) {
			continue
		}
		r.received++
		size += len(message.Data)
		messages = append(messages, broker.Message{Log: "subject " + message.Subject, Number: r.received, Value: valueOf(message)})
	}
	return messages, r.left > 0, nil
}

// valueOf never gives nil, which stands for a tombstone.
func valueOf(message *nats.Msg) []byte {
	if message.Data == nil {
		return []byte{}
	}
	return message.Data
}

// flush returns once the server has dealt with all that was sent.
func (l *link) flush(ctx context.Context) error {
	if err := l.conn.FlushWithContext(ctx); err != nil {
		return err
	}
	if err := l.conn.LastError(); errors.Is(err, nats.ErrPermissionViolation) {
		return broker.Refusal{Reason: err}
	}
	return nil
}

// A plainWriter publishes to a subject that no stream holds.
type plainWriter struct{ *link }

// Limit implements broker.Writer.
func (w plainWriter) Limit() int { return int(w.conn.MaxPayload()) }

// Send implements broker.Writer.
func (w plainWriter) Send(ctx context.Context, messages [][]byte) (int, error) {
	err := w.attempt(ctx, func(ctx context.Context) error {
		for _, message := range messages {
			if err := w.conn.Publish(w.address.Topic, message); err != nil {
				return err
			}
		}
		return w.flush(ctx)
	})
	if err != nil {
		return 0, err
	}
	return len(messages), nil
}
