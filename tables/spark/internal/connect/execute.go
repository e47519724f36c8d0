package connect

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	_ "github.com/apache/spark-connect-go/spark/sql/types"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

var errIncomplete = errors.New("the cluster sent only part of the result")

// Query gives each batch of a query's result, which is valid during the call.
// If each fails or ctx ends, the job is interrupted.
func (s *Session) Query(ctx context.Context, sql string, each func(arrow.RecordBatch) error) error {
	r := &batchReader{each: each}
	return s.withOurSettings(ctx, func() error {
		return s.execute(ctx, object{"root": sqlRelation(sql)}, r.take)
	})
}

// A batchReader decodes a query's responses, and checks that no rows are missing.
type batchReader struct {
	each   func(arrow.RecordBatch) error
	rows   int64 // that have been decoded
	stated int64 // that the server says it has sent
}

func (b *batchReader) take(kind string, m proto.Message) error {
	if kind != "arrow_batch" {
		return nil
	}
	offset := get(m, "start_offset").Int()
	if offset != 0 && offset != b.rows {
		return errIncomplete
	}
	b.stated += get(m, "row_count").Int()
	r, err := ipc.NewReader(bytes.NewReader(get(m, "data").Bytes()))
	if err != nil {
		return err
	}
	defer r.Release()
	for r.Next() {
		b.rows += r.RecordBatch().NumRows()
		if err := b.each(r.RecordBatch()); err != nil {
			return err
		}
	}
	if err := r.Err(); err != nil {
		return err
	}
	if b.rows != b.stated {
		return errIncomplete
	}
	return nil
}

func (s *Session) command(ctx context.Context, command object) error {
	return s.execute(ctx, object{"command": command}, func(string, proto.Message) error { return nil })
}

// An operation is one plan that the server is running.
type operation struct {
	*Session
	id, lastResponse string
	each             func(kind string, content proto.Message) error
	complete         bool
}

// execute runs a plan as "reattachable", since only then does the server mark the
// end of a result, and send it no faster than it is taken.
func (s *Session) execute(ctx context.Context, plan object, each func(kind string, content proto.Message) error) error {
	ctx, stop := s.watch(ctx)
	defer stop()
	o := &operation{Session: s, id: uuid.NewString(), each: each}
	err := o.run(ctx, plan)
	if err != nil {
		s.notify("Interrupt", object{"interruptType": "INTERRUPT_TYPE_OPERATION_ID", "operationId": o.id})
	}
	go s.notify("ReleaseExecute", object{"operationId": o.id, "releaseAll": object{}})
	return s.explain(ctx, err)
}

// run asks for a new stream whenever the server ends one, as it does every two minutes.
func (o *operation) run(ctx context.Context, plan object) error {
	options := []object{{"reattachOptions": object{"reattachable": true}}}
	err := o.receive(ctx, "ExecutePlan", object{"plan": plan, "requestOptions": options})
	for err == nil && !o.complete {
		before := o.lastResponse
		start := time.Now()
		fields := object{}
		if before != "" {
			fields["lastResponseId"] = before
		}
		err = o.receive(ctx, "ReattachExecute", fields)
		endedAtOnceWithNothing := o.lastResponse == before && time.Since(start) < time.Second
		if err == nil && !o.complete && endedAtOnceWithNothing {
			return errIncomplete
		}
	}
	return err
}

// receive takes the responses of one stream.
func (o *operation) receive(ctx context.Context, method string, fields object) error {
	fields["operationId"] = o.id
	request, err := o.request(method, fields)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(o.withHeaders(ctx))
	defer cancel()
	stream, err := o.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, service+method)
	if err != nil {
		return err
	}
	err = stream.SendMsg(request)
	if err != nil && !errors.Is(err, io.EOF) { // after EOF, RecvMsg gives the cause
		return err
	}
	for {
		response := newMessage("ExecutePlanResponse")
		err := stream.RecvMsg(response)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := o.checkSession(response); err != nil {
			return err
		}
		kind, content := chosen(response.ProtoReflect(), "response_type")
		o.lastResponse = get(response, "response_id").String()
		o.complete = o.complete || kind == "result_complete"
		if err := o.each(kind, content); err != nil {
			return err
		}
	}
}
