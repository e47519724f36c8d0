package arrowcols

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Batches is Batch, cut so that no batch passes maxBytes or Arrow's own limit.
// A single row cannot be cut, so it may pass maxBytes.
func (e *Encoder) Batches(s *column.Scratch, chunk []column.Vector, n, maxBytes int) (batches []arrow.RecordBatch, err error) {
	batch, err := e.Batch(s, chunk, n)
	cuttingMayHelp := n > 1 && (err == nil || errors.Is(err, ErrTooLarge))
	parts := 2
	switch {
	case !cuttingMayHelp:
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
