package wire

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// Snapshot sends t as it is between two cycles. Cells are read on pool, and sent
// by the caller, so a client that does not read holds no worker.
func Snapshot(ctx context.Context, t *tables.Table, pool *exec.Pool, to flight.DataStreamWriter) error {
	r := (*handle.Table)(t).Reader()
	var rows codec.Rows
	err := pool.Execute(func() (err error) {
		rows, err = r.Snapshot(ctx)
		return err
	}).Wait()
	if err != nil {
		return err
	}
	s := newSender(r.Engine, rows.Fields, pool, to)
	if err := s.send(ctx, rows, func(_, _ int) []byte { return nil }); err != nil {
		return err
	}
	return s.writer.Close()
}

const (
	// batchBytes is well below the 4 MiB that gRPC clients accept by default.
	batchBytes = 3 << 20
	batchCells = 1 << 17
	// trialRows are read first, since a row may be of any size.
	trialRows = 64
)

// A sender writes rows to a stream, a piece at a time. It sizes the pieces to fill one batch each.
type sender struct {
	encoder *arrowcols.Encoder
	writer  *flight.Writer
	pool    *exec.Pool

	pieceRows, mostRows int
}

func newSender(e *build.Engine, fields []column.Field, pool *exec.Pool, to flight.DataStreamWriter) *sender {
	encoder := arrowcols.NewEncoder(fields, e.Zone)
	writer := flight.NewRecordWriter(to, ipc.WithSchema(encoder.Schema()))
	mostRows := max(batchCells/max(len(fields), 1), 1)
	return &sender{encoder: encoder, writer: writer, pool: pool, pieceRows: min(trialRows, mostRows), mostRows: mostRows}
}

// resize moves pieceRows towards what fills one batch, given those that the last piece made.
func (s *sender) resize(batches []arrow.RecordBatch) {
	const growth = 4
	switch first := int(batches[0].NumRows()); {
	case len(batches) > 1:
		s.pieceRows = first
	case first == s.pieceRows && util.TotalRecordSize(batches[0])*growth <= batchBytes:
		s.pieceRows = min(first*growth, s.mostRows)
	}
}

// A piece is some rows that a worker is encoding.
type piece struct {
	scratch column.Scratch
	batches []arrow.RecordBatch
	task    *exec.Task
}

// send encodes each piece while the one before is on its way. It sends at least
// one batch, and asks for the metadata of each, given its rows.
func (s *sender) send(ctx context.Context, rows codec.Rows, metadata func(lo, hi int) []byte) error {
	ctx, cancel := context.WithCancel(ctx)
	var begun, sent int
	begin := func(p *piece) {
		lo := begun
		hi := min(begun+s.pieceRows, rows.N)
		begun = hi
		p.task = s.pool.Execute(func() error { return s.encode(ctx, p, rows, lo, hi) })
	}
	ready := new(piece)
	next := new(piece)
	defer func() {
		cancel()
		_ = next.task.Wait() // its error has been returned, or comes of the cancellation
	}()
	begin(next)
	for {
		if err := next.task.Wait(); err != nil {
			return err
		}
		batches := next.batches
		last := begun == rows.N
		s.resize(batches)
		if !last {
			ready, next = next, ready
			begin(next)
		}
		for _, batch := range batches {
			end := sent + int(batch.NumRows())
			if err := s.writer.WriteWithAppMetadata(batch, metadata(sent, end)); err != nil {
				return err
			}
			sent = end
		}
		if last {
			return nil
		}
	}
}

func (s *sender) encode(ctx context.Context, p *piece, rows codec.Rows, lo, hi int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p.scratch.Reset()
	p.scratch.Ctx = ctx
	chunk, err := rows.Read(&work.Worker{Scratch: &p.scratch}, lo, hi)
	if err == nil {
		p.batches, err = s.encoder.Batches(&p.scratch, chunk, hi-lo, batchBytes)
	}
	return err
}
