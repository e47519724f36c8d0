// Package connect is a small client for a Spark Connect server. Start with Open and Session.Query.
//
// It takes the protocol from spark-connect-go but makes the calls itself, as that
// client holds each whole result in memory and cannot interrupt a job.
package connect

import (
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = 20 * time.Second       // for a call that starts no job
	probePause     = 2 * time.Second        // between such calls, while another is awaited
	releaseTimeout = 800 * time.Millisecond // for one that nobody wants to wait for
)

// A Session is one user's settings and views on a server. It is safe for concurrent use:
// after Open, only its atomic fields and its semaphore change.
type Session struct {
	conn         *grpc.ClientConn
	address      address
	id, serverID string
	views        atomic.Int64 // counts those that have been made
	closed       atomic.Bool

	answerTimeout, probePause time.Duration

	// Settings belong to the session, not to a call. So calls that need ours share this
	// lock, and one that needs the cluster's holds it alone.
	settingsLock *semaphore.Weighted
	ours, theirs map[string]string
}

// Open starts a session, which must be closed.
func Open(ctx context.Context, url string) (*Session, error) {
	a, err := parseAddress(url, os.Getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN"))
	if err != nil {
		return nil, err
	}
	security := insecure.NewCredentials()
	if a.tls {
		security = credentials.NewTLS(nil)
	}
	retry := backoff.DefaultConfig
	retry.MaxDelay = time.Second
	s := &Session{
		address:       a,
		id:            uuid.NewString(),
		answerTimeout: answerTimeout,
		probePause:    probePause,
		settingsLock:  semaphore.NewWeighted(exclusive),
		ours:          settings(),
		theirs:        map[string]string{},
	}
	s.conn, err = grpc.NewClient("passthrough:///"+a.hostPort, grpc.WithTransportCredentials(security),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: connectTimeout}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	response, err := s.configure(ctx, object{"get": object{"keys": slices.Collect(maps.Keys(s.ours))}})
	if err != nil {
		return nil, errors.Join(err, s.conn.Close())
	}
	s.serverID = get(response, "server_side_session_id").String()
	for _, pair := range messages(get(response, "pairs")) {
		s.theirs[get(pair, "key").String()] = get(pair, "value").String()
	}
	s.theirs[substitution] = "false"
	return s, nil
}

// Close ends the session's jobs and frees its views. If the server cannot be told, it does so when the session expires.
func (s *Session) Close() {
	wasClosed := s.closed.Swap(true)
	if !wasClosed {
		s.notify("ReleaseSession", object{})
		_ = s.conn.Close()
	}
}

// Address gives the server's host and port.
func (s *Session) Address() string { return s.address.hostPort }

// watch gives a context, for a call that may take any time, that ends if the server
// falls silent. gRPC's pings would not do: a server hangs up on a client that sends
// them more often than every five minutes.
func (s *Session) watch(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			select {
			case <-time.After(s.probePause):
			case <-ctx.Done():
				return
			}
			_, err := s.callConfig(ctx, object{"get": object{"keys": []string{substitution}}})
			if status.Code(err) == codes.DeadlineExceeded {
				cancel(s.explain(ctx, err))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// call makes a request that has one response. It gives gRPC's errors as they are.
func (s *Session) call(ctx context.Context, method string, fields object) (proto.Message, error) {
	request, err := s.request(method, fields)
	if err != nil {
		return nil, err
	}
	response := newMessage(method + "Response")
	if err := s.conn.Invoke(s.withHeaders(ctx), service+method, request, response); err != nil {
		return nil, err
	}
	return response, s.checkSession(response)
}

// notify makes a short call, and ignores its failure, after which there would be nothing more to try.
func (s *Session) notify(method string, fields object) {
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	_, _ = s.call(ctx, method, fields)
}

func (s *Session) withHeaders(ctx context.Context) context.Context {
	return metadata.NewOutgoingContext(ctx, metadata.Pairs(s.address.headers...))
}

// checkSession fails if a response comes from another session than the one that was opened.
func (s *Session) checkSession(response proto.Message) error {
	id := get(response, "server_side_session_id").String()
	bothKnown := s.serverID != "" && id != ""
	if bothKnown && id != s.serverID {
		return errSessionLost
	}
	return nil
}
