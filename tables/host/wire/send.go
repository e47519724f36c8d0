package wire

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
)

// Snapshot sends t as it is between two cycles. Cells are read on pool, and sent
// by the caller, so a client that does not read holds no worker.
func Snapshot(ctx context.Context, t *tables.Table, pool *exec.Pool, to Stream) error {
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
	return s.send(ctx, rows, func(_, _ int) []byte { return nil })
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
	to      Stream
	pool    *exec.Pool

	sentSchema          bool
	pieceRows, mostRows int
}

func newSender(e *build.Engine, fields []column.Field, pool *exec.Pool, to Stream) *sender {
	encoder := arrowcols.NewEncoder(fields, e.Zone)
	mostRows := max(batchCells/max(len(fields), 1), 1)
	return &sender{encoder: encoder, to: to, pool: pool, pieceRows: min(trialRows, mostRows), mostRows: mostRows}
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

// send encodes each piece while the one before is on its way. It sends at least
// one batch, and asks for the metadata of each, given its rows.
func (s *sender) send(ctx context.Context, rows codec.Rows, metadata func(lo, hi int) []byte) error {
	ctx, cancel := context.WithCancel(ctx)
	var begun, sent int
	var used []*piece // those that gRPC has been given, oldest first
	begin := func() *piece {
		p := &piece{rows: rows}
		if len(used) > 0 && used[0].loans.Load() == 0 {
			p = used[0]
			used = used[1:]
		}
		lo := begun
		hi := min(lo+s.pieceRows, rows.N)
		begun = hi
		p.task = s.pool.Execute(func() error { return p.encode(ctx, s.encoder, lo, hi) })
		return p
	}
	next := begin()
	defer func() {
		cancel()
		_ = next.task.Wait() // its error has been returned, or comes of the cancellation
	}()
	for sentAll := false; !sentAll; sentAll = sent == rows.N {
		ready := next
		if err := ready.task.Wait(); err != nil {
			return err
		}
		s.resize(ready.batches)
		if begun < rows.N {
			next = begin()
		}
		for _, batch := range ready.batches {
			end := sent + int(batch.NumRows())
			if err := s.write(ready, batch, metadata(sent, end)); err != nil {
				return err
			}
			sent = end
		}
		used = append(used, ready)
	}
	return nil
}

// write sends one of p's batches, after the schema if it is the first.
func (s *sender) write(p *piece, batch arrow.RecordBatch, metadata []byte) error {
	if !s.sentSchema {
		s.sentSchema = true
		schema := ipc.GetSchemaPayload(s.encoder.Schema(), memory.DefaultAllocator)
		if err := s.to.SendMsg(message{payload: schema, metadata: metadata}); err != nil {
			return err
		}
	}
	payload, err := ipc.GetRecordBatchPayload(batch)
	if err != nil {
		return err
	}
	return s.to.SendMsg(message{payload: payload, metadata: metadata, piece: p})
}
