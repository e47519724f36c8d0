package wire

import (
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// A Stream is a call to a gRPC server that has Codec.
type Stream interface {
	SendMsg(message any) error
}

// Codec gives gRPC's protobuf codec, with one addition: it takes the messages of
// Snapshot and Subscribe, and does not copy their columns.
func Codec() encoding.CodecV2 { return messageCodec{encoding.GetCodecV2(protocodec.Name)} }

type messageCodec struct{ encoding.CodecV2 }

func (c messageCodec) Marshal(v any) (mem.BufferSlice, error) {
	if m, ok := v.(message); ok {
		return m.marshal()
	}
	return c.CodecV2.Marshal(v)
}

// A message is a FlightData whose body is still in the buffers of its columns.
type message struct {
	payload  ipc.Payload
	metadata []byte
	piece    *piece // holds those buffers; nil for a schema, which has none
}

// bodyField is the number of data_body in Flight.proto.
const bodyField = 1000

func (m message) marshal() (mem.BufferSlice, error) {
	header := m.payload.Meta()
	defer header.Release()
	start, err := proto.Marshal(&flight.FlightData{DataHeader: header.Bytes(), AppMetadata: m.metadata})
	if err != nil {
		return nil, err
	}
	body := bodyWriter{piece: m.piece}
	if err := m.payload.SerializeBody(&body); err != nil {
		return nil, err
	}
	body.flush()
	if size := body.buffers.Len(); size > 0 {
		start = protowire.AppendTag(start, bodyField, protowire.BytesType)
		start = protowire.AppendVarint(start, uint64(size))
	}
	return append(mem.BufferSlice{mem.SliceBuffer(start)}, body.buffers...), nil
}

// A bodyWriter lists a payload's buffers for gRPC. Unlike other writers it keeps what it is given.
type bodyWriter struct {
	piece   *piece
	buffers mem.BufferSlice
	copied  []byte // what follows buffers
}

// Write copies a buffer that is so small that gRPC would not say when it is done with it.
func (w *bodyWriter) Write(b []byte) (int, error) {
	if mem.IsBelowBufferPoolingThreshold(len(b)) {
		w.copied = append(w.copied, b...)
		return len(b), nil
	}
	w.flush()
	w.buffers = append(w.buffers, w.piece.lend(b))
	return len(b), nil
}

func (w *bodyWriter) flush() {
	if len(w.copied) > 0 {
		w.buffers = append(w.buffers, mem.SliceBuffer(w.copied))
		w.copied = nil
	}
}
