package wire

import (
	"context"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"google.golang.org/grpc/mem"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// A piece is some rows on their way to a client.
//
// Its batches share memory with its scratch and with the columns of its rows. gRPC reads that
// memory on a goroutine of its own, even after the call has ended. So each buffer that gRPC
// has keeps the piece reachable, and the piece is reused only when no buffer is on loan.
type piece struct {
	rows    codec.Rows
	scratch column.Scratch
	batches []arrow.RecordBatch
	task    *exec.Task // which makes batches
	loans   atomic.Int32
}

func (p *piece) encode(ctx context.Context, encoder *arrowcols.Encoder, lo, hi int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p.scratch.Reset()
	p.scratch.Ctx = ctx
	chunk, err := p.rows.Read(&work.Worker{Scratch: &p.scratch}, lo, hi)
	if err == nil {
		p.batches, err = encoder.Batches(&p.scratch, chunk, hi-lo, batchBytes)
	}
	return err
}

// lend wraps some of the piece's memory, which is on loan until gRPC frees the result.
func (p *piece) lend(b []byte) mem.Buffer {
	p.loans.Add(1)
	return mem.NewBuffer(&b, lender{p})
}

// A lender is the mem.BufferPool to which gRPC returns a piece's buffers.
type lender struct{ piece *piece }

func (l lender) Put(*[]byte) { l.piece.loans.Add(-1) }

func (lender) Get(length int) *[]byte { return new(make([]byte, length)) }
