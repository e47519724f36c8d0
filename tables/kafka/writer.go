package kafka

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir/weir/tables/internal/source/broker"
)

const (
	usualBatchBytes = 1_000_012
	mostBatchBytes  = 64 << 20
	// framing is more than a batch of one record adds to its value.
	framing = 128
)

// A writer sends to partition 0, since Kafka keeps order only within a partition.
// The library's idempotent producer does the retrying, so a record is handed to
// it once, however many calls of Send it takes.
type writer struct {
	topic
	batchBytes atomic.Int32 // read by the producer's goroutines
	results    chan error   // of the records handed over, in order
	pending    int          // the records whose results have not been taken
}

func newWriter(ctx context.Context, a broker.Address, _ func(string)) (_ broker.Writer, err error) {
	w := &writer{}
	w.batchBytes.Store(usualBatchBytes)
	w.topic, err = connect(ctx, a,
		kgo.DefaultProduceTopic(a.Topic),
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ProducerLinger(0),
		kgo.StopProducerOnDataLossDetected(),
		kgo.UnknownTopicRetries(-1), // a broker that is starting does not know its topics yet
		kgo.AlwaysRetryEOF(),        // and a proxy in front of it may hang up
		kgo.ProducerBatchMaxBytesFn(func(string) int32 { return w.batchBytes.Load() }),
	)
	if err != nil {
		return nil, err
	}
	w.findLimit(ctx)
	return w, nil
}

// findLimit takes the size of a batch from the topic's settings, if the user may see those.
func (w *writer) findLimit(ctx context.Context) {
	const least = 512
	limit, err := strconv.Atoi(w.setting(ctx, "max.message.bytes"))
	if err == nil {
		w.batchBytes.Store(int32(min(max(limit, least), mostBatchBytes)))
	}
}

// Limit implements broker.Writer.
func (w *writer) Limit() int { return int(w.batchBytes.Load()) - framing }

// Send implements broker.Writer.
func (w *writer) Send(ctx context.Context, messages [][]byte) (acknowledged int, err error) {
	if w.pending == 0 {
		results := make(chan error, len(messages))
		w.results = results
		w.pending = len(messages)
		for _, message := range messages {
			w.Produce(ctx, &kgo.Record{Value: message}, func(_ *kgo.Record, err error) { results <- err })
		}
	}
	check := time.NewTicker(broker.RetryPause)
	defer check.Stop()
	giveUp := time.After(broker.Timeout)
	for w.pending > 0 {
		select {
		case err := <-w.results:
			if err != nil {
				return acknowledged, broker.Refusal{Reason: w.explain(err)}
			}
			acknowledged++
			w.pending--
		case <-check.C: // the producer does not say why it waits
			described, err := w.describe(ctx)
			if err != nil {
				return acknowledged, err
			}
			if w.replacedBy(described) {
				return acknowledged, broker.Refusal{Reason: w.explain(kerr.UnknownTopicID)}
			}
		case <-giveUp:
			return acknowledged, context.DeadlineExceeded
		case <-ctx.Done():
			return acknowledged, ctx.Err()
		}
	}
	return acknowledged, nil
}
