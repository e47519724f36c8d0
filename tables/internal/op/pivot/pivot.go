// Package pivot spreads the rows of an aggregate over a column for each value of its last key.
//
// Cells describes the input. Static lays out a static one, and Live follows one that changes.
package pivot

import (
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// MostValues limits the columns that a pivot makes.
const MostValues = 1000

// Cells is the input: a table with a row for each cell that is not empty, in order of Keys and then Value.
type Cells struct {
	*graph.Table
	Keys        []column.Field
	Value, Cell column.Field
	// Source is the field that Value was grouped from. It may get its type later, while Value stays text.
	Source column.Field
	// Empty has the one cell that stands in for the others.
	Empty column.Vector
	// Zone is that of the times that name columns.
	Zone *time.Location
}

func (c *Cells) checkValues(n int) error {
	if n > MostValues {
		return fmt.Errorf("column %q has more than %d values, which is the most columns that a pivot makes; "+
			"filter it first, or make it a key of By and use Agg", c.Value.Name, MostValues)
	}
	return nil
}

// read gives the cells of each field at slots.
func read(s *column.Scratch, slots column.Rows, fields ...column.Field) ([]column.Vector, error) {
	vectors := make([]column.Vector, len(fields))
	for i, f := range fields {
		var err error
		vectors[i], err = f.Data.Read(s, slots)
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
