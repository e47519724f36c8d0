package arrow

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables/internal/arrowcols"
	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

type batchWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

func writeFile(job codec.Job, w io.Writer, rows codec.Rows) error {
	return write(job, rows, func(schema ipc.Option) (batchWriter, error) { return ipc.NewFileWriter(w, schema) })
}

func writeStream(job codec.Job, w io.Writer, rows codec.Rows) error {
	return write(job, rows, func(schema ipc.Option) (batchWriter, error) { return ipc.NewWriter(w, schema), nil })
}

// write encodes a batch on each worker, and then writes those in order.
func write(job codec.Job, rows codec.Rows, open func(schema ipc.Option) (batchWriter, error)) error {
	const mostRows, fewestRows, batchCells = 1 << 16, 1 << 8, 1 << 20
	if err := job.RefuseText("Arrow"); err != nil {
		return err
	}
	encoder := arrowcols.NewEncoder(rows.Fields, cmp.Or(job.Typing.Zone, time.UTC))
	out, err := open(ipc.WithSchema(encoder.Schema()))
	if err != nil {
		return err
	}
	size := min(max(batchCells/max(len(rows.Fields), 1), fewestRows), mostRows)
	// A worker's own scratch would be reset before its batch is written.
	scratches, encoded := make([]column.Scratch, job.Run.Workers), make([][]arrow.RecordBatch, job.Run.Workers)
	for start := 0; start < rows.N; start += size * len(encoded) {
		count := min(len(encoded), (rows.N-start+size-1)/size)
		err := job.Run.Tasks(count, func(w *work.Worker, i int) (err error) {
			lo, hi := start+i*size, min(start+(i+1)*size, rows.N)
			s := &scratches[i]
			s.Reset()
			s.Ctx, w.Rows = w.Context(), w.Rows+hi-lo
			chunk, err := rows.Read(&work.Worker{Scratch: s}, lo, hi)
			if err == nil {
				encoded[i], err = encoder.Batches(s, chunk, hi-lo, math.MaxInt)
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, batches := range encoded[:count] {
			for _, batch := range batches {
				if err := out.Write(batch); err != nil {
					return err
				}
			}
		}
	}
	return out.Close()
}
