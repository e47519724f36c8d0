package arrow

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/format/arrowipc"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

func read(job codec.Job, data []byte) (codec.Table, error) {
	return readWithin(job, data, arrowipc.Limit(len(data)))
}

func readWithin(job codec.Job, data []byte, limit int64) (codec.Table, error) {
	if err := job.RefuseText("Arrow"); err != nil {
		return codec.Table{}, err
	}
	t, err := decode(job, data, limit)
	if err != nil {
		return codec.Table{}, explainLimit(err, limit)
	}
	return job.Declare(t)
}

func explainLimit(err error, limit int64) error {
	if errors.Is(err, arrowcols.ErrLimit) {
		return fmt.Errorf("%w of %d MiB for a file of its size", arrowcols.ErrLimit, limit>>20)
	}
	return err
}

func columnOptions(job codec.Job, rows int, limit int64) arrowcols.Options {
	options := arrowcols.Options{Zone: job.Typing.Zone, Rows: rows, MaxBytes: limit}
	for _, d := range job.Typing.Types {
		if d.Type == column.String {
			options.AsText = append(options.AsText, d.Name)
		}
	}
	return options
}

const noEndMark = "the stream has no end mark, so rows may be missing from its end"

// A source is the record batches of a file or stream whose sizes have been checked.
type source struct {
	schema  *arrow.Schema
	notices []string
	// next gives a few more batches, or none at the end.
	next func() ([]arrow.RecordBatch, error)
}

// addTo gives builder every batch that is left.
func (s source) addTo(builder *arrowcols.Builder) error {
	for {
		batches, err := s.next()
		if err != nil {
			return err
		}
		err = builder.Add(batches...)
		if err != nil || len(batches) == 0 {
			return err
		}
	}
}

func decode(job codec.Job, data []byte, limit int64) (t codec.Table, err error) {
	var s source
	claims := arrowipc.NewClaims(len(data), limit)
	err = job.Run.Tasks(1, func(*work.Worker, int) (err error) {
		defer arrowipc.CatchDamage(&err)
		switch {
		case len(data) == 0:
			err = errors.New("it is empty, and so not an Arrow file")
		case bytes.HasPrefix(data, []byte(featherV1Mark)):
			err = errors.New("it is in Feather version 1, which is not Arrow IPC; write it again as version 2")
		case bytes.HasPrefix(data, []byte(arrowipc.FileMagic)):
			s, err = openFile(job.Run, data, claims)
		default:
			s, err = openStream(job.Run, data, claims)
		}
		return err
	})
	if err != nil {
		return t, err
	}
	builder, err := arrowcols.NewBuilder(job.Run, s.schema, columnOptions(job, int(claims.Rows), limit))
	if err != nil {
		return t, err
	}
	if err := s.addTo(builder); err != nil {
		return t, err
	}
	built, err := builder.Finish()
	return codec.Table{Fields: built.Fields, Rows: built.Rows, Notices: append(s.notices, built.Notices...)}, err
}

// batchesAtOnce is how many batches are unpacked at a time.
const batchesAtOnce = 16

func openFile(run *work.Run, data []byte, c *arrowipc.Claims) (source, error) {
	if err := arrowipc.CheckFile(data, c); err != nil {
		return source{}, err
	}
	open := func() (*ipc.FileReader, error) {
		return ipc.NewMappedFileReader(data, ipc.WithBodySizeLimit(int64(len(data))))
	}
	first, err := open()
	if err != nil {
		return source{}, arrowipc.Damaged(err)
	}
	// Each worker has a reader of its own, as looking a dictionary up changes it.
	readers := append([]*ipc.FileReader{first}, make([]*ipc.FileReader, run.Workers-1)...)
	done := 0
	return source{schema: first.Schema(), next: func() ([]arrow.RecordBatch, error) {
		batches := make([]arrow.RecordBatch, min(batchesAtOnce, first.NumRecords()-done))
		err := run.Tasks(len(batches), func(w *work.Worker, i int) (err error) {
			defer arrowipc.CatchDamage(&err)
			if readers[w.ID] == nil {
				readers[w.ID], err = open()
			}
			if err == nil {
				batches[i], err = readers[w.ID].RecordBatchAt(done + i)
			}
			return arrowipc.Damaged(err)
		})
		done += len(batches)
		return batches, err
	}}, nil
}

func openStream(run *work.Run, data []byte, c *arrowipc.Claims) (source, error) {
	messages, ended, err := arrowipc.SplitStream(data, c)
	if err != nil {
		return source{}, err
	}
	r, err := ipc.NewReaderFromMessageReader(messages)
	if err != nil {
		return source{}, arrowipc.Damaged(err)
	}
	s := source{schema: r.Schema(), next: func() (batches []arrow.RecordBatch, err error) {
		err = run.Tasks(1, func(*work.Worker, int) error {
			for len(batches) < batchesAtOnce && r.Next() {
				r.RecordBatch().Retain()
				batches = append(batches, r.RecordBatch())
			}
			return arrowipc.Damaged(r.Err())
		})
		return batches, err
	}}
	if !ended {
		s.notices = []string{noEndMark}
	}
	return s, nil
}
