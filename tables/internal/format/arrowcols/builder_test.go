package arrowcols

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

func newRun(t *testing.T) *work.Run {
	pool := exec.NewPool("compute", 2)
	t.Cleanup(func() { pool.Close() })
	return &work.Run{Ctx: t.Context(), Pool: pool, Workers: 2, ChunkRows: work.DefaultChunkRows}
}

// uuidType stands in for the library's, whose package imports Parquet.
type uuidType struct{ arrow.ExtensionBase }

type uuidArray struct{ array.ExtensionArrayBase }

func (*uuidType) ArrayType() reflect.Type                                           { return reflect.TypeFor[uuidArray]() }
func (*uuidType) ExtensionName() string                                             { return "arrow.uuid" }
func (*uuidType) Serialize() string                                                 { return "" }
func (u *uuidType) ExtensionEquals(other arrow.ExtensionType) bool                  { return other == u }
func (u *uuidType) Deserialize(arrow.DataType, string) (arrow.ExtensionType, error) { return u, nil }

// Batches that do not come from a file may be slices, of registered extension
// types, and in memory that is counted.
func TestSlicedBatches(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "n", Type: arrow.PrimitiveTypes.Int16, Nullable: true},
		{Name: "d", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint8, ValueType: arrow.BinaryTypes.String}, Nullable: true},
		{Name: "r", Type: arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int32, arrow.FixedWidthTypes.Boolean), Nullable: true},
		{Name: "s", Type: arrow.StructOf(arrow.Field{Name: "l", Type: arrow.ListOf(arrow.PrimitiveTypes.Float32)}), Nullable: true},
		{Name: "u", Type: &uuidType{arrow.ExtensionBase{Storage: &arrow.FixedSizeBinaryType{ByteWidth: 16}}}, Nullable: true},
	}, nil)
	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	whole, _, err := array.RecordFromJSON(mem, schema, strings.NewReader(`[
		{"n": 1, "d": "x", "r": true, "s": {"l": [1]}, "u": null},
		{"n": null, "d": "y", "r": true, "s": null, "u": "ABEiM0RVZneImaq7zN3u/w=="},
		{"n": 3, "d": null, "r": false, "s": {"l": [2, 3]}, "u": null}]`))
	if err != nil {
		t.Fatal(err)
	}
	b, err := NewBuilder(newRun(t), schema, Options{})
	if err != nil {
		t.Fatal(err)
	}
	tail, head := whole.NewSlice(1, 3), whole.NewSlice(0, 1)
	added := errors.Join(b.Add(tail), b.Add(head))
	tail.Release()
	head.Release()
	whole.Release()
	mem.AssertSize(t, 0)
	table, err := b.Finish()
	if err = errors.Join(added, err); err != nil {
		t.Fatal(err)
	}
	var got []byte
	for _, f := range table.Fields {
		got = append(got, " "+f.Name...)
		for i := range table.Rows {
			got = f.Data.(*column.Vector).AppendText(append(got, '|'), i, time.UTC)
		}
	}
	if want := " n||3|1 d|y||x r|true|false|true s.l||[2,3]|[1] u|00112233-4455-6677-8899-aabbccddeeff||"; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNestedDatesAreSpelledAsDates(t *testing.T) {
	day := arrow.FixedWidthTypes.Date32
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "objects", Type: arrow.ListOf(arrow.StructOf(arrow.Field{Name: "day", Type: day}))},
		{Name: "lists", Type: arrow.ListOf(arrow.ListOf(day))},
		{Name: "map", Type: arrow.MapOf(arrow.BinaryTypes.String, day)},
	}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{
		"objects": [{"day": "2026-01-05"}], "lists": [["2026-01-06"]], "map": [{"key": "due", "value": "2026-01-07"}]}]`))
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Release()
	zone := time.FixedZone("", -5*60*60)
	b, err := NewBuilder(newRun(t), schema, Options{Zone: zone})
	if err != nil {
		t.Fatal(err)
	}
	added := b.Add(batch)
	table, err := b.Finish()
	if err = errors.Join(added, err); err != nil {
		t.Fatal(err)
	}
	var got []byte
	for _, f := range table.Fields {
		got = f.Data.(*column.Vector).AppendText(append(got, ' '), 0, zone)
	}
	if want := ` [{"day":"2026-01-05"}] [["2026-01-06"]] {"due":"2026-01-07"}`; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func intBatch(t *testing.T, name string, ints []int64) arrow.RecordBatch {
	e := NewEncoder([]column.Field{{Name: name, Type: column.Int}}, time.UTC)
	batch, err := e.Batch(nil, []column.Vector{{Type: column.Int, N: len(ints), Ints: ints}}, len(ints))
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestBatchSharesNumbers(t *testing.T) {
	ints := []int64{1, 2}
	if got := intBatch(t, "n", ints).Column(0).(*array.Int64).Int64Values(); &got[0] != &ints[0] {
		t.Error("the ints were copied")
	}
}

func TestTooMuchTextForOneBatch(t *testing.T) {
	const rows = 2048
	dict := column.NewDictBuilder()
	v := column.Vector{Type: column.String, N: rows}
	for code := dict.Code(strings.Repeat("x", 1<<20)); len(v.Codes) < rows; {
		v.Codes = append(v.Codes, code)
	}
	v.Dict = dict.Dict()
	if _, err := NewEncoder([]column.Field{{Type: v.Type}}, time.UTC).Batch(nil, []column.Vector{v}, rows); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAddRefusesOtherColumnsAndCancellation(t *testing.T) {
	run, batch := newRun(t), intBatch(t, "n", []int64{1})
	ctx, cancel := context.WithCancel(run.Ctx)
	defer cancel()
	run.Ctx = ctx
	b, err := NewBuilder(run, batch.Schema(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := b.Add(intBatch(t, "m", []int64{1})); err == nil || !strings.Contains(err.Error(), "other columns") {
		t.Errorf("got %v", err)
	}
	cancel()
	if err := b.Add(batch); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
