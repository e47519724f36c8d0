package nats

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/internal/source/broker"
)

const (
	// idleConsumer is how long the server keeps a consumer that is not used.
	idleConsumer = 30 * time.Second
	// idleInterestConsumer is the same for a consumer on which the stream's messages depend. That
	// must outlast an outage, but not stay for ever if weir is killed.
	idleInterestConsumer = 10 * time.Minute
	// deleteTimeout is how long the server has to delete a consumer.
	deleteTimeout = 500 * time.Millisecond
)

// A consumer is one that the server has made, and is not durable.
type consumer struct {
	jetstream.Consumer
	madeOn        *nats.Conn
	delivered     uint64 // the messages that have come from it
	invalid       bool   // it is to be replaced before the next pull
	stopKeepAlive func() // ends its keepAlive
}

// retainsByInterest reports whether the stream keeps a message only while some consumer wants
// it. The reader must then have a consumer at all times, and acknowledge what it takes.
func (r *reader) retainsByInterest() bool { return r.config.Retention == jetstream.InterestPolicy }

func (r *reader) needsConsumer() bool {
	return r.consumer == nil || r.consumer.invalid || r.consumer.madeOn != r.conn
}

// invalidateConsumer has the consumer replaced before the next pull.
func (r *reader) invalidateConsumer() {
	if r.consumer != nil {
		r.consumer.invalid = true
	}
}

// replaceConsumer makes one that starts at the reader's place.
func (r *reader) replaceConsumer(ctx context.Context) error {
	r.deleteUnanswered()
	if !r.retainsByInterest() {
		_ = r.deleteConsumer() // if that fails, it expires
	}
	made, err := r.createConsumer(ctx)
	if errors.Is(err, jetstream.ErrMaximumConsumersLimit) && r.consumer != nil {
		_ = r.deleteConsumer() // if that fails, the next attempt says so
		r.reportLapse()
		made, err = r.createConsumer(ctx)
	}
	refused, answered := errors.AsType[*jetstream.APIError](err)
	if answered && !isTemporary(refused) {
		return broker.Refusal{Reason: err}
	}
	if err != nil {
		return err
	}
	err = r.deleteConsumer()
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		r.reportLapse()
	}
	r.consumer = &consumer{Consumer: made, madeOn: r.conn, stopKeepAlive: func() {}}
	if r.retainsByInterest() {
		r.consumer.stopKeepAlive = keepAlive(r.conn, made.CachedInfo())
	}
	return nil
}

// reportLapse gives the notice that the stream had no consumer of the reader's for a time.
func (r *reader) reportLapse() {
	r.notice("the stream " + r.config.Name + " keeps messages only for its consumers, and was without weir's for a time: messages may have been missed")
}

// createConsumer makes a consumer at the reader's place. It leaves the number of replicas
// to the server, as some streams allow only their own.
func (r *reader) createConsumer(ctx context.Context) (jetstream.Consumer, error) {
	config := jetstream.ConsumerConfig{
		Name:              "weir-" + rand.Text(),
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       r.next,
		AckPolicy:         jetstream.AckNonePolicy,
		MemoryStorage:     true,
		InactiveThreshold: idleConsumer,
	}
	if r.retainsByInterest() {
		config.AckPolicy = jetstream.AckAllPolicy
		config.MemoryStorage = false // so that it outlasts a restart of the server
		config.InactiveThreshold = idleInterestConsumer
	}
	if limit := r.config.ConsumerLimits.InactiveThreshold; limit > 0 {
		config.InactiveThreshold = min(config.InactiveThreshold, limit)
	}
	if len(r.route.filters) == 1 { // the only form that servers before 2.10 know
		config.FilterSubject = r.route.filters[0]
	} else {
		config.FilterSubjects = r.route.filters
	}
	r.unanswered = config.Name
	made, err := r.js.CreateConsumer(ctx, r.config.Name, config)
	if err == nil {
		r.unanswered = ""
	}
	return made, err
}

// keepAlive stops a consumer from expiring while the stream is quiet or the table
// takes no rows. Only a pull counts as use, so it pulls for less than any message.
func keepAlive(conn *nats.Conn, info *jetstream.ConsumerInfo) (stop func()) {
	const pullsInThreshold = 4
	ctx, cancel := context.WithCancel(context.Background())
	period := max(info.Config.InactiveThreshold/pullsInThreshold, time.Millisecond)
	go func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				asking, cancel := context.WithTimeout(ctx, period)
				_, _ = conn.RequestWithContext(asking, pullSubject(info), []byte(`{"batch":1,"max_bytes":1,"no_wait":true}`))
				cancel()
			case <-ctx.Done():
				return
			}
		}
	}()
	return cancel
}

// acknowledge lets the stream drop a message and those before it.
func (r *reader) acknowledge(ctx context.Context, last *nats.Msg) {
	_, err := r.conn.RequestWithContext(ctx, last.Reply, []byte("+ACK"))
	if err != nil {
		r.invalidateConsumer() // the next starts after them
	}
}

func (r *reader) deleteConsumer() error {
	if r.consumer == nil {
		return nil
	}
	r.consumer.stopKeepAlive()
	info := r.consumer.CachedInfo()
	r.consumer = nil
	return r.delete(info.Stream, info.Name)
}

// deleteUnanswered deletes the consumer that the server may have made without an answer.
func (r *reader) deleteUnanswered() {
	if r.unanswered != "" {
		_ = r.delete(r.config.Name, r.unanswered)
		r.unanswered = ""
	}
}

// delete makes one short attempt. If that fails, the consumer expires.
func (r *reader) delete(stream, consumer string) error {
	ctx, cancel := context.WithTimeout(context.Background(), deleteTimeout)
	defer cancel()
	return r.js.DeleteConsumer(ctx, stream, consumer)
}
