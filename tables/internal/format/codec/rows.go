package codec

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// Rows are a snapshot to be written. Any goroutine may read its columns at the
// slots below N, and a lazy one may fail.
type Rows struct {
	Fields []column.Field
	N      int
}

// Read gives a vector for each field, of the rows [lo, hi).
func (r Rows) Read(w *work.Worker, lo, hi int) (chunk []column.Vector, err error) {
	chunk = make([]column.Vector, len(r.Fields))
	for i, f := range r.Fields {
		chunk[i], err = f.Data.Read(w.Scratch, column.Range(lo, hi))
		if err != nil {
			return nil, err
		}
	}
	return chunk, nil
}

// InMemory reports whether reading the rows takes no memory and no work.
func (r Rows) InMemory() bool {
	return !slices.ContainsFunc(r.Fields, func(f column.Field) bool { return !column.IsFlat(f.Data) })
}
