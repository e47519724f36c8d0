// Package connect is the narrow seam to a Spark Connect server.
//
// It takes the protocol from spark-connect-go but makes the calls itself, as that
// client holds each whole result in memory and cannot interrupt a job.
package connect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// A Session is one user's settings and views on a server.
type Session struct {
	conn     *grpc.ClientConn
	id, user string
	views    atomic.Int64
}

// Open starts a session, with the settings that the translation counts on.
func Open(ctx context.Context, address string) (*Session, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "sc" {
		return nil, errors.New("the address must be sc://HOST:PORT")
	}
	conn, err := grpc.NewClient("passthrough:///"+u.Host, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(128<<20)))
	if err != nil {
		return nil, err
	}
	s := &Session{conn: conn, id: uuid.NewString(), user: "weir"}
	var pairs []object
	for key, value := range map[string]string{
		"spark.sql.ansi.enabled": "false", "spark.sql.variable.substitute": "false", "spark.sql.session.timeZone": "UTC",
		"spark.sql.analyzer.maxIterations":              "10000",  // each nested query takes some
		"spark.sql.execution.topKSortFallbackThreshold": "100000", // a larger LIMIT would be held in memory
	} {
		pairs = append(pairs, object{"key": key, "value": value})
	}
	return s, s.call(ctx, "Config", object{"operation": object{"set": object{"pairs": pairs}}})
}

func (s *Session) call(ctx context.Context, method string, fields object) error {
	request, err := s.request(method, fields)
	if err != nil {
		return err
	}
	return explain(s.conn.Invoke(ctx, service+method, request, newMessage(method+"Response")))
}

func explain(err error) error {
	if s, ok := status.FromError(err); ok && err != nil {
		return errors.New(s.Message())
	}
	return err
}

// Query gives each batch of a query's result, which is valid during the call.
func (s *Session) Query(ctx context.Context, sql string, each func(arrow.RecordBatch) error) error {
	return s.execute(ctx, object{"root": object{"sql": object{"query": sql}}}, each)
}

// Upload gives the name of a new view of an Arrow IPC stream.
func (s *Session) Upload(ctx context.Context, stream []byte) (string, error) {
	name := fmt.Sprint("weir_", s.views.Add(1))
	view := object{"name": name, "input": object{"localRelation": object{"data": stream}}}
	return name, s.execute(ctx, object{"command": object{"createDataframeView": view}}, func(arrow.RecordBatch) error { return nil })
}

func (s *Session) execute(ctx context.Context, plan object, each func(arrow.RecordBatch) error) error {
	request, err := s.request("ExecutePlan", object{"plan": plan, "operationId": uuid.NewString()})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := s.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err == nil {
		err = errors.Join(stream.SendMsg(request), stream.CloseSend())
	}
	for err == nil {
		response := newMessage("ExecutePlanResponse")
		if err = stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return nil
		}
		if data := get(response, "arrow_batch", "data").Bytes(); len(data) > 0 {
			err = eachBatch(data, each)
		}
	}
	return explain(err)
}

func eachBatch(stream []byte, each func(arrow.RecordBatch) error) error {
	r, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		return err
	}
	for r.Next() {
		if err := each(r.RecordBatch()); err != nil {
			return err
		}
	}
	return r.Err()
}
