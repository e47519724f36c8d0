package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/tables/host/wire"
	"github.com/weir/weir/tables/internal/source/mirror"
)

const (
	// answerTimeout is how long Table waits for a server to begin its answer.
	answerTimeout = 30 * time.Second
	// The pause between attempts to reach a server doubles from firstPause to longestPause.
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
)

// A link fills a mirror from one subscription after another. It takes a new one when the
// server comes back, and when the table's columns change.
//
// One goroutine, which start begins, uses the link and its subscriptions. It shares only the mirror.
type link struct {
	conn      *grpc.ClientConn
	url, name string
	zone      *time.Location
	notice    func(string)

	layout layout // that of the mirror
	mirror *mirror.Mirror
}

// start returns once the mirror has the snapshot, or wait is canceled. The
// connection is closed when the link ends, even if start fails.
func (l *link) start(wait context.Context) (_ *mirror.Mirror, stop func(), err error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	var running sync.WaitGroup
	stop = func() {
		cancel(nil)
		running.Wait()
	}
	loaded := make(chan error, 1)
	running.Go(func() {
		defer l.conn.Close()
		defer cancel(nil)
		s, err := l.load(ctx, cancel)
		loaded <- err
		if err == nil {
			l.follow(ctx, s)
		}
	})
	select {
	case err = <-loaded:
	case <-wait.Done():
		err = wait.Err()
	}
	if err != nil {
		stop()
		return nil, nil, err
	}
	return l.mirror, stop, nil
}

// load makes the mirror and queues the snapshot.
func (l *link) load(ctx context.Context, giveUp context.CancelCauseFunc) (*subscription, error) {
	timer := time.AfterFunc(answerTimeout, func() {
		giveUp(fmt.Errorf("%s gave no answer in %v; its script may be busy", l.url, answerTimeout))
	})
	s, err := l.subscribe(ctx)
	timer.Stop()
	var first mirror.Update
	if err == nil {
		first, err = s.next()
	}
	if err == nil {
		l.mirror = mirror.New(s.layout)
		err = l.begin(ctx, s, first)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return s, wire.Explain(l.url, err)
}

// subscribe gives a subscription that lasts until ctx ends or it is canceled.
func (l *link) subscribe(ctx context.Context, options ...grpc.CallOption) (*subscription, error) {
	ctx, cancel := context.WithCancel(ctx)
	s, err := l.exchange(ctx, options)
	if err != nil {
		cancel()
		return nil, err
	}
	s.cancel = cancel
	return s, nil
}

func (l *link) exchange(ctx context.Context, options []grpc.CallOption) (*subscription, error) {
	stream, err := flight.NewFlightServiceClient(l.conn).DoExchange(ctx, options...)
	if err != nil {
		return nil, err
	}
	path := &flight.FlightDescriptor{Type: flight.DescriptorPATH, Path: []string{l.name}}
	err = stream.Send(&flight.FlightData{FlightDescriptor: path})
	if err != nil && !errors.Is(err, io.EOF) { // after io.EOF, it is receiving that gives the reason
		return nil, err
	}
	return newSubscription(ctx, stream, l.zone)
}

// begin queues the first update of a subscription.
func (l *link) begin(ctx context.Context, s *subscription, first mirror.Update) error {
	if !s.layout.continues(l.layout) {
		return fmt.Errorf("the server came back with other columns: %v in place of %v", s.layout, l.layout)
	}
	l.layout = s.layout.after(l.layout)
	return l.mirror.Put(ctx, first)
}

// forward moves one update to the mirror, and gives the subscription for the next. That
// is a new one if the table has columns that s lacks.
func (l *link) forward(ctx context.Context, s *subscription) (*subscription, error) {
	u, err := s.next()
	if err != nil {
		return s, err
	}
	if len(s.changedColumns) == 0 || s.isFinal {
		return s, l.mirror.Put(ctx, u)
	}
	wider, first, err := l.renew(ctx, s)
	if err == nil {
		s.cancel()
		l.layout = l.layout.among(wider.layout)
		return wider, l.begin(ctx, wider, first)
	}
	if !errors.Is(err, errOtherTable) {
		return s, err
	}
	s.isFinal = true
	l.notice(fmt.Sprintf("%s: the copy of %q cannot take the new columns %q, nor later ones: %v", call, l.name, s.changedColumns, err))
	return s, l.mirror.Put(ctx, u)
}

var errOtherTable = errors.New("the server's variable no longer holds that table")

// renew gives another subscription to the table of old, and its first update.
func (l *link) renew(ctx context.Context, old *subscription) (s *subscription, first mirror.Update, err error) {
	s, err = l.subscribe(ctx)
	code := status.Code(err)
	if code == codes.NotFound || code == codes.InvalidArgument {
		return nil, first, errOtherTable
	}
	if err != nil {
		return nil, first, err
	}
	first, err = s.next()
	if err == nil && s.table != old.table {
		err = errOtherTable
	}
	if err != nil {
		s.cancel()
	}
	return s, first, err
}

// follow goes on until the table ends or fails, or ctx is cancelled.
func (l *link) follow(ctx context.Context, s *subscription) {
	var err error
	for err == nil {
		s, err = l.forward(ctx, s)
		if isTemporary(err) && ctx.Err() == nil {
			s.cancel()
			l.notice(fmt.Sprintf("%s: lost %s; the copy of %q keeps its rows until the server is back", call, l.url, l.name))
			s, err = l.resume(ctx)
			if err == nil {
				l.notice(fmt.Sprintf("%s: %s is back, and the copy of %q follows it again", call, l.url, l.name))
			}
		}
	}
	switch {
	case ctx.Err() != nil:
	case errors.Is(err, io.EOF):
		l.mirror.End(nil)
	default:
		l.mirror.End(wire.Explain(l.url, err))
	}
}

// isTemporary reports whether err could be that of a server which is stopping or starting.
func isTemporary(err error) bool {
	code := status.Code(err)
	return code == codes.Unavailable || code == codes.Canceled || code == codes.NotFound
}

// continueWith queues the snapshot of a new subscription, or ends it.
func (l *link) continueWith(ctx context.Context, s *subscription) error {
	first, err := s.next()
	if err == nil {
		err = l.begin(ctx, s, first)
	}
	if err != nil {
		s.cancel()
	}
	return err
}

// resume gives a new subscription, whose snapshot it has queued.
func (l *link) resume(ctx context.Context) (*subscription, error) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		s, err := l.subscribe(ctx, grpc.WaitForReady(true))
		if err == nil {
			err = l.continueWith(ctx, s)
		}
		if !isTemporary(err) {
			return s, err
		}
	}
}
