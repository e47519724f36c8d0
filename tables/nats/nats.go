// Package nats lets Follow and AppendTo take nats:// URLs. Put Broker() in tables.Config.Brokers.
//
// It implements the contract of the internal package broker. A subject that a JetStream
// stream holds has a reader (reader.go) or a writer (writer.go), and any other their plain
// forms (plain.go). Each of these has a link, and is used by one goroutine.
package nats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/source/broker"
)

// Broker gives the NATS client, for tables.Config.Brokers.
func Broker() tables.Broker {
	return tables.Broker(broker.Wrap(broker.Client{Scheme: "nats", Read: newReader, Write: newWriter}))
}

// A link is a connection that is made again on demand. The library's own
// reconnecting is off, as it would send buffered messages after a gap.
type link struct {
	address broker.Address
	conn    *nats.Conn
	js      jetstream.JetStream
	// alive ends with the connection, or when the server denies something.
	alive context.Context
}

// open connects, and gives the stream that holds the subject, or nil.
func open(ctx context.Context, a broker.Address) (*link, jetstream.Stream, error) {
	if !isValidSubject(a.Topic) {
		return nil, nil, errors.New("a subject is names joined by dots, with no spaces, and > only at its end")
	}
	l := &link{address: a}
	var stream jetstream.Stream
	err := l.attempt(ctx, func(ctx context.Context) (err error) {
		stream, err = l.findStream(ctx)
		return err
	})
	if err != nil {
		l.Close()
		return nil, nil, err
	}
	return l, stream, nil
}

// findStream gives the stream that holds the subject, or nil.
func (l *link) findStream(ctx context.Context) (jetstream.Stream, error) {
	var names []string
	listed := l.js.StreamNames(ctx, jetstream.WithStreamListSubject(l.address.Topic))
	for name := range listed.Name() {
		names = append(names, name)
	}
	err := listed.Err()
	switch {
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return nil, nil
	case err != nil || len(names) == 0:
		return nil, err
	case len(names) > 1:
		return nil, fmt.Errorf("the subject spans the streams %s: follow each, and Merge the tables", strings.Join(names, ", "))
	}
	return l.js.Stream(ctx, names[0])
}

// findRenamingStream gives the name of the one stream that stores messages under the
// subject by a transform. It gives "" if there is none, or the user may not list them.
func (l *link) findRenamingStream(ctx context.Context) string {
	followed := patternOf(l.address.Topic)
	var names []string
	err := l.attempt(ctx, func(ctx context.Context) error {
		listed := l.js.ListStreams(ctx)
		for info := range listed.Info() {
			config := info.Config
			if config.Retention == jetstream.WorkQueuePolicy || config.SubjectTransform == nil {
				continue
			}
			if transformOf(config.SubjectTransform).image().overlaps(followed) {
				names = append(names, config.Name)
			}
		}
		return listed.Err()
	})
	if err != nil || len(names) != 1 {
		return ""
	}
	return names[0]
}

// attempt calls f with a connection, and a context that ends with it or at the time limit.
func (l *link) attempt(ctx context.Context, f func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout)
	defer cancel()
	isConnected := l.conn != nil && !l.conn.IsClosed() && l.alive.Err() == nil
	if !isConnected {
		if err := l.connect(ctx); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	stop := context.AfterFunc(l.alive, cancel)
	defer stop()
	err := f(ctx)
	if err != nil && l.alive.Err() != nil {
		return context.Cause(l.alive)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		l.Close() // the connection may be dead, though the library has not noticed
	}
	return err
}

func (l *link) connect(ctx context.Context) error {
	l.Close()
	a := l.address
	d := &dialer{ctx: ctx}
	defer d.release()
	alive, end := context.WithCancelCause(context.Background())
	options := []nats.Option{
		nats.Name("weir"),
		nats.NoReconnect(),
		nats.SetCustomDialer(d),
		nats.SkipHostLookup(),
		nats.Timeout(broker.Timeout / 2),
		nats.FlusherTimeout(broker.Timeout),
		nats.ClosedHandler(func(*nats.Conn) { end(errors.New("the connection was closed")) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				end(broker.Refusal{Reason: err})
			}
		}),
	}
	token := cmp.Or(a.User, os.Getenv("WEIR_NATS_TOKEN"))
	if a.Password != "" {
		options = append(options, nats.UserInfo(a.User, a.Password))
	} else if token != "" {
		options = append(options, nats.Token(token))
	}
	if a.TLS != nil {
		options = append(options, nats.Secure(a.TLS))
	}
	conn, err := nats.Connect(strings.Join(a.Hosts, ","), options...)
	switch {
	case errors.Is(err, nats.ErrNoServers):
		return cmp.Or(d.failure, err)
	case err != nil && strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR):
		return errors.New("the server refused to sign in: check the user and password, or the token")
	case err != nil:
		return err
	}
	l.conn = conn
	l.alive = alive
	l.js, err = jetstream.New(conn)
	return err
}

// Close ends the connection. The next attempt makes another.
func (l *link) Close() {
	if l.conn != nil {
		l.conn.Close()
	}
}

// A dialer lets a context interrupt the dialing and the handshake, until release is called.
type dialer struct {
	ctx     context.Context
	failure error
	stops   []func() bool
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: broker.Timeout / 2}).DialContext(d.ctx, network, address)
	d.failure = err
	if err == nil {
		stop := context.AfterFunc(d.ctx, func() { _ = conn.Close() })
		d.stops = append(d.stops, stop)
	}
	return conn, err
}

func (d *dialer) release() {
	for _, stop := range d.stops {
		stop()
	}
}
