package arrowcols

import (
	"sort"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/weir/weir/tables/internal/cell/column"
)

// An extensionSink takes an extension type's storage.
type extensionSink struct{ sink }

func (s extensionSink) add(arr arrow.Array, rows column.Rows) error {
	return s.sink.add(arr.(array.ExtensionArray).Storage(), rows)
}

// An indirectSink takes the values that a dictionary's indices, or runs, stand for.
type indirectSink struct {
	sink
	scratch column.Scratch
}

func (b *Builder) newIndirect(values arrow.Field, path string, within *leaf) (sink, error) {
	s, err := b.newSink(values, path, within)
	return &indirectSink{sink: s}, err
}

func (s *indirectSink) add(arr arrow.Array, rows column.Rows) error {
	s.scratch.Reset()
	if runs, ok := arr.(*array.RunEndEncoded); ok {
		return s.sink.add(runs.Values(), s.runsOf(runs, rows))
	}
	coded := arr.(*array.Dictionary)
	indices := s.scratch.Ints(rows.N)
	targets := s.scratch.Slots(rows.N)
	readInts(indices, coded.Indices(), rows)
	values := coded.Dictionary()
	someNull := validity(arr) != nil
	size := int64(min(values.Len(), column.MaxRows))
	for i, index := range indices {
		switch row := rows.At(i); {
		case row == column.Missing || someNull && arr.IsNull(row):
			index = column.Missing
		case index < 0 || index >= size:
			panic("an index is outside its dictionary")
		}
		targets[i] = int32(index)
	}
	return s.sink.add(values, column.List(targets))
}

// runsOf gives the run that each of rows is in.
func (s *indirectSink) runsOf(runs *array.RunEndEncoded, rows column.Rows) column.Rows {
	ends := runs.RunEndsArr()
	targets := s.scratch.Slots(rows.N)
	endOf := func(run int) int {
		switch ends := ends.(type) {
		case *array.Int16:
			return int(ends.Value(run))
		case *array.Int32:
			return int(ends.Value(run))
		}
		return int(ends.(*array.Int64).Value(run))
	}
	var run, from, to int // the rows [from, to) are in run
	for i := range targets {
		targets[i] = column.Missing
		if rows.At(i) == column.Missing {
			continue
		}
		if row := runs.Offset() + rows.At(i); row < from || row >= to {
			run = sort.Search(ends.Len(), func(run int) bool { return endOf(run) > row })
			from = row
			to = endOf(run)
			disorderAfter := run+1 < ends.Len() && endOf(run+1) <= to
			disorderBefore := run > 1 && endOf(run-1) <= endOf(run-2)
			if disorderAfter || disorderBefore {
				panic("its runs are out of order")
			}
		}
		targets[i] = int32(run)
	}
	return column.List(targets)
}
