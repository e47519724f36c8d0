package arrow

import (
	"cmp"
	"io"
	"math"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/nesting"
	"github.com/weir/weir/tables/internal/work"
)

// The size of a batch that is written.
const (
	mostRows   = 1 << 16
	fewestRows = 1 << 8
	batchCells = 1 << 20
	batchBytes = 32 << 20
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
	if err := job.RefuseText("Arrow"); err != nil {
		return err
	}
	shapes, err := nesting.Survey(job.Run, rows)
	if err != nil {
		return err
	}
	encoder := arrowcols.NewShapedEncoder(rows.Fields, shapes, cmp.Or(job.Typing.Zone, time.UTC))
	out, err := open(ipc.WithSchema(encoder.Schema()))
	if err != nil {
		return err
	}
	w := &writer{run: job.Run, rows: rows, encoder: encoder, out: out, scratches: make([]column.Scratch, job.Run.Workers)}
	size := min(max(batchCells/max(len(rows.Fields), 1), fewestRows), mostRows)
	workers := int64(job.Run.Workers)
	var waiting []codec.Batch
	for batch, err := range rows.Batches(job.Run, size, job.Run.Buffer(batchBytes*workers)/workers) {
		if err != nil {
			return err
		}
		waiting = append(waiting, batch)
		if len(waiting) < job.Run.Workers {
			continue
		}
		if err := w.write(waiting); err != nil {
			return err
		}
		waiting = nil
	}
	if err := w.write(waiting); err != nil {
		return err
	}
	return out.Close()
}

type writer struct {
	run     *work.Run
	rows    codec.Rows
	encoder *arrowcols.Encoder
	out     batchWriter
	// One for each batch: a worker's own would be reset before its batch is written.
	scratches []column.Scratch
}

func (w *writer) write(batches []codec.Batch) error {
	encoded := make([][]arrow.RecordBatch, len(batches))
	err := w.run.Tasks(len(batches), func(_ *work.Worker, i int) (err error) {
		s := &w.scratches[i]
		s.Reset()
		cells := make([]column.Vector, len(w.rows.Fields))
		for c := range cells {
			cells[c] = batches[i].Column(s, c)
		}
		encoded[i], err = w.encoder.Batches(s, cells, batches[i].N, math.MaxInt)
		return err
	})
	if err != nil {
		return err
	}
	for _, batch := range slices.Concat(encoded...) {
		if err := w.out.Write(batch); err != nil {
			return err
		}
	}
	return nil
}
