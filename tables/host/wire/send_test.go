package wire_test

import (
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/mem"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/wire"
)

// A sendFunc is given each message as gRPC would have it, and must free it.
type sendFunc func(mem.BufferSlice)

func (f sendFunc) SendMsg(message any) error {
	buffers, err := wire.Codec().Marshal(message)
	if err == nil {
		f(buffers)
	}
	return err
}

// A backlog is the messages that gRPC has yet to write.
type backlog []mem.BufferSlice

func (b *backlog) Recv() (*flight.FlightData, error) {
	if len(*b) == 0 {
		return nil, io.EOF
	}
	oldest := (*b)[0]
	*b = (*b)[1:]
	defer oldest.Free()
	data := new(flight.FlightData)
	return data, wire.Codec().Unmarshal(oldest, data)
}

func TestMessagesStayWholeUntilTheyAreWritten(t *testing.T) {
	const rows = 400_000
	e := tables.New(tables.Config{})
	defer e.Close()
	table := e.EmptyTable(rows).View("n = 3 * i", "s = string(i)", "odd = i % 2 == 1")
	for _, lag := range []int{0, 2, rows} {
		var unwritten, written backlog
		client := sendFunc(func(buffers mem.BufferSlice) {
			unwritten = append(unwritten, buffers)
			if len(unwritten) > lag {
				written = append(written, mem.BufferSlice{mem.SliceBuffer(unwritten[0].Materialize())})
				unwritten[0].Free()
				unwritten = unwritten[1:]
			}
		})
		if err := wire.Snapshot(t.Context(), table, e.ComputePool(), client); err != nil {
			t.Fatal(err)
		}
		written = append(written, unwritten...)
		reader, err := flight.NewRecordReader(&written)
		if err != nil {
			t.Fatal(err)
		}
		row := 0
		for reader.Next() {
			batch := reader.RecordBatch()
			for i := range int(batch.NumRows()) {
				n := batch.Column(0).(*array.Int64).Value(i)
				s := batch.Column(1).(*array.String).Value(i)
				odd := batch.Column(2).(*array.Boolean).Value(i)
				if n != int64(3*row) || s != strconv.Itoa(row) || odd != (row%2 == 1) {
					t.Fatalf("with a lag of %d, row %d is %d, %q, %v", lag, row, n, s, odd)
				}
				row++
			}
		}
		if row != rows || reader.Err() != nil {
			t.Errorf("with a lag of %d, got %d rows and %v", lag, row, reader.Err())
		}
	}
}

func TestWideRowsAreReadLittleAheadOfTheClient(t *testing.T) {
	const rows, rowBytes, mostAhead = 3000, 20 << 10, 16 << 20
	e := tables.New(tables.Config{})
	defer e.Close()
	text := strings.Repeat("x", rowBytes)
	var read atomic.Int64
	wide := func(int64) string {
		read.Add(rowBytes)
		return text
	}
	var table *tables.Table
	e.NewContext().WithFunc("wide", wide).Do(func() { table = e.EmptyTable(rows).View("s = wide(i)") })

	var sent, ahead int64
	client := sendFunc(func(buffers mem.BufferSlice) {
		ahead = max(ahead, read.Load()-sent)
		sent += int64(buffers.Len())
		buffers.Free()
	})
	if err := wire.Snapshot(t.Context(), table, e.ComputePool(), client); err != nil {
		t.Fatal(err)
	}
	if sent < rows*rowBytes || ahead > mostAhead {
		t.Errorf("%d bytes were sent, and up to %d read ahead", sent, ahead)
	}
}
