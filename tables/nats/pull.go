package nats

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// pullWait is how long the server waits for a first message, if one that it counted is gone.
const pullWait = 500 * time.Millisecond

// pull takes up to count messages from a consumer, and up to so many bytes unless that is 0.
//
// It does not use the library's Fetch. That mistakes an empty message with a header named
// Status for the server's own answer, and could never get past it.
func (l *link) pull(ctx context.Context, from *jetstream.ConsumerInfo, count, bytes int) (messages []*nats.Msg, err error) {
	inbox := l.conn.NewInbox()
	arrivals := make(chan *nats.Msg, count+1)
	subscription, err := l.conn.ChanSubscribe(inbox, arrivals)
	if err != nil {
		return nil, err
	}
	defer func() { _ = subscription.Unsubscribe() }()
	request := fmt.Appendf(nil, `{"batch":%d,"max_bytes":%d,"no_wait":true,"expires":%d}`, count, bytes, pullWait)
	if err := l.conn.PublishRequest(pullSubject(from), inbox, request); err != nil {
		return nil, err
	}
	for size := 0; len(messages) < count && (bytes == 0 || size < bytes); {
		select {
		case message := <-arrivals:
			if message.Reply == "" {
				// The server has ended the request. In a cluster, this status can overtake the messages.
				unsent, err := strconv.Atoi(message.Header.Get("Nats-Pending-Messages"))
				if err != nil {
					return messages, nil
				}
				count -= unsent
				continue
			}
			messages = append(messages, message)
			size += message.Size()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return messages, nil
}

func pullSubject(of *jetstream.ConsumerInfo) string {
	return jetstream.DefaultAPIPrefix + "CONSUMER.MSG.NEXT." + of.Stream + "." + of.Name
}
