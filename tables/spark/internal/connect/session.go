// Package connect is the narrow seam to a Spark Connect server.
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
	partingTimeout = 800 * time.Millisecond // for one that nobody wants to wait for
)

// A Session is one user's settings and views on a server. It is safe for concurrent use.
type Session struct {
	conn         *grpc.ClientConn
	address      address
	id, serverID string
	views        atomic.Int64
	closed       atomic.Bool

	answerTimeout, probePause time.Duration

	// Settings belong to the session, not to a call. So calls that need ours share
	// turns, and one that needs the cluster's takes them all.
	turns        *semaphore.Weighted
	ours, theirs map[string]string
}

// settings gives what the translation counts on.
func settings() map[string]string {
	return map[string]string{
		"spark.sql.ansi.enabled":                                 "false",
		"spark.sql.decimalOperations.allowPrecisionLoss":         "false",
		"spark.sql.session.timeZone":                             "UTC",
		"spark.sql.analyzer.maxIterations":                       "10000",  // each nested query takes some
		"spark.sql.execution.topKSortFallbackThreshold":          "100000", // a larger LIMIT would be held in memory
		"spark.sql.sources.partitionColumnTypeInference.enabled": "false",  // or id=007 would be 7
		"spark.sql.parquet.outputTimestampType":                  "TIMESTAMP_MICROS",
		substitution:                                             "false",
	}
}

const substitution = "spark.sql.variable.substitute"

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
	s := &Session{address: a, id: uuid.NewString(), turns: semaphore.NewWeighted(math.MaxInt64), ours: settings(), theirs: map[string]string{}}
	s.answerTimeout = answerTimeout
	s.probePause = probePause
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
	if !s.closed.Swap(true) {
		s.tell("ReleaseSession", object{})
		_ = s.conn.Close()
	}
}

// Address gives the server's host and port.
func (s *Session) Address() string { return s.address.hostPort }

// with runs f while the session has our settings, or else the cluster's own. They
// are sent each time, so that neither a call that was cut short nor a user's SET can leave others.
func (s *Session) with(ctx context.Context, ours bool, f func() error) error {
	values := s.theirs
	turns := int64(math.MaxInt64)
	if ours {
		values = s.ours
		turns = 1
	}
	if s.turns.Acquire(ctx, turns) != nil {
		return context.Cause(ctx)
	}
	defer s.turns.Release(turns)
	var pairs []object
	for key, value := range values {
		pairs = append(pairs, object{"key": key, "value": value})
	}
	if _, err := s.configure(ctx, object{"set": object{"pairs": pairs}}); err != nil {
		return err
	}
	return f()
}

func (s *Session) configure(ctx context.Context, operation object) (proto.Message, error) {
	response, err := s.callConfig(ctx, operation)
	return response, s.explain(ctx, err)
}

func (s *Session) callConfig(ctx context.Context, operation object) (proto.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, s.answerTimeout)
	defer cancel()
	return s.call(ctx, "Config", object{"operation": operation})
}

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
			if _, err := s.callConfig(ctx, object{"get": object{"keys": []string{substitution}}}); status.Code(err) == codes.DeadlineExceeded {
				cancel(s.explain(ctx, err))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// call gives gRPC's errors as they are.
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

// tell makes a call whose failure leaves nothing more to try.
func (s *Session) tell(method string, fields object) {
	ctx, cancel := context.WithTimeout(context.Background(), partingTimeout)
	defer cancel()
	_, _ = s.call(ctx, method, fields)
}

func (s *Session) withHeaders(ctx context.Context) context.Context {
	return metadata.NewOutgoingContext(ctx, metadata.Pairs(s.address.headers...))
}

func (s *Session) checkSession(response proto.Message) error {
	if id := get(response, "server_side_session_id").String(); s.serverID != "" && id != "" && id != s.serverID {
		return errSessionLost
	}
	return nil
}
