package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/weir/weir/tables/host/wire"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/arrowcols"
	"github.com/weir/weir/tables/internal/source/mirror"
	"github.com/weir/weir/tables/internal/work"
)

// A subscription turns the messages of one call into whole updates.
type subscription struct {
	reader *wire.Reader
	run    *work.Run
	zone   *time.Location
	layout layout
	// An arrowcols.Builder would turn binary values into text where it could. So it is
	// given only the other columns: those at these positions, with this schema.
	built  []int
	schema *arrow.Schema
	begun  bool // a reset has come
	// table identifies the table among the server's.
	table string
	// changedColumns are those that the table has gained, typed or lost since the subscription began.
	changedColumns []string
	// isFinal is set if no other subscription can take this one's place.
	isFinal bool
	cancel  context.CancelFunc
}

var errForeign = errors.New("the server's answer is not a weir subscription")

func newSubscription(ctx context.Context, from flight.DataStreamReader, zone *time.Location) (*subscription, error) {
	reader, err := wire.NewReader(from)
	if err != nil {
		return nil, err
	}
	all := reader.Schema().Fields()
	n := len(all) - 2 // the table's own columns
	if n < 0 || !areKeyAndRemoved(all[n], all[n+1]) {
		return nil, errForeign
	}
	// It decodes on its own goroutine, since every worker might be waiting for it.
	run := &work.Run{Ctx: ctx, Workers: 1, OnPool: true, ChunkRows: work.DefaultChunkRows}
	s := &subscription{reader: reader, run: run, zone: zone, layout: make(layout, n)}
	var others []arrow.Field
	for i, f := range all[:n] {
		s.layout[i] = column.Field{Name: f.Name, Type: column.Any, GoType: reflect.TypeFor[[]byte]()}
		if f.Type.ID() != arrow.BINARY {
			s.built = append(s.built, i)
			others = append(others, f)
		}
	}
	s.schema = arrow.NewSchema(others, nil)
	fields, err := s.build()
	for k, f := range fields {
		i := s.built[k]
		s.layout[i] = column.Field{Name: all[i].Name, Type: f.Type, GoType: f.GoType, Elem: f.Elem, ElemType: f.ElemType}
	}
	return s, err
}

// areKeyAndRemoved reports whether two fields are those that a server puts after a table's own.
func areKeyAndRemoved(key, removed arrow.Field) bool {
	isKey := key.Name == wire.KeyColumn && key.Type.ID() == arrow.BINARY
	isRemoved := removed.Name == wire.RemovedColumn && removed.Type.ID() == arrow.BOOL
	return isKey && isRemoved
}

// next reads a whole update. It gives io.EOF if the table will change no more.
func (s *subscription) next() (u mirror.Update, err error) {
	for mayEnd := s.begun; ; mayEnd = false {
		batch, metadata, err := s.reader.Next()
		if errors.Is(err, io.EOF) && !mayEnd {
			return u, errors.New("the server ended the subscription in the middle of an update")
		} else if err != nil {
			return u, err
		}
		var mark wire.Mark
		err = json.Unmarshal(metadata, &mark)
		lacksSnapshot := !s.begun && !mark.Reset
		if err != nil || lacksSnapshot {
			return u, errForeign
		}
		if !s.begun {
			s.begin(mark)
		}
		if mark.Reset {
			u = mirror.Update{Reset: true, Fields: s.layout}
		}
		s.changedColumns = slices.Concat(mark.Lacks, mark.Retyped, mark.Lost)
		rows, err := s.decode(batch)
		if err == nil {
			err = u.Add(rows)
		}
		u.Size = mark.Size
		if err != nil || mark.End {
			return u, err
		}
	}
}

func (s *subscription) begin(first wire.Mark) {
	s.begun = true
	s.table = first.Table
	for i, f := range s.layout {
		s.layout[i].Untyped = f.Type == column.String && slices.Contains(first.Untyped, f.Name)
	}
}

// decode gives rows that share no memory with batch.
func (s *subscription) decode(batch arrow.RecordBatch) (rows mirror.Batch, err error) {
	defer func() {
		if cause := recover(); cause != nil { // offsets are left to the bounds checks
			err = fmt.Errorf("the server sent a damaged batch: %v", cause)
		}
	}()
	n := int(batch.NumRows())
	width := len(s.layout)
	keys := batch.Column(width).(*array.Binary)
	removed := batch.Column(width + 1).(*array.Boolean)
	for i := range n {
		rows.Keys = append(rows.Keys, mirror.Key(keys.Value(i)))
		rows.Removed = append(rows.Removed, removed.Value(i))
	}
	rows.Cells = make([]column.Vector, width)
	var others []arrow.Array
	for i, values := range batch.Columns()[:width] {
		if values.DataType().ID() == arrow.BINARY {
			rows.Cells[i] = byteSlices(values.(*array.Binary), n)
		} else {
			others = append(others, values)
		}
	}
	fields, err := s.build(array.NewRecordBatch(s.schema, others, int64(n)))
	for k, f := range fields {
		if f.Type != s.layout[s.built[k]].Type {
			return rows, errForeign
		}
		rows.Cells[s.built[k]] = *f.Data.(*column.Vector)
	}
	return rows, err
}

// build converts the columns that are not binary.
func (s *subscription) build(batches ...arrow.RecordBatch) ([]column.Field, error) {
	builder, err := arrowcols.NewBuilder(s.run, s.schema, arrowcols.Options{Zone: s.zone})
	if err == nil {
		err = builder.Add(batches...)
	}
	if err != nil {
		return nil, err
	}
	t, err := builder.Finish()
	if err == nil && len(t.Fields) != len(s.built) {
		return nil, errForeign
	}
	return t.Fields, err
}

func byteSlices(values *array.Binary, n int) column.Vector {
	cells := column.Vector{Type: column.Any, N: n, Anys: make([]any, n)}
	for i := range n {
		if values.IsNull(i) {
			cells.SetNull(i)
		} else {
			cells.Anys[i] = bytes.Clone(values.Value(i))
		}
	}
	return cells
}
