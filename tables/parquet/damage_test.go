package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/format/codec"
)

func marshal(v any) []byte { return must(thrift.Marshal(new(thrift.CompactProtocol), v)) }

func withFooter(pages, footer []byte) []byte {
	return slices.Concat([]byte(magic), pages, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
}

// onePage gives a file whose one optional column has a page of so many rows.
func onePage(stored format.Type, e format.Encoding, codec format.CompressionCodec, rows int32, body string) []byte {
	size := int32(len(body))
	head := format.PageHeader{UncompressedPageSize: size, CompressedPageSize: size,
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: rows, Encoding: e, DefinitionLevelEncoding: format.RLE})}
	chunk := format.ColumnChunk{MetaData: format.ColumnMetaData{Type: stored, Codec: codec, NumValues: int64(rows), DataPageOffset: 4}}
	return withFooter(append(marshal(&head), body...), marshal(&format.FileMetaData{
		Schema: []format.SchemaElement{{Name: "root", NumChildren: thrift.New[int32](1)},
			{Name: "v", Type: thrift.New(stored), TypeLength: thrift.New[int32](2), RepetitionType: thrift.New(format.Optional)}},
		RowGroups: []format.RowGroup{{NumRows: int64(rows), Columns: []format.ColumnChunk{chunk}}},
	}))
}

const (
	twoPresent = "\x02\x00\x00\x00\x04\x01"
	manyNulls  = "\x06\x00\x00\x00\xfe\xff\xff\xff\x0f\x00"
	twoDeltas  = "\x80\x01\x04\x02\x00\x02\x00\x00\x00\x00" // 0 and 1
)

func TestFalseSizesAreRefusedBeforeAllocating(t *testing.T) {
	job, whole := newJob(t, time.UTC), onePage(format.Int64, format.Plain, 0, 2, manyNulls)
	for _, e := range []struct {
		want string
		file []byte
	}{
		{"v int: ∅ ∅", whole},
		{"not a Parquet file", []byte("a,b\n1,2\n")},
		{"cut short", whole[:len(whole)-1]},
		{"footer claims", []byte("PAR1\xff\xff\xff\x7fPAR1")},
		{"footer cannot be read", withFooter(nil, []byte("\x29\xfc\xff\xff\xff\xff\x07"))},
		{"footer cannot be read", withFooter(nil, bytes.Repeat([]byte("\xf9\x1c"), 1<<20))},
		{"more than the limit", onePage(format.Int64, format.Plain, 0, math.MaxInt32, manyNulls)},
		{"cannot be unpacked as LZ4_RAW", onePage(format.Int64, format.Plain, format.Lz4Raw, 2, "\xff\xff")},
		{"cannot be unpacked as SNAPPY", onePage(format.Int64, format.Plain, format.Snappy, 2, "\xff\xff\xff\xff\x07")},
		{"LZO, is not supported", onePage(format.Int64, format.Plain, format.LZO, 2, "x")},
		{"impossible size", onePage(format.Int64, format.DeltaBinaryPacked, 0, 2, twoPresent+"\x80\x01\x04\xff\xff\xff\xff\x07\x00")},
		{"ends before its values", onePage(format.ByteArray, format.Plain, 0, 2, twoPresent+"\xff\xff\xff\x7f")},
		{"not in its dictionary", onePage(format.Int64, format.RLEDictionary, 0, 2, twoPresent+"\x01\x04\x01")},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := shown(read(job, e.file))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !strings.Contains(got, e.want) || spent > 8<<20 {
			t.Errorf("got %q in %d bytes, want %q", got, spent, e.want)
		}
	}
}

func seeds(job codec.Job) [][]byte {
	return [][]byte{
		written(job, everyType(12), sizes{12, 8, 100}),
		onePage(format.Int32, format.DeltaBinaryPacked, 0, 2, twoPresent+twoDeltas),
		onePage(format.Int64, format.DeltaBinaryPacked, 0, 2, twoPresent+"\x80\x01\x04\x02\x00\x02\x01\x00\x00\x00\x01\x00\x00\x00"),
		onePage(format.ByteArray, format.DeltaByteArray, 0, 2, twoPresent+"\x80\x01\x04\x02\x00\x00\x00\x00\x00\x00"+twoDeltas+"a"),
		onePage(format.FixedLenByteArray, format.ByteStreamSplit, 0, 2, twoPresent+"abcd"),
		onePage(format.Boolean, format.RLE, 0, 2, twoPresent+"\x02\x00\x00\x00\x03\x01"),
		onePage(format.Int96, format.Plain, 0, 1, twoPresent+"\x00\x00\x00\x00\x00\x00\x00\x00\x8c\x3d\x25\x00"),
	}
}

// survive fails unless reading gives whole columns, or an error that is not a panic's.
func survive(t *testing.T, job codec.Job, file []byte) {
	table, err := readWithin(job, wholeWindow(file), 1<<22)
	if got := shown(table, err); err != nil && (strings.Contains(got, "internal error") || strings.Contains(got, "runtime error")) {
		t.Fatal(got)
	}
	if err == nil && slices.ContainsFunc(spell(table.Fields), func(c spelled) bool { return len(c.Cells) != table.Rows }) {
		t.Fatal("a column is not as long as the table")
	}
	if err := decodeAll(job, file); err != nil && strings.Contains(err.Error(), "internal error") {
		t.Fatal(err)
	}
}

func decodeAll(job codec.Job, file []byte) error {
	opened, err := openWithin(job, section(file), 1<<22)
	if err != nil {
		return err
	}
	layout := opened.Source.Layout()
	for i := range layout.Segments {
		for c := range layout.Fields {
			opened.Source.Bounds(i, c)
			if _, err := decodeCells(opened.Source, i, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestEachByteMayBeDamaged(t *testing.T) {
	job := newJob(t, time.UTC)
	for _, file := range seeds(job) {
		must(read(job, file))
		for i := range file {
			file[i] ^= 1 << (i % 8)
			survive(t, job, file)
			file[i] ^= 1 << (i % 8)
		}
	}
}

func FuzzRead(f *testing.F) {
	job := newJob(f, time.UTC)
	for _, file := range seeds(job) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) { survive(t, job, file) })
}
