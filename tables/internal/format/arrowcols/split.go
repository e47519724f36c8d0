package arrowcols

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Batches is Batch, cut as need be so that none of several rows passes maxBytes
// or Arrow's own limit.
func (e *Encoder) Batches(s *column.Scratch, chunk []column.Vector, n, maxBytes int) (batches []arrow.RecordBatch, err error) {
	batch, err := e.Batch(s, chunk, n)
	parts := 2
	switch {
	case n <= 1 || err != nil && !errors.Is(err, ErrTooLarge):
		return []arrow.RecordBatch{batch}, err
	case err == nil:
		parts = min(int(util.TotalRecordSize(batch))/maxBytes+1, n)
		if parts == 1 {
			return []arrow.RecordBatch{batch}, nil
		}
	}
	part := make([]column.Vector, len(chunk))
	for k := range parts {
		lo := n * k / parts
		hi := n * (k + 1) / parts
		for i := range chunk {
			part[i] = chunk[i].Slice(lo, hi)
		}
		more, err := e.Batches(s, part, hi-lo, maxBytes)
		if err != nil {
			return nil, err
		}
		batches = append(batches, more...)
	}
	return batches, nil
}
