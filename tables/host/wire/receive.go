package wire

import (
	"cmp"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/arrowipc"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/work"
)

// A Reader gives the record batches of a stream, whose sizes it checks. An error
// of the stream itself comes back as it is; any other matches ErrRefused.
type Reader struct {
	batches  *ipc.Reader
	messages *messages
}

// NewReader reads up to the schema.
func NewReader(from flight.DataStreamReader) (*Reader, error) {
	r := &Reader{messages: &messages{from: from}}
	var err error
	r.batches, err = ipc.NewReaderFromMessageReader(r.messages)
	if errors.Is(err, io.EOF) {
		return nil, refuse("the stream ended before it gave a schema")
	}
	return r, r.explain(err)
}

// Schema gives the schema of every batch.
func (r *Reader) Schema() *arrow.Schema { return r.batches.Schema() }

// Next gives a batch that is valid until the next call, with its metadata, or io.EOF.
func (r *Reader) Next() (arrow.RecordBatch, []byte, error) {
	if !r.batches.Next() {
		return nil, nil, cmp.Or(r.explain(r.batches.Err()), io.EOF)
	}
	return r.batches.RecordBatch(), r.messages.metadata, nil
}

func (r *Reader) explain(err error) error {
	if err == nil || r.messages.err != nil {
		return r.messages.err
	}
	return refusal{arrowipc.Damaged(err)}
}

// messages are an ipc.MessageReader.
type messages struct {
	from     flight.DataStreamReader
	metadata []byte // of the latest
	err      error
}

func (*messages) Retain()  {}
func (*messages) Release() {}

func (m *messages) Message() (*ipc.Message, error) {
	for {
		data, err := m.from.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return nil, io.EOF
		case err != nil:
			m.err = err
			return nil, err
		case len(data.DataHeader) == 0: // it has only a descriptor or metadata
			continue
		}
		message, err := arrowipc.Check(data.DataHeader, data.DataBody)
		m.metadata = data.AppMetadata
		if err != nil {
			m.err = refusal{err}
		}
		return message, m.err
	}
}

// Upload gives a static table of all that a stream has, once it has ended.
func Upload(engine *tables.Engine, from flight.DataStreamReader) *tables.Table {
	e := (*handle.Engine)(engine)
	t := e.Make("DoPut", func(op *build.Op) (*graph.Table, error) {
		return op.Load(func(run *work.Run) (codec.Table, error) {
			r, err := NewReader(from)
			if err != nil {
				return codec.Table{}, err
			}
			return r.all(run, arrowcols.Options{Zone: e.Core().Zone})
		})
	})
	return (*tables.Table)(t)
}

// all reads the rest of the stream into a table.
func (r *Reader) all(run *work.Run, options arrowcols.Options) (codec.Table, error) {
	builder, err := arrowcols.NewBuilder(run, r.Schema(), options)
	if err != nil {
		return codec.Table{}, refusal{err}
	}
	for {
		batch, _, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return codec.Table{}, err
		}
		if err := builder.Add(batch); err != nil {
			return codec.Table{}, refusal{err}
		}
	}
	built, err := builder.Finish()
	if err != nil {
		return codec.Table{}, refusal{err}
	}
	return codec.Table{Fields: built.Fields, Rows: built.Rows, Notices: built.Notices}, nil
}
