// Package kafka lets Follow and AppendTo take kafka:// URLs. Put Broker() in tables.Config.Brokers.
//
// It implements the contract of the internal package broker with franz-go. Start with
// reader.go and writer.go. A reader finds where each partition ends (mark.go), why one gives
// nothing (stuck.go) and what it has lost (loss.go), and can go on after a restart (resume.go).
package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/source/broker"
)

// Broker gives the Kafka client, for tables.Config.Brokers.
func Broker() tables.Broker {
	return tables.Broker(broker.Wrap(broker.Client{Scheme: "kafka", Read: newReader, Write: newWriter}))
}

// A topic is a client, with the topic that it has found.
type topic struct {
	*kgo.Client
	name string
	id   [16]byte // noID before Kafka 2.8
}

var noID [16]byte

// replacedBy reports whether the topic that a broker describes was made after t was deleted.
func (t topic) replacedBy(described kmsg.MetadataResponseTopic) bool {
	return t.id != described.TopicID && t.id != noID && described.TopicID != noID
}

// newClient connects to nothing yet.
func newClient(a broker.Address, options ...kgo.Opt) (*kgo.Client, error) {
	backoff := func(tries int) time.Duration { return min(time.Duration(tries)*20*time.Millisecond, broker.RetryPause) }
	options = append(options,
		kgo.SeedBrokers(a.Hosts...),
		kgo.ClientID("weir"),
		kgo.DisableClientMetrics(),
		kgo.DialTimeout(broker.Timeout/2),
		kgo.MetadataMinAge(broker.RetryPause),
		// Enough to try each seed, and to replace a connection that has gone stale.
		kgo.RequestRetries(len(a.Hosts)+1),
		kgo.RetryBackoffFn(backoff),
	)
	if a.TLS != nil {
		options = append(options, kgo.DialTLSConfig(a.TLS))
	}
	if a.User != "" || a.SASL != "" {
		mechanism, err := mechanismOf(a)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.SASL(mechanism))
	}
	return kgo.NewClient(options...)
}

// connect gives a client once it has found the address's topic.
func connect(ctx context.Context, a broker.Address, options ...kgo.Opt) (topic, error) {
	client, err := newClient(a, options...)
	if err != nil {
		return topic{}, err
	}
	t := topic{Client: client, name: a.Topic}
	described, err := t.describe(ctx)
	// An error is retriable while leaders are being chosen. That of a missing topic is not, once it is explained.
	if err == nil || kerr.IsRetriable(err) {
		t.id = described.TopicID
		return t, nil
	}
	t.Close()
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		err = errors.New("the broker closed the connection: check the user, the password, sasl=, and whether it takes kafka:// or kafka+tls://")
	}
	return topic{}, err
}

func mechanismOf(a broker.Address) (sasl.Mechanism, error) {
	if a.User == "" || a.Password == "" {
		return nil, errors.New("to sign in, put user:password@ in the URL, or user@ with the password in WEIR_KAFKA_PASSWORD")
	}
	auth := scram.Auth{User: a.User, Pass: a.Password}
	switch a.SASL {
	case "", "plain":
		return plain.Auth{User: a.User, Pass: a.Password}.AsMechanism(), nil
	case "scram-sha-256":
		return auth.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return auth.AsSha512Mechanism(), nil
	}
	return nil, errors.New("sasl must be plain, scram-sha-256 or scram-sha-512")
}

// ask makes a request within the time limit. The client heeds no context while
// it opens a connection, so the request is left to end with the client.
func ask[R kmsg.Response](ctx context.Context, of kmsg.Requestor, request func(context.Context, kmsg.Requestor) (R, error)) (none R, err error) {
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout)
	defer cancel()
	var response R
	done := make(chan error, 1)
	go func() {
		var err error
		response, err = request(ctx, of)
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// describe asks for the topic's metadata. It does not let the broker make the topic.
func (t topic) describe(ctx context.Context) (none kmsg.MetadataResponseTopic, err error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &t.name}}
	response, err := ask(ctx, t, request.RequestWith)
	if err != nil {
		return none, err
	}
	if len(response.Topics) != 1 {
		return none, errors.New("the broker did not describe the topic")
	}
	described := response.Topics[0]
	return described, t.explain(kerr.ErrorForCode(described.ErrorCode))
}

// setting gives the value of one of the topic's settings, or "" if the user may not see them.
func (t topic) setting(ctx context.Context, name string) string {
	request := kmsg.NewPtrDescribeConfigsRequest()
	request.Resources = []kmsg.DescribeConfigsRequestResource{{
		ResourceType: kmsg.ConfigResourceTypeTopic,
		ResourceName: t.name,
		ConfigNames:  []string{name},
	}}
	response, err := ask(ctx, t, request.RequestWith)
	if err != nil || len(response.Resources) == 0 {
		return ""
	}
	for _, c := range response.Resources[0].Configs {
		if c.Name == name && c.Value != nil {
			return *c.Value
		}
	}
	return ""
}

func (t topic) explain(err error) error {
	switch {
	case errors.Is(err, kerr.UnknownTopicOrPartition):
		return fmt.Errorf("there is no topic %q", t.name)
	case errors.Is(err, kerr.UnknownTopicID):
		return fmt.Errorf("the topic %q was deleted", t.name)
	}
	return err
}
